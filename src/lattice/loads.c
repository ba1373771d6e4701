#include "lattice/loads.h"

#include "problem/hydrostatics.h"

#include <math.h>

typedef struct {
    const duet_problem *problem;
    duet_wall_link link;
    duet_load *loads;
    int count;
} load_list;

static const duet_shape *named_shape(const duet_problem *problem, size_t shape) {
    return shape < DUET_ON_IMAGE && problem->spec->geometry.shapes[shape].name
               ? &problem->spec->geometry.shapes[shape]
               : NULL;
}

const duet_shape *duet_named_shape_at(const duet_problem *problem, duet_wall_link link) {
    return named_shape(problem, duet_wall_crossing(&problem->geometry, link).shape);
}

static duet_load *load_on(load_list *list, size_t shape) {
    duet_load *load = list->loads;
    while (load != list->loads + list->count && load->shape != shape) load++;
    if (load == list->loads + list->count) list->loads[list->count++] = (duet_load){.shape = shape};
    return load;
}

/* The force acts at an offset from the centre of the face's cell. */
static void push(load_list *list, duet_wall_link face, const duet_crossing *wall, const double offset[2],
                 double x, double y) {
    const duet_geometry *geometry = &list->problem->geometry;
    const duet_shape *shape = named_shape(list->problem, wall->shape);
    if (!shape) return;
    double at[2], *parts = load_on(list, wall->shape)->parts;
    duet_place_beside(geometry, face, wall, offset, at);
    parts[0] += x;
    parts[1] += y;
    parts[DUET_TORQUE] +=
        ((at[0] - shape->centroid[0]) * y - (at[1] - shape->centroid[1]) * x) / geometry->dx;
}

/* Half-way along the list's link, which is at or beside the face. */
static void push_face(load_list *list, duet_wall_link face, double share_x, double share_y) {
    const duet_wall_link link = list->link;
    const duet_crossing wall = duet_wall_crossing(&list->problem->geometry, face);
    const double offset[2] = {(double)(link.x - face.x) + 0.5 * link.ex,
                              (double)(link.y - face.y) + 0.5 * link.ey};
    push(list, face, &wall, offset, share_x * link.ex, share_y * link.ey);
}

/* Where a body meets another or a side, the pressure also acts between the staircase's end and the true one.
 * A link along an axis has two thirds of it. */
static void push_end(load_list *list, int way) {
    const duet_junction end = duet_junction_after(&list->problem->geometry, list->link, way);
    if (!end.is_corner || end.crossings[0].shape == end.crossings[1].shape) return;
    const double gap[2] = {end.on_surface[0] - end.vertex[0], end.on_surface[1] - end.vertex[1]};
    const double middle[2] = {end.vertex[0] + gap[0] / 2, end.vertex[1] + gap[1] / 2};
    push(list, list->link, &end.crossings[0], middle, 1.5 * way * gap[1], -1.5 * way * gap[0]);
}

/* The hydrostatic pressure on the true surface between two points, with the solid on the right: by Simpson's
 * rule on the chord, and by Archimedes' on what bulges over it. */
static void push_arc(load_list *list, double unit, const duet_crossing *wall, const double from[2],
                     const double to[2]) {
    const duet_problem *problem = list->problem;
    const duet_hydrostatics *part = &problem->scales.hydrostatics;
    const double dx = problem->geometry.dx, chord[2] = {to[0] - from[0], to[1] - from[1]};
    const double bulge = wall->curvature * pow(hypot(chord[0], chord[1]), 3) / 12;
    const double *centroid = problem->spec->geometry.shapes[wall->shape].centroid;
    double *load = load_on(list, wall->shape)->hydrostatic;
    for (int point = 0; point < 3; point++) {
        const double offset[2] = {from[0] + chord[0] * point / 2, from[1] + chord[1] * point / 2};
        const double pressure = duet_hydrostatic_pressure(part, ((double)list->link.x + 0.5 + offset[0]) * dx,
                                                          ((double)list->link.y + 0.5 + offset[1]) * dx);
        const double share = point == 1 ? 4.0 / 6 : 1.0 / 6;
        const double x = share * (pressure * chord[1] - bulge * part->slope[0] * dx) / unit,
                     y = share * (-pressure * chord[0] - bulge * part->slope[1] * dx) / unit;
        double at[2];
        duet_place_beside(&problem->geometry, list->link, wall, offset, at);
        load[0] += x;
        load[1] += y;
        load[DUET_TORQUE] += ((at[0] - centroid[0]) * y - (at[1] - centroid[1]) * x) / dx;
    }
}

static void push_by_weight(load_list *list, double unit) {
    const duet_geometry *geometry = &list->problem->geometry;
    const double *slope = list->problem->scales.hydrostatics.slope;
    if (slope[0] == 0 && slope[1] == 0) return;
    const duet_crossing wall = duet_wall_crossing(geometry, list->link);
    if (!named_shape(list->problem, wall.shape)) return;
    const double middle[2] = {wall.fraction * list->link.ex, wall.fraction * list->link.ey};
    const duet_junction start = duet_junction_after(geometry, list->link, -1),
                        end = duet_junction_after(geometry, list->link, 1);
    push_arc(list, unit, &wall, start.on_surface, middle);
    push_arc(list, unit, &wall, middle, end.on_surface);
}

/* A diagonal link meets the staircase between two faces. Each takes the part that is normal to it, so that a
 * uniform pressure pushes every body by its true outline, also where it touches another or a side. */
static void push_vertex(load_list *list) {
    const duet_geometry *geometry = &list->problem->geometry;
    const duet_wall_link link = list->link;
    const bool beside = duet_is_blocked(geometry, link.x + link.ex, link.y),
               above = duet_is_blocked(geometry, link.x, link.y + link.ey);
    const duet_wall_link own_x = {link.x, link.y, link.ex, 0},
                         next_x = {link.x, link.y + link.ey, link.ex, 0};
    const duet_wall_link own_y = {link.x, link.y, 0, link.ey},
                         next_y = {link.x + link.ex, link.y, 0, link.ey};
    if (beside == above) {
        push_face(list, beside ? own_x : next_x, 1, 0);
        push_face(list, beside ? own_y : next_y, 0, 1);
    } else {
        push_face(list, beside ? own_x : own_y, 0.5, 0.5);
        push_face(list, beside ? next_x : next_y, 0.5, 0.5);
    }
}

int duet_loads_of(const duet_link_setting *setting, duet_link_place place, duet_load *loads) {
    load_list list = {setting->problem, duet_way_to_wall(place), loads, 0};
    if (setting->problem->physics.omits_forces || setting->problem->spec->geometry.shape_count == 0) return 0;
    if (duet_is_axis(place.direction)) {
        push_face(&list, list.link, 1, 1);
        for (int way = -1; way <= 1; way += 2) push_end(&list, way);
        push_by_weight(&list, 3 * setting->units.pressure);
    } else {
        push_vertex(&list);
    }
    const size_t own = duet_wall_crossing(&setting->problem->geometry, list.link).shape;
    if (named_shape(setting->problem, own)) load_on(&list, own);
    return list.count;
}

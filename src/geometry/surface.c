#include "geometry/surface.h"

#include "geometry/contour.h"

#include <math.h>

/* A surface has a corner if the cosine between its normals is under this. */
static const double CORNER_COSINE = 0.85;

duet_wall_link duet_next_face(const duet_geometry *geometry, duet_wall_link face, int way) {
    const int tx = -way * face.ey, ty = way * face.ex;
    const int64_t x = face.x + tx, y = face.y + ty;
    if (duet_is_blocked(geometry, x, y)) return (duet_wall_link){face.x, face.y, tx, ty};
    if (duet_is_blocked(geometry, x + face.ex, y + face.ey)) return (duet_wall_link){x, y, face.ex, face.ey};
    return (duet_wall_link){x + face.ex, y + face.ey, -tx, -ty};
}

static duet_crossing half_way(duet_wall_link link, size_t owner) {
    const double scale = link.ex && link.ey ? -M_SQRT1_2 : -1;
    return (duet_crossing){owner, 0.5, .normal = {scale * link.ex, scale * link.ey}};
}

/* Square pixels keep their place, but face the way that the contour does. */
static bool meet_image(const duet_geometry *geometry, duet_wall_link link, bool ends_in_image,
                       duet_crossing *out) {
    const bool is_smooth = geometry->spec->geometry.walls == DUET_SMOOTH_WALLS;
    *out = half_way(link, DUET_ON_IMAGE);
    if (!geometry->contour || (!is_smooth && (!ends_in_image || (link.ex && link.ey)))) return ends_in_image;
    const double refine = geometry->owners ? 1 : (double)geometry->placement.refine,
                 length = is_smooth ? 1 / refine : 1;
    const double step[2] = {length * link.ex, length * link.ey};
    double from[2] = {(double)link.x, (double)link.y}, fraction;
    for (int axis = 0; axis < 2; axis++) {
        from[axis] =
            (from[axis] + 0.5 - (geometry->owners ? 0 : (double)geometry->sample_from[axis])) / refine;
        if (!is_smooth) from[axis] = floor(from[axis]) + 0.5;
    }
    if (!duet_contour_meet(geometry->contour, from, step, &fraction, out->normal)) return ends_in_image;
    if (is_smooth) out->fraction = fraction;
    return true;
}

/* Two solid cells that touch at a corner seal it, and a shape among them gives the seal its velocity. */
static duet_crossing seal(const duet_geometry *geometry, duet_wall_link link) {
    const bool first_is_shape =
        duet_geometry_cell(geometry, link.x + link.ex, link.y) == DUET_CELL_SHAPE_SOLID;
    const duet_wall_link face = {link.x, link.y, first_is_shape ? link.ex : 0, first_is_shape ? 0 : link.ey};
    const duet_crossing beside = duet_wall_crossing(geometry, face);
    duet_crossing crossing = half_way(link, beside.shape);
    crossing.is_seal = true;
    duet_place_beside(geometry, face, &beside, (const double[]){0.5 * link.ex, 0.5 * link.ey}, crossing.at);
    return crossing;
}

duet_crossing duet_wall_crossing(const duet_geometry *geometry, duet_wall_link link) {
    if ((size_t)link.x >= geometry->nx || (size_t)link.y >= geometry->ny) {
        const size_t cell = duet_geometry_index(geometry, link.x, link.y);
        link = (duet_wall_link){(int64_t)(cell % geometry->nx), (int64_t)(cell / geometry->nx), link.ex,
                                link.ey};
    }
    const int end = duet_geometry_cell(geometry, link.x + link.ex, link.y + link.ey);
    duet_crossing found = half_way(link, DUET_ON_SIDE), shape;
    if (end != DUET_CELL_BEYOND) {
        const bool meets_image = meet_image(geometry, link, end == DUET_CELL_IMAGE_SOLID, &found);
        if (duet_geometry_crossing(geometry, (size_t)link.x, (size_t)link.y, link.ex, link.ey, &shape) &&
            (!meets_image || shape.fraction < found.fraction - 1e-9)) {
            if (fabs(shape.fraction - 0.5) < 1e-9) shape.fraction = 0.5;
            return shape;
        }
        if (!meets_image && end == DUET_CELL_FLUID) return seal(geometry, link);
        const size_t beyond = duet_geometry_index(geometry, link.x + link.ex, link.y + link.ey);
        if (geometry->owners && geometry->owners[beyond] != DUET_IMAGE_OWNER)
            found.shape = geometry->owners[beyond];
    }
    found.at[0] = ((double)link.x + 0.5 + found.fraction * link.ex) * geometry->dx;
    found.at[1] = ((double)link.y + 0.5 + found.fraction * link.ey) * geometry->dx;
    return found;
}

void duet_place_beside(const duet_geometry *geometry, duet_wall_link link, const duet_crossing *crossing,
                       const double offset[2], double at[2]) {
    at[0] = crossing->at[0] + (offset[0] - crossing->fraction * link.ex) * geometry->dx;
    at[1] = crossing->at[1] + (offset[1] - crossing->fraction * link.ey) * geometry->dx;
}

/* The way from a vertex to the nearest point of the circle or line that touches the surface at a crossing.
 * `from_crossing` is where the vertex lies. */
static void way_to_surface(const duet_crossing *crossing, const double from_crossing[2], double way[2]) {
    const double *n = crossing->normal, *r = from_crossing, curvature = crossing->curvature;
    const double outward[2] = {n[0] + curvature * r[0], n[1] + curvature * r[1]};
    const double length = fmax(sqrt(outward[0] * outward[0] + outward[1] * outward[1]), 1e-9);
    const double height =
        (2 * (n[0] * r[0] + n[1] * r[1]) + curvature * (r[0] * r[0] + r[1] * r[1])) / (1 + length);
    for (int axis = 0; axis < 2; axis++) way[axis] = -height * outward[axis] / length;
}

/* Where the two tangents meet, if that is near. */
static bool find_corner(const duet_crossing *crossings, double from_crossings[2][2], double way[2]) {
    const double *a = crossings[0].normal, *b = crossings[1].normal, determinant = a[0] * b[1] - a[1] * b[0];
    const bool is_one_body = crossings[0].shape == crossings[1].shape;
    if ((is_one_body && a[0] * b[0] + a[1] * b[1] > CORNER_COSINE) || fabs(determinant) < 1e-3) return false;
    const double first = a[0] * from_crossings[0][0] + a[1] * from_crossings[0][1],
                 second = b[0] * from_crossings[1][0] + b[1] * from_crossings[1][1];
    const double x = (second * a[1] - first * b[1]) / determinant,
                 y = (first * b[0] - second * a[0]) / determinant;
    if (x * x + y * y > (is_one_body ? 2 : 9)) return false;
    way[0] = x;
    way[1] = y;
    return true;
}

static duet_junction junction_of(const duet_geometry *geometry, duet_wall_link face, duet_crossing crossing,
                                 int way) {
    const duet_wall_link faces[2] = {face, duet_next_face(geometry, face, way)};
    duet_junction junction = {.vertex = {0.5 * (face.ex - way * face.ey), 0.5 * (face.ey + way * face.ex)},
                              .crossings = {crossing, duet_wall_crossing(geometry, faces[1])}};
    double from_crossings[2][2], ways[2][2];
    for (int i = 0; i < 2; i++) {
        const double fraction = junction.crossings[i].fraction;
        from_crossings[i][0] = junction.vertex[0] - ((double)(faces[i].x - face.x) + fraction * faces[i].ex);
        from_crossings[i][1] = junction.vertex[1] - ((double)(faces[i].y - face.y) + fraction * faces[i].ey);
        way_to_surface(&junction.crossings[i], from_crossings[i], ways[i]);
    }
    double mean[2] = {(ways[0][0] + ways[1][0]) / 2, (ways[0][1] + ways[1][1]) / 2};
    const bool is_one_circle = crossing.shape == junction.crossings[1].shape && crossing.curvature != 0;
    junction.is_corner = !is_one_circle && find_corner(junction.crossings, from_crossings, mean);
    for (int axis = 0; axis < 2; axis++) junction.on_surface[axis] = junction.vertex[axis] + mean[axis];
    return junction;
}

duet_junction duet_junction_after(const duet_geometry *geometry, duet_wall_link face, int way) {
    return junction_of(geometry, face, duet_wall_crossing(geometry, face), way);
}

double duet_face_area(const duet_geometry *geometry, duet_wall_link face) {
    const duet_crossing crossing = duet_wall_crossing(geometry, face);
    if (crossing.shape == DUET_ON_IMAGE && geometry->spec->geometry.walls != DUET_SMOOTH_WALLS)
        return fabs(crossing.normal[0] * face.ex + crossing.normal[1] * face.ey);
    const duet_junction start = junction_of(geometry, face, crossing, -1),
                        end = junction_of(geometry, face, crossing, 1);
    const double x = end.on_surface[0] - start.on_surface[0], y = end.on_surface[1] - start.on_surface[1];
    const double chord = sqrt(x * x + y * y), half_sine = fmin(fabs(crossing.curvature) * chord / 2, 1);
    return half_sine > 0 ? chord * asin(half_sine) / half_sine : chord;
}

/* The contact angle on each face of a wall: its shape's or side's own, or else second_fluid.contact_angle. */
#include "models/phase_field/phase_field.h"

#include "base/memory.h"
#include "case/reader.h"
#include "geometry/surface.h"
#include "kernels/d2q9.h"
#include "problem/sides.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const duet_value *own; /* NULL where the field holds */
    size_t source;         /* the cell at which that is read */
    double at[2];
} wall_face;

void duet_warn_of_idle_angles(const duet_reader *reader) {
    for (int side = 0; side < DUET_SIDES; side++) {
        for (size_t i = 0; i < reader->spec->sides[side].segment_count; i++) {
            const duet_condition *condition = &reader->spec->sides[side].segments[i].condition;
            if (condition->contact_angle.given && !duet_is_wall(condition, side))
                duet_note(reader->notes, DUET_WARNING,
                          "%s: has no effect, since this is no wall: an interface meets an open or slip side "
                          "at a right angle",
                          condition->contact_angle.where);
        }
    }
}

static bool has_own_angles(const duet_case *spec) {
    bool found = false;
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++)
            found |= side->segments[i].condition.contact_angle.given;
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        found |= spec->geometry.shapes[i].condition.contact_angle.given;
    return found;
}

/* A smooth wall strays from the edges of the pixels, so the grain's own may lie up to a pixel further in. */
static size_t cell_in_grain(const duet_geometry *geometry, duet_wall_link face) {
    size_t found = SIZE_MAX;
    for (int64_t depth = 1; depth <= (int64_t)geometry->placement.refine; depth++) {
        const size_t next = duet_geometry_index(geometry, face.x + depth * face.ex, face.y + depth * face.ey);
        if (next == SIZE_MAX || !geometry->solid[next]) break;
        found = next;
    }
    return found;
}

/* False unless that face of a fluid cell is on a wall. */
static bool find_face(const duet_problem *problem, size_t cell, int direction, wall_face *out) {
    const duet_case *spec = problem->spec;
    const duet_geometry *geometry = &problem->geometry;
    const duet_wall_link face = {(int64_t)(cell % geometry->nx), (int64_t)(cell / geometry->nx),
                                 duet_ex(direction), duet_ey(direction)};
    if (geometry->solid[cell] || !duet_is_blocked(geometry, face.x + face.ex, face.y + face.ey)) return false;
    const duet_crossing wall = duet_wall_crossing(geometry, face);
    const duet_condition *condition = NULL;
    *out = (wall_face){.source = cell, .at = {wall.at[0], wall.at[1]}};
    if (duet_geometry_cell(geometry, face.x + face.ex, face.y + face.ey) == DUET_CELL_BEYOND) {
        const int side = 2 * (face.ey != 0) + (face.ex + face.ey > 0);
        const duet_segment *segment = duet_segment_at(spec, side, (size_t)(face.ey ? face.x : face.y));
        if (segment) condition = &segment->condition;
        if (condition && !duet_is_wall(condition, side)) return false;
    } else {
        if (wall.shape < spec->geometry.shape_count) condition = &spec->geometry.shapes[wall.shape].condition;
        if (duet_phase_field_of(spec)->contact_angle.kind == DUET_VALUE_IMAGE)
            out->source = cell_in_grain(geometry, face);
    }
    if (condition && condition->contact_angle.given) out->own = &condition->contact_angle;
    return true;
}

/* Only where a wall reads it, so that a picture of minerals needs no angle for its pores. */
static duet_status sample_field(const duet_problem *problem, const duet_value *field, duet_cells *out,
                                duet_error *err) {
    *out = (duet_cells){.uniform = field->number};
    if (field->kind == DUET_VALUE_NUMBER) return DUET_OK;
    duet_geometry read = problem->geometry;
    const size_t cells = read.nx * read.ny;
    out->values = duet_allocate(cells, sizeof *out->values, "the contact angles", err);
    read.solid = out->values ? duet_allocate(cells, 1, "the contact angles", err) : NULL;
    if (!read.solid) return DUET_E_MEMORY;
    memset(read.solid, DUET_CELL_IMAGE_SOLID, cells);
    wall_face face;
    for (size_t cell = 0; cell < cells; cell++)
        for (int i = 1; duet_is_axis(i); i++)
            if (find_face(problem, cell, i, &face) && !face.own) read.solid[face.source] = DUET_CELL_FLUID;
    const duet_status status = duet_field_sample(field, &read, false, out->values, err);
    free(read.solid);
    return status;
}

static double cosine_of(double degrees) { return sin((90 - degrees) * M_PI / 180); }

/* A wall's energy goes as the cosine, so that is what a cell between two walls averages. */
static duet_status average_faces(const duet_problem *problem, duet_cells field, size_t cell, double *cosine,
                                 duet_range *angles, duet_error *err) {
    wall_face face;
    for (int i = 1, count = 0; duet_is_axis(i); i++) {
        if (!find_face(problem, cell, i, &face)) continue;
        const duet_value *given = face.own ? face.own : &duet_phase_field_of(problem->spec)->contact_angle;
        const double angle =
            face.own ? duet_value_at(given, face.at[0], face.at[1], 0) : duet_cells_at(field, face.source);
        if (!(angle >= 0 && angle <= 180))
            return duet_fail(err, DUET_E_INPUT,
                             "%s is %g on the wall at (%g, %g). Keep it within 0 and 180 degrees.",
                             given->where, angle, face.at[0], face.at[1]);
        duet_range_add(angles, angle);
        *cosine += (cosine_of(angle) - *cosine) / ++count;
    }
    return DUET_OK;
}

duet_status duet_contact_cosines(const duet_problem *problem, duet_cells *out, duet_range *angles,
                                 duet_error *err) {
    const duet_value *given = &duet_phase_field_of(problem->spec)->contact_angle;
    *out = (duet_cells){.uniform = cosine_of(given->number)};
    *angles = (duet_range){given->number, given->number};
    if (given->kind == DUET_VALUE_NUMBER && !has_own_angles(problem->spec)) return DUET_OK;

    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    if (!(out->values = duet_allocate(cells, sizeof *out->values, "the contact angles", err)))
        return DUET_E_MEMORY;
    *angles = duet_empty_range();
    duet_cells field;
    duet_status status = sample_field(problem, given, &field, err);
    for (size_t cell = 0; cell < cells && status == DUET_OK; cell++)
        status = average_faces(problem, field, cell, &out->values[cell], angles, err);
    free(field.values);
    return status;
}

#include "problem/sides.h"

#include <stdlib.h>

static int compare_to_segment(const void *place, const void *segment) {
    const double at = *(const double *)place;
    return (at >= ((const duet_segment *)segment)->to) - (at < ((const duet_segment *)segment)->from);
}

const duet_segment *duet_segment_at(const duet_case *spec, int side, size_t index) {
    const double centre = ((double)index + 0.5) * spec->lattice.dx;
    const duet_side *all = &spec->sides[side];
    if (all->segment_count == 0) return NULL;
    return bsearch(&centre, all->segments, all->segment_count, sizeof *all->segments, compare_to_segment);
}

bool duet_next_edge_cell(const duet_case *spec, const duet_geometry *geometry, duet_edge_cell *edge) {
    for (edge->index++; edge->side < DUET_SIDES; edge->side++, edge->index = 0) {
        const int axis = duet_side_axis(edge->side);
        const bool far = duet_side_inward(edge->side) < 0;
        if (geometry->periodic[axis]) continue;
        edge->cell[axis] = far ? duet_cells_along(geometry, axis) - 1 : 0;
        edge->at[axis] = far ? (double)duet_cells_along(geometry, axis) * geometry->dx : 0;
        for (; edge->index < duet_cells_along(geometry, !axis); edge->index++) {
            edge->cell[!axis] = edge->index;
            if (geometry->solid[edge->cell[1] * geometry->nx + edge->cell[0]]) continue;
            edge->at[!axis] = ((double)edge->index + 0.5) * geometry->dx;
            edge->segment = duet_segment_at(spec, edge->side, edge->index);
            return true;
        }
    }
    return false;
}

bool duet_holds_pressure(const duet_condition *condition) {
    return condition->flow == DUET_PRESSURE || condition->flow == DUET_OUTFLOW;
}

bool duet_forces_flow(const duet_condition *condition, int side) {
    return condition->flow == DUET_VELOCITY &&
           !duet_value_is_zero(&condition->velocity[duet_side_axis(side)]);
}

bool duet_holds_back(const duet_case *spec, int side, size_t index) {
    const duet_segment *segment = duet_segment_at(spec, side, index);
    return !segment || segment->condition.flow == DUET_WALL || segment->condition.flow == DUET_VELOCITY;
}

bool duet_is_wall(const duet_condition *condition, int side) {
    return condition->flow == DUET_WALL ||
           (condition->flow == DUET_VELOCITY && !duet_forces_flow(condition, side));
}

bool duet_side_is_wall(const duet_case *spec, int side, size_t index) {
    const duet_segment *segment = duet_segment_at(spec, side, index);
    return !segment || duet_is_wall(&segment->condition, side);
}

bool duet_is_closed(const duet_case *spec) {
    for (int side = 0; side < DUET_SIDES; side++) {
        for (size_t i = 0; i < spec->sides[side].segment_count; i++) {
            const duet_condition *condition = &spec->sides[side].segments[i].condition;
            if (duet_holds_pressure(condition) || duet_forces_flow(condition, side)) return false;
        }
    }
    return true;
}

static const duet_value *varying_part(const duet_condition *condition) {
    const duet_value *const signals[] = {&condition->velocity[0], &condition->velocity[1],
                                         &condition->pressure};
    for (size_t i = 0; i < DUET_COUNT(signals); i++)
        if (duet_varies_in_time(signals[i])) return signals[i];
    return NULL;
}

const duet_value *duet_varying_flow_signal(const duet_case *spec) {
    const duet_value *varying = NULL;
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count && !varying; i++)
            varying = varying_part(&side->segments[i].condition);
    for (size_t i = 0; i < spec->geometry.shape_count && !varying; i++)
        varying = varying_part(&spec->geometry.shapes[i].condition);
    return varying;
}

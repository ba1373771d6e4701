#include "lattice/solid_links.h"

#include "lattice/contact_pull.h"
#include "problem/conductors.h"

#include <math.h>

/* In cells. Fluid that is nearer a wall tells too little of its shear. */
static const double LEAST_HEIGHT = 0.3;

/* The sheared flow in a gap feeds waves, which outgrow a lattice viscosity of about 5e-4. So it fades out
 * from here down. */
static const double FADING_VISCOSITY = 0.02;

static bool is_permeable(const duet_problem *problem, size_t shape) {
    return shape < DUET_ON_IMAGE && (problem->permeable_shapes[shape] || problem->has_leaking_shapes);
}

static bool slides(const duet_problem *problem, size_t shape) {
    return shape < DUET_ON_IMAGE && problem->spec->geometry.shapes[shape].condition.flow == DUET_VELOCITY &&
           !is_permeable(problem, shape);
}

/* Two terms that add up to the surface's velocity at a place, times a vector. */
static duet_status velocity_terms(const duet_link_setting *setting, size_t shape, const double at[2],
                                  const double vector[2], duet_term terms[2], duet_error *err) {
    const duet_value *velocity = setting->problem->spec->geometry.shapes[shape].condition.velocity;
    for (int axis = 0; axis < 2 && setting->has_flow; axis++)
        DUET_TRY(duet_boundary_term(setting->boundary_values, &velocity[axis], at,
                                    vector[axis] / setting->units.velocity, 0, &terms[axis], err));
    return DUET_OK;
}

/* A rigid motion has one speed along a link wherever on it that is taken, so only the strain is left to the
 * wall's force. */
static duet_status add_motion(const duet_link_setting *setting, const duet_crossing *wall,
                              duet_link_rule *rule, duet_error *err) {
    duet_link *link = &rule->link;
    const int i = link->direction;
    const double gain[2] = {6 * duet_weight(i) * duet_ex(i), 6 * duet_weight(i) * duet_ey(i)},
                 *n = wall->normal;
    rule->special = true;
    DUET_TRY(velocity_terms(setting, wall->shape, wall->at, gain, link->flow, err));
    rule->passes_fluid = is_permeable(setting->problem, wall->shape);
    link->inflow_group = DUET_SHAPE_INFLOW;
    if (rule->passes_fluid) return DUET_OK;
    link->flow_rule = DUET_LINK_SLIDING_WALL;
    /* The survey only sampled the signal, so what does cross the surface still comes in. */
    const double across = gain[0] * n[0] + gain[1] * n[1];
    return wall->is_seal ? DUET_OK
                         : velocity_terms(setting, wall->shape, wall->at,
                                          (const double[]){across * n[0], across * n[1]}, link->volume, err);
}

static duet_status add_exchange(const duet_link_setting *setting, duet_wall_link face, duet_link_rule *rule,
                                duet_error *err) {
    duet_face_exchange exchange;
    DUET_TRY(duet_exchange_through(&setting->exchange, face, &exchange, err));
    if (!exchange.signal) return DUET_OK;
    rule->link.is_in_numbers = true;
    rule->link.conductance = exchange.conductance;
    rule->special |= duet_varies_in_time(exchange.signal);
    return duet_boundary_term(setting->boundary_values, exchange.signal, exchange.at, exchange.scale,
                              exchange.offset, &rule->link.supply, err);
}

duet_status duet_rule_on_solid(const duet_link_setting *setting, duet_link_place place, duet_link_rule *rule,
                               duet_error *err) {
    const duet_problem *problem = setting->problem;
    const duet_crossing wall = duet_wall_crossing(&problem->geometry, duet_way_to_wall(place));
    const duet_condition *condition = duet_condition_of_wall(problem->spec, wall.shape);
    if (condition->flow == DUET_VELOCITY || is_permeable(problem, wall.shape))
        DUET_TRY(add_motion(setting, &wall, rule, err));
    duet_set_contact_pull(setting, duet_way_to_wall(place), &rule->link);
    if (setting->wall_kinds & DUET_CONDUCTING_WALLS && duet_is_axis(place.direction) &&
        duet_is_conductor(problem, duet_geometry_index(&problem->geometry, place.x - duet_ex(place.direction),
                                                       place.y - duet_ey(place.direction)))) {
        rule->link.scalar_rule = DUET_SCALAR_LINK_OPEN;
        return DUET_OK;
    }
    if (!(setting->wall_kinds & DUET_EXCHANGING_WALLS)) return DUET_OK;
    if (rule->passes_fluid && condition->scalar_kind == DUET_SCALAR_FIXED) {
        rule->link.scalar_rule = DUET_SCALAR_LINK_INFLOW;

        DUET_TRY(duet_boundary_term(setting->boundary_values, &condition->scalar, wall.at, 1,
                                    problem->scales.scalar_offset, &rule->link.scalar, err));
    }
    return duet_is_axis(place.direction) ? add_exchange(setting, duet_way_to_wall(place), rule, err)
                                         : DUET_OK;
}

/* What a sliding surface drags past the vertex on the right of a step (tx, ty) from a cell: the fluid in the
 * gap between them, and the sixth that a diagonal link would carry if it were not cut. The cells at both ends
 * work it out in this one way, so that they agree to the bit. */
static duet_status drag_past_vertex(const duet_link_setting *setting, int64_t x, int64_t y, int tx, int ty,
                                    double sign, duet_link_rule *rule, duet_term terms[2], duet_error *err) {
    const duet_geometry *geometry = &setting->problem->geometry;
    const bool before = duet_is_blocked(geometry, x + ty, y - tx),
               after = duet_is_blocked(geometry, x + tx + ty, y + ty - tx);
    if (!before && !after) return DUET_OK;
    const duet_wall_link face = before
                                    ? (duet_wall_link){x, y, ty, -tx}
                                    : duet_next_face(geometry, (duet_wall_link){x + tx, y + ty, ty, -tx}, -1);
    const duet_junction junction = duet_junction_after(geometry, face, 1);
    const duet_crossing *wall = junction.crossings;
    if (wall[0].shape != wall[1].shape || !slides(setting->problem, wall->shape)) return DUET_OK;

    const double *n = wall->normal, *foot = junction.on_surface, curvature = wall->curvature;
    const double tangent[2] = {n[1] + curvature * (foot[1] - wall->fraction * face.ey),
                               -n[0] - curvature * (foot[0] - wall->fraction * face.ex)};
    const double gap[2] = {junction.vertex[0] - foot[0], junction.vertex[1] - foot[1]};
    const double width = gap[1] * tangent[0] - gap[0] * tangent[1], widening = curvature * width;
    const int turn = before - after, cut[2] = {turn ? -turn * ty : tx, turn ? turn * tx : ty};
    double vector[2] = {sign * ((1 + widening / 2) * gap[1] + (1 + widening) * cut[0] / 6),
                        sign * (-(1 + widening / 2) * gap[0] + (1 + widening) * cut[1] / 6)};
    const double along = tangent[0] * tx + tangent[1] * ty,
                 height = width + along; /* of the square's middle */
    const bool has_square =
        !duet_is_blocked(geometry, x - ty, y + tx) && !duet_is_blocked(geometry, x + tx - ty, y + ty + tx);
    if (setting->wall_kinds & DUET_CURVED_WALLS && has_square && height > LEAST_HEIGHT) {
        const double share =
            fmin(setting->problem->spec->flow.viscosity / setting->units.viscosity / FADING_VISCOSITY, 1);
        const double per_speed =
            share * width * (width / 2 + (tangent[0] * cut[0] + tangent[1] * cut[1]) / 6) / height;
        for (int axis = 0; axis < 2; axis++)
            vector[axis] -= sign * per_speed * (1 + curvature * height) * tangent[axis];
        /* Two links along an axis carry 4/3 of the velocity. */
        rule->link.gap_flow[0] = 0.75 * per_speed * along;
        rule->link.gap_flow[1] = 0.75 * per_speed * sign * (tangent[1] * tx - tangent[0] * ty);
        rule->link.source_direction = (uint8_t)duet_direction(-ty, tx);
    }
    double at[2];
    duet_place_beside(geometry, face, wall, junction.on_surface, at);
    rule->special = true;
    return velocity_terms(setting, wall->shape, at, vector, terms, err);
}

duet_status duet_rule_between_cells(const duet_link_setting *setting, duet_link_place place,
                                    duet_link_rule *rule, duet_error *err) {
    const duet_geometry *geometry = &setting->problem->geometry;
    const int ex = duet_ex(place.direction), ey = duet_ey(place.direction);
    duet_link *link = &rule->link;
    link->neighbour[0] = (int8_t)-ex;
    link->neighbour[1] = (int8_t)-ey;
    if (!setting->problem->survey.has_moving_shape || !duet_is_axis(place.direction)) return DUET_OK;
    DUET_TRY(drag_past_vertex(setting, place.x - ex, place.y - ey, ex, ey, 1, rule, link->volume, err));
    DUET_TRY(drag_past_vertex(setting, place.x, place.y, -ex, -ey, -1, rule, link->flow, err));
    if (!rule->special) return DUET_OK;
    link->flow_rule = DUET_LINK_BESIDE_SLIDING;
    link->is_shared = true;
    link->capacity[1] = duet_capacity_of(setting, duet_geometry_index(geometry, place.x - ex, place.y - ey));
    return DUET_OK;
}

bool duet_solids_are_plain(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const bool image_is_plain = !duet_varies_in_time(&spec->geometry.condition.scalar);
    bool shapes_are_plain = !problem->has_leaking_shapes;
    for (const duet_shape *shape = spec->geometry.shapes;
         shape != spec->geometry.shapes + spec->geometry.shape_count; shape++)
        shapes_are_plain &= !shape->name && shape->condition.flow != DUET_VELOCITY &&
                            !duet_varies_in_time(&shape->condition.scalar);
    return image_is_plain && shapes_are_plain;
}

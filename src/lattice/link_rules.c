#include "lattice/link_rules.h"

#include "lattice/solid_links.h"
#include "lattice/tight_links.h"
#include "problem/collision.h"
#include "problem/conductors.h"
#include "problem/estimate.h"
#include "problem/hydrostatics.h"
#include "problem/inflow.h"
#include "problem/sides.h"
#include "problem/tight_cells.h"

static const duet_condition SEALED_WALL = {.flow = DUET_WALL};

/* Each is over a speed. The first is twice what keeps a fast plug flow stable. The others are for profiles
 * that a pressure alone leaves almost free: that of entering fluid, and most of all that of a fast flow
 * between two pressures, whose small drop the least error at either end would rival. */
static const double SIDE_RESISTANCE = 4, ENTRY_RESISTANCE = 10, CHANNEL_RESISTANCE = 300;

/* A link under construction. */
typedef struct {
    const duet_link_setting *setting;
    const duet_geometry *geometry;
    int cell[2], e[2]; /* it comes from cell - e */
    double at[2];      /* where it meets the boundary */
    duet_link_rule *rule;
    duet_link *link;
    duet_error *err;
} draft;

/* The index of the cell at an offset, across periodic sides; SIZE_MAX outside the domain. */
static size_t cell_at(const draft *d, int dx, int dy) {
    return duet_geometry_index(d->geometry, d->cell[0] + dx, d->cell[1] + dy);
}

static double tightness_at(const draft *d, int dx, int dy) {
    return d->setting->tightness ? d->setting->tightness[cell_at(d, dx, dy)] : 0;
}

/* Of the link's cell and its neighbour. */
static double greater_tightness(const draft *d) {
    return fmax(tightness_at(d, 0, 0), tightness_at(d, d->link->neighbour[0], d->link->neighbour[1]));
}

double duet_capacity_of(const duet_link_setting *setting, size_t cell) {
    return duet_cells_at(setting->exchange.capacity, cell);
}

static duet_status add_velocity(const draft *d, const duet_condition *condition, int axis) {
    if (condition->flow != DUET_VELOCITY || !d->setting->has_flow) return DUET_OK;
    const double scale = 6 * duet_weight(d->link->direction) * d->e[axis] / d->setting->units.velocity;
    return duet_boundary_term(d->setting->boundary_values, &condition->velocity[axis], d->at, scale, 0,
                              &d->link->flow[axis], d->err);
}

/* A side drags no fluid along through a matrix that is like a wall. */
static duet_status add_both_velocities(const draft *d, const duet_condition *condition, int side) {
    if (greater_tightness(d) > DUET_WALL_LIKE) return add_velocity(d, condition, duet_side_axis(side));
    DUET_TRY(add_velocity(d, condition, 0));
    return add_velocity(d, condition, 1);
}

static int mirrored(const draft *d, int axis) {
    return duet_direction(axis ? d->e[0] : -d->e[0], axis ? -d->e[1] : d->e[1]);
}

static const duet_condition *condition_at(const draft *d, int side, size_t cell) {
    const duet_problem *problem = d->setting->problem;
    const size_t x = cell % d->geometry->nx, y = cell / d->geometry->nx;
    const duet_segment *segment = duet_segment_at(problem->spec, side, duet_side_axis(side) ? x : y);
    if (!segment) return &SEALED_WALL;
    const bool closed = duet_forces_flow(&segment->condition, side) &&
                        problem->closed_regions[duet_region_at(&problem->regions, x, y)];
    return closed ? &SEALED_WALL : &segment->condition;
}

static uint8_t what_lies_beside(const draft *d, int along, int way) {
    const int dx = way * d->link->along[0], dy = way * d->link->along[1];
    const size_t cell = cell_at(d, dx, dy);
    if (cell != SIZE_MAX)
        return d->geometry->solid[cell] || tightness_at(d, dx, dy) > DUET_TIGHT ? DUET_BESIDE_WALL
                                                                                : DUET_BESIDE_FLUID;
    const int side = 2 * along + (way * d->link->along[along] > 0);
    const duet_flow_condition flow = condition_at(d, side, cell_at(d, 0, 0))->flow;
    return flow == DUET_WALL ? DUET_BESIDE_WALL : flow == DUET_SLIP ? DUET_BESIDE_SLIP : DUET_BESIDE_UNKNOWN;
}

/* From the lattice's exact solution for a parallel flow. */
static double curving_of(const draft *d) {
    const duet_flow_times times = duet_flow_times_of(d->setting->problem);
    const double magic = (times.ghost - 0.5) * (times.odd - 0.5),
                 regularized = (times.ghost - times.even) * (times.odd - 0.5);
    return duet_is_axis(d->link->direction) ? -1.25 * regularized : 3 * (magic - 0.25) - regularized / 2;
}

/* See duet_pressure_arrival in kernels/physics/pressure_sides.h. A link through a corner has no twin and none
 * further in. */
static void pair_with_twin(const draft *d, int along, bool is_in_corner) {
    duet_link *link = d->link;
    const duet_problem *problem = d->setting->problem;
    const uint8_t *walls = d->setting->walls;
    link->flow_rule = DUET_LINK_PRESSURE;
    const double half_drag = duet_cells_at(d->setting->resistivity, cell_at(d, 0, 0)) * d->geometry->dx *
                             d->geometry->dx * duet_lattice_viscosity(problem) / 2;
    link->inertia = 1 / fmax((1 - half_drag) * (1 - half_drag), 0.25);
    link->inner_walls = 3;
    link->source_direction = link->direction;
    if (is_in_corner) return;
    link->source_direction = (uint8_t)mirrored(d, along);
    link->inner_walls =
        (uint8_t)(duet_bounces(walls[cell_at(d, link->neighbour[0], link->neighbour[1])],
                               duet_opposite(link->direction)) +
                  2 * duet_bounces(walls[cell_at(d, 0, 0)], duet_opposite(link->source_direction)));
    link->draws_from_rest = problem->scales.outlets >> d->rule->side & 1;
    link->along[along] = (int8_t)(duet_is_axis(link->direction) ? 1 : link->neighbour[along]);
    for (int i = 0; i < 2; i++) link->beside[i] = what_lies_beside(d, along, 1 - 2 * i);
    link->curving = curving_of(d);
    const bool ends_channel = duet_is_channel_between_pressures(problem, !along);
    const double per_flux = 1 / (6 * duet_weight(link->direction));
    link->resistance = duet_excess_speed(problem) * (ends_channel ? CHANNEL_RESISTANCE : SIDE_RESISTANCE);
    link->entry_resistance = per_flux * (ends_channel ? CHANNEL_RESISTANCE : ENTRY_RESISTANCE);
    link->exit_resistance = ends_channel ? per_flux * CHANNEL_RESISTANCE : 0;
    if (problem->physics.fluid_count == 1) return;
    /* Either fluid may be at the side, so only its own speed can tell. */
    link->resistance = link->curving = 0;
    link->entry_resistance = link->exit_resistance = per_flux * ENTRY_RESISTANCE;
}

/* A link that copies from a cell compares that cell's pressure with the side's straight across from it. A
 * tight cell has no shear to pass on, and its links hold a pressure over their stiffness. */
static duet_status add_pressure(const draft *d, const duet_condition *condition, int side,
                                bool is_in_corner) {
    if (!d->setting->has_flow) return DUET_OK;
    const int along = !duet_side_axis(side);
    double at[2] = {d->at[0], d->at[1]};
    const double unit =
        d->setting->units.pressure * duet_own_stiffness(tightness_at(d, 0, 0), d->link->direction);
    if (greater_tightness(d) > DUET_TIGHT) d->link->flow_rule = DUET_LINK_ANTI_BOUNCE_BACK;
    if (d->link->flow_rule == DUET_LINK_COPYING && !duet_sides_copy(d->setting->problem)) {
        pair_with_twin(d, along, is_in_corner);
    } else if (d->link->flow_rule == DUET_LINK_COPYING) {
        const int source =
            duet_wrap(d->cell[along] + d->link->neighbour[along], (int)duet_cells_along(d->geometry, along));
        at[along] = (source + 0.5) * d->geometry->dx;
    }
    d->link->flow[1].factor =
        -duet_hydrostatic_on_side(&d->setting->problem->scales.hydrostatics, condition, at) / unit;
    if (condition->flow == DUET_OUTFLOW)
        d->link->flow[1].factor +=
            duet_reservoir_pressure(d->setting->problem, &d->setting->reservoir, at) / unit;
    return duet_boundary_term(d->setting->boundary_values, &condition->pressure, at, 1 / unit,
                              d->setting->problem->scales.pressure_offset, &d->link->flow[0], d->err);
}

static void conduct(const draft *d) {
    const duet_link_setting *setting = d->setting;
    const size_t cell = cell_at(d, 0, 0);
    d->link->diffusivity = duet_cells_at(setting->exchange.conduction, cell) / setting->units.diffusivity;
    if (d->rule->is_in_solid) d->link->diffusivity *= setting->problem->conductors->conductivity[cell];
}

static duet_status add_transfer(const draft *d, const duet_condition *condition, double per_speed) {
    double speed;
    DUET_TRY(duet_transfer_speed(condition, d->at, &speed, d->err));
    d->link->conductance = speed * per_speed;
    if (d->link->conductance > 0) conduct(d);
    d->rule->reacts = condition->scalar_kind == DUET_SCALAR_REACTION;
    return duet_boundary_term(d->setting->boundary_values, &condition->scalar, d->at, d->link->conductance,
                              d->setting->problem->scales.scalar_offset, &d->link->supply, d->err);
}

/* With buoyancy, fluid that a pressure draws in is the ambient one. */
static bool returns_what_left(const draft *d, const duet_condition *condition) {
    const duet_problem *problem = d->setting->problem;
    return duet_omits_inflow(condition) && problem->physics.fluid_count == 1 &&
           !(problem->physics.lift != 0 && duet_holds_pressure(condition)) &&
           !duet_is_inlet(problem, condition, d->rule->side);
}

/* An inlet that gives no value brings none. */
static duet_status add_solute(const draft *d, const duet_condition *condition, double area) {
    const duet_problem *problem = d->setting->problem;
    const bool is_given = condition->solute.kind != DUET_SCALAR_UNSET;
    d->link->feeds_solute =
        d->rule->passes_fluid && (is_given || duet_is_inlet(problem, condition, d->rule->side));
    d->link->solute_area = condition->solute.kind == DUET_SCALAR_FIXED ? (float)area : 0;
    if (!is_given || (!d->link->feeds_solute && d->link->solute_area == 0)) return DUET_OK;
    const int along = !duet_side_axis(d->rule->side);
    double at[2] = {d->at[0], d->at[1]};
    at[along] = (d->cell[along] + 0.5) * d->geometry->dx;
    return duet_boundary_term(d->setting->boundary_values, &condition->solute.value, at, 1, 0,
                              &d->link->solute, d->err);
}

/* `area` is how much surface the link stands for, in cell faces. */
static duet_status add_scalar(const draft *d, const duet_condition *condition, double area) {
    const duet_link_setting *setting = d->setting;
    const duet_problem *problem = setting->problem;
    duet_link *link = d->link;
    if (!setting->has_scalar) return DUET_OK;
    if (problem->physics.has_solute) DUET_TRY(add_solute(d, condition, area));
    const duet_field *carried = duet_carried_field(&problem->physics);
    const duet_conversion value = carried->conversion(problem, carried);
    const double offset = value.offset;
    /* All of a cell's inflow has the value at the middle of its face, so a jump between two cells splits it
     * exactly. */
    double at[2] = {d->at[0], d->at[1]};
    const int along = !duet_side_axis(d->rule->side);
    if (problem->physics.fluid_count == 1) at[along] = (d->cell[along] + 0.5) * d->geometry->dx;
    if (d->rule->passes_fluid && !returns_what_left(d, condition)) {
        link->scalar_rule = DUET_SCALAR_LINK_INFLOW;
        const double inflow = condition->flow == DUET_OUTFLOW && duet_has_reservoir(&setting->reservoir)
                                  ? duet_cells_at(setting->reservoir.share, cell_at(d, 0, 0))
                                  : setting->default_inflow;
        link->scalar.factor = (inflow - offset) / value.scale;
    }
    switch (condition->scalar_kind) {
    case DUET_SCALAR_SUPPLY:
        return duet_boundary_term(setting->boundary_values, &condition->scalar, d->at,
                                  area * setting->units.dt / setting->units.dx, 0, &link->supply, d->err);
    case DUET_SCALAR_TRANSFER:
    case DUET_SCALAR_REACTION:
        return add_transfer(d, condition, area * setting->units.dt / setting->units.dx);
    case DUET_SCALAR_FIXED:
        if (area > 0) conduct(d);
        if (area == 0 && !d->rule->passes_fluid) return DUET_OK;
        return duet_boundary_term(setting->boundary_values, &condition->scalar, at, 1, offset, &link->scalar,
                                  d->err);
    case DUET_SCALAR_INFLOW:
        return duet_boundary_term(setting->boundary_values, &condition->scalar, at, 1 / value.scale, offset,
                                  &link->scalar, d->err);
    default: return DUET_OK;
    }
}

/* The cells at a segment's ends make up its true length. */
static double length_of_edge(const draft *d, int side) {
    const int along = !duet_side_axis(side);
    const size_t index = (size_t)d->cell[along], count = duet_cells_along(d->geometry, along);
    const duet_segment *segment = duet_segment_at(d->setting->problem->spec, side, index);
    if (!segment) return 1;
    const double from = fmax(segment->from / d->geometry->dx, 0) - (double)index,
                 to = fmin(segment->to / d->geometry->dx, (double)count) - (double)index;
    const double length = (to <= 1.5 ? to : 1) - (from > -0.5 ? from : 0);
    return fabs(length - 1) < 1e-9 ? 1 : length;
}

static void open_to(const draft *d, int side) {
    d->rule->side = side;
    d->rule->passes_fluid = true;
    d->link->inflow_group = (uint8_t)side;
}

/* The links on both sides of a periodic seam must see one speed, or fluid would leak there. */
static duet_status add_sliding(const draft *d, const duet_condition *condition, int side) {
    const int along = !duet_side_axis(side);
    draft joined = *d;
    if (d->at[along] == (double)duet_cells_along(d->geometry, along) * d->geometry->dx) joined.at[along] = 0;
    return add_both_velocities(&joined, condition, side);
}

/* A diagonal link meets the side where its cell touches the next one along it. */
static duet_status through_side(const draft *d, int side) {
    const int axis = duet_side_axis(side);
    duet_link *link = d->link;
    const duet_condition *condition = condition_at(d, side, cell_at(d, 0, 0));
    link->neighbour[!axis] = (int8_t)-d->e[!axis];
    const size_t next = cell_at(d, link->neighbour[0], link->neighbour[1]);
    const duet_condition *beside = d->geometry->solid[next] ? NULL : condition_at(d, side, next);
    if (!beside) link->neighbour[!axis] = 0;
    d->rule->side = side;
    link->inflow_group = (uint8_t)side;

    if (duet_forces_flow(condition, side)) {
        open_to(d, side);
        DUET_TRY(add_both_velocities(d, condition, side));
    } else if (duet_holds_pressure(condition) && (!beside || duet_holds_pressure(beside))) {
        open_to(d, side);
        link->flow_rule = beside ? DUET_LINK_COPYING : DUET_LINK_ANTI_BOUNCE_BACK;
        DUET_TRY(add_pressure(d, condition, side, false));
    } else if (condition->flow == DUET_SLIP && beside && beside->flow == DUET_SLIP &&
               !duet_is_axis(link->direction)) {
        link->flow_rule = DUET_LINK_SPECULAR;
        link->scalar_rule = DUET_SCALAR_LINK_SPECULAR;
        link->source_direction = (uint8_t)mirrored(d, axis);
    } else if (condition->flow == DUET_VELOCITY && beside == condition) {
        /* What a moving wall takes from one cell it gives to the next, so both must use the same scalar. */
        link->is_shared = true;
        link->capacity[1] = duet_capacity_of(d->setting, next);
        DUET_TRY(add_sliding(d, condition, side));
    }
    return add_scalar(d, condition, duet_is_axis(link->direction) ? length_of_edge(d, side) : 0);
}

static duet_status through_corner(const draft *d, const int sides[2]) {
    const size_t cell = cell_at(d, 0, 0);
    const duet_condition *conditions[2] = {condition_at(d, sides[0], cell), condition_at(d, sides[1], cell)};
    const int held = duet_holds_pressure(conditions[0]) ? 0 : duet_holds_pressure(conditions[1]) ? 1 : -1;
    const int forced = duet_forces_flow(conditions[0], sides[0])   ? 0
                       : duet_forces_flow(conditions[1], sides[1]) ? 1
                                                                   : -1;
    const int open = forced >= 0 ? forced : held;
    if (open < 0 || (held >= 0 && conditions[!held]->flow == DUET_WALL)) return DUET_OK;
    open_to(d, sides[open]);
    if (held < 0) {
        DUET_TRY(add_velocity(d, conditions[0], 0));
        DUET_TRY(add_velocity(d, conditions[1], 1));
    } else if (conditions[!held]->flow == DUET_VELOCITY) {
        DUET_TRY(add_both_velocities(d, conditions[!held], sides[!held]));
    } else {
        d->link->flow_rule = DUET_LINK_COPYING;
        if (conditions[!held]->flow == DUET_SLIP) d->link->source_direction = (uint8_t)mirrored(d, !held);
        DUET_TRY(add_pressure(d, conditions[held], sides[held], true));
    }
    return add_scalar(d, conditions[open], 0);
}

/* A conducting solid has only its axis links, and is sealed on a side that fluid passes. */
static duet_status through_side_of_solid(const draft *d, int side) {
    if (side == DUET_NO_SIDE || !duet_is_axis(d->link->direction)) return DUET_OK;
    const duet_segment *segment =
        duet_segment_at(d->setting->problem->spec, side, (size_t)d->cell[!duet_side_axis(side)]);
    if (!segment || duet_lets_fluid_pass(&segment->condition, side)) return DUET_OK;
    d->rule->side = side;
    d->link->inflow_group = (uint8_t)side;
    return add_scalar(d, &segment->condition, length_of_edge(d, side));
}

static bool differs_from_bounce_back(const duet_link *link) {
    return link->flow_rule != DUET_LINK_WALL || link->scalar_rule != DUET_SCALAR_LINK_SEALED ||
           link->diffusivity != 0 || link->supply.factor != 0 || link->solute_area != 0;
}

duet_status duet_rule_for(const duet_link_setting *setting, duet_link_place place, duet_link_rule *out,
                          duet_error *err) {
    const duet_geometry *geometry = &setting->problem->geometry;
    const int i = place.direction;
    draft d = {setting, geometry, {place.x, place.y}, {duet_ex(i), duet_ey(i)}, {0, 0}, out, &out->link, err};
    const size_t cell = cell_at(&d, 0, 0);
    *out = (duet_link_rule){.side = DUET_NO_SIDE, .is_in_solid = geometry->solid[cell]};
    out->link = (duet_link){.direction = (uint8_t)i,
                            .source_direction = (uint8_t)i,
                            .tally = DUET_NO_TALLY,
                            .capacity = {duet_capacity_of(setting, cell)}};
    if (!duet_bounces(setting->walls[cell], i)) return duet_rule_between_cells(setting, place, out, err);
    out->link.flow_rule = DUET_LINK_WALL;
    out->link.scalar_rule = DUET_SCALAR_LINK_SEALED;
    if (duet_is_tight_corner(geometry, setting->walls, place)) return DUET_OK;

    int sides[2];
    for (int axis = 0; axis < 2; axis++) {
        d.at[axis] = (d.cell[axis] + 0.5 - 0.5 * d.e[axis]) * geometry->dx;
        const bool leaves = cell_at(&d, axis ? 0 : -d.e[0], axis ? -d.e[1] : 0) == SIZE_MAX;
        sides[axis] = leaves ? 2 * axis + (d.e[axis] < 0) : DUET_NO_SIDE;
    }
    if (out->is_in_solid)
        DUET_TRY(through_side_of_solid(&d, sides[sides[0] == DUET_NO_SIDE]));
    else if (sides[0] == DUET_NO_SIDE && sides[1] == DUET_NO_SIDE)
        return duet_rule_on_solid(setting, place, out, err);
    else if (sides[0] != DUET_NO_SIDE && sides[1] != DUET_NO_SIDE)
        DUET_TRY(through_corner(&d, sides));
    else
        DUET_TRY(through_side(&d, sides[sides[0] == DUET_NO_SIDE]));
    /* A frozen stage has no terms for the flow, but must list every link that carried some. */
    const bool slides = out->link.is_shared && !duet_is_axis(i);
    out->special = differs_from_bounce_back(&out->link) || out->passes_fluid || slides;
    return DUET_OK;
}

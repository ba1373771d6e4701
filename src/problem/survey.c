#include "problem/survey.h"

#include "base/memory.h"
#include "geometry/surface.h"
#include "problem/cells.h"
#include "problem/conductors.h"
#include "problem/estimate.h"
#include "problem/hydrostatics.h"
#include "problem/inflow.h"
#include "problem/sides.h"
#include "problem/species.h"

#include <math.h>
#include <stdlib.h>

double duet_known_duration(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    if (duet_case_has(spec, "run.time"))
        return spec->run.time >= problem->start.time ? spec->run.time - problem->start.time : INFINITY;
    const double dt = spec->si ? spec->lattice.dt : 1;
    const bool counted = duet_case_has(spec, "run.steps") && spec->run.steps >= problem->start.step &&
                         dt > 0 && !duet_flow_stage(&problem->physics)->is_preliminary;
    return counted ? (double)(spec->run.steps - problem->start.step) * dt : INFINITY;
}

double duet_time_to_first_result(const duet_problem *problem) {
    const double interval = problem->spec->output.interval;
    return fmin(duet_known_duration(problem), interval > 0 ? interval : INFINITY);
}

double duet_surveyed_duration(const duet_problem *problem) {
    const duet_geometry *geometry = &problem->geometry;
    const double length = fmax((double)geometry->nx, (double)geometry->ny) * geometry->dx;
    const double known = duet_known_duration(problem);
    return isfinite(known) ? known : length * length / problem->spec->flow.viscosity;
}

double duet_sample_time(const duet_problem *problem, int sample) {
    enum { EVEN = DUET_SAMPLE_TIMES / 2, PER_DECADE = 12 };
    const double duration = duet_surveyed_duration(problem);
    /* The odd offset keeps the samples off the zeros of a periodic signal. */
    if (sample <= EVEN) return problem->start.time + (sample == 0 ? 0 : duration * (sample - 0.382) / EVEN);
    return problem->start.time + duration * pow(10, -(double)(sample - EVEN) / PER_DECADE);
}

/* NaN for a signal that is not followed. */
static double time_of_peak(const duet_survey *survey, const duet_value *value, bool highest) {
    const duet_signals *signals = &survey->signals;
    for (const duet_signal *signal = signals->items; signal != signals->items + signals->count; signal++)
        if (signal->value == value) return highest ? signal->highest_at : signal->lowest_at;
    return NAN;
}

/* A signal's values at one place: through the run, and at its start if it is defined there. */
static duet_status scan_signal(const duet_problem *problem, const duet_value *signal, const double at[2],
                               duet_range *all, duet_range *first, duet_error *err) {
    const bool varies = duet_varies_in_time(signal);
    for (int sample = 0; sample < (varies ? DUET_SAMPLE_TIMES : 1); sample++) {
        const double t = duet_sample_time(problem, sample), value = duet_value_at(signal, at[0], at[1], t);
        if (!isfinite(value) && varies && t == problem->start.time)
            continue; /* steps are sampled in their middle */
        if (!isfinite(value)) return duet_undefined_signal(signal, at, t, err);
        duet_range_add(all, value);
        if (sample == 0 && first) duet_range_add(first, value);
    }
    for (int end = 0; varies && end < 2; end++) {
        const double t = time_of_peak(&problem->survey, signal, end);
        const double peak = isnan(t) ? NAN : duet_value_at(signal, at[0], at[1], t);
        if (isfinite(peak)) duet_range_add(all, peak);
    }
    return DUET_OK;
}

static void impose_speed(duet_survey *survey, const duet_range *components, const char *where) {
    const double speed = hypot(duet_range_largest(components[0]), duet_range_largest(components[1]));
    if (speed <= survey->imposed_speed) return;
    survey->imposed_speed = speed;
    survey->imposed_where = where;
}

static duet_status scan_condition(duet_problem *problem, const duet_condition *condition, const double at[2],
                                  duet_range velocity[2], duet_error *err) {
    duet_survey *survey = &problem->survey;
    velocity[0] = velocity[1] = duet_empty_range();
    if (condition->flow == DUET_VELOCITY) {
        for (int axis = 0; axis < 2; axis++)
            DUET_TRY(scan_signal(problem, &condition->velocity[axis], at, &velocity[axis], NULL, err));
        impose_speed(survey, velocity, condition->velocity[0].where);
    }
    if (condition->solute.kind != DUET_SCALAR_UNSET) /* only to refuse one that is undefined */
        DUET_TRY(scan_signal(problem, &condition->solute.value, at, &(duet_range){0}, NULL, err));
    const double transfer = duet_value_at(&condition->transfer, at[0], at[1], 0);
    if (transfer > 0) survey->slowest_transfer = fmin(survey->slowest_transfer, transfer);
    survey->fastest_transfer = fmax(survey->fastest_transfer, transfer);
    if (condition->scalar_kind == DUET_SCALAR_UNSET || condition->scalar_kind == DUET_SCALAR_REACTION)
        return DUET_OK;
    if (condition->scalar_kind != DUET_SCALAR_SUPPLY)
        return scan_signal(problem, &condition->scalar, at, &survey->fed_scalars, &survey->first_scalars,
                           err);
    duet_range supplies = duet_empty_range();
    survey->scalar_is_bounded = false;
    DUET_TRY(scan_signal(problem, &condition->scalar, at, &supplies, NULL, err));
    duet_range_join(&survey->scalar_gains,
                    (duet_range){supplies.low / problem->geometry.dx, supplies.high / problem->geometry.dx});
    return DUET_OK;
}

static duet_status scan_pressure(duet_problem *problem, const duet_edge_cell *edge, duet_error *err) {
    duet_survey *survey = &problem->survey;
    const duet_condition *condition = &edge->segment->condition;
    duet_range all = duet_empty_range(), first = all;
    DUET_TRY(scan_signal(problem, &condition->pressure, edge->at, &all, &first, err));
    const double carried = duet_hydrostatic_on_side(&survey->hydrostatics, condition, edge->at);
    duet_range_join(&survey->pressures[edge->side], (duet_range){all.low - carried, all.high - carried});
    duet_range_join(&survey->first_pressures, (duet_range){first.low - carried, first.high - carried});
    return DUET_OK;
}

static double pressure_difference_at(const duet_problem *problem, double time) {
    duet_range range = duet_empty_range();
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);) {
        const duet_condition *condition = edge.segment ? &edge.segment->condition : NULL;
        if (condition && duet_holds_pressure(condition))
            duet_range_add(&range,
                           duet_value_at(&condition->pressure, edge.at[0], edge.at[1], time) -
                               duet_hydrostatic_on_side(&problem->survey.hydrostatics, condition, edge.at));
    }
    return isfinite(duet_range_width(range)) ? duet_range_width(range) : 0;
}

/* A pulse may fall between the samples. */
static void scan_pressure_difference(duet_problem *problem) {
    enum { EVEN = DUET_SAMPLE_TIMES / 2 };
    const double least_duty = 1e-3;
    double mean = 0;
    const duet_signals *signals = &problem->survey.signals;
    double largest = pressure_difference_at(problem, problem->start.time);
    bool varies = signals->count == DUET_MOST_FOLLOWED_SIGNALS;
    for (const duet_signal *signal = signals->items; signal != signals->items + signals->count; signal++) {
        if (!signal->is_pressure) continue;
        varies = true;
        largest = fmax(largest, fmax(pressure_difference_at(problem, signal->lowest_at),
                                     pressure_difference_at(problem, signal->highest_at)));
    }
    for (int sample = 1; varies && sample < DUET_SAMPLE_TIMES; sample++) {
        const double difference = pressure_difference_at(problem, duet_sample_time(problem, sample));
        largest = fmax(largest, difference);
        mean += sample <= EVEN ? difference / EVEN : 0;
    }
    problem->survey.pressure_difference = largest;
    problem->survey.pressure_duty = varies && largest > 0 ? fmax(mean / largest, least_duty) : 1;
}

/* A second fluid enters only where a side says so, and a buoyant scalar enters at its reference. */
static void scan_clean_inlets(duet_problem *problem) {
    const duet_case *spec = problem->spec;
    for (int side = 0; side < DUET_SIDES && problem->physics.lift == 0; side++) {
        for (size_t i = 0; i < spec->sides[side].segment_count; i++) {
            const duet_condition *condition = &spec->sides[side].segments[i].condition;
            if (duet_omits_inflow(condition) && duet_is_inlet(problem, condition, side))
                duet_range_add(&problem->survey.fed_scalars, 0);
        }
    }
}

static duet_status scan_sides_in_solids(duet_problem *problem, duet_error *err) {
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         problem->conductors && duet_next_edge_cell(problem->spec, duet_carriers_of(problem), &edge);) {
        if (!edge.segment || !problem->geometry.solid[edge.cell[1] * problem->geometry.nx + edge.cell[0]])
            continue;
        duet_condition condition = edge.segment->condition;
        if (duet_lets_fluid_pass(&condition, edge.side)) continue;
        condition.flow = DUET_WALL;
        DUET_TRY(scan_condition(problem, &condition, edge.at, (duet_range[2]){0}, err));
    }
    return DUET_OK;
}

static duet_status scan_sides(duet_problem *problem, duet_error *err) {
    duet_survey *survey = &problem->survey;
    double passing[DUET_SIDES] = {0};
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);) {
        if (!edge.segment) continue;
        const duet_condition *condition = &edge.segment->condition;
        duet_range velocity[2];
        DUET_TRY(scan_condition(problem, condition, edge.at, velocity, err));
        passing[edge.side] += duet_range_largest(velocity[duet_side_axis(edge.side)]) * problem->geometry.dx;
        const duet_range across = velocity[duet_side_axis(edge.side)];
        survey->has_suction |= duet_side_inward(edge.side) > 0 ? across.low < -1e-9 * across.high
                                                               : across.high > -1e-9 * across.low;
        const bool forces_flow = duet_forces_flow(condition, edge.side),
                   holds_pressure = duet_holds_pressure(condition);
        survey->has_inlet[duet_side_axis(edge.side)] |= forces_flow;
        if (holds_pressure) DUET_TRY(scan_pressure(problem, &edge, err));
        survey->has_moving_wall |=
            !forces_flow && duet_range_largest(velocity[!duet_side_axis(edge.side)]) > 0;
        const bool injects = duet_side_inward(edge.side) > 0 ? across.high > -1e-9 * across.low
                                                             : across.low < -1e-9 * across.high;
        survey->injects |= (unsigned)(forces_flow && injects) << edge.side;
    }
    scan_pressure_difference(problem);
    scan_clean_inlets(problem);
    survey->inflow[0] = fmax(passing[DUET_LEFT], passing[DUET_RIGHT]);
    survey->inflow[1] = fmax(passing[DUET_BOTTOM], passing[DUET_TOP]);
    return DUET_OK;
}

void duet_surface_point(const duet_shape *shape, size_t index, size_t count, double at[2]) {
    const double *n = shape->numbers, angle = 2 * M_PI * (double)index / (double)count;
    const size_t corner = 2 * index % shape->number_count;
    at[0] = shape->kind == DUET_CIRCLE ? n[0] + n[2] * cos(angle)
                                       : n[shape->kind == DUET_BOX ? index & 2 : corner];
    at[1] = shape->kind == DUET_CIRCLE ? n[1] + n[2] * sin(angle)
                                       : n[shape->kind == DUET_BOX ? 1 + 2 * (index & 1) : corner + 1];
}

static duet_status scan_shapes(duet_problem *problem, duet_error *err) {
    for (size_t i = 0; i < problem->spec->geometry.shape_count; i++) {
        const duet_shape *shape = &problem->spec->geometry.shapes[i];
        const size_t points = shape->kind == DUET_CIRCLE ? 16
                              : shape->kind == DUET_BOX  ? 4
                                                         : shape->number_count / 2;
        for (size_t point = 0; point < points; point++) {
            double at[2];
            duet_range velocity[2];
            duet_surface_point(shape, point, points, at);
            DUET_TRY(scan_condition(problem, &shape->condition, at, velocity, err));
            problem->survey.has_moving_shape |=
                duet_range_largest(velocity[0]) + duet_range_largest(velocity[1]) > 0;
        }
    }
    problem->survey.has_moving_wall |= problem->survey.has_moving_shape;
    return DUET_OK;
}

static bool crosses_surface(const duet_problem *problem, const duet_condition *condition,
                            const duet_crossing *wall) {
    const duet_value *velocity = condition->velocity;
    const int samples =
        duet_varies_in_time(&velocity[0]) || duet_varies_in_time(&velocity[1]) ? DUET_SAMPLE_TIMES : 1;
    for (int sample = 0; sample < samples; sample++) {
        const double t = duet_sample_time(problem, sample);
        const double ux = duet_value_at(&velocity[0], wall->at[0], wall->at[1], t),
                     uy = duet_value_at(&velocity[1], wall->at[0], wall->at[1], t);
        if (fabs(ux * wall->normal[0] + uy * wall->normal[1]) > 1e-9 * problem->survey.imposed_speed)
            return true;
    }
    return false;
}

/* Of a signal that varies in time, ever fewer faces are after the first so many. */
static bool is_scanned(const duet_value *signal, size_t face) {
    enum { ALL_SCANNED = 1 << 10 };
    return !duet_varies_in_time(signal) || face % (1 + face / ALL_SCANNED) == 0;
}

/* Only the parts that the fluid touches count. */
static duet_status scan_face(duet_problem *problem, duet_wall_link face, size_t *faces, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_crossing wall = duet_wall_crossing(&problem->geometry, face);
    if (wall.shape == DUET_ON_IMAGE)
        return is_scanned(&spec->geometry.condition.scalar, (*faces)++)
                   ? scan_condition(problem, &spec->geometry.condition, wall.at, (duet_range[2]){0}, err)
                   : DUET_OK;
    const duet_condition *condition = &spec->geometry.shapes[wall.shape].condition;
    if (condition->scalar.kind == DUET_VALUE_EXPRESSION &&
        duet_value_dependence(&condition->scalar) != DUET_OF_TIME &&
        is_scanned(&condition->scalar, (*faces)++))
        DUET_TRY(scan_condition(
            problem, &(duet_condition){.scalar_kind = condition->scalar_kind, .scalar = condition->scalar},
            wall.at, (duet_range[2]){0}, err));
    if (condition->flow == DUET_VELOCITY && !problem->permeable_shapes[wall.shape] &&
        crosses_surface(problem, condition, &wall))
        problem->permeable_shapes[wall.shape] = problem->survey.has_permeable_shape = true;
    return DUET_OK;
}

static bool has_varied_shape(const duet_case *spec) {
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        if (spec->geometry.shapes[i].condition.scalar.kind == DUET_VALUE_EXPRESSION) return true;
    return false;
}

static duet_status scan_solids(duet_problem *problem, duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    const duet_condition *on_image = &problem->spec->geometry.condition;
    free(problem->permeable_shapes);
    problem->permeable_shapes =
        duet_allocate(problem->spec->geometry.shape_count, sizeof(bool), "the shapes", err);
    if (!problem->permeable_shapes) return DUET_E_MEMORY;
    DUET_TRY(scan_shapes(problem, err));
    const bool is_uniform =
        on_image->scalar.kind != DUET_VALUE_EXPRESSION && on_image->transfer.kind != DUET_VALUE_EXPRESSION;
    if (is_uniform)
        DUET_TRY(scan_condition(problem, on_image, (const double[]){0, 0}, (duet_range[2]){0}, err));
    const int scanned =
        (is_uniform ? 0 : DUET_CELL_IMAGE_SOLID) |
        (problem->survey.has_moving_shape || has_varied_shape(problem->spec) ? DUET_CELL_SHAPE_SOLID : 0);
    size_t faces = 0;
    for (int64_t y = 0; scanned && y < (int64_t)geometry->ny; y++) {
        for (int64_t x = 0; x < (int64_t)geometry->nx; x++) {
            for (int i = 1; duet_is_axis(i) && !duet_is_blocked(geometry, x, y); i++) {
                const size_t next = duet_geometry_index(geometry, x + duet_ex(i), y + duet_ey(i));
                if (next != SIZE_MAX && geometry->solid[next] & scanned)
                    DUET_TRY(scan_face(problem, (duet_wall_link){x, y, duet_ex(i), duet_ey(i)}, &faces, err));
            }
        }
    }
    return DUET_OK;
}

/* Fluid that a well or the recharge brings in carries its scalar; with buoyancy and none given, the
 * reference. */
static duet_status scan_source(duet_problem *problem, const duet_value *rate, const duet_value *scalar,
                               const double at[2], duet_range *rates, duet_error *err) {
    duet_survey *survey = &problem->survey;
    duet_range own = duet_empty_range();
    DUET_TRY(scan_signal(problem, rate, at, &own, NULL, err));
    duet_range_join(rates, own);
    survey->has_suction |= own.low < 0;
    if (own.high <= 0 || (!scalar->given && problem->physics.lift != 0)) return DUET_OK;
    return scan_signal(problem, scalar, at, &survey->fed_scalars, &survey->first_scalars, err);
}

/* A signal that varies in time and in place is scanned in only so many cells. */
static duet_status scan_recharge(duet_problem *problem, duet_error *err) {
    enum { MOST_VARYING = 1 << 12 };
    const duet_geometry *geometry = &problem->geometry;
    const duet_value *rate = problem->physics.aquifer.recharge,
                     *scalar = problem->physics.aquifer.recharge_scalar;
    const size_t cells = geometry->nx * geometry->ny;
    const bool varies = duet_varies_in_time(rate) || duet_varies_in_time(scalar);
    const size_t stride = varies ? (cells / MOST_VARYING) | 1 : 1;
    for (size_t cell = 0; cell < cells; cell += stride) {
        const size_t x = cell % geometry->nx, y = cell / geometry->nx;
        const double at[2] = {((double)x + 0.5) * geometry->dx, ((double)y + 0.5) * geometry->dx};
        if (!geometry->solid[cell])
            DUET_TRY(scan_source(problem, rate, scalar, at, &problem->survey.recharges, err));
    }
    return DUET_OK;
}

static duet_status scan_aquifer(duet_problem *problem, duet_error *err) {
    const duet_case *spec = problem->spec;
    for (const duet_well *well = spec->wells; well != spec->wells + spec->well_count; well++)
        DUET_TRY(
            scan_source(problem, &well->rate, &well->scalar, well->at, &problem->survey.well_rates, err));
    return problem->physics.aquifer.recharge ? scan_recharge(problem, err) : DUET_OK;
}

static duet_status scan_initial_flow(duet_problem *problem, duet_error *err) {
    const duet_case *spec = problem->spec;
    duet_survey *survey = &problem->survey;
    duet_range velocity[2];
    for (int axis = 0; axis < 2; axis++)
        DUET_TRY(duet_initial_range(problem, axis ? "uy" : "ux", &spec->flow.initial_velocity[axis],
                                    &velocity[axis], NULL, err));
    duet_cells cells;
    const duet_status status = duet_initial_pressure_cells(problem, &survey->hydrostatics, &cells, err);
    const duet_range pressure = status == DUET_OK
                                    ? duet_cells_range(&problem->geometry, cells, &survey->mean_pressure)
                                    : duet_empty_range();
    free(cells.values);
    DUET_TRY(status);
    const bool is_given =
        duet_given_values(&problem->given, "ux") || duet_given_values(&problem->given, "uy");
    impose_speed(survey, velocity,
                 !is_given        ? spec->flow.initial_velocity[0].where
                 : spec->run.from ? duet_case_where(spec, "run.from")
                                  : "the fluid");
    if (duet_has_initial_pressure(problem)) duet_range_join(&survey->first_pressures, pressure);
    return DUET_OK;
}

static duet_status scan_case(duet_problem *problem, duet_error *err) {
    duet_survey *survey = &problem->survey;
    *survey = (duet_survey){.first_pressures = duet_empty_range(),
                            .fed_scalars = duet_empty_range(),
                            .porosity = problem->geometry.porosity,
                            .porosities = {1, 1},
                            .capacities = {1, 1},
                            .retardations = {1, 1},
                            .slowest_transfer = INFINITY};
    for (int side = 0; side < DUET_SIDES; side++) survey->pressures[side] = duet_empty_range();
    survey->hydrostatics = duet_find_hydrostatics(problem);
    DUET_TRY(scan_initial_flow(problem, err));
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->survey) DUET_TRY(model->survey(problem, err));
    duet_follow_signals(problem, &survey->signals);
    DUET_TRY(scan_aquifer(problem, err));
    DUET_TRY(scan_sides(problem, err));
    DUET_TRY(scan_sides_in_solids(problem, err));
    DUET_TRY(scan_solids(problem, err));
    duet_range_join(&survey->scalars, survey->fed_scalars);
    return DUET_OK;
}

/* The first species' signals set the pace for all. */
static void gather_signals(const duet_problem *species, duet_signals *all) {
    const duet_signals *own = &species->survey.signals;
    for (const duet_signal *signal = own->items; signal != own->items + own->count; signal++)
        if ((signal->is_scalar || signal->value == species->physics.aquifer.recharge_scalar) &&
            all->count < DUET_MOST_FOLLOWED_SIGNALS)
            all->items[all->count++] = *signal;
}

duet_status duet_survey_case(duet_problem *problem, duet_error *err) {
    duet_update_species(problem);
    DUET_TRY(scan_case(problem, err));
    for (duet_problem *each = problem->next; each; each = each->next) {
        DUET_TRY(scan_case(each, err));
        gather_signals(each, &problem->survey.signals);
    }
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->survey_species) DUET_TRY(model->survey_species(problem, err));
    for (duet_problem *each = problem; each; each = each->next) DUET_TRY(duet_estimate_flow(each, err));
    return DUET_OK;
}

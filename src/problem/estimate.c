/* Each slice across the flow is taken as a set of parallel slits, and the slices as resistors in series. */
#include "problem/estimate.h"

#include "base/memory.h"
#include "problem/cells.h"
#include "problem/hydrostatics.h"
#include "problem/sides.h"
#include "problem/survey.h"
#include "problem/tight_cells.h"

#include <math.h>
#include <stdlib.h>

/* Of the pores: what a fluid that is fed has filled by the time that the other has gathered speed. */
static const double LEAST_FED_SHARE = 0.05;

/* Lengths in cells. */
typedef struct {
    double run, first_run; /* the open stretch being measured, and the one at the slice's start */
    bool met_solid;
    double open, widest, slits;
    double cubes, darcy;         /* the sums of width^3 / 12 and of permeability */
    double matrix_cells, matrix; /* between the slits, and their sum of permeability */
} slice;

typedef struct {
    double resistance;     /* pressure drop over (dynamic viscosity x flow rate), times dx^2 */
    double speed_per_rate; /* the peak speed over the flow rate, times dx */
    double typical_widest; /* in cells */
    /* Slits in a slice. Most of them lead sideways or nowhere, so real rock resists more than `resistance`
     * says: by between this factor and its square. */
    double winding;
} passage;

/* A slit that ends on a slip side is half of one twice as wide. */
static void add_slit(slice *s, double width, bool halved) {
    const double full = halved ? 2 * width : width;
    s->open += width;
    s->slits += width > 0;
    s->cubes += width * full * full / 12;
    s->widest = fmax(s->widest, full);
}

static void close_slice(const duet_case *spec, int axis, size_t index, slice *s) {
    const int low = axis ? DUET_LEFT : DUET_BOTTOM;
    const bool periodic = spec->sides[low].periodic;
    const bool free_low = periodic || !duet_holds_back(spec, low, index),
               free_high = periodic || !duet_holds_back(spec, low + 1, index);
    if (!s->met_solid) {
        add_slit(s, s->run, free_low != free_high);
        if (free_low && free_high) s->cubes = INFINITY;
    } else if (periodic) {
        add_slit(s, s->first_run + s->run, false);
    } else {
        add_slit(s, s->first_run, free_low);
        add_slit(s, s->run, free_high);
    }
}

/* Above this resistivity a cell ends a slit, unless all cells would. */
static double matrix_resistivity(const duet_problem *problem) {
    const double wall_like = DUET_WALL_LIKE / (problem->geometry.dx * problem->geometry.dx);
    return 1 / problem->survey.permeabilities.high <= wall_like ? wall_like : INFINITY;
}

static void measure_slices(const duet_problem *problem, int axis, duet_cells resistivity, slice *slices) {
    const duet_geometry *geometry = &problem->geometry;
    const double area = geometry->dx * geometry->dx, most_open = matrix_resistivity(problem);
    for (size_t y = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++) {
            slice *s = &slices[axis ? y : x];
            const bool is_fluid = !geometry->solid[y * geometry->nx + x];
            const double own = duet_cells_at(resistivity, y * geometry->nx + x);
            if (is_fluid && own <= most_open) {
                s->run++;
                if (s->darcy < INFINITY) s->darcy += 1 / (area * own);
                continue;
            }
            s->matrix_cells += is_fluid;
            s->matrix += is_fluid ? 1 / (area * own) : 0;
            if (!s->met_solid)
                s->first_run = s->run;
            else if (s->run > 0)
                add_slit(s, s->run, false);
            s->met_solid = true;
            s->run = 0;
        }
    }
}

static duet_status measure_passage(const duet_problem *problem, int axis, duet_cells resistivity,
                                   passage *out, duet_error *err) {
    const size_t count = duet_cells_along(&problem->geometry, axis);
    slice *slices = duet_allocate(count, sizeof *slices, "a flow estimate", err);
    if (!slices) return DUET_E_MEMORY;
    measure_slices(problem, axis, resistivity, slices);
    *out = (passage){0};
    double open_slices = 0, widest_inverse = 0;
    for (size_t i = 0; i < count; i++) {
        slice *s = &slices[i];
        close_slice(problem->spec, axis, i, s);
        if (s->open == 0 && s->matrix_cells == 0) continue;
        const double parabolic = s->cubes < s->darcy ? s->widest * s->widest / 8 / s->cubes : 0,
                     of_slits = 1 / s->cubes + 1 / s->darcy;
        out->resistance += s->matrix > 0 ? 1 / (1 / of_slits + s->matrix) : of_slits;
        out->speed_per_rate =
            fmax(out->speed_per_rate, fmax(parabolic, 1 / (s->open > 0 ? s->open : s->matrix_cells)));
        if (s->open == 0) continue;
        widest_inverse += 1 / s->widest;
        open_slices++;
        out->winding += s->slits;
    }
    out->typical_widest =
        open_slices / widest_inverse; /* a harmonic mean, so that padding counts for little */
    out->winding = fmin(out->winding / open_slices, 20);
    free(slices);
    return DUET_OK;
}

/* Of the matrix alone, with each line of cells along the axis as a resistor, and those in parallel. */
static double resistance_of_lines(const duet_problem *problem, int axis, duet_cells resistivity) {
    const duet_geometry *geometry = &problem->geometry;
    const size_t along = axis ? geometry->nx : 1, across = axis ? 1 : geometry->nx;
    const double most_open = matrix_resistivity(problem);
    double conductance = 0;
    for (size_t line = 0; line < duet_cells_along(geometry, !axis); line++) {
        double sum = 0;
        for (size_t i = 0, cell = line * across; i < duet_cells_along(geometry, axis); i++, cell += along)
            if (!geometry->solid[cell] && resistivity.values[cell] > most_open)
                sum += resistivity.values[cell];
        if (sum > 0) conductance += 1 / (sum * geometry->dx * geometry->dx);
    }
    return conductance > 0 ? 1 / conductance : 0;
}

/* A tilted band may leave slits in every slice, and still bar the way. */
static duet_status allow_for_barriers(const duet_problem *problem, duet_cells resistivity, passage ways[2],
                                      duet_error *err) {
    const double most_open = matrix_resistivity(problem);
    if (!resistivity.values || 1 / problem->survey.permeabilities.low <= most_open) return DUET_OK;
    duet_geometry open = problem->geometry;
    if (!(open.solid = duet_allocate(open.nx * open.ny, 1, "a flow estimate", err))) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < open.nx * open.ny; cell++)
        open.solid[cell] = problem->geometry.solid[cell] || resistivity.values[cell] > most_open;
    duet_regions regions = {0};
    const duet_status status = duet_regions_find(&open, &regions, err);
    for (int axis = 0; axis < 2 && status == DUET_OK; axis++)
        if (!regions.percolates[axis] && problem->regions.percolates[axis])
            ways[axis].resistance =
                fmax(ways[axis].resistance, resistance_of_lines(problem, axis, resistivity));
    duet_regions_free(&regions);
    free(open.solid);
    return status;
}

static duet_range pressures_on_axis(const duet_survey *survey, int axis) {
    duet_range both = survey->pressures[axis ? DUET_BOTTOM : DUET_LEFT];
    duet_range_join(&both, survey->pressures[axis ? DUET_TOP : DUET_RIGHT]);
    return both;
}

bool duet_lies_between_pressures(const duet_survey *survey, int axis) {
    const duet_range *low = &survey->pressures[axis ? DUET_BOTTOM : DUET_LEFT], *high = low + 1;
    return !duet_range_is_empty(*low) && !duet_range_is_empty(*high);
}

bool duet_is_driven(const duet_problem *problem, int axis) {
    const duet_survey *survey = &problem->survey;
    const bool between = duet_lies_between_pressures(survey, axis);
    return survey->inflow[axis] > 0 || (between && duet_range_width(pressures_on_axis(survey, axis)) > 0) ||
           ((between || problem->geometry.periodic[axis]) &&
            duet_net_acceleration(problem, &survey->hydrostatics, axis) != 0);
}

static bool is_open_all_along(const duet_problem *problem, int side) {
    const duet_side *all = &problem->spec->sides[side];
    const size_t last = duet_cells_along(&problem->geometry, !duet_side_axis(side)) - 1;
    return all->segment_count == 1 && duet_segment_at(problem->spec, side, 0) &&
           duet_segment_at(problem->spec, side, last);
}

bool duet_is_channel_between_pressures(const duet_problem *problem, int axis) {
    return duet_lies_between_pressures(&problem->survey, axis) &&
           duet_range_is_empty(pressures_on_axis(&problem->survey, !axis)) &&
           is_open_all_along(problem, 2 * axis) && is_open_all_along(problem, 2 * axis + 1);
}

unsigned duet_find_outlets(const duet_problem *problem) {
    const duet_survey *survey = &problem->survey;
    duet_range all = pressures_on_axis(survey, 0);
    duet_range_join(&all, pressures_on_axis(survey, 1));
    const double rounding = 1e-12 * duet_range_largest(all);
    const bool is_fed = survey->has_inlet[0] || survey->has_inlet[1] ||
                        survey->pressure_difference > rounding || problem->physics.is_buoyant;
    bool is_pulled = survey->has_suction;
    for (int axis = 0; axis < 2; axis++)
        is_pulled |= fabs(duet_net_acceleration(problem, &survey->hydrostatics, axis)) >
                     1e-12 * fabs(problem->spec->flow.acceleration[axis]);
    unsigned outlets = 0;
    for (int side = 0; side < DUET_SIDES && is_fed && !is_pulled; side++)
        if (!problem->physics.is_buoyant || !duet_is_channel_between_pressures(problem, duet_side_axis(side)))
            outlets |= (unsigned)(survey->pressures[side].high <= all.low + rounding) << side;
    return outlets;
}

bool duet_feeds(const duet_problem *problem, int fluid) {
    const duet_survey *survey = &problem->survey;
    duet_range all = pressures_on_axis(survey, 0);
    duet_range_join(&all, pressures_on_axis(survey, 1));
    for (int side = 0; side < DUET_SIDES; side++) {
        for (size_t i = 0; i < problem->spec->sides[side].segment_count; i++) {
            const duet_condition *condition = &problem->spec->sides[side].segments[i].condition;
            const bool drives = duet_forces_flow(condition, side) ||
                                (duet_holds_pressure(condition) && survey->pressures[side].high > all.low);
            const bool is_other =
                condition->scalar_kind == DUET_SCALAR_UNSET
                    ? fluid == 1
                    : condition->scalar.kind == DUET_VALUE_NUMBER && condition->scalar.number == !fluid;
            if (drives && !is_other) return true;
        }
    }
    return false;
}

/* A fluid that is only pushed out moves no faster than the other does through its own part of the pores. */
static duet_fluid as_pushed(const duet_problem *problem, int fluid) {
    const duet_fluid own = {duet_fluid_density(problem, fluid), duet_fluid_viscosity(problem, fluid)};
    if (problem->physics.fluid_count == 1 || duet_feeds(problem, fluid) || !duet_feeds(problem, !fluid))
        return own;
    const double share = fmax(fluid ? 1 - problem->survey.mean_phase : problem->survey.mean_phase,
                              LEAST_FED_SHARE),
                 density = fmax(own.density, share * duet_fluid_density(problem, !fluid));
    return (duet_fluid){density,
                        fmax(own.density * own.viscosity, share * duet_dynamic_viscosity(problem, !fluid)) /
                            density};
}

void duet_expect_speed(duet_survey *survey, double peak, double likely) {
    survey->peak_speed = fmax(survey->peak_speed, peak);
    survey->likely_speed = fmax(survey->likely_speed, likely);
    survey->unpushed_speed = fmax(survey->unpushed_speed, likely);
}

/* As if that fluid filled the pores. */
static void estimate_through_flow(duet_problem *problem, int fluid, int axis, passage way,
                                  double pressure_difference) {
    const duet_case *spec = problem->spec;
    const duet_fluid filling = as_pushed(problem, fluid);
    const double density = filling.density;
    duet_survey *survey = &problem->survey;
    const double dx = problem->geometry.dx, length = (double)duet_cells_along(&problem->geometry, axis) * dx;
    const double friction = filling.viscosity * way.resistance / (dx * dx);
    const bool through = problem->geometry.periodic[axis] || duet_lies_between_pressures(survey, axis);
    const double fall = fabs(duet_net_acceleration(problem, &survey->hydrostatics, axis)) * length;
    const double push = pressure_difference / density + (through ? fall : 0);

    const double fed = survey->inflow[axis] * way.speed_per_rate / dx;
    double pushed = 0;
    if (push > 0 && problem->regions.percolates[axis]) {
        const double balanced = push / friction * way.speed_per_rate / dx, free_fall = sqrt(2 * push);
        const double in_time = duet_flow_stage(&problem->physics)->is_preliminary
                                   ? INFINITY
                                   : (push - (1 - survey->pressure_duty) * pressure_difference / density) /
                                         length * duet_known_duration(problem);
        const double reached = fmin(balanced, in_time);
        pushed = isfinite(reached) ? reached : free_fall;
    }
    duet_expect_speed(survey, fed + pushed, fed);
    survey->likely_speed = fmax(survey->likely_speed, fed + pushed / way.winding);
    survey->least_mean_speed =
        fmax(survey->least_mean_speed,
             survey->inflow[axis] * length / ((double)problem->geometry.fluid_cells * dx * dx));
    const double hydrostatic = problem->geometry.periodic[axis] && !spec->geometry.image ? 0 : fall;
    survey->pressure_spread = fmax(survey->pressure_spread,
                                   density * (survey->inflow[axis] * friction * way.winding + hydrostatic));
}

double duet_estimate_rise(duet_problem *problem, const double direction[2], double lift, double viscosity) {
    duet_survey *survey = &problem->survey;
    const double height =
        (double)duet_cells_along(&problem->geometry, fabs(direction[1]) >= fabs(direction[0])) *
        problem->geometry.dx;
    const double conductivity =
        fmin(survey->pore_width * survey->pore_width / 64, survey->permeabilities.high / 2);
    const double speed = fmin(sqrt(lift * height) / 2, lift * conductivity / viscosity);
    duet_expect_speed(survey, speed, speed);
    return height;
}

/* However short the run is, since a longer one may follow it. */
static bool may_be_driven(const duet_problem *problem, int axis) {
    const duet_survey *survey = &problem->survey;
    return survey->has_inlet[axis] || duet_is_driven(problem, axis) ||
           (duet_lies_between_pressures(survey, axis) && duet_varying_flow_signal(problem->spec));
}

static double settling_cells(const duet_problem *problem, int axis) {
    const double parts = problem->survey.has_inlet[axis] ? 1 : problem->geometry.periodic[axis] ? 4 : 2;
    return (double)duet_cells_along(&problem->geometry, axis) / parts;
}

/* The driven one, or else the longer. No tie is broken by which is x, unless the two are alike. */
static int main_axis(const duet_problem *problem, const passage ways[2]) {
    const duet_geometry *geometry = &problem->geometry;
    if (may_be_driven(problem, 0) != may_be_driven(problem, 1)) return may_be_driven(problem, 1);
    if (geometry->nx != geometry->ny) return geometry->ny > geometry->nx;
    if (settling_cells(problem, 0) != settling_cells(problem, 1))
        return settling_cells(problem, 1) > settling_cells(problem, 0);
    return ways[1].resistance > ways[0].resistance * (1 + 1e-9);
}

static void estimate_from(duet_problem *problem, const passage ways[2]) {
    const duet_geometry *geometry = &problem->geometry;
    duet_survey *survey = &problem->survey;
    duet_range all_pressures = pressures_on_axis(survey, 0);
    duet_range_join(&all_pressures, pressures_on_axis(survey, 1));
    const int main = main_axis(problem, ways);
    const double length = (double)duet_cells_along(geometry, main), fluid = (double)geometry->fluid_cells;

    duet_expect_speed(survey, survey->imposed_speed, survey->imposed_speed);
    survey->pore_width = ways[main].typical_widest * geometry->dx;
    survey->drag_length = length / (sqrt(ways[main].resistance * fluid) * ways[main].winding) * geometry->dx;
    survey->length = length * geometry->dx;
    survey->settling_length = settling_cells(problem, main) * geometry->dx;
    for (int axis = 0; axis < 2; axis++) {
        /* Pressure sides that do not face each other still drive a flow, along some way round the corner. */
        const bool own = duet_lies_between_pressures(survey, axis),
                   corner = axis == main && !duet_lies_between_pressures(survey, !axis);
        for (int which = 0; which < problem->physics.fluid_count; which++)
            estimate_through_flow(problem, which, axis, ways[axis],
                                  own || corner ? survey->pressure_difference : 0);
    }
    duet_range_join(&all_pressures, survey->first_pressures);
    survey->pressure_spread += duet_range_width(all_pressures);
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->estimate) model->estimate(problem);
}

duet_status duet_estimate_flow(duet_problem *problem, duet_error *err) {
    duet_cells resistivity;
    passage ways[2];
    duet_status status = duet_resistivity_cells(problem, &resistivity, err);
    if (status == DUET_OK) {
        const duet_range range = duet_cells_range(&problem->geometry, resistivity, NULL);
        problem->survey.permeabilities = (duet_range){1 / range.high, 1 / range.low};
        problem->survey.roughness = duet_roughness_of(&problem->geometry, resistivity);
    }
    for (int axis = 0; axis < 2 && status == DUET_OK; axis++)
        status = measure_passage(problem, axis, resistivity, &ways[axis], err);
    if (status == DUET_OK) status = allow_for_barriers(problem, resistivity, ways, err);
    if (status == DUET_OK) estimate_from(problem, ways);
    free(resistivity.values);
    return status;
}

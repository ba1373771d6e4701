/* The flow's fields and columns. */
#include "models/flow/flow.h"

#include "case/head.h"
#include "darcy/seepage.h"
#include "measure/fluids.h"
#include "problem/hydrostatics.h"

#include <math.h>

static duet_conversion of_velocity(const duet_problem *problem, const duet_field *field) {
    return (duet_conversion){DUET_FIRST_FIELD_ARRAY + field->array, duet_flow_units(problem).velocity, 0};
}

static duet_conversion of_pressure(const duet_problem *problem, const duet_field *field) {
    return (duet_conversion){DUET_FIRST_FIELD_ARRAY + field->array, duet_flow_units(problem).pressure,
                             problem->scales.pressure_offset};
}

static duet_status initial_velocity(const duet_problem *problem, const duet_field *field, duet_cells *out,
                                    duet_error *err) {
    return duet_initial_cells(problem, field->name,
                              &problem->spec->flow.initial_velocity[field->array - DUET_UX], out, err);
}

static duet_status initial_pressure(const duet_problem *problem, const duet_field *field, duet_cells *out,
                                    duet_error *err) {
    (void)field;
    *out = (duet_cells){.uniform = problem->scales.pressure_offset};
    if (!duet_has_initial_pressure(problem)) return DUET_OK;
    return duet_initial_pressure_cells(problem, &problem->scales.hydrostatics, out, err);
}

static double hydrostatic_pressure(const duet_problem *problem, double x, double y) {
    return duet_hydrostatic_pressure(&problem->scales.hydrostatics, x, y);
}

static double specific_weight(const duet_case *spec) { return spec->flow.density * duet_gravity(spec); }

static duet_conversion of_head(const duet_problem *problem, const duet_field *field) {
    const duet_conversion pressure = of_pressure(problem, field);
    const double weight = specific_weight(problem->spec);
    return (duet_conversion){pressure.array, pressure.scale / weight, pressure.offset / weight};
}

static double hydrostatic_head(const duet_problem *problem, double x, double y) {
    return hydrostatic_pressure(problem, x, y) / specific_weight(problem->spec) +
           duet_elevation(problem->spec, x, y);
}

static bool has_heads(const duet_case *spec) {
    static const char *const keys[] = {"medium.conductivity", "medium.anisotropy", "medium.thickness",
                                       "medium.storage", "medium.recharge"};
    bool found = duet_speaks_of_heads(spec);
    for (size_t i = 0; i < DUET_COUNT(keys); i++) found |= duet_case_has(spec, keys[i]);
    return found;
}

static const duet_column_kind PROBED_HEAD = {"Head at the probes and wells", "h", "m", false};
static const duet_column_kind PROBED_VELOCITY = {"Velocity at the probes", "u", "m/s", false};
static const duet_column_kind PROBED_PRESSURE = {"Pressure at the probes", "p", "Pa", false};

const duet_field duet_flow_fields[] = {
    {"ux", "m/s", "velocity along x", of_velocity, DUET_UX, initial_velocity, .at_probes = &PROBED_VELOCITY,
     .heading = "Velocity along x", .symbol = "ux", .map = DUET_MAP_DIVERGING},
    {"uy", "m/s", "velocity along y", of_velocity, DUET_UY, initial_velocity, .at_probes = &PROBED_VELOCITY,
     .heading = "Velocity along y", .symbol = "uy", .map = DUET_MAP_DIVERGING},
    {"pressure", "Pa", "gauge pressure", of_pressure, DUET_DENSITY, initial_pressure,
     .unstored = hydrostatic_pressure, .at_probes = &PROBED_PRESSURE,
     .name_per_density = "gauge pressure per density", .heading = "Pressure", .symbol = "p",
     .map = DUET_MAP_ICE, .singular = true},
    {"head", "m", "hydraulic head", of_head, DUET_DENSITY, .unstored = hydrostatic_head, .applies = has_heads,
     .needs = "head on a side, or medium.conductivity", .at_probes = &PROBED_HEAD, .heading = "Head",
     .symbol = "h", .map = DUET_MAP_ICE},
    {"speed", "m/s", "speed", .heading = "Speed", .symbol = "|u|", .map = DUET_MAP_LAGOON},
    {"vorticity", "1/s", "vorticity", .heading = "Vorticity", .symbol = "\u03c9", .map = DUET_MAP_DIVERGING,
     .singular = true},
    {"stream_function", "m^2/s", "stream function", .heading = "Stream function", .symbol = "\u03c8",
     .map = DUET_MAP_DIVERGING},
    {0},
};

static double time_of(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_solver_time(at->solver);
}

static double mean_velocity(const duet_gauge *at, int axis) {
    return at->units.velocity * (axis ? at->sums->uy : at->sums->ux) /
           ((double)at->problem->geometry.nx * (double)at->problem->geometry.ny);
}

static double max_speed(const duet_gauge *at, int unused) {
    (void)unused;
    return at->units.velocity * sqrt(at->sums->max_speed_squared);
}

static double mass(const duet_gauge *at, int unused) {
    (void)unused;
    if (at->problem->physics.fluid_count > 1) return duet_fluid_mass(at, 0) + duet_fluid_mass(at, 1);
    return at->problem->spec->flow.density * duet_cell_area(at) *
           ((double)at->problem->geometry.fluid_cells + (at->solver->stage->solves_flow
                                                             ? duet_seepage_stored_volume(at->solver)
                                                             : duet_stored_volume(at->problem, at->sums)));
}

static double flow_rate(const duet_gauge *at, int unused) {
    (void)unused;
    return duet_cell_area(at) / at->units.dt * duet_passing_volume(at);
}

static double load(const duet_gauge *at, int part) {
    return 3 * at->units.pressure * at->units.dx * (part == DUET_TORQUE ? at->units.dx : 1) *
           at->reading->load[part];
}
static bool has_forces(const duet_gauge *at) { return !at->problem->physics.omits_forces; }

static const duet_column_kind TIME = {.si_units = "s"};
static const duet_column_kind VELOCITY = {"Velocity", "u", "m/s", false};
static const duet_column_kind FLOW_RATE = {"Flow rates", "flow rate", "m\u00b2/s", true};
static const duet_column_kind FORCE = {"Forces", "force", "N/m", true};
static const duet_column_kind TORQUE = {"Torques", "torque", "N", true};

const duet_column duet_flow_columns[] = {
    {"time", DUET_OF_DOMAIN, &TIME, .value = time_of},
    {"mean_ux", DUET_OF_DOMAIN, &VELOCITY, mean_velocity, 0, .convergence_scale = "max_speed"},
    {"mean_uy", DUET_OF_DOMAIN, &VELOCITY, mean_velocity, 1, .convergence_scale = "max_speed"},
    {"max_speed", DUET_OF_DOMAIN, &VELOCITY, max_speed, .convergence_scale = "max_speed"},
    {"mass", DUET_OF_DOMAIN, &duet_mass_kind, .value = mass},
    {"flow_rate", DUET_OF_PASSAGE | DUET_OF_SHAPE, &FLOW_RATE, flow_rate, .applies = duet_lets_fluid_through},
    {"force_x", DUET_OF_SHAPE, &FORCE, load, 0, .applies = has_forces},
    {"force_y", DUET_OF_SHAPE, &FORCE, load, 1, .applies = has_forces},
    {"torque", DUET_OF_SHAPE, &TORQUE, load, DUET_TORQUE, .applies = has_forces},
    {0},
};

#include "models/phase_field/phase_field.h"

#include "case/key_rows.h"
#include "case/reader.h"
#include "problem/meniscus.h"

#include <math.h>
#include <stdlib.h>

#define AT(member) .offset = offsetof(duet_phase_field_settings, member)
#define OWN_ANGLE_HELP "On this wall, in place of `second_fluid.contact_angle`"

/* In double and single precision. Above the largest found among random discs: see docs/two_fluids.md. */
static const double FALSE_CAPILLARY_NUMBERS[] = {1e-8, 1e-7};

/* Of a driven flow's estimated peak speed. Below it, single precision's noise would blur a relative
 * permeability. */
static const double LEAST_SINGLE_CAPILLARY_NUMBER = 1e-4;

/* In lattice units. Below it, the sound that single precision's rounding makes is damped too slowly. */
static const double LEAST_SINGLE_VISCOSITY = 1e-4;

static const duet_key keys[] = {
    {"second_fluid", &duet_type_group, "{}", ANY, "",
     "A fluid that does not mix with the first, by a conservative phase field", WHOLE,
     .needs = "second_fluid"},
    {"second_fluid.surface_tension", &duet_type_number, NULL, NOT_NEGATIVE, "N/m", "Between the two fluids",
     AT(surface_tension), .required = true, .needs = "second_fluid"},
    {"second_fluid.viscosity", &duet_type_number, NULL, POSITIVE, "m^2/s",
     "Kinematic viscosity; that of the first fluid if left out", AT(viscosity)},
    {"second_fluid.density", &duet_type_number, NULL, POSITIVE, "kg/m^3",
     "Density; that of the first fluid if left out", AT(density)},
    {"second_fluid.contact_angle", &duet_type_field, "90", "[0, 180]", "degrees",
     "On solids and walls that have none of their own, measured through the second fluid: below 90 it wets "
     "them",
     AT(contact_angle)},
    {"second_fluid.floor_angle", &duet_type_number, NULL, "[0, 180]", "degrees",
     "The contact angle on the floor and the roof, with `medium.depth`; `contact_angle` if left out",
     AT(floor_angle)},
    {"second_fluid.initial", &duet_type_field, "0", ANY, "",
     "Its share at the start, 0 or 1; the edges are smoothed", AT(initial)},
    {"second_fluid.width", &duet_type_number, "4", "[4, 32]", "cells",
     "Of the interface: one over the steepest slope of the phase", AT(width)},
    {"second_fluid.mobility", &duet_type_number, NULL, "[0.002, 4]", "cells^2/step",
     "How fast the interface restores its profile; chosen if left out", AT(mobility)},

    {"side.phase", &duet_type_inflow_value, NULL, ANY, "",
     "The second fluid's share in fluid that enters; 0 if left out", SIDE(segment.condition),
     .needs = "second_fluid"},
    {"side.contact_angle", &duet_type_expression, NULL, "[0, 180]", "degrees", OWN_ANGLE_HELP,
     SIDE(segment.condition.contact_angle), .needs = "second_fluid"},
    {"shape.contact_angle", &duet_type_expression, NULL, "[0, 180]", "degrees", OWN_ANGLE_HELP,
     SHAPE(shape.condition.contact_angle), .needs = "second_fluid"},
};

const duet_phase_field_settings *duet_phase_field_of(const duet_case *spec) {
    return duet_case_settings(spec, keys);
}

/* A closed case's phase is an amount, which compression takes a little past 0 and 1. */
static const duet_field fields[] = {
    {DUET_PHASE_ROW, .initial = duet_initial_share, .initial_array = DUET_COMPOSITION,
     .allowed = {-0.25, 1.25}, .shapes_interface = true},
    {0},
};

static const duet_bench_model benchmarks[] = {
    {"second-fluid", "two fluids by the phase field",
     "second_fluid = { density = 0.5; viscosity = 0.2; surface_tension = 0.005; contact_angle = 60;"
     "initial = \"max(nx, ny) >= 32 && x / nx + y / ny > 1\"; };"},
    {0}};

static duet_status check_keys(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const duet_barred_key barred[] = {{!duet_case_takes_trt(spec), "flow.collision",
                                       "second_fluid has its own form of \"trt\"; remove flow.collision"}};
    DUET_TRY(duet_check_depth_keys(reader));
    duet_warn_of_idle_angles(reader);
    return duet_refuse_barred(reader, barred, DUET_COUNT(barred));
}

static duet_status initial_pressure(const duet_problem *problem, const duet_field *field, duet_cells *out,
                                    duet_error *err) {
    if (duet_has_initial_pressure(problem))
        return duet_initial_cells(problem, field->name, &problem->spec->flow.initial_pressure, out, err);
    DUET_TRY(duet_hydrostatic_cells(problem, out, err));
    return duet_add_depth_pressure(problem, out, err);
}

static void declare(const duet_case *spec, duet_physics *physics) {
    const duet_phase_field_settings *second = duet_phase_field_of(spec);
    duet_declare_two_fluids(physics, (duet_fluid){second->density, second->viscosity});
    physics->flow_kind = DUET_PHASE_FIELD_FLOW;
    physics->initial_phase = &second->initial;
    physics->interface_width = second->width;
    physics->has_surface_tension = true;
    for (int i = 0; i < 2; i++) physics->false_flow[i] = FALSE_CAPILLARY_NUMBERS[i] * second->surface_tension;
    physics->fixed_magic = 0.25;
    physics->first_share = duet_share_of_case;
    physics->displacement.surface_tension = second->surface_tension;
    physics->displacement.contact_cosines = duet_contact_cosines;
    duet_field_to_change(physics, "pressure")->initial = initial_pressure;
    duet_declare_depth(spec, physics);
}

static duet_status survey_phase(duet_problem *problem, duet_error *err) {
    DUET_TRY(duet_check_depth(problem, err));
    duet_plane_wetting wetting;
    const duet_status status = duet_find_plane_wetting(problem, &wetting, err);
    free(wetting.cosines.values);
    DUET_TRY(status);
    problem->survey.contact_angles = wetting.angles;
    problem->survey.tension_share = wetting.tension_share;
    return duet_survey_phase(problem, &duet_phase_field_of(problem->spec)->initial, err);
}

static void choose_precision(const duet_problem *problem, duet_scales *scales) {
    const double stress = fmin(duet_dynamic_viscosity(problem, 0), duet_dynamic_viscosity(problem, 1)) *
                          problem->survey.likely_speed;
    if (duet_defines_relative_permeabilities(problem) &&
        stress < LEAST_SINGLE_CAPILLARY_NUMBER * duet_phase_field_of(problem->spec)->surface_tension)
        scales->precision = DUET_DOUBLE;
    const double thinnest = fmin(duet_fluid_viscosity(problem, 0), duet_fluid_viscosity(problem, 1));
    if (thinnest * scales->dt < LEAST_SINGLE_VISCOSITY * problem->geometry.dx * problem->geometry.dx)
        scales->precision = DUET_DOUBLE;
}

double duet_buoyant_weight(const duet_problem *problem) {
    const double *acceleration = problem->spec->flow.acceleration;
    return fabs(duet_fluid_density(problem, 1) - duet_fluid_density(problem, 0)) *
           hypot(acceleration[0], acceleration[1]);
}

static void describe(const duet_problem *problem, duet_text *text) {
    const duet_case *spec = problem->spec;
    const duet_phase_field_settings *second = duet_phase_field_of(spec);
    const duet_survey *survey = &problem->survey;
    const double tension = second->surface_tension,
                 speed = survey->imposed_speed > 0 ? survey->imposed_speed : survey->likely_speed;
    const double of_first = duet_dynamic_viscosity(problem, 0),
                 of_second = duet_dynamic_viscosity(problem, 1);
    duet_text_add(text, DUET_LABEL "the second is %.3g times as dense and %.3g times as viscous", "fluids",
                  duet_fluid_density(problem, 1) / duet_fluid_density(problem, 0), of_second / of_first);
    const duet_range angles = survey->contact_angles;
    if (angles.low == angles.high) duet_text_add(text, "; contact angle %g", angles.low);
    if (angles.low < angles.high) duet_text_add(text, "; contact angles %g to %g", angles.low, angles.high);
    duet_text_add(text, "\n");
    duet_describe_depth(problem, text);
    if (tension == 0) return;
    duet_text_add(text, DUET_LABEL "capillary number %.3g at %.3g%s, Bond number %.3g over %.3g%s\n",
                  "interface", fmax(of_first, of_second) * speed / tension, speed,
                  spec->si ? " m/s" : " cells a step",
                  duet_buoyant_weight(problem) * survey->pore_width * survey->pore_width / tension,
                  survey->pore_width, spec->si ? " m" : " cells");
}

const duet_model duet_phase_field_model = {
    DUET_TWO_FLUID_MODEL,
    .keys = {keys, DUET_COUNT(keys), sizeof(duet_phase_field_settings)},
    .fields = fields,
    .benchmarks = benchmarks,
    .check_keys = check_keys,
    .declare = declare,
    .survey = survey_phase,
    .estimate = duet_phase_field_estimate,
    .longest_dt = duet_phase_field_longest_dt,
    .choose_scales = choose_precision,
    .check = duet_phase_field_check,
    .set_coefficients = duet_phase_field_set_coefficients,
    .plan_host_work = duet_plan_averaging,
    .write_cells = duet_write_wetting,
    .warn = duet_phase_field_warn,
    .cure = duet_phase_field_cure,
    .describe = describe,
};

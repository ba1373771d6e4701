/* The flow of one fluid, or what two have in common with it. */
#include "models/flow/flow.h"

#include "accelerate/shortcut.h"
#include "case/head.h"
#include "case/key_rows.h"
#include "case/reader.h"

static const duet_key keys[] = {
    {"flow", &duet_type_group, "{}", ANY, "", "The fluid", WHOLE},
    {"flow.viscosity", &duet_type_number, NULL, POSITIVE, "m^2/s", "Kinematic viscosity",
     CASE(flow.viscosity), .required = true},
    {"flow.density", &duet_type_number, "1", POSITIVE, "kg/m^3",
     "Density. In SI, any pressure but 0 and a second fluid need it; without it, pressures and forces are "
     "per density",
     CASE(flow.density), .giving_matters = true},
    {"flow.acceleration", &duet_type_number, "[0, 0]", ANY, "m/s^2", "Body force per mass",
     CASE(flow.acceleration), .length = 2},
    {"flow.collision", &duet_type_word, "auto", "auto, trt, bgk, regularized", "",
     "Collision operator; auto leaves the choice to Duet", CASE(flow.collision)},
    {"flow.magic", &duet_type_number, NULL, POSITIVE, "",
     "TRT's parameter for the flow; if left out, 3/16, or 3/8 under a strong drag with no tight cells",
     CASE(flow.magic)},
    {"flow.initial_velocity", &duet_type_field, "[0, 0]", ANY, "m/s", "Velocity at the start",
     CASE(flow.initial_velocity), .length = 2},
    {"flow.initial_pressure", &duet_type_field, "0", ANY, "Pa", "Gauge pressure at the start",
     CASE(flow.initial_pressure), .choice = "initial pressure"},
    {"flow.initial_head", &duet_type_field, NULL, ANY, "m", "Hydraulic head at the start",
     CASE(flow.initial_pressure), .choice = "initial pressure"},
};

static const duet_bench_model benchmarks[] = {{"flow", "flow", ""}, {0}};

static duet_status check_keys(const duet_reader *reader) {
    /* A density of 1 gives the same numbers as none, so either resumes the other's result. */
    duet_node *density = duet_node_given(reader->root, "flow.density");
    if (density) density->is_default = reader->spec->flow.density == 1;
    duet_warn_if_idle(reader, "flow.magic", !duet_case_takes_trt(reader->spec), "flow.collision is not trt");
    const duet_barred_key wells = {reader->spec->well_count > 0 && !duet_case_uses(reader->spec, "medium"),
                                   "wells", "a well needs an aquifer; add medium.conductivity"};
    DUET_TRY(duet_refuse_barred(reader, &wells, 1));
    const duet_node *head = duet_node_given(reader->root, "flow.initial_head");
    return head ? duet_take_as_head(reader, head, &reader->spec->flow.initial_pressure) : DUET_OK;
}

static void declare(const duet_case *spec, duet_physics *physics) {
    physics->flow_kind = DUET_TRT_FLOW;
    physics->fluids[0] = physics->fluids[1] = (duet_fluid){spec->flow.density, spec->flow.viscosity};
    physics->fluid_count = 1;
}

static void describe_shortcuts(const duet_problem *problem, duet_text *text) {
    const duet_scales *scales = &problem->scales;
    const bool corrects =
        scales->corrects && duet_shortcut_interval(problem, duet_flow_stage(&problem->physics));
    if (!corrects && scales->dt_ratio == 1) return;
    duet_text_add(text, DUET_LABEL, "accelerated");
    if (scales->dt_ratio > 1)
        duet_text_add(text, "dt is %.3g times longer%s", scales->dt_ratio, corrects ? ", and " : "");
    if (corrects)
        duet_text_add(text, "the pressure is corrected every %.0f steps", scales->shortcut_interval);
    duet_text_add(text, "; only the steady flow is physical\n");
}

static void describe_pace(const duet_problem *problem, duet_text *text) {
    const duet_pace *pace = &problem->scales.pace;
    if (pace->brisk_dt < pace->calm_dt)
        duet_text_add(text,
                      DUET_LABEL "dt = %g s from t = %g to %g s, while they change fast; otherwise %g s\n",
                      "signals", pace->brisk_dt, problem->start.time + pace->brisk.low,
                      problem->start.time + pace->brisk.high, pace->calm_dt);
}

static void describe(const duet_problem *problem, duet_text *text) {
    if (duet_is_darcy_flow(problem)) return;
    const duet_case *spec = problem->spec;
    const duet_flow_numbers numbers = duet_flow_numbers_at(problem, problem->survey.likely_speed);
    const duet_flow_times times = duet_flow_times_of(problem);
    duet_text_add(text, DUET_LABEL "dt = %g%s, %srelaxation times %.5g and %.5g\n", "flow",
                  problem->scales.dt,
                  !spec->si              ? ""
                  : spec->lattice.dt > 0 ? " s"
                                         : " s (chosen)",
                  duet_is_regularized(problem) ? "regularized, " : "", times.even, times.odd);
    describe_pace(problem, text);
    describe_shortcuts(problem, text);
    duet_text_add(text, DUET_LABEL "peak speed %.2g%s, Mach %.2g, Reynolds %.3g over %.3g%s", "estimates",
                  problem->survey.likely_speed, spec->si ? " m/s" : "", numbers.mach, numbers.reynolds,
                  numbers.length, spec->si ? " m" : " cells");
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->describe_estimates) model->describe_estimates(problem, text);
    duet_text_add(text, "\n");
}

const duet_model duet_flow_model = {
    .keys = {keys, DUET_COUNT(keys), 0},
    .fields = duet_flow_fields,
    .columns = duet_flow_columns,
    .benchmarks = benchmarks,
    .check_keys = check_keys,
    .declare = declare,
    .longest_dt = duet_flow_longest_dt,
    .choose_scales = duet_flow_choose_scales,
    .check = duet_flow_check,
    .set_coefficients = duet_flow_set_coefficients,
    .plan_host_work = duet_take_shortcuts,
    .write_cells = duet_flow_write_drag,
    .warn = duet_flow_warn,
    .settling_steps = duet_flow_settling_steps,
    .cure = duet_flow_cure,
    .describe = describe,
};

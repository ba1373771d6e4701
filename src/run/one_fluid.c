#include "run/one_fluid.h"

#include "run/interrupt.h"
#include "run/setup.h"
#include "solver/estimate.h"
#include "solver/permeability.h"
#include "solver/phase_field.h"
#include "solver/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In cells. A flow through anything wider would take millions of steps to settle. */
static const double WIDEST_PORE = 300;
static const double REYNOLDS = 0.01, DOUBTFUL_DISTANCE = 1e-2;

static bool defines_relative_permeabilities(const duet_problem *problem) {
    const int axis = duet_is_driven(problem, 1);
    const duet_survey *survey = &problem->survey;
    return problem->spec->has_two_fluids && duet_is_closed(problem->spec) && !survey->has_moving_wall &&
           duet_is_driven(problem, 0) != axis && problem->regions.percolates[axis] &&
           isfinite(survey->drag_length) && survey->pore_width <= WIDEST_PORE * problem->geometry.dx;
}

/* A case whose first stage settles the flow, with a time step and shortcuts of its own. It shares the
 * storage of the problem's case. */
static duet_case one_fluid_case(const duet_problem *problem, int axis) {
    duet_case spec = *problem->spec;
    const double width = problem->survey.pore_width, viscosity = spec.flow.viscosity;
    spec.flow.magic = duet_flow_magic(problem);
    spec.flow.collision = DUET_TRT;
    spec.flow.acceleration[axis] = 8 * REYNOLDS * viscosity * viscosity / (width * width * width);
    spec.flow.acceleration[!axis] = 0;
    spec.flow.initial_pressure = spec.flow.initial_velocity[0] = spec.flow.initial_velocity[1] =
        spec.scalar.initial;
    spec.has_two_fluids = spec.has_second_fluid = spec.has_shan_chen = false;
    spec.si = spec.has_scalar = true;
    spec.scalar.start = DUET_START_STEADY_FLOW;
    spec.scalar.diffusivity = viscosity;
    spec.lattice.dt = spec.run.steady = 0;
    spec.checkpoint.enabled = false;
    return spec;
}

static void drop_note(void *context, duet_severity severity, const char *text) {
    (void)context, (void)severity, (void)text;
}

static void drop_stage(void *context, const duet_solver *solver) { (void)context, (void)solver; }

static duet_status read_flow(duet_run *run, duet_run *alone, int axis, duet_error *err) {
    const duet_problem *problem = &alone->problem;
    if (alone->outcome->ending == DUET_INTERRUPTED) {
        run->outcome->ending = DUET_INTERRUPTED;
        snprintf(run->outcome->reason, sizeof run->outcome->reason,
                 "stopped before the first step. Nothing was written.");
        return DUET_OK;
    }
    if (alone->totals.diverged || !(alone->verdict.distance < DOUBTFUL_DISTANCE)) {
        duet_note(run->notes, DUET_WARNING,
                  "there are no relative permeabilities, since a single fluid did not settle: %s",
                  alone->outcome->reason);
        return DUET_OK;
    }
    const double mean_speed = duet_units_of(problem, DUET_STAGE_SETTLING).velocity *
                              (axis ? alone->totals.sums.uy : alone->totals.sums.ux) /
                              ((double)problem->geometry.nx * (double)problem->geometry.ny);
    duet_one_fluid *found = &run->problem.scales.one_fluid;
    found->of_box = alone->spec->flow.viscosity * mean_speed / alone->spec->flow.acceleration[axis];
    return duet_solver_permeability(&alone->solver, &found->permeability, alone->notes, err);
}

duet_status duet_measure_one_fluid(duet_run *run, duet_error *err) {
    if (!defines_relative_permeabilities(&run->problem)) return DUET_OK;
    const int axis = duet_is_driven(&run->problem, 1);
    const duet_case spec = one_fluid_case(&run->problem, axis);
    duet_run_options options = *run->options;
    options.max_minutes = 0; /* there is no checkpoint to go on from */
    options.listener.note = drop_note;
    options.listener.stage_begins = drop_stage;
    duet_notes notes = {0};
    duet_outcome outcome = {0};
    duet_run alone = {
        .spec = &spec, .options = &options, .notes = &notes, .outcome = &outcome, .writer = DUET_IDLE_WRITER};

    duet_catch_interrupts();
    duet_status status = duet_problem_build(&spec, &options.engine, NULL, NULL, &alone.problem, &notes, err);
    if (status == DUET_OK) status = duet_begin_solver(&alone, err);
    if (status == DUET_OK) status = duet_run_stage(&alone, false, err);
    if (status == DUET_OK) status = read_flow(run, &alone, axis, err);
    free(alone.histories[DUET_WATCH_VELOCITY].tests);
    duet_solver_close(&alone.solver);
    duet_problem_free(&alone.problem);
    return status;
}

#include "models/common/one_fluid.h"

#include "measure/permeability.h"
#include "problem/estimate.h"
#include "problem/sides.h"

#include <math.h>

/* In cells. A flow through anything wider would take millions of steps to settle. */
static const double WIDEST_PORE = 300;
static const double REYNOLDS = 0.01, DOUBTFUL_DISTANCE = 1e-2;

enum { OF_SAMPLE, OF_BOX, OF_RMS_SPEED, FINDINGS };

/* A micromodel's floor and roof may be closer than its walls. */
static double narrower_gap(const duet_problem *problem) {
    const double depth = problem->physics.displacement.depth;
    return fmin(problem->survey.pore_width, depth > 0 ? depth : INFINITY);
}

bool duet_defines_relative_permeabilities(const duet_problem *problem) {
    const int axis = duet_is_driven(problem, 1);
    const duet_survey *survey = &problem->survey;
    return duet_is_closed(problem->spec) && !survey->has_moving_wall && duet_is_driven(problem, 0) != axis &&
           problem->regions.percolates[axis] && isfinite(survey->drag_length) &&
           narrower_gap(problem) <= WIDEST_PORE * problem->geometry.dx;
}

/* Passing for SI gets it a time step and shortcuts of its own. */
static void make_flow_creep(const duet_problem *problem, duet_case *spec) {
    const int axis = duet_is_driven(problem, 1);
    const double width = narrower_gap(problem), viscosity = spec->flow.viscosity;
    spec->flow.magic = duet_flow_magic(problem);
    spec->flow.collision = DUET_TRT;
    spec->flow.acceleration[axis] = 8 * REYNOLDS * viscosity * viscosity / (width * width * width);
    spec->flow.acceleration[!axis] = 0;
    spec->flow.initial_pressure = spec->flow.initial_velocity[0] = spec->flow.initial_velocity[1] =
        (duet_value){0};
    spec->si = true;
    spec->lattice.dt = spec->run.steady = 0;
}

static duet_status find_permeabilities(const duet_stage_end *end, bool *goes_on, duet_error *err) {
    *goes_on = true;
    if (end->totals->diverged || !(end->verdict.distance < DOUBTFUL_DISTANCE)) {
        duet_note(end->notes, DUET_WARNING,
                  "there are no relative permeabilities, since a single fluid did not settle: %s",
                  end->reason);
        return DUET_OK;
    }
    const duet_problem *alone = end->solver->problem;
    const int axis = duet_is_driven(alone, 1);
    const double mean_speed = duet_flow_units(alone).velocity *
                              (axis ? end->totals->sums.uy : end->totals->sums.ux) /
                              ((double)alone->geometry.nx * (double)alone->geometry.ny);
    end->findings[OF_BOX] = alone->spec->flow.viscosity * mean_speed / alone->spec->flow.acceleration[axis];
    end->findings[OF_RMS_SPEED] =
        alone->spec->flow.viscosity * duet_flow_units(alone).velocity *
        sqrt(end->totals->sums.speed_squared / (double)alone->geometry.fluid_cells) /
        alone->spec->flow.acceleration[axis];
    duet_permeability of_sample;
    DUET_TRY(duet_solver_permeability(end->solver, &of_sample, err));
    end->findings[OF_SAMPLE] = of_sample.value;
    if (of_sample.withheld)
        duet_note(end->notes, DUET_NOTE, "there is no permeability: %s", of_sample.withheld);
    return DUET_OK;
}

const duet_stage duet_one_fluid_stage = {
    "one_fluid",
    .steps_f = true,
    .is_preliminary = true,
    .is_needed = duet_defines_relative_permeabilities,
    .recast = make_flow_creep,
    .conclude = find_permeabilities,
    .finding_count = FINDINGS,
    .unsteady_cure = "Use more cells in the narrowest pores",
};

double duet_one_fluid_box_permeability(const duet_problem *problem) {
    return duet_findings_of(problem, &duet_one_fluid_stage)[OF_BOX];
}

double duet_one_fluid_rms_permeability(const duet_problem *problem) {
    return duet_findings_of(problem, &duet_one_fluid_stage)[OF_RMS_SPEED];
}

double duet_one_fluid_permeability(const duet_problem *problem) {
    return duet_one_fluid_box_permeability(problem) > 0
               ? duet_findings_of(problem, &duet_one_fluid_stage)[OF_SAMPLE]
               : NAN;
}

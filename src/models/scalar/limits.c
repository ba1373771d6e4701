/* The range in which the scalar holds: what is refused, and what earns a warning. */
#include "models/scalar/scalar.h"

#include "problem/advice.h"
#include "problem/sides.h"

#include <math.h>

static const double FALSE_VARIANCE = 0.8, WARNED_CELL_PECLET = 200, WARNED_DENSITY_SPREAD = 0.05;

static void warn_of_fast_diffusion(const duet_problem *problem, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const double time = duet_scalar_times(problem, duet_flow_stage(&problem->physics)).odd;
    if (time > 5)
        duet_note(notes, DUET_WARNING,
                  "%s: the scalar's relaxation time is %.3g, so it spreads in waves over its first tens of "
                  "cells. %s.",
                  duet_case_where(spec, "scalar.diffusivity"), time, duet_slower(problem, 2 * time - 1).text);
}

duet_status duet_scalar_check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    DUET_TRY(duet_check_conductors(problem, notes, err));
    const bool freezes = duet_flow_stage(&problem->physics)->is_preliminary || problem->physics.starts_steady;
    const duet_value *varying = duet_varying_darcy_signal(problem);
    if (freezes && varying)
        return duet_fail(err, DUET_E_INPUT,
                         "%s varies in time, but scalar.start = \"steady-flow\" freezes the flow. Make it "
                         "constant, or set scalar.start = \"together\".",
                         varying->where);
    if (duet_scalar_of(spec)->magic != 0.25 && duet_cell_peclet(problem, problem->survey.peak_speed) > 2)
        duet_note(notes, DUET_WARNING,
                  "%s: above a cell Peclet number of 2, only scalar.magic = 1/4 is sure to be accurate.",
                  duet_case_where(spec, "scalar.magic"));
    if (!freezes && !duet_chooses_dt(spec)) warn_of_fast_diffusion(problem, notes);
    return problem->is_resumed ? DUET_OK : duet_scalar_check_zeros(problem, err);
}

/* A layer at 30 degrees to the grid gains a variance of up to 0.8 cells^2 at once, against the true 2 L / Pe
 * over L cells; and where the scheme's waves are clipped, as much as at a cell Peclet number of 130. */
static void warn_of_false_diffusion(const duet_problem *problem, duet_flow_extremes extremes,
                                    duet_notes *notes) {
    const duet_geometry *geometry = &problem->geometry;
    const double across = problem->survey.porosities.low * problem->survey.diffusivities.low +
                          problem->survey.dispersivities[1].low * extremes.speed;
    const double peclet = extremes.speed * geometry->dx / across,
                 most = fmin(2 / FALSE_VARIANCE * fmax((double)geometry->nx, (double)geometry->ny),
                             WARNED_CELL_PECLET);
    if (peclet > most * (1 + 1e-3))
        duet_note(notes, DUET_WARNING,
                  "%s: the cell Peclet number across the flow %s %.3g; above %.3g, a layer that is oblique "
                  "to the grid "
                  "has more false diffusion than true. %s%s.",
                  duet_case_where(problem->spec, "scalar.diffusivity"), extremes.verb, peclet, most,
                  duet_is_darcy_flow(problem) && problem->survey.dispersivities[1].low == 0
                      ? "A real aquifer disperses: give medium.dispersivity. Or: "
                      : "",
                  duet_finer(problem, peclet / most).text);
}

void duet_scalar_warn(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    warn_of_false_diffusion(problem, extremes, notes);
    if (duet_flow_stage(&problem->physics)->is_preliminary || duet_is_darcy_flow(problem)) return;
    const double spread = extremes.pressure_spread / duet_flow_units(problem).pressure /
                          duet_scalar_capacity(problem, &duet_coupled_stage);
    if (spread > WARNED_DENSITY_SPREAD)
        duet_note(notes, DUET_WARNING,
                  "%s: pressure compresses the lattice fluid, and the error in the scalar's storage and "
                  "diffusivity %s %.2g%%. %s%s.",
                  duet_case_where(spec, "scalar"), extremes.verb, 100 * spread,
                  duet_slower(problem, sqrt(spread / 0.01)).text,
                  problem->physics.is_buoyant
                      ? ""
                      : ". If the flow is steady, scalar.start = \"steady-flow\" avoids this");
}

void duet_scalar_watch(const duet_watch *watch) {
    const duet_problem *problem = watch->solver->problem;
    duet_watch_memory *memory = watch->memory;
    if (!memory->has_mark) memory->mark = watch->row->scalar_account;
    memory->has_mark = true;
    const double drift = fabs(watch->row->scalar_account - memory->mark) / watch->row->scalar_turnover;
    if (watch->is_last && problem->survey.has_scalar_account && duet_is_single(problem) && drift > 1e-3)
        duet_note(watch->notes, DUET_WARNING,
                  "rounding has put the scalar's budget off by %.2g%%: slow pores change by less in a step "
                  "than single precision can hold. Set lattice.precision = \"double\".",
                  100 * drift);
}

/* It can only diverge where a link's base has turned negative. */
void duet_scalar_cure(const duet_problem *problem, bool g_alone, duet_text *text) {
    if (g_alone) duet_text_add(text, "%s", duet_slower(problem, 4).text);
}

/* Diffusion along the sample. */
double duet_scalar_settling_steps(const duet_problem *problem, const duet_stage *stage) {
    const double length = problem->survey.settling_length / problem->geometry.dx;
    return 4 * length * length * problem->survey.retardations.high *
           duet_units_of(problem, stage).diffusivity / problem->survey.diffusivities.low;
}

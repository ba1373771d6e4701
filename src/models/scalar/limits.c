/* The range in which the scalar holds: what is refused, and what earns a warning. */
#include "models/scalar/scalar.h"

#include "problem/advice.h"
#include "problem/sides.h"

#include <math.h>

static const double WARNED_CELL_PECLET = 10, WARNED_DENSITY_SPREAD = 0.05;

double duet_cell_peclet(const duet_problem *problem, double speed) {
    const double spreading = problem->survey.porosities.low * problem->physics.diffusivity +
                             problem->physics.dispersivity[0] * speed;
    return speed * problem->geometry.dx / spreading;
}

static void warn_of_fast_diffusion(const duet_problem *problem, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const double time = duet_scalar_times(problem, &duet_coupled_stage).odd;
    if (time > 5)
        duet_note(notes, DUET_WARNING,
                  "%s: the scalar's relaxation time is %.3g, so it spreads in waves over its first tens of "
                  "cells. %s.",
                  duet_case_where(spec, "scalar.diffusivity"), time, duet_slower(problem, 2 * time - 1).text);
}

duet_status duet_scalar_check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const bool freezes = duet_flow_stage(&problem->physics)->is_preliminary;
    const duet_value *varying = duet_varying_flow_signal(spec);
    if (freezes && varying)
        return duet_fail(err, DUET_E_INPUT,
                         "%s varies in time, but scalar.start = \"steady-flow\" freezes the flow. Make it "
                         "constant, or set scalar.start = \"together\".",
                         varying->where);
    if (duet_scalar_of(spec)->magic != 0.25 && duet_cell_peclet(problem, problem->survey.peak_speed) > 2)
        duet_note(notes, DUET_WARNING,
                  "%s: above a cell Peclet number of 2, only scalar.magic = 1/4 is sure to be stable.",
                  duet_case_where(spec, "scalar.magic"));
    if (!freezes) warn_of_fast_diffusion(problem, notes);
    return DUET_OK;
}

void duet_scalar_warn(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const double peclet = duet_cell_peclet(problem, extremes.speed);
    if (peclet > WARNED_CELL_PECLET * (1 + 1e-3))
        duet_note(notes, DUET_WARNING,
                  "%s: the cell Peclet number %s %.3g; above %g, sharp fronts overshoot their range. %s.",
                  duet_case_where(spec, "scalar.diffusivity"), extremes.verb, peclet, WARNED_CELL_PECLET,
                  duet_finer(problem, peclet / WARNED_CELL_PECLET).text);
    if (duet_flow_stage(&problem->physics)->is_preliminary) return;
    const double spread = extremes.pressure_spread / duet_flow_units(problem).pressure /
                          (6 * duet_scalar_weight(problem, &duet_coupled_stage));
    if (spread > WARNED_DENSITY_SPREAD)
        duet_note(
            notes, DUET_WARNING,
            "%s: pressure compresses the lattice fluid, and the error in the diffusivity %s %.2g%%. %s%s.",
            duet_case_where(spec, "scalar"), extremes.verb, 100 * spread,
            duet_slower(problem, sqrt(spread / 0.01)).text,
            problem->physics.is_buoyant
                ? ""
                : ". If the flow is steady, scalar.start = \"steady-flow\" avoids this");
}

static void watch_range(const duet_watch *watch) {
    const duet_solver *solver = watch->solver;
    const duet_range given = solver->problem->survey.scalars;
    const duet_worst_values *worst = watch->worst, *quoted = watch->quoted;
    if (!worst || !solver->problem->survey.scalar_is_bounded || duet_range_width(given) == 0) return;
    if (fmax(worst->undershoot, worst->overshoot) > 0.05 * duet_range_width(given) &&
        duet_is_worse(worst->undershoot + worst->overshoot, quoted->undershoot + quoted->overshoot))
        duet_note(watch->notes, DUET_WARNING,
                  "the scalar has spanned %.4g to %.4g, though the case gives it %.4g to %.4g. If a front "
                  "is sharper than the cells, refine the lattice or smooth the signal or initial field.%s",
                  given.low - worst->undershoot, given.high + worst->overshoot, given.low, given.high,
                  solver->stage->steps_f ? " If the pressure is changing fast, take smaller time steps."
                                         : "");
}

static void watch_budget(const duet_watch *watch) {
    const duet_problem *problem = watch->solver->problem;
    const duet_case *spec = problem->spec;
    const duet_scalar_settings *scalar = duet_scalar_of(spec);
    duet_watch_memory *memory = watch->memory;
    if (!memory->has_mark) memory->mark = watch->row->scalar_account;
    memory->has_mark = true;
    const bool conserved = scalar->decay == 0 && duet_value_is_zero(&scalar->source) &&
                           !problem->physics.solids_exchange && !problem->survey.has_permeable_shape;
    const double drift = fabs(watch->row->scalar_account - memory->mark) / watch->row->scalar_turnover;
    if (watch->is_last && conserved && duet_is_single(problem) && drift > 1e-3)
        duet_note(watch->notes, DUET_WARNING,
                  "rounding has put the scalar's budget off by %.2g%%: slow pores change by less in a step "
                  "than single precision can hold. Set lattice.precision = \"double\".",
                  100 * drift);
}

void duet_scalar_watch(const duet_watch *watch) {
    watch_range(watch);
    watch_budget(watch);
}

void duet_scalar_cure(const duet_problem *problem, bool g_alone, duet_text *text) {
    if (!g_alone) return;
    const double excess = duet_cell_peclet(problem, problem->survey.peak_speed) / WARNED_CELL_PECLET;
    if (duet_scalar_of(problem->spec)->magic == 0.25)
        duet_text_add(text, "%s", duet_finer(problem, fmax(2, excess)).text);
    else
        duet_text_add(text, "Leave scalar.magic at 1/4, which is the most stable value%s%s",
                      excess > 1 ? ". " : "", excess > 1 ? duet_finer(problem, excess).text : "");
}

/* Diffusion along the sample. */
double duet_scalar_settling_steps(const duet_problem *problem, const duet_stage *stage) {
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const double length = problem->survey.settling_length / problem->geometry.dx;
    return 4 * length * length * scalar->retardation * duet_units_of(problem, stage).diffusivity /
           scalar->diffusivity;
}

/* The range in which the flow holds: what is refused, and what earns a warning. */
#include "models/flow/flow.h"

#include "problem/advice.h"
#include "problem/estimate.h"
#include "problem/hydrostatics.h"
#include "problem/stray_lines.h"
#include "problem/tight_cells.h"
#include "problem/time_step.h"

#include <math.h>
#include <stdio.h>

/* In lattice units. */
static const double REFUSED_SPEED = 0.3, WARNED_SPEED = 0.17;
static const double WARNED_CELL_REYNOLDS = 25, WARNED_REGULARIZED_CELL_REYNOLDS = 250;

duet_flow_numbers duet_flow_numbers_at(const duet_problem *problem, double speed) {
    const duet_case *spec = problem->spec;
    const duet_units units = duet_flow_units(problem);
    const double length = fmin(problem->survey.pore_width, sqrt(problem->survey.permeabilities.high));
    return (duet_flow_numbers){
        .lattice_speed = speed / units.velocity,
        .mach = speed / units.velocity * sqrt(3),
        .length = length,
        .reynolds = speed * length / spec->flow.viscosity,
        .cell_reynolds =
            speed * fmin(units.dx, sqrt(problem->survey.permeabilities.high)) / duet_least_viscosity(problem),
    };
}

static bool is_left_to_duet(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    return problem->scales.design_reynolds > 0 && spec->flow.collision == DUET_CHOSEN_COLLISION &&
           !duet_case_has(spec, "flow.magic");
}

static double cell_reynolds_limit(const duet_problem *problem) {
    return is_left_to_duet(problem) || duet_is_regularized(problem) || problem->physics.fixed_magic
               ? WARNED_REGULARIZED_CELL_REYNOLDS
               : WARNED_CELL_REYNOLDS;
}

/* How to bring a cell Reynolds number within bounds. Duet's own collision is the cheaper cure. */
static duet_advice steadier(const duet_problem *problem, double cell_reynolds) {
    const double factor = cell_reynolds / cell_reynolds_limit(problem),
                 beyond = cell_reynolds / WARNED_REGULARIZED_CELL_REYNOLDS;
    if (factor == beyond || problem->physics.fluid_count > 1) return duet_finer(problem, fmax(factor, 2));
    const bool has_magic = duet_case_has(problem->spec, "flow.magic"),
               has_collision = problem->spec->flow.collision != DUET_CHOSEN_COLLISION;
    duet_advice cure;
    snprintf(cure.text, sizeof cure.text, "%s%s%.200s",
             has_magic && has_collision ? "Leave flow.magic and flow.collision out"
             : has_magic                ? "Leave flow.magic out"
             : has_collision            ? "Leave flow.collision out"
                                        : "Start again with --overwrite",
             beyond > 1 ? ". " : "", beyond > 1 ? duet_finer(problem, beyond).text : "");
    return cure;
}

void duet_flow_warn(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes) {
    if (duet_is_darcy_flow(problem)) return;
    const duet_case *spec = problem->spec;
    const duet_flow_numbers numbers = duet_flow_numbers_at(problem, extremes.speed);
    if (numbers.lattice_speed > WARNED_SPEED)
        duet_note(notes, DUET_WARNING,
                  "%s: the flow %s %.2g cells a step (Mach %.2g), where compressibility distorts it. %s.",
                  duet_case_where(spec, "flow"), extremes.verb, numbers.lattice_speed, numbers.mach,
                  duet_slower(problem, numbers.lattice_speed / DUET_TARGET_SPEED).text);
    if (numbers.cell_reynolds > cell_reynolds_limit(problem) * (1 + 1e-3))
        duet_note(
            notes, DUET_WARNING,
            "%s: the cell Reynolds number %s %.3g; above %g the flow is not resolved, and may diverge. %s.",
            duet_case_where(spec, "flow.viscosity"), extremes.verb, numbers.cell_reynolds,
            cell_reynolds_limit(problem), steadier(problem, numbers.cell_reynolds).text);
}

void duet_flow_cure(const duet_problem *problem, bool g_alone, duet_text *text) {
    (void)g_alone;
    const duet_flow_numbers numbers = duet_flow_numbers_at(problem, problem->survey.peak_speed);
    const bool is_coarse = numbers.cell_reynolds > WARNED_CELL_REYNOLDS / 4;
    if (is_coarse)
        duet_text_add(text, "The cells are too coarse for so low a viscosity. %s",
                      steadier(problem, numbers.cell_reynolds).text);
    /* In SI, refining leaves the step to Duet. */
    if (!is_coarse || (!problem->spec->si && numbers.lattice_speed > 2 * DUET_TARGET_SPEED))
        duet_text_add(text, "%sThe flow is too fast for the lattice. %s", is_coarse ? ". " : "",
                      duet_slower(problem, fmax(4, numbers.lattice_speed / DUET_TARGET_SPEED)).text);
}

static void warn_of_settings(const duet_problem *problem, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const double time = duet_flow_times_of(problem).even;
    if (!spec->si && spec->flow.viscosity < 5e-5)
        duet_note(notes, DUET_WARNING,
                  "%s: a viscosity of %g is very low for lattice units. If your numbers are in SI units, "
                  "give lattice.dx.",
                  duet_case_where(spec, "flow.viscosity"), spec->flow.viscosity);
    if (spec->flow.collision == DUET_BGK && time > 1.5)
        duet_note(notes, DUET_WARNING,
                  "%s: at a relaxation time of %.3g this collision lets walls slip. Use \"trt\".",
                  duet_case_where(spec, "flow.collision"), time);
    for (int axis = 0; axis < 2; axis++) {
        if (!duet_is_driven(problem, axis)) continue;
        duet_warn_of_stray_lines(problem, axis, notes);
        if (!problem->regions.percolates[axis] && problem->survey.inflow[axis] == 0)
            duet_note(
                notes, DUET_WARNING,
                "%s: the pores do not connect along %c, so the permeability is 0. If they should, check "
                "geometry.solid and geometry.threshold with `duet check --picture`.",
                duet_case_where(spec, "geometry"), "xy"[axis]);
    }
}

duet_status duet_flow_check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_units units = duet_flow_units(problem);
    const double imposed = problem->survey.imposed_speed / units.velocity,
                 viscosity = duet_least_viscosity(problem) / units.viscosity;
    if (imposed >= REFUSED_SPEED && !duet_is_darcy_flow(problem))
        return duet_fail(err, DUET_E_INPUT, "%s moves %.3g cells a step; the method needs less than %g. %s.",
                         problem->survey.imposed_where, imposed, REFUSED_SPEED,
                         duet_slower(problem, imposed / DUET_TARGET_SPEED).text);
    const double kick = hypot(duet_net_acceleration(problem, &problem->scales.hydrostatics, 0),
                              duet_net_acceleration(problem, &problem->scales.hydrostatics, 1)) /
                        units.acceleration;
    if (kick >= REFUSED_SPEED && !problem->physics.has_subgrid_pores)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: flow.acceleration adds %.3g cells a step to the speed in each step; the method needs "
            "speeds below %g. %s.",
            duet_case_where(spec, "flow.acceleration"), kick, REFUSED_SPEED,
            duet_slower(problem, sqrt(kick / 1e-4)).text);
    if (viscosity < DUET_LEAST_SINGLE_VISCOSITY && duet_is_single(problem) &&
        !problem->physics.has_subgrid_pores)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: the viscosity is %.2g in lattice units, which single precision cannot tell from 0. "
            "%s, or set lattice.precision = \"double\".",
            duet_case_where(spec, "flow.viscosity"), viscosity,
            !spec->si              ? "If your numbers are in SI units, give lattice.dx"
            : spec->lattice.dt > 0 ? "Leave lattice.dt out"
                                   : "Use smaller cells");

    warn_of_settings(problem, notes);
    return DUET_OK;
}

/* Viscosity across a pore, and pressure along the sample. */
double duet_flow_settling_steps(const duet_problem *problem, const duet_stage *stage) {
    if (!stage->steps_f) return 0;
    const duet_survey *survey = &problem->survey;
    const double viscosity = duet_lattice_viscosity(problem),
                 slenderness = survey->settling_length / duet_spreading_length(problem);
    const double width =
        (isfinite(survey->drag_length) ? survey->pore_width : survey->settling_length) / problem->geometry.dx;
    return width * width / viscosity + 100 * viscosity * slenderness * slenderness;
}

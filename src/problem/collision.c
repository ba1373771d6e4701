#include "problem/collision.h"

#include "problem/units.h"

#include <math.h>

/* By which the flow may pass the speed that its collision is made for. */
static const double TOLERATED_EXCESS = 1.5, TOLERATED_REGULARIZED_EXCESS = 3;

/* In steps. Single precision could not tell a longer one from infinity. */
static const double MOST_RESTING_TIME = 1 << 14;

/* With its sound damped, TRT keeps a uniform stream stable to a cell Reynolds number of 6, and to less if the
 * magic parameter is larger than 3/16. */
static double most_for_trt(const duet_problem *problem) { return fmin(4, 0.75 / duet_flow_magic(problem)); }

/* Sub-grid pores, where they are smaller than a cell, take its place. */
static double cell_reynolds(const duet_problem *problem, double design_reynolds) {
    return design_reynolds * fmin(sqrt(problem->survey.permeabilities.high) / problem->geometry.dx, 1);
}

double duet_design_reynolds(const duet_problem *problem, double speed) {
    const double reynolds = speed * problem->geometry.dx / problem->spec->flow.viscosity;
    return exp2(ceil(2 * log2(fmax(reynolds, 1)) - 1e-3) / 2);
}

bool duet_is_regularized(const duet_problem *problem) {
    const duet_collision given = problem->spec->flow.collision;
    if (given != DUET_CHOSEN_COLLISION) return given == DUET_REGULARIZED;
    return problem->physics.fluid_count == 1 && !duet_case_has(problem->spec, "flow.magic") &&
           cell_reynolds(problem, problem->scales.design_reynolds) > most_for_trt(problem);
}

/* Corrections of the pressure expect none held back. */
static bool damps_sound(const duet_problem *problem) {
    const duet_scales *scales = &problem->scales;
    if (scales->design_reynolds == 0 || scales->corrects || problem->spec->flow.collision == DUET_BGK)
        return false;
    return duet_is_regularized(problem) ||
           cell_reynolds(problem, scales->design_reynolds) <= most_for_trt(problem);
}

bool duet_outgrows_collision(const duet_problem *problem, double speed) {
    const double design = problem->scales.design_reynolds,
                 reached = speed * problem->geometry.dx / problem->spec->flow.viscosity;
    if (design == 0 ||
        reached <= (cell_reynolds(problem, design) > 2 * most_for_trt(problem) && duet_is_regularized(problem)
                        ? TOLERATED_REGULARIZED_EXCESS
                        : TOLERATED_EXCESS) *
                       design)
        return false;
    duet_problem faster = *problem;
    faster.scales.design_reynolds = duet_design_reynolds(problem, speed);
    const duet_flow_times now = duet_flow_times_of(problem), then = duet_flow_times_of(&faster);
    return now.odd != then.odd || now.resting != then.resting;
}

bool duet_sides_copy(const duet_problem *problem) {
    return problem->physics.fluid_count == 1 && problem->scales.design_reynolds == 0 &&
           problem->scales.dt_ratio == 1;
}

double duet_excess_speed(const duet_problem *problem) {
    const double design = problem->scales.design_reynolds > 0
                              ? problem->scales.design_reynolds
                              : duet_design_reynolds(problem, problem->survey.likely_speed);
    return fmax(cell_reynolds(problem, design) - most_for_trt(problem), 0) * duet_lattice_viscosity(problem);
}

double duet_sound_time(const duet_problem *problem) {
    return 2 * sqrt(3) / M_PI * problem->survey.settling_length / problem->geometry.dx;
}

/* nu = (tau+ - 1/2) / 3. At a fixed magic parameter (tau+ - 1/2) (tau- - 1/2), a steady flow's errors do not
 * depend on nu: d'Humieres & Ginzburg (2009), Comput. Math. Appl. 58, 823. At 3/16, bounce-back puts the
 * walls of a straight channel exactly half-way.
 *
 * In the regularized collision, the ghost and the odd moments have the times of a viscosity that is larger by
 * the excess speed. So it sets in gradually, and keeps that independence. The resting time is the one that
 * damps the lowest note the most. */
duet_flow_times duet_flow_times_of(const duet_problem *problem) {
    const double even = 3 * problem->spec->flow.viscosity / duet_flow_units(problem).viscosity;
    const double ghost = even + (duet_is_regularized(problem) ? 3 * duet_excess_speed(problem) : 0);
    const double odd = problem->spec->flow.collision == DUET_BGK ? even : duet_flow_magic(problem) / ghost;
    const double resting = damps_sound(problem) ? fmin(duet_sound_time(problem), MOST_RESTING_TIME) : 0;
    return (duet_flow_times){0.5 + even, 0.5 + odd, 0.5 + ghost, fmax(0.5 + even, resting)};
}

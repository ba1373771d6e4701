/* Lets a cell's species react for a while, however stiff the reactions are. */
#ifndef DUET_PHYSICS_CHEMISTRY_KINETICS_H
#define DUET_PHYSICS_CHEMISTRY_KINETICS_H

#include "kernels/physics/chemistry/rates.h"

/* Of a step's estimated error, which is an order lower than the step. */
#define DUET_KINETIC_TOLERANCE 3e-4

DUET_KERNEL_INLINE duet_wide duet_tolerated(const duet_reaction_set *set, int species, duet_wide before,
                                            duet_wide after) {
    return DUET_KINETIC_TOLERANCE *
           duet_greater(duet_greater(before, after), duet_widen(set->unimportant[species]));
}

/* One step of Shu & Osher (1988), J. Comput. Phys. 77, 439, checked against Heun's. It is above 0 in the
 * lanes where that failed, or that had before; those keep their values. */
DUET_KERNEL_INLINE duet_wide duet_react_explicitly(const duet_reaction_set *set, duet_wide time,
                                                   duet_wide failed, duet_wide *c) {
    duet_wide first[DUET_MOST_REACTIONS], mean[DUET_MOST_REACTIONS], last[DUET_MOST_REACTIONS];
    duet_wide rough[DUET_MOST_SPECIES], result[DUET_MOST_SPECIES];
    duet_find_extents(set, c, time, first);
    duet_add_extents(set, c, first, rough);
    for (int k = 0; k < set->species_count; k++)
        failed = duet_greater(duet_overdraft(c[k], rough[k]), failed);
    duet_find_extents(set, rough, time, mean);
    for (int r = 0; r < set->count; r++) mean[r] = 0.5 * (first[r] + mean[r]);
    duet_add_extents(set, c, mean, rough);
    for (int k = 0; k < set->species_count; k++) result[k] = 0.5 * (c[k] + rough[k]);
    duet_find_extents(set, result, time, last);
    for (int r = 0; r < set->count; r++) last[r] = mean[r] + (2.0 / 3) * (last[r] - mean[r]);
    duet_add_extents(set, c, last, result);
    for (int k = 0; k < set->species_count; k++)
        failed = duet_where(duet_tolerated(set, k, c[k], result[k]) - duet_magnitude(result[k] - rough[k]),
                            duet_greater(duet_overdraft(c[k], result[k]), failed), duet_widen(1));
    for (int k = 0; k < set->species_count; k++) c[k] = duet_where(failed, c[k], result[k]);
    return failed;
}

/* ROS2 of Verwer, Spee, Blom & Hundsdorfer (1999), SIAM J. Sci. Comput. 20, 1456. Returns its error, over
 * what is tolerated. */
DUET_KERNEL_RARE duet_wide duet_rosenbrock_step(const duet_reaction_set *set, const duet_wide *first,
                                                const duet_wide *c, duet_wide time, duet_wide *extents) {
    const double gamma = 1.7071067811865475;
    duet_reaction_matrix matrix;
    duet_wide stage[DUET_MOST_REACTIONS], rough[DUET_MOST_SPECIES], result[DUET_MOST_SPECIES];
    duet_factor_implicit(set, c, gamma * time, matrix);
    duet_find_extents(set, c, time, stage);
    duet_solve_factored(set->count, matrix, stage);
    duet_add_extents(set, c, stage, rough);
    duet_find_extents(set, rough, time, extents);
    for (int r = 0; r < set->count; r++) extents[r] -= 2.0 * stage[r];
    duet_solve_factored(set->count, matrix, extents);
    for (int r = 0; r < set->count; r++) extents[r] = 1.5 * stage[r] + 0.5 * extents[r];
    duet_add_extents(set, c, extents, result);
    duet_wide error = duet_widen(0);
    for (int k = 0; k < set->species_count; k++) {
        const duet_wide own =
            duet_magnitude(result[k] - rough[k]) / duet_tolerated(set, k, first[k], result[k]);
        error = duet_greater(duet_lesser(own, duet_widen(DUET_HUGE)), error);
    }
    return error;
}

/* Each lane has its own time and steps. They resolve a fast start, on which the shares of rivals depend. */
DUET_KERNEL_RARE void duet_react_implicitly(const duet_reaction_set *set, duet_wide time, duet_wide *c) {
    enum { MOST_TRIES = 5000 };
    const duet_wide zero = duet_widen(0);
    duet_wide first[DUET_MOST_SPECIES], extents[DUET_MOST_REACTIONS], step = time;
    for (int k = 0; k < set->species_count; k++) first[k] = c[k];
    for (int tries = 0; duet_any_wide(time) && tries < MOST_TRIES; tries++) {
        step = duet_lesser(step, time);
        const duet_wide error = duet_rosenbrock_step(set, first, c, step, extents),
                        taken = duet_where(1.0 - error, step, zero);
        for (int r = 0; r < set->count; r++) extents[r] = duet_where(taken, extents[r], zero);
        if (duet_any_wide(taken)) duet_apply_extents(set, extents, c);
        time -= taken;
        step *= duet_where(error - 4.0, duet_widen(0.125),
                           duet_where(0.01 - error, duet_widen(8), 1.8 / (1.0 + error))); /* ~ 0.9 / root */
    }
}

/* Explicit steps are the more accurate, so each lane tries one and then, if it is not stiff, four. Returns
 * the time that is left. */
DUET_KERNEL_RARE duet_wide duet_react_if_mild(const duet_reaction_set *set, double time, duet_wide *c) {
    enum { PARTS = 4 };
    const duet_wide zero = duet_widen(0);
    duet_wide step = duet_widen(time), left = duet_widen(1);
    for (int turn = 0; turn <= PARTS; turn++) {
        const duet_wide is_idle = duet_where(duet_magnitude(step), zero, duet_widen(1)),
                        failed = duet_react_explicitly(set, step, is_idle, c);
        left = duet_where(failed, left, turn ? left - 1.0 / PARTS : zero);
        step = turn ? duet_where(failed, zero, step) : duet_where(failed, step / (double)PARTS, zero);
        if (!duet_any_wide(duet_magnitude(step))) break;
    }
    return left * time;
}

DUET_KERNEL_INLINE void duet_react_for(const duet_reaction_set *set, double time, duet_wide *c) {
    duet_react_instantly(set, c);
    if (set->count == 0) return;
    const duet_wide left = duet_react_if_mild(set, time, c);
    if (duet_any_wide(left)) duet_react_implicitly(set, left, c);
}

/* Finds, by Newton's method, the values at which the rates make just the extents that lead there. */
DUET_KERNEL_RARE void duet_react_at_final_rates(const duet_reaction_set *set, duet_wide time, duet_wide *c) {
    enum { MOST_ITERATIONS = 60 };
    const duet_wide zero = duet_widen(0);
    duet_reaction_matrix matrix;
    duet_wide extents[DUET_MOST_REACTIONS], step[DUET_MOST_REACTIONS], unsettled = time;
    duet_wide now[DUET_MOST_SPECIES], next[DUET_MOST_SPECIES];
    for (int r = 0; r < set->count; r++) extents[r] = zero;
    for (int iteration = 0; iteration < MOST_ITERATIONS && duet_any_wide(unsettled); iteration++) {
        duet_add_extents(set, c, extents, now);
        duet_find_extents(set, now, time, step);
        for (int r = 0; r < set->count; r++) step[r] -= extents[r];
        duet_factor_implicit(set, now, time, matrix);
        duet_solve_factored(set->count, matrix, step);
        duet_add_extents(set, now, step, next);
        duet_wide share = duet_widen(1), excess = zero;
        for (int k = 0; k < set->species_count; k++)
            share = duet_where(duet_lesser(now[k], -next[k]),
                               duet_lesser(0.99 * now[k] / (now[k] - next[k]), share), share);
        for (int r = 0; r < set->count; r++) {
            const duet_wide size = duet_magnitude(step[r]),
                            moves = duet_where(DUET_HUGE - size, unsettled, zero);
            extents[r] = duet_where(moves, extents[r] + share * step[r], extents[r]);
            excess = duet_greater(duet_where(moves, size - 1e-7 * duet_magnitude(extents[r]), zero), excess);
        }
        unsettled = excess;
    }
    duet_apply_extents(set, extents, c);
}

#endif

/* All of a case's reactions, in the fluid of a cell and on its walls. */
#ifndef DUET_PHYSICS_CHEMISTRY_REACTOR_H
#define DUET_PHYSICS_CHEMISTRY_REACTOR_H

#include "kernels/physics/chemistry/kinetics.h"

/* `kind` is that of its finite reactions. */
DUET_KERNEL_INLINE duet_reaction_set duet_reaction_set_of(const duet_coupling *coupling, int kind,
                                                          const duet_wide *mobility,
                                                          const duet_wide *sources) {
    const int32_t *first = coupling->first_reaction + kind;
    const duet_reaction_set set = {coupling->reactions + first[0],
                                   first[1] - first[0],
                                   first[2] - first[1],
                                   coupling->species_count,
                                   mobility,
                                   sources,
                                   coupling->unimportant};
    return set;
}

/* Adds that share of a change, or as much of it as leaves nothing negative. */
DUET_KERNEL_INLINE void duet_follow_trend(int count, const duet_wide *change, double most, duet_wide *c) {
    duet_wide share = duet_widen(1);
    for (int k = 0; k < count; k++)
        share = duet_where(-most * change[k], duet_lesser(duet_positive(c[k]) / (-most * change[k]), share),
                           share);
    for (int k = 0; k < count; k++) c[k] += share * most * change[k];
}

/* For a lag that is shorter than `steps`, or negative. Slow reactions can simply be run backwards. Stiff ones
 * are first brought to their equilibrium, from which the slow trend is followed back on a parabola. */
DUET_KERNEL_RARE void duet_make_up_lag(const duet_reaction_set *set, double lag, double steps,
                                       bool may_run_back, duet_wide *c) {
    const int count = set->species_count;
    duet_wide now[DUET_MOST_SPECIES], next[DUET_MOST_SPECIES], trend[DUET_MOST_SPECIES];
    duet_react_instantly(set, c);
    if (set->count == 0) return;
    for (int k = 0; k < count; k++) now[k] = c[k];
    const duet_wide is_stiff = may_run_back ? duet_magnitude(duet_react_if_mild(set, lag, c)) : duet_widen(1);
    if (!duet_any_wide(is_stiff)) return;
    duet_react_for(set, steps, now);
    for (int k = 0; k < count; k++) next[k] = now[k];
    duet_react_for(set, steps, next);
    for (int k = 0; k < count; k++) trend[k] = next[k];
    duet_react_for(set, steps, trend);
    const double way = lag / steps - 1;
    for (int k = 0; k < count; k++)
        trend[k] = next[k] - now[k] + (way - 1) / 2 * (trend[k] - 2.0 * next[k] + now[k]);
    duet_follow_trend(count, trend, way, now);
    for (int k = 0; k < count; k++) c[k] = duet_where(is_stiff, now[k], c[k]);
}

/* The rates are those on the wall itself. On the way there, a species falls by what the cell loses, and by
 * what drives that flux from the cell's centre. `exposure` is the wall's area times the time, and the
 * conductances are of that time too. */
DUET_KERNEL_RARE void duet_react_on_walls(const duet_coupling *coupling, duet_wide exposure,
                                          const duet_wide *mass, const duet_wide *conductance,
                                          const duet_wide *c, duet_wide *change) {
    duet_wide mobility[DUET_MOST_SPECIES], on_wall[DUET_MOST_SPECIES];
    for (int k = 0; k < coupling->species_count; k++) {
        on_wall[k] = c[k];
        mobility[k] = 1.0 / mass[k] + duet_where(exposure, 1.0 / conductance[k], duet_widen(0));
    }
    const duet_reaction_set all = duet_reaction_set_of(coupling, DUET_ON_WALLS, mobility, NULL);
    duet_reaction_set finite = all;
    finite.instant_count = 0; /* which Newton's method could not follow */
    duet_react_instantly(&all, on_wall);
    if (all.count > 0) {
        duet_react_at_final_rates(&finite, exposure, on_wall);
        duet_react_instantly(&all, on_wall);
    }
    for (int k = 0; k < coupling->species_count; k++)
        change[k] = duet_where(exposure, (on_wall[k] - c[k]) / (mobility[k] * mass[k]), duet_widen(0));
}

#endif

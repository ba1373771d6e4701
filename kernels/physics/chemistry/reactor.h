/* All of a case's reactions, in the fluid of a cell and on its walls. */
#ifndef DUET_PHYSICS_CHEMISTRY_REACTOR_H
#define DUET_PHYSICS_CHEMISTRY_REACTOR_H

#include "kernels/physics/chemistry/kinetics.h"

typedef struct {
    duet_reaction_set finite, instant;
} duet_reactor;

/* `kind` is that of its finite reactions. */
DUET_KERNEL_INLINE duet_reactor duet_reactor_of(const duet_coupling *coupling, int kind,
                                                const duet_wide *mobility) {
    const int32_t *first = coupling->first_reaction + kind;
    const duet_reactor reactor = {{coupling->reactions + first[0], first[1] - first[0],
                                   coupling->species_count, mobility, coupling->unimportant},
                                  {coupling->reactions + first[1], first[2] - first[1],
                                   coupling->species_count, mobility, coupling->unimportant}};
    return reactor;
}

DUET_KERNEL_RARE void duet_react_in_fluid(const duet_reactor *reactor, double steps, duet_wide *c) {
    duet_react_instantly(&reactor->instant, c);
    if (reactor->finite.count == 0) return;
    duet_react_for(&reactor->finite, steps, c);
    duet_react_instantly(&reactor->instant, c);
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
 * are first brought to their equilibrium, from which the slow trend is followed back. */
DUET_KERNEL_RARE void duet_make_up_lag(const duet_reactor *reactor, double lag, double steps, duet_wide *c) {
    const int count = reactor->finite.species_count;
    const duet_wide is_stiff =
        reactor->instant.count > 0 ? duet_widen(1) : duet_react_explicitly(&reactor->finite, lag, c);
    if (!duet_any_wide(is_stiff)) return;
    duet_wide now[DUET_MOST_SPECIES], trend[DUET_MOST_SPECIES];
    for (int k = 0; k < count; k++) now[k] = c[k];
    duet_react_in_fluid(reactor, steps, now);
    for (int k = 0; k < count; k++) trend[k] = now[k];
    duet_react_in_fluid(reactor, steps, trend);
    for (int k = 0; k < count; k++) trend[k] -= now[k];
    duet_follow_trend(count, trend, lag / steps - 1, now);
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
    const duet_reactor reactor = duet_reactor_of(coupling, DUET_ON_WALLS, mobility);
    duet_react_instantly(&reactor.instant, on_wall);
    if (reactor.finite.count > 0) {
        duet_react_at_final_rates(&reactor.finite, exposure, on_wall);
        duet_react_instantly(&reactor.instant, on_wall);
    }
    for (int k = 0; k < coupling->species_count; k++)
        change[k] = duet_where(exposure, (on_wall[k] - c[k]) / (mobility[k] * mass[k]), duet_widen(0));
}

#endif

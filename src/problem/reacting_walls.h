/* Which walls the surface reactions between species take place on. */
#ifndef DUET_PROBLEM_REACTING_WALLS_H
#define DUET_PROBLEM_REACTING_WALLS_H

#include "problem/sides.h"

static inline bool duet_has_wall_reactions(const duet_chemistry *chemistry) {
    return chemistry &&
           chemistry->first_reaction[DUET_REACTION_KINDS] > chemistry->first_reaction[DUET_ON_WALLS];
}

/* `segment` is NULL for what no segment covers. The sides of a sample with solids only confine it. */
static inline bool duet_side_reacts(const duet_case *spec, int side, const duet_segment *segment) {
    static const duet_condition bare;
    const duet_condition *condition = segment ? &segment->condition : &bare;
    if (duet_lets_fluid_pass(condition, side)) return false;
    if (condition->surface != DUET_USUAL_SURFACE) return condition->surface == DUET_REACTIVE_SURFACE;
    return condition->flow != DUET_SLIP && !spec->geometry.image && spec->geometry.shape_count == 0;
}

#endif

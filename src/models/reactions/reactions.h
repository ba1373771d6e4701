/* Reactions between species, in the fluid and on walls. kernels/coupling.h says how they are applied. */
#ifndef DUET_MODELS_REACTIONS_REACTIONS_H
#define DUET_MODELS_REACTIONS_REACTIONS_H

#include "problem/problem.h"

/* keys.c */
extern const duet_key duet_reaction_keys[];
enum { DUET_REACTION_KEY_COUNT = 9 };
duet_check_keys_hook duet_reactions_check_keys;

static inline const duet_chemistry *duet_chemistry_of(const duet_case *spec) {
    return duet_case_settings(spec, duet_reaction_keys);
}

#endif

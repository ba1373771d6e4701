/* Reads a chemical equation, such as "2 A + B -> C". */
#ifndef DUET_MODELS_REACTIONS_EQUATION_H
#define DUET_MODELS_REACTIONS_EQUATION_H

#include "case/reader.h"
#include "kernels/coupling.h"

typedef struct {
    duet_reaction reaction; /* its terms, in the order of the species */
    bool has_two_way_arrow;
} duet_equation;

extern const duet_type duet_type_equation;

/* NULL if that species takes no part. */
duet_reaction_term *duet_term_of(duet_reaction *reaction, size_t species);

#endif

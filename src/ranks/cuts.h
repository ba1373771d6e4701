/* Where to cut a lattice into slabs that take equally long. */
#ifndef DUET_RANKS_CUTS_H
#define DUET_RANKS_CUTS_H

#include "kernels/backend.h"

/* Fills count + 1 rows, from 0 to ny. Each slab gets from `least` to `most` rows, which must be possible. */
void duet_cut_rows(const duet_lattice *lattice, size_t count, size_t least, size_t most, size_t *cuts);

#endif

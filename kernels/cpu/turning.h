/* Vectors lie along the stored rows, so a narrow lattice is stored turned: each of its columns is a row. Only
 * addresses turn. Directions, wall bits and links keep their meaning, so no bit of a result changes.
 *
 * Plans and sweeps count rows, columns, x and y in the storage. */
#ifndef DUET_CPU_TURNING_H
#define DUET_CPU_TURNING_H

#include "kernels/params.h"

DUET_INLINE int duet_stored_columns(const duet_params *p) { return p->turned ? p->ny : p->nx; }
DUET_INLINE int duet_stored_rows(const duet_params *p) { return p->turned ? p->nx : p->ny; }

/* From a cell to its neighbours in the lattice, in values. A diagonal one is at the sum of two. */
typedef struct {
    ptrdiff_t below, above;
    int left, right;
} duet_offsets;

/* In the fields, from a stored row. */
DUET_INLINE duet_offsets duet_field_offsets(const duet_params *p, int y) {
    const int last = duet_stored_rows(p) - 1;
    const ptrdiff_t before = (ptrdiff_t)(y > 0 ? -1 : last) * p->plane,
                    after = (ptrdiff_t)(y < last ? 1 : -last) * p->plane;
    return p->turned ? (duet_offsets){-1, 1, (int)before, (int)after} : (duet_offsets){before, after, -1, 1};
}

#endif

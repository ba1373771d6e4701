/* A slab is a lattice of one rank's rows, with a halo of its neighbours' rows as deep as a pass reads. */
#ifndef DUET_KERNELS_SLAB_H
#define DUET_KERNELS_SLAB_H

#include "kernels/backend.h"

/* Rows of all the stepped populations as a back end holds them, in host memory, for below and above. */
typedef struct {
    void *out[2], *in[2];
    size_t bytes; /* a multiple of 64 */
} duet_halo_buffers;

/* Sends a slab's edges and brings its halos. Only for the thread that called the back end. */
struct duet_halo_exchange {
    void (*begin)(const duet_halo_buffers *halos);
    void (*nudge)(void); /* to be called now and then by a thread that works in between */
    void (*finish)(void);
};

typedef struct {
    size_t first, count;
} duet_interval;

/* A slab's own rows. Its edges are what the neighbours need, and they come first in a pass. */
typedef struct {
    duet_interval edges[2], interior;
} duet_slab_parts;

static inline bool duet_is_slab(const duet_lattice *lattice) { return lattice->halo_rows > 0; }

/* A whole lattice is all interior. */
duet_slab_parts duet_slab_parts_of(const duet_lattice *lattice);

/* Where the halos lie in one copy on the back end. `margin` is that of its rows. */
duet_halo_buffers duet_halo_buffers_in(const duet_backend *backend, int copy, size_t margin);

#endif

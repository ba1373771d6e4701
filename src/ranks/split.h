/* One lattice across the ranks. Rank 0 drives a back end whose cells lie in a slab on each rank, and the
 * others serve it, so only rank 0 knows of cases and files. There is one such lattice at a time. */
#ifndef DUET_RANKS_SPLIT_H
#define DUET_RANKS_SPLIT_H

#include "kernels/backend.h"

/* For rank 0: the back end that spreads `type` over the ranks, or `type` itself if there is one rank. To
 * advance it by no steps is to swap the halos once. */
const duet_backend_type *duet_split_backend(const duet_backend_type *type);
bool duet_is_split(const duet_backend_type *type);

/* The others serve until rank 0 dismisses them. They pass SIGINT, SIGTERM and SIGUSR1 on to it. */
void duet_serve(void);
void duet_dismiss_servers(void);

#endif

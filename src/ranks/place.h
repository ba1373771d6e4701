/* Gives each of a machine's ranks its own GPU, or its share of the cores. */
#ifndef DUET_RANKS_PLACE_H
#define DUET_RANKS_PLACE_H

#include "kernels/backend.h"

/* Ranks take GPUs in turn, from options->device. Fails if this rank cannot run the back end. */
duet_status duet_take_place(const duet_backend_type *type, duet_backend_options *options, duet_error *err);

/* Sets options->others. Every rank must call it, once all have a place. */
void duet_count_others(const duet_backend_type *type, duet_backend_options *options);

#endif

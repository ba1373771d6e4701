/* The processes that a launcher started together. Without a launcher, or without MPI, there is one.
 *
 * Only the main thread may call these. A rank that waits gives up its core. A broken connection is left to
 * MPI, which ends every rank. */
#ifndef DUET_RANKS_RANKS_H
#define DUET_RANKS_RANKS_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    int rank, count;
    int host_rank, host_count; /* among those on this machine */
    int cores;                 /* this rank's share of what they may use; 0 if it is alone */
} duet_ranks;

/* Rank 0 of 1 until duet_ranks_begin, which sets the rank even if it fails. */
const duet_ranks *duet_ranks_here(void);

bool duet_ranks_are_built(void);

/* Initialises MPI if a launcher started several ranks, and refuses ranks with different arguments. End it
 * whatever the status. */
duet_status duet_ranks_begin(int count, char *const *arguments, duet_error *err);

/* Waits for every rank, so nobody's exit can make the launcher kill one that is still writing. */
void duet_ranks_end(void);

/* Every rank must call these five, in the same order. */
void duet_ranks_broadcast(void *data, size_t bytes, int from);
void duet_ranks_gather(const void *own, size_t bytes, void *all); /* `all` is rank 0's, in order of rank */
int64_t duet_ranks_most(int64_t value);
int duet_ranks_alike(int key); /* how many on this machine, this one included, give the same key >= 0 */
/* Gives every rank the status and message of the lowest one that failed, which it names unless that is 0. */
duet_status duet_ranks_agree(duet_status status, duet_error *err);

/* Between two different ranks, which both know the size. A size of 0 does nothing. */
void duet_ranks_send(const void *data, size_t bytes, int to);
void duet_ranks_receive(void *data, size_t bytes, int from);

/* A swap with the ranks below and above, in a ring, which goes on while this one works. One at a time. Its
 * size is in whole units, which lets it pass 2 GiB. */
enum { DUET_SWAP_UNIT = 64 };
void duet_ranks_swap_begin(void *const out[2], void *const in[2], size_t bytes);
void duet_ranks_swap_nudge(void); /* lets MPI move the data along */
void duet_ranks_swap_finish(void);

#endif

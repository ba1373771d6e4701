/* Takes the place of MPI in a build without it. */
#include "ranks/launcher.h"

#include <stdlib.h>
#include <string.h>

static duet_ranks here = {.count = 1, .host_count = 1};

const duet_ranks *duet_ranks_here(void) { return &here; }
bool duet_ranks_are_built(void) { return false; }

duet_status duet_ranks_begin(int count, char *const *arguments, duet_error *err) {
    (void)count;
    (void)arguments;
    here = duet_launched_as();
    if (here.count == 1) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "a launcher started %d ranks, but this build has no MPI. Install it (libopenmpi-dev) and "
        "build again, or start one process. " DUET_ALONE_CURE,
        here.count);
}

void duet_ranks_end(void) {}

void duet_ranks_broadcast(void *data, size_t bytes, int from) {
    (void)data;
    (void)bytes;
    (void)from;
}

void duet_ranks_gather(const void *own, size_t bytes, void *all) { memcpy(all, own, bytes); }
int64_t duet_ranks_most(int64_t value) { return value; }

int duet_ranks_alike(int key) {
    (void)key;
    return 1;
}

duet_status duet_ranks_agree(duet_status status, duet_error *err) {
    (void)err;
    return status;
}

/* The rest needs a second rank, so no correct caller gets here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
void duet_ranks_send(const void *data, size_t bytes, int to) { abort(); }
void duet_ranks_receive(void *data, size_t bytes, int from) { abort(); }
void duet_ranks_swap_begin(void *const out[2], void *const in[2], size_t bytes) { abort(); }
/* NOLINTEND(misc-unused-parameters) */
void duet_ranks_swap_nudge(void) { abort(); }
void duet_ranks_swap_finish(void) { abort(); }

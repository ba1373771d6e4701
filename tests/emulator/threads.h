/* The threads of a block, as fibers. Each runs until it must wait for another, and then the next one does. */
#ifndef DUET_EMULATED_THREADS_H
#define DUET_EMULATED_THREADS_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

enum { EMULATED_MAX_THREADS = 1024 };

typedef struct {
    dim3 thread, block, block_size, grid_size;
} emulated_coordinates;

extern emulated_coordinates emulated_place;

/* Runs the block that emulated_place names. */
void emulated_run_block(void (*kernel)(uint64_t), uint64_t frame, bool backwards);

/* The rest is for the running thread. */
void emulated_barrier(void);

/* What the lane `offset` further on passes, or the lane's own value past the end of the warp. */
uint64_t emulated_shuffle(uint64_t value, int offset);

/* The destination holds NaN until the thread waits for the copy. */
void emulated_copy_begin(void *to, const void *from, size_t bytes);
void emulated_copies_commit(void);
void emulated_copies_wait(size_t batches_left);

#endif

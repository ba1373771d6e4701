/* The CUDA kernels of one precision, as handles for cudaLaunchKernel. Each takes one uint64_t: the frames
 * since the start of the current run of passes. */
#ifndef DUET_CUDA_KERNELS_H
#define DUET_CUDA_KERNELS_H

#include "kernels/jobs.h"
#include "kernels/params.h"

#include <assert.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    DUET_WARP = 32,
    DUET_BLOCK_THREADS = 128,
    /* A row keeps all the populations of this many cells together. That makes the step from one population to
     * the next a constant, which costs a load no instruction, and makes a strip's row one piece of memory. */
    DUET_GROUP = 32
};

typedef struct {
    int first, count;
} duet_span;

/* Along an axis of n cells. */
DUET_INLINE duet_span duet_with_halo(duet_span own, int halo, int n, bool periodic) {
    const int after = n - own.first - own.count;
    const int low = periodic || own.first > halo ? halo : own.first,
              high = periodic || after > halo ? halo : after;
    const duet_span all = {own.first - low, low + own.count + high};
    return all;
}

enum { DUET_MARCHES = 2 };

typedef struct {
    const void *kernel;        /* a block for each rect of the march list */
    int depth, width;          /* the width is that of its rects */
    int blocks;                /* on each multiprocessor */
    int threads, shared_bytes; /* of a block */
} duet_cuda_march;

typedef struct {
    const void *step, *record; /* a thread for each cell of each row, in blocks of DUET_BLOCK_THREADS */
    const void *compose; /* likewise, and finds the composition before each of those steps; NULL unless there
                            are two fluids */
    const void *tile;    /* a block for each rect of the tile list; any depth */
    int tile_threads;    /* the most that a tile may have, and the values in each of its shared planes */
    duet_cuda_march
        marches[DUET_MARCHES]; /* a shallow one, then a deep one; all zero if the variant has none */
} duet_cuda_variant_kernels;

typedef struct {
    const void *block; /* the symbol of the parameter block in constant memory */
    const void
        *jobs[DUET_JOB_COUNT]; /* cells as in a step; a warp for each row; a thread for each pore, in warps */
    duet_cuda_variant_kernels variants[DUET_VARIANT_COUNT];
} duet_cuda_kernels;

const duet_cuda_kernels *duet_cuda_kernels_32(void);
const duet_cuda_kernels *duet_cuda_kernels_64(void);

/* A lattice in a batch. It sits out the tiles and the steps that only others have. */
typedef struct {
    duet_params params;
    uint32_t tile_count, steps;
} duet_batch_seat;
static_assert(DUET_BATCH * sizeof(duet_batch_seat) <= 64 << 10, "a GPU has no more constant memory");

typedef struct {
    const void *seats;                     /* the symbol of DUET_BATCH of them in constant memory */
    const void *tiles[DUET_VARIANT_COUNT]; /* the tile kernel, with a row of the grid for each seat */
} duet_cuda_batch_kernels;

const duet_cuda_batch_kernels *duet_cuda_batch_kernels_32(void);
const duet_cuda_batch_kernels *duet_cuda_batch_kernels_64(void);

#ifdef __cplusplus
}
#endif
#endif

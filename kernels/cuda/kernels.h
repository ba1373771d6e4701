/* The CUDA kernels of one precision, as handles for cudaLaunchKernel. Each takes one uint64_t: the frames
 * since the start of the current run of passes. */
#ifndef DUET_CUDA_KERNELS_H
#define DUET_CUDA_KERNELS_H

#include "kernels/params.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { DUET_WARP = 32, DUET_BLOCK_THREADS = 128, DUET_WARPS_PER_BLOCK = DUET_BLOCK_THREADS / DUET_WARP };

typedef struct {
    const void *start, *step,
        *record;       /* a thread for each cell of each row, in blocks of DUET_BLOCK_THREADS */
    const void *tile;  /* a block for each rect of the tile list; any depth */
    const void *march; /* a warp for each rect of the march list; NULL if the model has none */
    int march_depth;
} duet_cuda_model_kernels;

typedef struct {
    const void *block;   /* the symbol of the parameter block in constant memory */
    const void *monitor; /* a block of one warp for each row */
    int tile_threads;    /* the most that a tile may have, and the values in each of its shared planes */
    duet_cuda_model_kernels models[DUET_MODEL_COUNT];
} duet_cuda_kernels;

const duet_cuda_kernels *duet_cuda_kernels_32(void);
const duet_cuda_kernels *duet_cuda_kernels_64(void);

#ifdef __cplusplus
}
#endif
#endif

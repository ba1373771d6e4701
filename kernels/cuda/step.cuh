/* Kernels that pass over the lattice once: the start, a single step, the monitor and the shortcuts. */
#ifndef DUET_CUDA_STEP_CUH
#define DUET_CUDA_STEP_CUH

#include "kernels/cuda/cell.cuh"
#include "kernels/physics/monitor.h"
#include "kernels/physics/shortcuts.h"

/* The grid is one-dimensional because its second dimension could not count the rows of a tall lattice. */
DUET_KERNEL_INLINE bool find_cell(int *x, int *y) {
    const unsigned blocks_per_row = (block.nx + DUET_BLOCK_THREADS - 1) / DUET_BLOCK_THREADS;
    *y = blockIdx.x / blocks_per_row;
    *x = blockIdx.x % blocks_per_row * DUET_BLOCK_THREADS + threadIdx.x;
    return *x < block.nx;
}

template <duet_model MODEL>
static __global__ void __launch_bounds__(DUET_BLOCK_THREADS) start(uint64_t frame) {
    int x, y;
    if (!find_cell(&x, &y)) return;
    const duet_site site = site_of(x, y);
    duet_real population[DUET_POPULATIONS];
    if constexpr (PAIRED<MODEL>)
        duet_start_pair(&block, MODEL, DUET_RATES(&block), &site, row_above(y),
                        {block.walls[site.row + x], true}, population);
    else
        duet_start_single(&block, MODEL, DUET_RATES(&block), &site, population);
    store<MODEL>(copy_to_read(frame, 1), x, y, population);
}

/* In a paired model, a launch as DUET_HALO comes first, and only leaves the make-up in the fields. */
template <duet_model MODEL, duet_duty DUTY>
static __global__ void __launch_bounds__(DUET_BLOCK_THREADS) step(uint64_t frame) {
    int x, y;
    if (!find_cell(&x, &y)) return;
    const duet_site site = site_of(x, y);
    const int role = block.roles[site.row + x], copy = copy_to_read(frame, 1);
    const unsigned walls = block.walls[site.row + x];
    if (role == DUET_ROLE_SOLID) return;
    duet_real population[DUET_POPULATIONS];
    duet_cell_state state =
        update<MODEL>(lattice_view<MODEL>(copy, site, y), site, walls, role, frame, DUTY, population);
    if constexpr (DUTY == DUET_HALO) {
        duet_record_make_up(&block, MODEL, &site, population);
        return;
    } else if constexpr (PAIRED<MODEL>) {
        duet_surroundings around;
        duet_look_in_fields(&block, MODEL, &site, row_above(y), &around);
        state = collide_pair<MODEL>(site, walls, around, population);
    }
    store<MODEL>(!copy, x, y, population);
    if (DUTY == DUET_RECORDER) duet_record(&block, MODEL, &site, &state);
}

static __global__ void __launch_bounds__(DUET_MONITOR_LANES) monitor(uint64_t) {
    __shared__ duet_row_sums lanes[DUET_MONITOR_LANES];
    lanes[threadIdx.x] = duet_monitor_lane(&block, threadIdx.x, blockIdx.x);
    __syncthreads();
    if (threadIdx.x != 0) return;
    duet_row_sums sums = lanes[0];
    for (int lane = 1; lane < DUET_MONITOR_LANES; lane++) duet_merge_sums(&sums, &lanes[lane]);
    block.row_sums[blockIdx.x] = sums;
}

static __global__ void __launch_bounds__(DUET_BLOCK_THREADS) blend(uint64_t frame) {
    int x, y;
    if (find_cell(&x, &y)) duet_blend_cell(&block, copy_to_read(frame, 1), DUET_GROUP, x, y);
}

static __global__ void __launch_bounds__(DUET_WARP) raise_pores(uint64_t frame) {
    const size_t pore = (size_t)blockIdx.x * DUET_WARP + threadIdx.x;
    if (pore < block.pore_count) duet_raise_pore(&block, copy_to_read(frame, 1), DUET_GROUP, pore);
}

#endif

/* Several steps a pass in registers, for rects with no special cell in reach. A warp marches up its rect, a
 * lane for each column. Each level trails the one before by a row, and streams sideways by shuffles, which
 * spoils one more lane at each end. */
#ifndef DUET_CUDA_MARCH_CUH
#define DUET_CUDA_MARCH_CUH

#include "kernels/cuda/cell.cuh"

template <duet_model MODEL> DUET_KERNEL_INLINE void collide_at(int x, int y, duet_real *population) {
    const duet_site site = site_of(x, wrap_once(y, block.ny));
    duet_medium medium;
    duet_cell_state state;
    duet_load_fixed(&block, MODEL, &site, population, &medium);
    duet_collide(&block, MODEL, DUET_RATES(&block), &medium, population, &state);
}

template <duet_model MODEL>
DUET_KERNEL_INLINE void pull_row(int copy, int x, int y, unsigned walls, duet_real *population) {
    y = wrap_once(y, block.ny);
    pull<MODEL>(lattice_view<MODEL>(copy, site_of(x, y), y), walls, population);
}

DUET_KERNEL_INLINE unsigned walls_at(int x, int y) {
    return block.walls[(ptrdiff_t)wrap_once(y, block.ny) * block.plane + x];
}

template <duet_model MODEL, int DEPTH, int BLOCKS>
static __global__ void __launch_bounds__(DUET_BLOCK_THREADS, BLOCKS) march(uint64_t frame) {
    constexpr int HALO = DEPTH - 1;
    const int first = duet_first_stepped(MODEL), end = first + duet_stepped_count(MODEL);
    /* The broadcast tells the compiler that the whole warp shares one rect. */
    const int item = blockIdx.x * DUET_WARPS_PER_BLOCK + __shfl_sync(~0U, threadIdx.x / DUET_WARP, 0);
    if (item >= block.march_count) return;
    const duet_rect rect = block.march_list[item];
    const int column = threadIdx.x % DUET_WARP - HALO, x = wrap_once(rect.x + column, block.nx);
    const bool owner = column >= 0 && column < rect.width;
    const int copy = copy_to_read(frame, DEPTH);

    duet_real below[HALO][DUET_POPULATIONS] = {}, here[HALO][DUET_POPULATIONS] = {}, next[DUET_POPULATIONS];
    uint64_t wall_history = 0; /* a byte for each level's row */
    unsigned walls = walls_at(x, rect.y - HALO), walls_ahead = walls_at(x, rect.y - HALO + 1);
    pull_row<MODEL>(copy, x, rect.y - HALO, walls, next);

#pragma unroll 1
    for (int y = rect.y - HALO; y < rect.y + rect.height + HALO; y++) {
        duet_real above[DUET_POPULATIONS];
        DUET_UNROLL
        for (int q = first; q < end; q++) above[q] = next[q];
        pull_row<MODEL>(copy, x, y + 1, walls_ahead, next); /* in flight during the levels below */
        const unsigned walls_further = walls_at(x, y + 2);
        collide_at<MODEL>(x, y, above);

        DUET_UNROLL
        for (int level = 0; level < HALO; level++) {
            duet_real population[DUET_POPULATIONS];
            DUET_UNROLL
            for (int q = first; q < end; q++) {
                const int i = q % DUET_Q;
                duet_real value = duet_ey(i) > 0   ? below[level][q]
                                  : duet_ey(i) < 0 ? above[q]
                                                   : here[level][q];
                if (duet_ex(i) > 0) value = __shfl_up_sync(~0U, value, 1);
                if (duet_ex(i) < 0) value = __shfl_down_sync(~0U, value, 1);
                population[q] = duet_bounces(wall_history >> 8 * level, i)
                                    ? here[level][q - i + duet_opposite(i)]
                                    : value;
            }
            collide_at<MODEL>(x, y - 1 - level, population);
            DUET_UNROLL
            for (int q = first; q < end; q++) {
                below[level][q] = here[level][q];
                here[level][q] = above[q];
                above[q] = population[q];
            }
        }
        if (owner && y - HALO >= rect.y) store<MODEL>(!copy, x, y - HALO, above);
        wall_history = wall_history << 8 | walls;
        walls = walls_ahead;
        walls_ahead = walls_further;
    }
}

#endif

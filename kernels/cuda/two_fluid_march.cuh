/* The temporal blocking of march.cuh, for two fluids. Their halo is twice as wide and would take half of a
 * warp's strip, so a block of several warps moves up each rect, a thread to a column. Each level trails the
 * one before by a row, and keeps its last three rows in shared memory. */
#ifndef DUET_CUDA_TWO_FLUID_MARCH_CUH
#define DUET_CUDA_TWO_FLUID_MARCH_CUH

#include "kernels/cuda/cell.cuh"

#include <cuda_pipeline_primitives.h>

/* One thread's column. Shared memory holds planes of THREADS values: the row being fetched, then three rings.
 */
template <duet_variant VARIANT, int DEPTH, int THREADS> struct two_fluid_column {
    static constexpr int LEVELS = 2 * DEPTH, HALO = LEVELS - 1;
    static constexpr int STEP_PLANES = DUET_FLUIDS + DUET_POPULATIONS,
                         ROW_PLANES = DEPTH * STEP_PLANES - DUET_POPULATIONS,
                         SHARED_BYTES = (DUET_POPULATIONS + 3 * ROW_PLANES) * THREADS * sizeof(duet_real);
    static constexpr int LEVEL_UNIT = 1 << 8;

    duet_rect rect;
    int x, outside, copy;
    duet_real *fetched, *rows[3]; /* the newest last */

    struct cell_kind {
        unsigned walls;
        int role;
    };

    __device__ __forceinline__ cell_kind kind_at(int y) const {
        const ptrdiff_t cell = (ptrdiff_t)wrap_once(y, block.ny) * block.plane + x;
        return {block.walls[cell], block.roles[cell]};
    }

    /* A cell's walls, plus LEVEL_UNIT for each level that is needed of it. */
    __device__ __forceinline__ unsigned duties_of(int y, cell_kind kind) const {
        const int levels = max(LEVELS - max(outside, max(rect.y - y, y + 1 - rect.y - rect.height)), 0);
        return kind.walls + (kind.role == DUET_ROLE_SOLID ? 0 : levels * LEVEL_UNIT);
    }

    static __device__ __forceinline__ bool needs(unsigned duties, int level) {
        return duties >= (unsigned)(level + 1) * LEVEL_UNIT;
    }

    __device__ __forceinline__ duet_neighbourhood view_from(int plane) const {
        return {{rows[0] + plane * THREADS, rows[1] + plane * THREADS, rows[2] + plane * THREADS},
                {-1, 0, 1},
                THREADS};
    }

    __device__ __forceinline__ void fetch(int y, unsigned duties) const {
        y = wrap_once(y, block.ny);
        if (needs(duties, 0))
            pull_each<VARIANT>(lattice_view<VARIANT>(copy, site_of(x, y), y), duties,
                               [=](int q, const duet_real *from) {
                                   __pipeline_memcpy_async(fetched + q * THREADS, from, sizeof *from);
                               });
        __pipeline_commit();
    }

    __device__ __forceinline__ void collect(int step, unsigned duties, duet_real *population) const {
        if (step == 0) {
            __pipeline_wait_prior(0);
            DUET_UNROLL
            for (int q = 0; q < DUET_POPULATIONS; q++) population[q] = fetched[q * THREADS];
        } else {
            pull<VARIANT>(view_from((step - 1) * STEP_PLANES + DUET_FLUIDS), duties, population);
        }
    }

    /* The first half of a step. Shows the cell's composition to its neighbours. */
    __device__ __forceinline__ void arrive(int step, unsigned duties, duet_real *population) const {
        collect(step, duties, population);
        show<VARIANT>(population, rows[2] + step * STEP_PLANES * THREADS, THREADS);
    }

    __device__ __forceinline__ void collide(uint64_t frame, int step, int y, unsigned duties,
                                            duet_real *population) const {
        const duet_neighbourhood composition = view_from(step * STEP_PLANES);
        duet_surroundings around;
        duet_look_around(&composition, 0, &around);
        collide_two_fluids<VARIANT>(site_of(x, wrap_once(y, block.ny)), duties % LEVEL_UNIT, frame + step,
                                    around, population);
        if (step + 1 == DEPTH) return store<VARIANT>(!copy, x, y, population);
        DUET_UNROLL
        for (int q = 0; q < DUET_POPULATIONS; q++)
            rows[2][(step * STEP_PLANES + DUET_FLUIDS + q) * THREADS] = population[q];
    }
};

/* BLOCKS blocks of THREADS threads should fit on a multiprocessor. */
template <duet_variant VARIANT, int DEPTH, int THREADS, int BLOCKS>
static __global__ void __launch_bounds__(THREADS, BLOCKS) two_fluid_march(uint64_t frame) {
    using column_type = two_fluid_column<VARIANT, DEPTH, THREADS>;
    constexpr int LEVELS = column_type::LEVELS, HALO = column_type::HALO;
    static_assert(DEPTH > 1, "a later step's barrier keeps the next row from overwriting what step 0 reads");
    extern __shared__ duet_real planes[];

    const duet_rect rect = block.march_list[blockIdx.x];
    const int dx = (int)threadIdx.x - HALO;
    column_type column = {rect,
                          wrap_once(rect.x + dx, block.nx),
                          max(max(-dx, dx + 1 - rect.width), 0),
                          copy_to_read(frame, DEPTH),
                          planes + threadIdx.x,
                          {}};
    DUET_UNROLL
    for (int row = 0; row < 3; row++)
        column.rows[row] = column.fetched + (DUET_POPULATIONS + row * column_type::ROW_PLANES) * THREADS;

    duet_real held[DEPTH][DUET_POPULATIONS] =
        {}; /* a row that waits for the composition of the one above it */
    const int bottom = rect.y - HALO;
    unsigned duties[LEVELS] = {column.duties_of(bottom, column.kind_at(bottom))},
             ahead = column.duties_of(bottom + 1, column.kind_at(bottom + 1));
    start_beside_tiles();
    column.fetch(bottom, duties[0]);

#pragma unroll 1
    for (int y = bottom; y < rect.y + rect.height + HALO; y++) {
        const auto further = column.kind_at(y + 2); /* unused until the end, which hides the wait for it */
        DUET_UNROLL
        for (int step = 0; step < DEPTH; step++) {
            const int level = 2 * step;
            duet_real arrived[DUET_POPULATIONS] = {};
            if (step > 0) __syncthreads();
            if (column.needs(duties[level], level)) column.arrive(step, duties[level], arrived);
            if (step == 0) column.fetch(y + 1, ahead);
            __syncthreads();
            if (column.needs(duties[level + 1], level + 1))
                column.collide(frame, step, y - level - 1, duties[level + 1], held[step]);
            DUET_UNROLL
            for (int q = 0; q < DUET_POPULATIONS; q++) held[step][q] = arrived[q];
        }
        duet_real *oldest = column.rows[0];
        column.rows[0] = column.rows[1];
        column.rows[1] = column.rows[2];
        column.rows[2] = oldest;
        DUET_UNROLL
        for (int level = HALO; level > 0; level--) duties[level] = duties[level - 1];
        duties[0] = ahead;
        ahead = column.duties_of(y + 2, further);
    }
    __pipeline_wait_prior(0);
    end_after_tiles();
}

#endif

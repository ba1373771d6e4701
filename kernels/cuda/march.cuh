/* Temporal blocking on chip, after Nguyen et al. (2010), Proc. SC10, for rects with no special cell near. A
 * warp marches up its rect, each lane holding COLUMNS cells side by side. Each level trails the one before by
 * a row, and streams sideways by shuffles, which spoils one more column at each end. Lanes share no memory
 * but for a frozen flow's fluxes, so nothing else needs a barrier. */
#ifndef DUET_CUDA_MARCH_CUH
#define DUET_CUDA_MARCH_CUH

#include "kernels/cuda/cell.cuh"

#include <cuda_pipeline_primitives.h>

/* What one lane does to its cells of a row. */
template <duet_variant VARIANT, int COLUMNS> struct march_lane {
    static constexpr int FIRST = duet_first_stepped(VARIANT), COUNT = duet_stepped_count(VARIANT);

    struct cells {
        duet_real at[COLUMNS][DUET_POPULATIONS];
    };
    /* One population of all the lane's cells, which moves in one instruction. */
    struct alignas(COLUMNS * sizeof(duet_real)) wide {
        duet_real at[COLUMNS];
    };

    /* Wall numbers come in pairs. A row's are fetched with it, and wait in shared memory for all its steps.
     */
    static constexpr unsigned KINDS = duet_wall_kinds(VARIANT);
    static constexpr int PAIRS =
                             (KINDS & DUET_CURVED_WALLS ? 2 : 0) + (KINDS & DUET_EXCHANGING_WALLS ? 1 : 0),
                         FIRST_NUMBER = KINDS & DUET_CURVED_WALLS ? DUET_WALL_FORCE : DUET_WALL_RATE,
                         NUMBER_ROWS = 8;
    struct alignas(2 * COLUMNS * sizeof(duet_real)) number_pair {
        duet_real at[COLUMNS][2];
    };

    /* So do those that every cell has: a frozen flow's fluxes, which the cells beside and above read too, or
     * a drag. */
    static constexpr bool IS_FROZEN = !duet_steps_f(VARIANT);
    static constexpr int DENSE = IS_FROZEN ? DUET_PAIRS : duet_has_closures(VARIANT),
                         FIRST_DENSE = IS_FROZEN ? DUET_HALF_FLUX : DUET_HALF_DRAG;

    static_assert(COLUMNS == 1 || !duet_has_ports(VARIANT), "open ports take the second byte of walls");

    int x[COLUMNS], copy;
    uint64_t frame; /* of the pass */
    number_pair *number_rows;
    wide *dense_rows;

    __device__ __forceinline__ wide &dense_at(int y, int number) const {
        return dense_rows[((y & (NUMBER_ROWS - 1)) * DENSE + number) * DUET_WARP];
    }

    __device__ __forceinline__ void fetch_dense(int y) const {
        const ptrdiff_t row = (ptrdiff_t)wrap_once(y, block.ny) * block.plane;
        DUET_UNROLL
        for (int i = 0; i < DENSE * COLUMNS; i++)
            __pipeline_memcpy_async(&dense_at(y, i / COLUMNS).at[i % COLUMNS],
                                    (const duet_real *)block.fields[FIRST_DENSE + i / COLUMNS] + row +
                                        x[i % COLUMNS],
                                    sizeof(duet_real));
    }

    /* In place of what duet_load_fixed reads from the fields. */
    __device__ __forceinline__ void take_dense(int y, int c, duet_real *population,
                                               duet_cell_numbers &numbers) const {
        DUET_UNROLL
        for (int k = 0; k < DENSE; k++) {
            const wide own = dense_at(y, k);
            const int i = duet_forward(k), source = c - duet_ex(i), lane = source < 0 ? -1 : source / COLUMNS;
            if constexpr (IS_FROZEN) {
                const wide upstream = (&dense_at(y - duet_ey(i), k))[lane];
                population[i] = upstream.at[source - lane * COLUMNS];
                population[duet_opposite(i)] = -own.at[c];
            } else {
                numbers.half_drag = own.at[c];
            }
        }
    }

    __device__ __forceinline__ number_pair &numbers_at(int y, int pair) const {
        return number_rows[((y & (NUMBER_ROWS - 1)) * PAIRS + pair) * DUET_WARP];
    }

    __device__ __forceinline__ void fetch_numbers(int y, unsigned walls) const {
        const ptrdiff_t row = (ptrdiff_t)wrap_once(y, block.ny) * block.plane;
        DUET_UNROLL
        for (int pair = 0; pair < PAIRS; pair++) {
            number_pair &to = numbers_at(y, pair);
            to = {};
            DUET_UNROLL
            for (int i = 0; i < 2 * COLUMNS; i++) {
                const duet_real *from =
                    (const duet_real *)block.fields[FIRST_NUMBER + 2 * pair + i % 2] + row + x[i / 2];
                if (walls >> 8 * (i / 2) & UINT8_MAX)
                    __pipeline_memcpy_async(&to.at[i / 2][i % 2], from, sizeof *from);
            }
        }
    }

    /* A byte for each column. */
    __device__ __forceinline__ unsigned walls_at(int y) const {
        const uint8_t *row = block.walls + (ptrdiff_t)wrap_once(y, block.ny) * block.plane;
        unsigned walls = 0;
        DUET_UNROLL
        for (int c = 0; c < COLUMNS; c++) walls |= (unsigned)row[x[c]] << 8 * c;
        return walls | open_ports_of<VARIANT>(row - block.walls + x[0]);
    }

    /* Starts to pull a row into shared memory, which keeps it out of the registers until it is needed. */
    __device__ __forceinline__ void fetch(int y, unsigned walls, duet_real *slot) const {
        fetch_numbers(y, walls);
        fetch_dense(y);
        y = wrap_once(y, block.ny);
        DUET_UNROLL
        for (int c = 0; c < COLUMNS; c++)
            pull_each<VARIANT>(lattice_view<VARIANT>(copy, site_of(x[c], y), y), walls >> 8 * c,
                               [=](int q, const duet_real *from) {
                                   __pipeline_memcpy_async(slot + (q * COLUMNS + c) * DUET_WARP, from,
                                                           sizeof *from);
                               });
        __pipeline_commit();
    }

    static __device__ __forceinline__ void collect(const duet_real *slot, cells &row) {
        __pipeline_wait_prior(0);
        if (IS_FROZEN) __syncthreads();
        DUET_UNROLL
        for (int i = 0; i < COUNT * COLUMNS; i++)
            row.at[i % COLUMNS][FIRST + i / COLUMNS] = slot[i * DUET_WARP];
    }

    static __device__ __forceinline__ void read(const wide *from, cells &row) {
        DUET_UNROLL
        for (int q = 0; q < COUNT; q++) {
            const wide values = from[q * DUET_WARP];
            DUET_UNROLL
            for (int c = 0; c < COLUMNS; c++) row.at[c][FIRST + q] = values.at[c];
        }
    }

    static __device__ __forceinline__ void write(wide *to, int spacing, const cells &row) {
        DUET_UNROLL
        for (int q = 0; q < COUNT; q++) {
            wide values;
            DUET_UNROLL
            for (int c = 0; c < COLUMNS; c++) values.at[c] = row.at[c][FIRST + q];
            to[q * spacing] = values;
        }
    }

    /* Past an odd nx, the second half of a wide store falls on padding. */
    __device__ __forceinline__ void store(int y, const cells &row) const {
        write((wide *)(lattice_row<VARIANT>(!copy, y) + lattice_column<VARIANT>(x[0])), DUET_GROUP / COLUMNS,
              row);
    }

    /* Returns whether a cell is left in need of the limiter. */
    template <bool LIMITS>
    __device__ __forceinline__ bool collide(int y, int step, unsigned walls, cells &row) const {
        number_pair stretch = {}, shear = {}, exchange = {};
        duet_real needs[COLUMNS];
        if (KINDS & DUET_CURVED_WALLS) stretch = numbers_at(y, 0), shear = numbers_at(y, 1);
        if (KINDS & DUET_EXCHANGING_WALLS) exchange = numbers_at(y, PAIRS - 1);
        DUET_UNROLL
        for (int c = 0; c < COLUMNS; c++) {
            const duet_site site = site_of(x[c], wrap_once(y, block.ny));
            duet_cell_numbers numbers;
            duet_cell_state state;
            duet_load_fixed(&block, VARIANT, &site, row.at[c], &numbers);
            take_dense(y, c, row.at[c], numbers);
            numbers.wall = {KINDS,
                            {stretch.at[c][0], stretch.at[c][1]},
                            {shear.at[c][0], shear.at[c][1]},
                            exchange.at[c][0],
                            exchange.at[c][1],
                            duet_load_fluid_share(&block, VARIANT, &site)};
            if constexpr (duet_has_ports(VARIANT))
                duet_collide_with_ports(&block, VARIANT, DUET_COEFFICIENTS(&block), &numbers, walls,
                                        frame + step, row.at[c], &state);
            else
                duet_begin_collision(&block, VARIANT, DUET_COEFFICIENTS(&block), &numbers, row.at[c], &state);
            needs[c] = state.need_of_limit;
        }
        const bool is_needed = needs[0] > 0 || needs[COLUMNS - 1] > 0;
        if (!LIMITS || !is_needed) return is_needed;
        DUET_UNROLL
        for (int c = 0; c < COLUMNS; c++)
            duet_finish_collision(VARIANT, DUET_COEFFICIENTS(&block), needs[c], row.at[c]);
        return false;
    }

    /* Population q of the cell that lies against direction i from column c, in the same row. */
    static __device__ __forceinline__ duet_real from_beside(const cells &row, int c, int q, int i) {
        const int source = c - duet_ex(i);
        if (source < 0) return __shfl_up_sync(~0U, row.at[COLUMNS - 1][q], 1);
        if (source >= COLUMNS) return __shfl_down_sync(~0U, row.at[0][q], 1);
        return row.at[source][q];
    }

    /* Takes a level's newest row, and returns in its place all that arrives at the row below.
     *
     * `waiting` stands for that lower row. It holds what has already arrived there and, in the places of what
     * is still to come from above, the row's own upward populations, which bounce or stream into the new row.
     */
    static __device__ __forceinline__ void stream(cells &row, cells &waiting, unsigned walls,
                                                  unsigned walls_below) {
        const cells newest = row, lower = waiting;
        DUET_UNROLL
        for (int c = 0; c < COLUMNS; c++) {
            DUET_UNROLL
            for (int q = FIRST; q < FIRST + COUNT; q++) {
                const int i = q % DUET_Q, back = q - i + duet_opposite(i);
                const duet_real moved =
                    duet_ey(i) > 0 ? from_beside(lower, c, back, i) : from_beside(newest, c, q, i);
                const bool arrives_below =
                    duet_ey(i) < 0 && !duet_bounces(walls_for<VARIANT>(q, walls_below >> 8 * c), i);
                row.at[c][q] = arrives_below ? moved : lower.at[c][q];
                waiting.at[c][q] = duet_ey(i) < 0 || duet_bounces(walls_for<VARIANT>(q, walls >> 8 * c), i)
                                       ? newest.at[c][back]
                                       : moved;
            }
        }
    }
};

/* The columns that a warp spoils at each end, in whole lanes. The outermost lack a frozen flow's fluxes. */
template <duet_variant VARIANT, int DEPTH, int COLUMNS>
constexpr int MARCH_MARGIN = (DEPTH - duet_steps_f(VARIANT) + COLUMNS - 1) / COLUMNS *COLUMNS;

/* What a warp keeps in shared memory. The dense rows have a spare place at each end. */
template <duet_variant VARIANT, int COLUMNS, int PARKED> struct march_memory {
    using lane = march_lane<VARIANT, COLUMNS>;
    typename lane::number_pair number_rows[lane::NUMBER_ROWS * lane::PAIRS * DUET_WARP + 1];
    typename lane::wide dense_rows[lane::NUMBER_ROWS * lane::DENSE * DUET_WARP + 2];
    typename lane::wide parked[PARKED * lane::COUNT * DUET_WARP + 1];
    duet_real fetched[lane::COUNT * COLUMNS * DUET_WARP];
};

/* Steps a rect from its row `first` up, and returns where it stopped. The first PARKED steps wait in shared
 * memory and the others in registers: left to spill, they would cost far more. Unless it LIMITS, it stops at
 * the first row that needs the scalar's limiter. */
template <duet_variant VARIANT, int DEPTH, int COLUMNS, int PARKED, bool LIMITS>
DUET_KERNEL_INLINE int march_up(const march_lane<VARIANT, COLUMNS> &lane,
                                march_memory<VARIANT, COLUMNS, PARKED> &memory, int outside, int first,
                                int end) {
    using lane_type = march_lane<VARIANT, COLUMNS>;
    constexpr int HALO = DEPTH - 1, COUNT = lane_type::COUNT;
    /* A step's input is valid only two rows after that of the one before. In the larger kernels, the test for
     * that would cost more than it saves. */
    constexpr bool STARTS_STEPS_LATE =
        COLUMNS == 1 && !duet_has_all_closures(VARIANT) && !duet_limits_apart(VARIANT);
    duet_real *fetched = memory.fetched + threadIdx.x;
    typename lane_type::cells waiting[DEPTH - 1] = {};
    unsigned walls[DEPTH] = {lane.walls_at(first - HALO)}, walls_ahead = lane.walls_at(first - HALO + 1);
    if (!LIMITS) start_beside_tiles();
    if (lane_type::IS_FROZEN) lane.fetch_dense(first - HALO - 1);
    lane.fetch(first - HALO, walls[0], fetched);

    int y = first - HALO;
#pragma unroll 1
    for (; y < end + HALO; y++) {
        typename lane_type::cells row;
        lane.collect(fetched, row);
        lane.fetch(y + 1, walls_ahead, fetched);
        const unsigned walls_further = lane.walls_at(y + 2);
        bool is_unfinished = false;
        DUET_UNROLL
        for (int step = 0; step < DEPTH; step++) {
            const int valid_rows = y - (first - HALO) - 2 * step;
            is_unfinished |= lane.template collide<LIMITS>(y - step, step, walls[step], row) &
                             (valid_rows >= 0) & (outside <= HALO - step);
            if (step + 1 == DEPTH) {
                if (outside <= 0 && valid_rows >= 0) lane.store(y - HALO, row);
                break;
            }
            auto *parked = memory.parked + step * COUNT * DUET_WARP + threadIdx.x;
            if (step < PARKED) lane.read(parked, waiting[step]);
            lane.stream(row, waiting[step], walls[step], walls[step + 1]);
            if (step < PARKED) lane.write(parked, DUET_WARP, waiting[step]);
            if (STARTS_STEPS_LATE && valid_rows < 2) break;
        }
        if (duet_limits_apart(VARIANT) && !LIMITS && __any_sync(~0U, is_unfinished)) break;
        DUET_UNROLL
        for (int level = HALO; level > 0; level--) walls[level] = walls[level - 1];
        walls[0] = walls_ahead;
        walls_ahead = walls_further;
    }
    __pipeline_wait_prior(0);
    return max(y - HALO, first);
}

/* WARPS warps should fit on a multiprocessor. The limiter is seldom needed, and its code would spread the
 * loop beyond the cache of instructions. So a warp goes without it, and takes up its rect again where that
 * fails. */
template <duet_variant VARIANT, int DEPTH, int COLUMNS, int WARPS, int PARKED>
static __global__ void __launch_bounds__(DUET_WARP, WARPS) march(uint64_t frame) {
    using lane_type = march_lane<VARIANT, COLUMNS>;
    static_assert(DEPTH + lane_type::IS_FROZEN < lane_type::NUMBER_ROWS && COLUMNS <= 2);
    __shared__ march_memory<VARIANT, COLUMNS, PARKED> memory;

    const duet_rect rect = block.march_list[blockIdx.x];
    const int column = (int)threadIdx.x * COLUMNS - MARCH_MARGIN<VARIANT, DEPTH, COLUMNS>,
              end = rect.y + rect.height;
    const int outside =
        max(1 - COLUMNS - column, column + 1 - rect.width); /* its nearer column, from the rect */
    lane_type lane;
    lane.copy = copy_to_read(frame, DEPTH);
    lane.frame = block.first_frame + frame;
    lane.dense_rows = memory.dense_rows + 1 + (lane_type::DENSE ? threadIdx.x : 0);
    lane.number_rows = memory.number_rows + (lane_type::PAIRS ? threadIdx.x : 0);
    DUET_UNROLL
    for (int c = 0; c < COLUMNS; c++) lane.x[c] = wrap_once(rect.x + column + c, block.nx);

    const int reached = march_up<VARIANT, DEPTH, COLUMNS, PARKED, false>(lane, memory, outside, rect.y, end);
    if constexpr (duet_limits_apart(VARIANT))
        if (reached < end)
            march_up<VARIANT, DEPTH, COLUMNS, PARKED, true>(lane, memory, outside, reached, end);
    end_after_tiles();
}

#endif

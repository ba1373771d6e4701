/* What every CUDA traversal shares: the parameter block, and one thread's cell. */
#ifndef DUET_CUDA_CELL_CUH
#define DUET_CUDA_CELL_CUH

#include "kernels/cuda/kernels.h"
#include "kernels/physics/pair.h"

#ifdef DUET_BATCHED
static __constant__ duet_batch_seat seats[DUET_BATCH];
#define block (seats[blockIdx.y].params)
#else
static __constant__ duet_params block;
#endif

/* Where the GPU allows, a pass's kernel starts while the one before still runs, and reads its work list and
 * walls. It must wait before it touches populations or tallies. */
DUET_KERNEL_INLINE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/* For v within one period of the lattice. */
DUET_KERNEL_INLINE int wrap_once(int v, int n) { return v < 0 ? v + n : v >= n ? v - n : v; }

DUET_KERNEL_INLINE int copy_to_read(uint64_t frame, int depth) {
    return (block.first_copy + (int)((uint32_t)frame / (uint32_t)depth)) & 1;
}

DUET_KERNEL_INLINE duet_site site_of(int x, int y) {
    return {(ptrdiff_t)y * block.plane,
            (ptrdiff_t)wrap_once(y - 1, block.ny) * block.plane,
            {wrap_once(x - 1, block.nx), x, wrap_once(x + 1, block.nx)}};
}

template <duet_model MODEL> DUET_KERNEL_INLINE duet_real *lattice_row(int copy, int y) {
    return (duet_real *)block.populations[copy][duet_first_stepped(MODEL)] +
           (ptrdiff_t)y * (duet_stepped_count(MODEL) * block.plane);
}

template <duet_model MODEL> DUET_KERNEL_INLINE int lattice_column(unsigned x) {
    return x / DUET_GROUP * (duet_stepped_count(MODEL) * DUET_GROUP) + x % DUET_GROUP;
}

template <duet_model MODEL>
DUET_KERNEL_INLINE duet_view lattice_view(int copy, const duet_site &site, int y) {
    return {{lattice_row<MODEL>(copy, wrap_once(y - 1, block.ny)), lattice_row<MODEL>(copy, y),
             lattice_row<MODEL>(copy, wrap_once(y + 1, block.ny))},
            {lattice_column<MODEL>(site.column[0]), lattice_column<MODEL>(site.column[1]),
             lattice_column<MODEL>(site.column[2])},
            DUET_GROUP};
}

/* Streaming, with half-way bounce-back. */
template <duet_model MODEL, typename Take>
DUET_KERNEL_INLINE void pull_each(const duet_view &view, unsigned walls, Take take) {
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) {
        const duet_real *from = duet_bounces(walls, i) ? duet_view_at(&view, duet_opposite(i), 0, 0)
                                                       : duet_view_at(&view, i, -duet_ex(i), -duet_ey(i));
        DUET_UNROLL
        for (int set = 0; set < duet_stepped_count(MODEL); set += DUET_Q)
            take(set + i, from + set * view.plane);
    }
}

template <duet_model MODEL>
DUET_KERNEL_INLINE void pull(const duet_view &view, unsigned walls, duet_real *population) {
    pull_each<MODEL>(view, walls, [=](int q, const duet_real *from) {
        population[duet_first_stepped(MODEL) + q] = *from;
    });
}

template <duet_model MODEL>
DUET_KERNEL_INLINE void store(int copy, int x, int y, const duet_real *population) {
    duet_real *cell = lattice_row<MODEL>(copy, y) + lattice_column<MODEL>(x);
    DUET_UNROLL
    for (int q = 0; q < duet_stepped_count(MODEL); q++)
        cell[q * DUET_GROUP] = population[duet_first_stepped(MODEL) + q];
}

/* One copy for each model: a shared one would cost every kernel the registers of the hungriest. */
template <duet_model MODEL>
DUET_KERNEL_RARE void follow_links(const duet_view *view, int role, uint64_t frame, duet_duty duty,
                                   duet_real *cell) {
    duet_apply_links(&block, MODEL, view, role, block.first_frame + frame, duty, cell);
}

/* Works on copies, which keeps the caller's populations and view in registers. */
template <duet_model MODEL>
DUET_KERNEL_INLINE void apply_links(duet_view view, int role, uint64_t frame, duet_duty duty,
                                    duet_real *population) {
    const int count = duet_first_stepped(MODEL) + duet_stepped_count(MODEL);
    duet_real cell[DUET_POPULATIONS];
    DUET_UNROLL
    for (int q = 0; q < count; q++) cell[q] = population[q];
    follow_links<MODEL>(&view, role, frame, duty, cell);
    DUET_UNROLL
    for (int q = 0; q < count; q++) population[q] = cell[q];
}

template <duet_model MODEL> constexpr bool PAIRED = DUET_PAIRED_MODELS >> MODEL & 1;
template <duet_model MODEL> constexpr int REACH = 1 + PAIRED<MODEL>;

DUET_KERNEL_INLINE ptrdiff_t row_above(int y) { return (ptrdiff_t)wrap_once(y + 1, block.ny) * block.plane; }

template <duet_model MODEL>
DUET_KERNEL_INLINE duet_cell_state collide_pair(const duet_site &site, unsigned walls,
                                                duet_surroundings &around, duet_real *population) {
    duet_cell_state state;
    duet_collide_pair(&block, MODEL, DUET_RATES(&block), &site, {walls, walls != 0}, &around, population,
                      &state);
    return state;
}

/* One step of any fluid cell; in a paired model, only its first half. */
template <duet_model MODEL>
DUET_KERNEL_INLINE duet_cell_state update(const duet_view &view, const duet_site &site, unsigned walls,
                                          int role, uint64_t frame, duet_duty duty, duet_real *population) {
    duet_medium medium;
    duet_cell_state state = {};
    duet_load_fixed(&block, MODEL, &site, population, &medium);
    pull<MODEL>(view, walls, population);
    if (role >= 0) apply_links<MODEL>(view, role, frame, duty, population);
    if constexpr (!PAIRED<MODEL>)
        duet_collide(&block, MODEL, DUET_RATES(&block), &medium, population, &state);
    return state;
}

#endif

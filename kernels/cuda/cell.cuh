/* What every CUDA traversal shares: the parameter block, and one thread's cell. */
#ifndef DUET_CUDA_CELL_CUH
#define DUET_CUDA_CELL_CUH

#include "kernels/cuda/kernels.h"
#include "kernels/physics/two_fluid_cell.h"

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

/* A pass's march needs nothing of its tiles, which take long and leave the GPU nearly idle. They have waited
 * for the pass before, so the march need only not end before them. */
DUET_KERNEL_INLINE void start_beside_tiles() {
    if (!block.has_tiles) return wait_for_previous_kernel();
#if __CUDA_ARCH__ >= 900
    __threadfence();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

DUET_KERNEL_INLINE void end_after_tiles() {
#if __CUDA_ARCH__ >= 900
    if (blockIdx.x == 0) cudaGridDependencySynchronize();
#endif
}

/* For v within one period of the lattice. */
DUET_KERNEL_INLINE int wrap_once(int v, int n) { return v < 0 ? v + n : v >= n ? v - n : v; }

DUET_KERNEL_INLINE int copy_to_read(uint64_t frame, int depth) {
    return (block.first_copy + (int)((uint32_t)frame / (uint32_t)depth)) & 1;
}

/* The grid is one-dimensional because its second dimension could not count the rows of a tall lattice. */
DUET_KERNEL_INLINE bool find_cell(int *x, int *y) {
    const unsigned blocks_per_row = (block.nx + DUET_BLOCK_THREADS - 1) / DUET_BLOCK_THREADS;
    *y = blockIdx.x / blocks_per_row;
    *x = blockIdx.x % blocks_per_row * DUET_BLOCK_THREADS + threadIdx.x;
    return *x < block.nx;
}

DUET_KERNEL_INLINE duet_site site_of(int x, int y) {
    return {(ptrdiff_t)y * block.plane,
            (ptrdiff_t)wrap_once(y - 1, block.ny) * block.plane,
            {wrap_once(x - 1, block.nx), x, wrap_once(x + 1, block.nx)}};
}

template <duet_variant VARIANT> DUET_KERNEL_INLINE duet_real *lattice_row(int copy, int y) {
    return (duet_real *)block.populations[copy][duet_first_stepped(VARIANT)] +
           (ptrdiff_t)y * (duet_stepped_count(VARIANT) * block.plane);
}

template <duet_variant VARIANT> DUET_KERNEL_INLINE int lattice_column(unsigned x) {
    return x / DUET_GROUP * (duet_stepped_count(VARIANT) * DUET_GROUP) + x % DUET_GROUP;
}

template <duet_variant VARIANT>
DUET_KERNEL_INLINE duet_neighbourhood lattice_view(int copy, const duet_site &site, int y) {
    return {{lattice_row<VARIANT>(copy, wrap_once(y - 1, block.ny)), lattice_row<VARIANT>(copy, y),
             lattice_row<VARIANT>(copy, wrap_once(y + 1, block.ny))},
            {lattice_column<VARIANT>(site.column[0]), lattice_column<VARIANT>(site.column[1]),
             lattice_column<VARIANT>(site.column[2])},
            DUET_GROUP};
}

/* Where solids conduct, a cell's word of walls has a second byte, for the links that g takes all the same. */
template <duet_variant VARIANT> DUET_KERNEL_INLINE unsigned open_ports_of(ptrdiff_t index) {
    unsigned open = 0;
    DUET_UNROLL
    for (int k = 0; k < DUET_PORTS * duet_has_ports(VARIANT); k++)
        open |= (unsigned)(duet_port_number(&block, DUET_PORT + k, index, false) != 0) << (8 + k);
    return open;
}

/* Those of population q. */
template <duet_variant VARIANT> DUET_KERNEL_INLINE unsigned walls_for(int q, unsigned walls) {
    return duet_has_ports(VARIANT) && q >= DUET_Q ? walls & ~(walls >> 8) : walls;
}

/* Streaming, with half-way bounce-back. */
template <duet_variant VARIANT, typename Take>
DUET_KERNEL_INLINE void pull_each(const duet_neighbourhood &view, unsigned walls, Take take) {
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) {
        DUET_UNROLL
        for (int set = 0; set < duet_streamed_count(VARIANT); set += DUET_Q) {
            const duet_real *from =
                duet_bounces(walls_for<VARIANT>(duet_first_stepped(VARIANT) + set, walls), i)
                    ? duet_neighbour(&view, duet_opposite(i), 0, 0)
                    : duet_neighbour(&view, i, -duet_ex(i), -duet_ey(i));
            take(set + i, from + set * view.plane);
        }
    }
}

template <duet_variant VARIANT>
DUET_KERNEL_INLINE void pull(const duet_neighbourhood &view, unsigned walls, duet_real *population) {
    pull_each<VARIANT>(view, walls, [=](int q, const duet_real *from) {
        population[duet_first_stepped(VARIANT) + q] = *from;
    });
}

template <duet_variant VARIANT>
DUET_KERNEL_INLINE void store(int copy, int x, int y, const duet_real *population) {
    duet_real *cell = lattice_row<VARIANT>(copy, y) + lattice_column<VARIANT>(x);
    DUET_UNROLL
    for (int q = 0; q < duet_stepped_count(VARIANT); q++)
        cell[q * DUET_GROUP] = population[duet_first_stepped(VARIANT) + q];
}

/* One copy for each variant: a shared one would cost every kernel the registers of the hungriest. */
template <duet_variant VARIANT>
DUET_KERNEL_RARE duet_real follow_links(const duet_neighbourhood *view, ptrdiff_t index, uint64_t frame,
                                        duet_duty duty, duet_real *cell) {
    const duet_link_context at = {&block, VARIANT,
                                  *view,  duet_boundary_values_at(&block, block.first_frame + frame),
                                  index,  block.first_frame + frame};
    return duet_apply_links(&at, block.roles[index], duty, cell);
}

/* Works on copies, which keeps the caller's populations and view in registers. */
template <duet_variant VARIANT>
DUET_KERNEL_INLINE duet_real apply_links(duet_neighbourhood view, ptrdiff_t index, uint64_t frame,
                                         duet_duty duty, duet_real *population) {
    const int count = duet_first_stepped(VARIANT) + duet_stepped_count(VARIANT);
    duet_real cell[duet_cell_length(VARIANT)];
    DUET_UNROLL
    for (int q = 0; q < count; q++) cell[q] = population[q];
    const duet_real supply = follow_links<VARIANT>(&view, index, frame, duty, cell);
    DUET_UNROLL
    for (int q = 0; q < count; q++) population[q] = cell[q];
    return supply;
}

DUET_KERNEL_RARE void enter_walls(int role, uint64_t frame, duet_duty duty, duet_wall_reading wall) {
    duet_meter_walls(&block, role, block.first_frame + frame, duty, wall);
}

/* After an update, and best once its populations are out of the registers. */
template <duet_variant VARIANT>
DUET_KERNEL_INLINE void meter_walls(int role, uint64_t frame, duet_duty duty, const duet_wall_state &wall) {
    if (duet_meters_walls(&block, VARIANT, role, duty))
        enter_walls(role, frame, duty, {{wall.stress[0], wall.stress[1]}, wall.flux, wall.enhancement});
}

DUET_KERNEL_INLINE ptrdiff_t row_above(int y) { return (ptrdiff_t)wrap_once(y + 1, block.ny) * block.plane; }

template <duet_variant VARIANT>
DUET_KERNEL_INLINE duet_cell_state collide_two_fluids(const duet_site &site, unsigned walls, uint64_t frame,
                                                      duet_surroundings &around, duet_real *population) {
    duet_cell_state state;
    duet_collide_two_fluids(&block, VARIANT, DUET_COEFFICIENTS(&block), &site, {walls, walls != 0},
                            block.first_frame + frame, &around, population, &state);
    return state;
}

/* Into planes that lie `pitch` apart. */
template <duet_variant VARIANT>
DUET_KERNEL_INLINE void show(const duet_real *population, duet_real *to, int pitch) {
    duet_real shown[DUET_FLUIDS] = {};
    duet_show(VARIANT, DUET_COEFFICIENTS(&block), population, shown);
    to[0] = shown[0];
    to[pitch] = shown[1];
}

template <duet_variant VARIANT>
DUET_KERNEL_RARE void collide_tight(ptrdiff_t index, unsigned walls, duet_real supply, duet_real *cell,
                                    duet_cell_state *state) {
    const duet_site site = {index, index, {0, 0, 0}}; /* it reads no neighbour's numbers */
    duet_cell_numbers numbers;
    duet_load_fixed(&block, VARIANT, &site, cell, &numbers);
    numbers.may_be_tight = true;
    duet_load_wall_numbers(&block, VARIANT, &site, walls, &numbers.wall);
    duet_add_wall_supply(&numbers.wall, supply);
    duet_collide(&block, VARIANT, DUET_COEFFICIENTS(&block), &numbers, cell, state);
}

/* Works on copies too, so that other cells pay nothing for it. */
template <duet_variant VARIANT>
DUET_KERNEL_INLINE duet_cell_state update_tight(ptrdiff_t index, unsigned walls, duet_real supply,
                                                duet_real *population) {
    duet_real cell[DUET_POPULATIONS];
    duet_cell_state state = {};
    DUET_UNROLL
    for (int q = 0; q < duet_stepped_count(VARIANT); q++) cell[q] = population[q];
    collide_tight<VARIANT>(index, walls, supply, cell, &state);
    DUET_UNROLL
    for (int q = 0; q < duet_stepped_count(VARIANT); q++) population[q] = cell[q];
    return state;
}

/* One step of any fluid cell; of two fluids, only its first half. */
template <duet_variant VARIANT>
DUET_KERNEL_INLINE duet_cell_state update(const duet_neighbourhood &view, const duet_site &site,
                                          unsigned walls, int role, uint64_t frame, duet_duty duty,
                                          duet_real *population) {
    duet_cell_numbers numbers;
    duet_cell_state state = {};
    duet_load_fixed(&block, VARIANT, &site, population, &numbers);
    pull<VARIANT>(view, walls ? walls | open_ports_of<VARIANT>(numbers.cell) : 0, population);
    duet_clear_solute(VARIANT, population);
    const duet_real supply =
        role >= 0 ? apply_links<VARIANT>(view, site.row + site.column[1], frame, duty, population) : 0;
    if constexpr (duet_has_all_closures(VARIANT) && duet_steps_f(VARIANT))
        if (duet_is_rare_role(role) && block.fields[DUET_LINK_RESISTANCE])
            return update_tight<VARIANT>(numbers.cell, walls, supply, population);
    if constexpr (duet_has_solute(VARIANT))
        duet_move_solute(DUET_COEFFICIENTS(&block), &view, walls, population);
    if constexpr (!duet_has_two_fluids(VARIANT)) {
        duet_load_wall_numbers(&block, VARIANT, &site, walls, &numbers.wall);
        duet_add_wall_supply(&numbers.wall, supply);
        if constexpr (duet_has_ports(VARIANT))
            duet_collide_with_ports(&block, VARIANT, DUET_COEFFICIENTS(&block), &numbers, walls,
                                    block.first_frame + frame, population, &state);
        else
            duet_collide(&block, VARIANT, DUET_COEFFICIENTS(&block), &numbers, population, &state);
    }
    return state;
}

#endif

/* Temporal blocking in shared memory, by the overlapped tiles of Krishnamoorthy et al. (2007), Proc. PLDI. A
 * block holds its rect and a halo that shrinks by a cell each level. It takes every kind of cell and any
 * depth, so it serves boundaries, closures and small lattices. */
#ifndef DUET_CUDA_TILE_CUH
#define DUET_CUDA_TILE_CUH

#include "kernels/cuda/cell.cuh"

/* A tile of doubles still fits the 64 KiB of the oldest supported GPUs. */
template <duet_variant VARIANT>
constexpr int TILE_THREADS = DUET_REAL_BITS == 32       ? 512
                             : duet_has_solute(VARIANT) ? 288
                                                        : 448;

#ifdef DUET_BATCHED
DUET_KERNEL_INLINE bool sits_out(uint64_t frame) {
    return blockIdx.x >= seats[blockIdx.y].tile_count || frame >= seats[blockIdx.y].steps;
}

DUET_KERNEL_INLINE int steps_of_pass(uint64_t frame) {
    return (int)min((uint32_t)block.depth, seats[blockIdx.y].steps - (uint32_t)frame);
}
#else
DUET_KERNEL_INLINE bool sits_out(uint64_t) { return false; }
DUET_KERNEL_INLINE int steps_of_pass(uint64_t) { return block.depth; }
#endif

/* Two blocks on a multiprocessor hide each other's barriers, which is worth a few spills; two fluids would
 * spill too much. 0 leaves it to the compiler. */
template <duet_variant VARIANT>
constexpr int TILE_BLOCKS = DUET_REAL_BITS == 64                                  ? 0
                            : duet_has_two_fluids(VARIANT)                        ? 1
                            : duet_steps_f(VARIANT) || duet_has_closures(VARIANT) ? 2
                                                                                  : 0;

/* The rules of links are many times as long as a collision, and a warp takes them whole for one lane. So the
 * first threads get all the special cells, and give their own to the threads that those had. Returns the
 * place in the tile that this thread is to step. */
DUET_KERNEL_INLINE int gather_special_cells(bool is_special, int *scratch) {
    const int me = threadIdx.x;
    int *counts = scratch, *special = scratch + 3, *displaced = special + blockDim.x;
    if (me < 3) counts[me] = 0;
    __syncthreads();
    if (is_special) special[atomicAdd(counts, 1)] = me;
    __syncthreads();
    const bool is_first = me < counts[0];
    if (is_first && !is_special) displaced[atomicAdd(counts + 1, 1)] = me;
    __syncthreads();
    const int place = is_first ? special[me] : is_special ? displaced[atomicAdd(counts + 2, 1)] : me;
    __syncthreads();
    return place;
}

/* A rect with its halo, which ends at a side that is not periodic. */
DUET_KERNEL_INLINE duet_rect with_halo(duet_rect rect) {
    const duet_span x = duet_with_halo({rect.x, rect.width}, block.tile_halo[0], block.nx, block.periodic[0]),
                    y = duet_with_halo({rect.y, rect.height}, block.tile_halo[1], block.ny,
                                       block.periodic[1]);
    return {x.first, y.first, x.count, y.count};
}

/* A block may have more threads than its tile has cells. */
DUET_KERNEL_INLINE int role_of_place(duet_rect area, int place) {
    if (place >= area.width * area.height) return DUET_ROLE_SOLID;
    return block.roles[(ptrdiff_t)duet_wrap(area.y + place / area.width, block.ny) * block.plane +
                       duet_wrap(area.x + place % area.width, block.nx)];
}

template <duet_variant VARIANT>
static __global__ void __launch_bounds__(TILE_THREADS<VARIANT>, TILE_BLOCKS<VARIANT>) tile(uint64_t frame) {
    extern __shared__ duet_real planes[];

    if (sits_out(frame)) return;
    const duet_rect rect = block.tile_list[blockIdx.x], area = with_halo(rect);
    const int me = gather_special_cells(duet_is_rare_role(role_of_place(area, threadIdx.x)), (int *)planes);
    const int width = area.width, height = area.height, column = me % width, row = me / width;
    const int dx = area.x + column - rect.x, dy = area.y + row - rect.y;
    const int x = duet_wrap(rect.x + dx, block.nx), y = duet_wrap(rect.y + dy, block.ny);
    const duet_site site = site_of(x, y);
    const int role = role_of_place(area, me), copy = copy_to_read(frame, block.depth);
    const unsigned walls = block.walls[site.row + x];

    const int outside = max(max(max(-dx, dx + 1 - rect.width), max(-dy, dy + 1 - rect.height)), 0);
    const int all_levels = duet_stencil_radius(VARIANT) * steps_of_pass(frame),
              levels = role == DUET_ROLE_SOLID ? 0 : all_levels - outside;
    const duet_duty duty = outside == 0 ? DUET_OWNER : DUET_HALO;

    duet_real population[duet_cell_length(VARIANT)];
    wait_for_previous_kernel();
    duet_wall_state wall = {};
    if (levels > 0)
        wall =
            update<VARIANT>(lattice_view<VARIANT>(copy, site, y), site, walls, role, frame, duty, population)
                .wall;
    const duet_neighbourhood shared = {{planes + wrap_once(row - 1, height) * width, planes + row * width,
                                        planes + wrap_once(row + 1, height) * width},
                                       {wrap_once(column - 1, width), column, wrap_once(column + 1, width)},
                                       TILE_THREADS<VARIANT>};
    for (int level = 1; level < all_levels; level++) {
        const bool collides = duet_has_two_fluids(VARIANT) && level % 2;
        if (level > 1) __syncthreads();
        if (level <= levels && collides) {
            show<VARIANT>(population, planes + me, TILE_THREADS<VARIANT>);
        } else if (level <= levels) {
            DUET_UNROLL
            for (int q = 0; q < duet_stepped_count(VARIANT); q++)
                planes[q * TILE_THREADS<VARIANT> + me] = population[duet_first_stepped(VARIANT) + q];
            meter_walls<VARIANT>(role, frame + level - 1, duty, wall);
        }
        __syncthreads();
        if (level < levels && collides) {
            duet_surroundings around;
            duet_look_around(&shared, 0, &around);
            collide_two_fluids<VARIANT>(site, walls, frame + level / 2, around, population);
        } else if (level < levels) {
            wall = update<VARIANT>(shared, site, walls, role, frame + level / duet_stencil_radius(VARIANT),
                                   duty, population)
                       .wall;
        }
    }
    if (levels != all_levels) return;
    store<VARIANT>(!copy, x, y, population);
    meter_walls<VARIANT>(role, frame + all_levels - 1, duty, wall);
}

#endif

/* How a GPU pass is cut up: its depth, and the rects that the march and tile kernels take. Needs no GPU. */
#ifndef DUET_CUDA_PLAN_H
#define DUET_CUDA_PLAN_H

#include "kernels/backend.h"
#include "kernels/cuda/kernels.h"

enum { DUET_CUDA_MAX_DEPTH = 8 }; /* in levels */

typedef struct {
    int multiprocessors, tile_threads;
    duet_cuda_march
        marches[DUET_MARCHES]; /* with the blocks that really fit; 0 for one that cannot be used */
} duet_cuda_limits;

typedef struct {
    duet_rect *items;
    size_t count, capacity;
} duet_rect_list;

/* The rects do not overlap, and they cover every fluid cell. At depth 1 there are none. */
typedef struct {
    int depth, halo;
    int tile_width, tile_height; /* halo included */
    int tile_halo[2];
    duet_cuda_march kernel; /* for the march list; all zero if tiles do everything */
    duet_rect_list march, tiles;
    duet_rect_list edge_march, edge_tiles; /* of a slab, whose interior is then all that the others cover */
} duet_cuda_plan;

/* All of a plan but its lists. Needs none of the lattice's arrays. */
duet_cuda_plan duet_cuda_plan_outline(const duet_lattice *lattice, duet_cuda_limits limits, int depth);

/* `depth` 0 lets the plan choose. Release the plan whatever the status. */
duet_status duet_cuda_plan_build(const duet_lattice *lattice, duet_cuda_limits limits, int depth,
                                 duet_cuda_plan *plan, duet_error *err);
void duet_cuda_plan_free(duet_cuda_plan *plan);

#endif

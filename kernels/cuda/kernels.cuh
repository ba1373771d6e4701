/* Instantiates the kernels for the precision that the including file chose. */
#include "kernels/cuda/march.cuh"
#include "kernels/cuda/pair_march.cuh"
#include "kernels/cuda/step.cuh"
#include "kernels/cuda/tile.cuh"

template <duet_model MODEL, int COUNT, int DEPTH, int COLUMNS, int WARPS, int PARKED>
static duet_cuda_march marching() {
    return {(const void *)march<MODEL, COUNT, DEPTH, COLUMNS, WARPS, PARKED>,
            DEPTH,
            DUET_WARP * COLUMNS - 2 * MARCH_MARGIN<DEPTH, COLUMNS>,
            WARPS,
            DUET_WARP,
            0};
}

template <duet_model MODEL, int DEPTH, int THREADS, int BLOCKS> static duet_cuda_march marching_pairs() {
    using column = pair_column<MODEL, DEPTH, THREADS>;
    return {(const void *)pair_march<MODEL, DEPTH, THREADS, BLOCKS>,
            DEPTH,
            THREADS - 2 * column::HALO,
            BLOCKS,
            THREADS,
            column::SHARED_BYTES};
}

/* The fastest on an H100, by how many registers a cell takes: see each kernel for what the numbers are. */
template <duet_model MODEL, int COUNT, bool EXTENDED> static void choose_marches(duet_cuda_march *marches) {
    constexpr bool SINGLE = DUET_REAL_BITS == 32, ONE_SET = COUNT == DUET_Q;
    if constexpr (PAIRED<MODEL> && SINGLE) {
        marches[0] = marching_pairs<MODEL, 2, 128, 4>();
        marches[1] = marching_pairs<MODEL, 3, 128, 3>();
    } else if constexpr (PAIRED<MODEL>) {
        marches[0] = marching_pairs<MODEL, 2, 64, 4>();
    } else if constexpr (EXTENDED) { /* with both sets, tiles are faster */
        if constexpr (ONE_SET) marches[0] = marching < MODEL, COUNT, SINGLE ? 5 : 4, 1, 12, 0 > ();
    } else if constexpr (SINGLE) {
        marches[0] = marching < MODEL, COUNT, 5, 1, ONE_SET ? 16 : 12, 0 > ();
        marches[1] = marching < MODEL, COUNT, 7, 2, 8, ONE_SET ? 0 : 3 > ();
    } else if constexpr (ONE_SET) {
        marches[0] = marching<MODEL, COUNT, 5, 1, 12, 0>();
        if constexpr (MODEL == DUET_MODEL_FLOW) marches[1] = marching<MODEL, COUNT, 7, 1, 8, 0>();
    } else {
        marches[0] = marching<MODEL, COUNT, 5, 1, 8, 1>();
    }
}

template <duet_model MODEL, int COUNT, bool EXTENDED> static duet_cuda_model_kernels kernels_of() {
    duet_cuda_model_kernels kernels = {};
    kernels.start = (const void *)start<MODEL>;
    kernels.step = (const void *)step<MODEL, DUET_OWNER>;
    kernels.record = (const void *)step<MODEL, DUET_RECORDER>;
    if constexpr (PAIRED<MODEL>) kernels.weigh = (const void *)step<MODEL, DUET_HALO>;
    kernels.tile = (const void *)tile<MODEL>;
    choose_marches<MODEL, COUNT, EXTENDED>(kernels.marches);
    return kernels;
}

#define LIST_KERNELS(model, f, g, kind) kernels_of<model, ((f) + (g)) * DUET_Q, (kind) == DUET_EXTENDED>(),
static const duet_cuda_kernels all_kernels = {
    &block,       (const void *)monitor,      (const void *)blend, (const void *)raise_pores,
    TILE_THREADS, {DUET_MODELS(LIST_KERNELS)}};

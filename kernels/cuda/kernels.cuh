/* Instantiates the kernels for the precision that the including file chose. */
#include "kernels/cuda/march.cuh"
#include "kernels/cuda/step.cuh"
#include "kernels/cuda/tile.cuh"

/* As deep as the registers allow with BLOCKS blocks on each multiprocessor. */
template <duet_model MODEL, int POPULATION_SETS> static void choose_march(duet_cuda_model_kernels *kernels) {
    constexpr int WORDS = POPULATION_SETS * DUET_REAL_BITS / 32;
    constexpr int DEPTH = WORDS == 4 ? 3 : 5, BLOCKS = WORDS == 4 ? 2 : WORDS == 2 ? 3 : 4;
    kernels->march = (const void *)march<MODEL, DEPTH, BLOCKS>;
    kernels->march_depth = DEPTH;
}

template <duet_model MODEL, int POPULATION_SETS, bool EXTENDED> static duet_cuda_model_kernels kernels_of() {
    duet_cuda_model_kernels kernels = {};
    kernels.start = (const void *)start<MODEL>;
    kernels.step = (const void *)step<MODEL, DUET_OWNER>;
    kernels.record = (const void *)step<MODEL, DUET_RECORDER>;
    kernels.tile = (const void *)tile<MODEL>;
    if constexpr (!EXTENDED) choose_march<MODEL, POPULATION_SETS>(&kernels);
    return kernels;
}

#define LIST_KERNELS(model, f, g, extended) kernels_of<model, (f) + (g), extended>(),
static const duet_cuda_kernels all_kernels = {
    &block, (const void *)monitor, TILE_THREADS, {DUET_MODELS(LIST_KERNELS)}};

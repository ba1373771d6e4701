/* Instantiates the kernels for the precision that the including file chose. */
#include "kernels/cuda/jobs.cuh"
#include "kernels/cuda/march.cuh"
#include "kernels/cuda/step.cuh"
#include "kernels/cuda/tile.cuh"
#include "kernels/cuda/two_fluid_march.cuh"

template <duet_variant VARIANT, int DEPTH, int COLUMNS, int WARPS, int PARKED>
static duet_cuda_march marching() {
    return {(const void *)march<VARIANT, DEPTH, COLUMNS, WARPS, PARKED>,
            DEPTH,
            DUET_WARP * COLUMNS - 2 * MARCH_MARGIN<VARIANT, DEPTH, COLUMNS>,
            WARPS,
            DUET_WARP,
            0};
}

template <duet_variant VARIANT, int DEPTH, int THREADS, int BLOCKS>
static duet_cuda_march marching_two_fluids() {
    using column = two_fluid_column<VARIANT, DEPTH, THREADS>;
    return {(const void *)two_fluid_march<VARIANT, DEPTH, THREADS, BLOCKS>,
            DEPTH,
            THREADS - 2 * column::HALO,
            BLOCKS,
            THREADS,
            column::SHARED_BYTES};
}

/* The fastest on an H100, by how many registers and instructions a cell takes: see each kernel for what the
 * numbers are. The more a step computes, the less a deep pass saves, and the more its halo costs. */
template <duet_variant VARIANT> static void choose_single_marches(duet_cuda_march *marches) {
    constexpr bool ONE_SET = duet_stepped_count(VARIANT) == DUET_Q;
    if constexpr (duet_has_wetting(VARIANT)) {
        marches[0] = marching_two_fluids<VARIANT, 2, 64, 6>();
        marches[1] = marching_two_fluids<VARIANT, 3, 64, 6>();
    } else if constexpr (duet_has_two_fluids(VARIANT)) {
        marches[0] = marching_two_fluids<VARIANT, 2, 128, 4>();
        marches[1] = marching_two_fluids<VARIANT, 3, 128, 3>();
    } else if constexpr (duet_steps_g(VARIANT) && duet_may_regularize(VARIANT)) {
        constexpr int WARPS = duet_has_closures(VARIANT) && !ONE_SET ? 12 : 16;
        marches[0] = marching<VARIANT, 3, 1, WARPS, 0>();
    } else if constexpr (!ONE_SET || duet_has_closures(VARIANT)) {
        marches[0] = marching<VARIANT, 5, 1, 12, 0>();
    } else if constexpr (duet_steps_f(VARIANT)) {
        marches[0] = marching<VARIANT, 5, 1, 16, 0>();
        marches[1] = marching<VARIANT, 7, 2, 8, 0>();
    } else {
        marches[0] = marching<VARIANT, 6, 2, 8, 0>();
    }
}

template <duet_variant VARIANT> static void choose_double_marches(duet_cuda_march *marches) {
    constexpr bool ONE_SET = duet_stepped_count(VARIANT) == DUET_Q;
    if constexpr (duet_has_two_fluids(VARIANT)) {
        marches[0] = marching_two_fluids<VARIANT, 2, 64, 4>();
    } else if constexpr (duet_has_all_closures(VARIANT)) { /* with both sets, tiles are faster */
        if constexpr (ONE_SET) marches[0] = marching<VARIANT, 4, 1, 12, 0>();
    } else if constexpr (ONE_SET) {
        marches[0] = marching<VARIANT, 5, 1, 12, 0>();
        if constexpr (duet_steps_f(VARIANT)) marches[1] = marching<VARIANT, 7, 1, 8, 0>();
    } else {
        marches[0] = marching<VARIANT, 5, 1, 8, 1>();
    }
}

template <duet_variant VARIANT> static duet_cuda_variant_kernels kernels_of() {
    duet_cuda_variant_kernels kernels = {};
    kernels.step = (const void *)step<VARIANT, DUET_OWNER>;
    kernels.record = (const void *)step<VARIANT, DUET_RECORDER>;
    if constexpr (duet_has_two_fluids(VARIANT)) kernels.compose = (const void *)step<VARIANT, DUET_HALO>;
    kernels.tile = (const void *)tile<VARIANT>;
    kernels.tile_threads = TILE_THREADS<VARIANT>;
    if constexpr (!duet_has_solute(VARIANT) && DUET_REAL_BITS == 32)
        choose_single_marches<VARIANT>(kernels.marches);
    if constexpr (!duet_has_solute(VARIANT) && DUET_REAL_BITS == 64)
        choose_double_marches<VARIANT>(kernels.marches);
    return kernels;
}

#define LIST_KERNELS(variant, ...) kernels_of<variant>(),
#define LIST_CELL_JOB(job, function) (const void *)cell_job<job>,
#define LIST_ROW_JOB(job, function) (const void *)row_job<job>,
#define LIST_PORE_JOB(job, function) (const void *)pore_job<job>,
static const duet_cuda_kernels all_kernels = {
    &block,
    {DUET_CELL_JOBS(LIST_CELL_JOB) DUET_ROW_JOBS(LIST_ROW_JOB) DUET_PORE_JOBS(LIST_PORE_JOB)},
    {DUET_VARIANTS(LIST_KERNELS)}};

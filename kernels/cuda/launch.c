/* Sends the parameter block to constant memory, and launches the kernels. */
#include "base/memory.h"
#include "kernels/cuda/state.h"
#include "kernels/layout.h"

/* A pass over fewer cells takes the GPU no longer than its launch takes the host, so passes go in graphs. */
enum { GRAPH_MAX_CELLS = 256 * 256, GRAPH_PASSES = 64 };

/* Sends the block to constant memory, behind the kernels that still read the old one. The driver takes
 * its own copy of so few pageable bytes before it returns. */
static duet_status begin_run(cuda_backend *gpu, uint64_t frame, int depth, duet_error *err) {
    duet_params *p = &gpu->base.params;
    p->first_frame = frame;
    p->first_copy = gpu->base.copy;
    p->depth = depth;
    p->has_tiles = gpu->tile_count > 0;
    return CUDA_CHECKED(cudaMemcpyToSymbolAsync, gpu->kernels->block, p, sizeof *p, 0, cudaMemcpyHostToDevice,
                        NULL);
}

typedef struct {
    const void *kernel;
    size_t blocks;
    int threads;
    size_t shared_bytes;
    bool starts_early; /* the kernel itself waits for the one before */
    cudaStream_t stream;
} launch_plan;

static duet_status launch(launch_plan plan, uint64_t frame, duet_error *err) {
    if (plan.blocks == 0) return DUET_OK;
    void *arguments[] = {&frame};
    cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                 .val.programmaticStreamSerializationAllowed = 1};
    const cudaLaunchConfig_t config = {.gridDim = {(unsigned)plan.blocks, 1, 1},
                                       .blockDim = {(unsigned)plan.threads, 1, 1},
                                       .dynamicSmemBytes = plan.shared_bytes,
                                       .stream = plan.stream,
                                       .attrs = &early,
                                       .numAttrs = plan.starts_early};
    return CUDA_CHECKED(cudaLaunchKernelExC, &config, plan.kernel, arguments);
}

static duet_status launch_on_cells(const cuda_backend *gpu, const void *kernel, uint64_t frame,
                                   duet_error *err) {
    const duet_lattice *lattice = gpu->base.lattice;
    return launch((launch_plan){kernel, duet_divide_up(lattice->nx, DUET_BLOCK_THREADS) * lattice->ny,
                                DUET_BLOCK_THREADS, 0, false, NULL},
                  frame, err);
}

static duet_status launch_passes(const cuda_backend *gpu, uint32_t passes, cudaStream_t stream,
                                 duet_error *err) {
    const duet_params *p = &gpu->base.params;
    for (uint64_t pass = 0; pass < passes; pass++) {
        const uint64_t elapsed = pass * (uint64_t)gpu->base.depth;
        const bool early = gpu->overlaps_launches && pass > 0;
        DUET_TRY(launch((launch_plan){gpu->variant->tile, gpu->tile_count, p->tile_width * p->tile_height,
                                      gpu->tile_shared_bytes, early, stream},
                        elapsed, err));
        DUET_TRY(launch((launch_plan){gpu->march.kernel, gpu->march_count, gpu->march.threads,
                                      (size_t)gpu->march.shared_bytes, early, stream},
                        elapsed, err));
    }
    return DUET_OK;
}

duet_status duet_cuda_pass_over(const cuda_backend *gpu, const cuda_work *work, uint64_t frame,
                                duet_error *err) {
    cuda_backend part = *gpu;
    part.base.params.march_list = work->march_list;
    part.base.params.tile_list = work->tile_list;
    part.march_count = work->march_count;
    part.tile_count = work->tile_count;
    DUET_TRY(begin_run(&part, frame, part.base.depth, err));
    return launch_passes(&part, 1, NULL, err);
}

static duet_status capture_passes(cuda_backend *gpu, cudaStream_t stream, duet_error *err) {
    cudaGraph_t graph = NULL;
    CUDA_TRY(cudaStreamBeginCapture, stream, cudaStreamCaptureModeThreadLocal);
    duet_status status = launch_passes(gpu, GRAPH_PASSES, stream, err);
    const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
    if (status == DUET_OK) status = checked(ended, "cudaStreamEndCapture", err);
    if (status == DUET_OK) status = CUDA_CHECKED(cudaGraphInstantiate, &gpu->graph, graph, 0);
    if (graph) cudaGraphDestroy(graph);
    return status;
}

/* Its frame counters count from the start of a run of passes, so one graph serves every such run. */
static duet_status launch_graph(cuda_backend *gpu, duet_error *err) {
    if (!gpu->graph) {
        cudaStream_t stream;
        CUDA_TRY(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
        const duet_status status = capture_passes(gpu, stream, err);
        cudaStreamDestroy(stream);
        DUET_TRY(status);
    }
    return CUDA_CHECKED(cudaGraphLaunch, gpu->graph, NULL);
}

static duet_status run_deep_passes(cuda_backend *gpu, uint64_t frame, uint32_t passes, duet_error *err) {
    const bool small = gpu->base.lattice->nx * gpu->base.lattice->ny <= GRAPH_MAX_CELLS;
    while (passes > 0) {
        const bool replays = small && passes >= GRAPH_PASSES;
        const uint32_t now = replays ? GRAPH_PASSES : passes;
        DUET_TRY(begin_run(gpu, frame, gpu->base.depth, err));
        DUET_TRY(replays ? launch_graph(gpu, err) : launch_passes(gpu, now, NULL, err));
        gpu->base.copy ^= (int)(now & 1);
        frame += (uint64_t)now * (uint64_t)gpu->base.depth;
        passes -= now;
    }
    return DUET_OK;
}

static duet_status run_single_steps(cuda_backend *gpu, uint64_t frame, uint32_t steps, bool record,
                                    duet_error *err) {
    DUET_TRY(begin_run(gpu, frame, 1, err));
    for (uint32_t i = 0; i < steps; i++) {
        if (gpu->variant->compose) DUET_TRY(launch_on_cells(gpu, gpu->variant->compose, i, err));
        DUET_TRY(launch_on_cells(gpu, record && i + 1 == steps ? gpu->variant->record : gpu->variant->step, i,
                                 err));
    }
    gpu->base.copy ^= (int)(steps & 1);
    return DUET_OK;
}

duet_status duet_cuda_advance(duet_backend *backend, uint64_t frame, uint32_t steps, bool record,
                              duet_error *err) {
    cuda_backend *gpu = (cuda_backend *)backend;
    const uint32_t depth = (uint32_t)backend->depth, passes = depth > 1 ? (steps - record) / depth : 0,
                   deep = passes * depth;
    if (passes) DUET_TRY(run_deep_passes(gpu, frame, passes, err));
    return deep < steps ? run_single_steps(gpu, frame + deep, steps - deep, record, err) : DUET_OK;
}

duet_status duet_cuda_run_job(duet_backend *backend, duet_job job, void *values, duet_error *err) {
    cuda_backend *gpu = (cuda_backend *)backend;
    const duet_lattice *lattice = backend->lattice;
    const duet_job_domain domain = duet_domain_of(job);
    DUET_TRY(begin_run(gpu, 0, 1, err));
    if (domain == DUET_EACH_CELL) return launch_on_cells(gpu, gpu->kernels->jobs[job], 0, err);

    void *on_device = duet_job_values(&backend->params, job);
    const size_t bytes = duet_job_bytes(lattice, job),
                 warps =
                     domain == DUET_EACH_ROW ? lattice->ny : duet_divide_up(lattice->pore_count, DUET_WARP);
    if (domain == DUET_EACH_PORE) DUET_TRY(upload(on_device, values, bytes, err));
    DUET_TRY(launch((launch_plan){gpu->kernels->jobs[job], warps, DUET_WARP, 0, false, NULL}, 0, err));
    return CUDA_CHECKED(cudaMemcpy, values, on_device, bytes, cudaMemcpyDeviceToHost);
}

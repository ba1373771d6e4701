/* The CUDA back end: devices, their memory, and copies. All work but a slab's halos goes through one stream.
 */
#include "base/clock.h"
#include "base/memory.h"
#include "kernels/cuda/plan.h"
#include "kernels/cuda/state.h"
#include "kernels/layout.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STAGING_BYTES = 8 << 20 };

static duet_row_shape row_shape(const duet_lattice *lattice) {
    return (duet_row_shape){
        .plane = duet_round_up(lattice->nx, DUET_GROUP), .group = DUET_GROUP, .margin = 0};
}

static int device_count(void) {
    int devices = 0;
    return cudaGetDeviceCount(&devices) == cudaSuccess ? devices : 0;
}

/* Not its number: a scheduler shows each rank its own GPU as device 0. */
static int device_key(const duet_backend_options *options) {
    struct cudaDeviceProp device;
    if (cudaGetDeviceProperties(&device, options->device) != cudaSuccess) return 0;
    unsigned key = 0;
    for (size_t i = 0; i < sizeof device.uuid.bytes; i++)
        key = 31 * key + (unsigned char)device.uuid.bytes[i];
    return (int)(key & INT_MAX);
}

static duet_status memory(const duet_lattice *lattice, const duet_backend_options *options, size_t *needed,
                          size_t *available, duet_error *err) {
    enum { RESERVE = 128 << 20 }; /* for work lists, kernel code and thread stacks */
    duet_params unused;
    size_t total = 0;
    *needed = duet_lay_out(lattice, row_shape(lattice), NULL, &unused);
    CUDA_TRY(cudaSetDevice, options->device);
    CUDA_TRY(cudaMemGetInfo, available, &total);
    *available -= duet_size_min(*available, RESERVE);
    return DUET_OK;
}

static duet_status synchronize(duet_error *err) { return CUDA_CHECKED(cudaStreamSynchronize, NULL); }

static duet_status time_copies(char *buffer, size_t half, double *rate, duet_error *err) {
    enum { SAMPLES = 4, COPIES = 16 };
    *rate = 0;
    CUDA_TRY(cudaMemset, buffer, 1, 2 * half);
    for (int sample = 0; sample < SAMPLES; sample++) {
        DUET_TRY(synchronize(err));
        const double start = duet_seconds();
        for (int i = 0; i < COPIES; i++)
            CUDA_TRY(cudaMemcpyAsync, buffer + half, buffer, half, cudaMemcpyDeviceToDevice, NULL);
        DUET_TRY(synchronize(err));
        *rate = fmax(*rate, 2.0 * COPIES * (double)half / (duet_seconds() - start));
    }
    return DUET_OK;
}

static duet_status copy_bandwidth(const duet_backend_options *options, double *rate, duet_error *err) {
    size_t available = 0, total = 0;
    void *buffer = NULL;
    CUDA_TRY(cudaSetDevice, options->device);
    CUDA_TRY(cudaMemGetInfo, &available, &total);
    const size_t half =
        duet_size_min((size_t)4 << 30, available / 4 / (size_t)(1 + options->others) >> 20 << 20);
    CUDA_TRY(cudaMalloc, &buffer, 2 * half);
    const duet_status status = time_copies(buffer, half, rate, err);
    cudaFree(buffer);
    return status;
}

/* A failure to free has no remedy, and an earlier call has already reported its cause. */
static void destroy(duet_backend *backend) {
    if (((cuda_backend *)backend)->graph) cudaGraphExecDestroy(((cuda_backend *)backend)->graph);
    cudaFree(((cuda_backend *)backend)->memory);
    cudaFree(((cuda_backend *)backend)->staging);
    cudaFree((void *)backend->params.march_list);
    cudaFree((void *)backend->params.tile_list);
    cudaFree((void *)((cuda_backend *)backend)->edges.march_list);
    cudaFree((void *)((cuda_backend *)backend)->edges.tile_list);
    duet_cuda_close_halos((cuda_backend *)backend);
    free(backend);
}

static duet_status upload_cells(const duet_backend *backend, const void *device, const void *host,
                                size_t size, duet_error *err) {
    const size_t row = backend->lattice->nx * size;
    return CUDA_CHECKED(cudaMemcpy2D, (void *)device, (size_t)backend->params.plane * size, host, row, row,
                        backend->lattice->ny, cudaMemcpyHostToDevice);
}

static duet_status upload_list(const duet_rect_list *list, const duet_rect **device, duet_error *err) {
    if (list->count == 0) return DUET_OK;
    CUDA_TRY(cudaMalloc, (void **)device, list->count * sizeof **device);
    return upload(*device, list->items, list->count * sizeof **device, err);
}

static duet_status upload_lattice(cuda_backend *gpu, duet_error *err) {
    duet_backend *backend = &gpu->base;
    const duet_lattice *lattice = backend->lattice;
    duet_params *p = &backend->params;
    backend->bytes = duet_lay_out(lattice, row_shape(lattice), NULL, p);
    CUDA_TRY(cudaMalloc, (void **)&gpu->memory, backend->bytes);
    CUDA_TRY(cudaMemset, gpu->memory, 0, backend->bytes);
    duet_lay_out(lattice, row_shape(lattice), gpu->memory, p);
    const size_t row_bytes = (size_t)p->plane * lattice->value_size;
    gpu->staging_rows = duet_size_min(duet_divide_up(STAGING_BYTES, row_bytes), lattice->ny);
    CUDA_TRY(cudaMalloc, (void **)&gpu->staging, gpu->staging_rows * row_bytes);
    DUET_TRY(upload_cells(backend, p->walls, lattice->walls, sizeof *p->walls, err));
    DUET_TRY(upload_cells(backend, p->roles, lattice->roles, sizeof *p->roles, err));
    duet_table_copy tables[DUET_TABLES];
    duet_list_tables(lattice, p, tables);
    for (int i = 0; i < DUET_TABLES; i++)
        DUET_TRY(upload(tables[i].to, tables[i].from, tables[i].bytes, err));
    return DUET_OK;
}

/* The deep kernel pays only on a GPU with the shared memory for all its blocks. */
static duet_status fit_marches(const duet_cuda_variant_kernels *variant, const struct cudaDeviceProp *device,
                               duet_cuda_march *marches, duet_error *err) {
    for (int i = 0; i < DUET_MARCHES && variant->marches[i].kernel; i++) {
        duet_cuda_march march = variant->marches[i];
        if ((size_t)march.shared_bytes > device->sharedMemPerBlockOptin) continue;
        if (march.shared_bytes)
            CUDA_TRY(cudaFuncSetAttribute, march.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                     march.shared_bytes);
        CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor, &march.blocks, march.kernel, march.threads,
                 (size_t)march.shared_bytes);
        if (i == 0 || march.blocks >= variant->marches[i].blocks) marches[i] = march;
    }
    return DUET_OK;
}

static const duet_cuda_kernels *kernels_for(const duet_lattice *lattice) {
    return lattice->value_size == sizeof(float) ? duet_cuda_kernels_32() : duet_cuda_kernels_64();
}

static duet_status choose_depth(const duet_lattice *lattice, const duet_backend_options *options, int *depth,
                                duet_error *err) {
    const duet_cuda_kernels *kernels = kernels_for(lattice);
    struct cudaDeviceProp device;
    CUDA_TRY(cudaSetDevice, options->device);
    CUDA_TRY(cudaGetDeviceProperties, &device, options->device);
    duet_cuda_limits limits = {.multiprocessors = device.multiProcessorCount,
                               .tile_threads = kernels->variants[lattice->variant].tile_threads};
    DUET_TRY(fit_marches(&kernels->variants[lattice->variant], &device, limits.marches, err));
    *depth = duet_cuda_plan_outline(lattice, limits, options->depth).depth;
    return DUET_OK;
}

static duet_status plan_passes(cuda_backend *gpu, const duet_backend_options *options, duet_error *err) {
    duet_backend *backend = &gpu->base;
    duet_params *p = &backend->params;
    struct cudaDeviceProp device;

    CUDA_TRY(cudaGetDeviceProperties, &device, options->device);
    snprintf(backend->hardware, sizeof backend->hardware, "%s", device.name);
    gpu->tile_shared_bytes =
        (size_t)(duet_stepped_count(backend->lattice->variant) * gpu->variant->tile_threads) *
        backend->lattice->value_size;
    CUDA_TRY(cudaFuncSetAttribute, gpu->variant->tile, cudaFuncAttributeMaxDynamicSharedMemorySize,
             (int)gpu->tile_shared_bytes);

    struct cudaFuncAttributes compiled;
    CUDA_TRY(cudaFuncGetAttributes, &compiled, gpu->variant->tile);
    gpu->overlaps_launches = compiled.ptxVersion >= 90;

    duet_cuda_limits limits = {.multiprocessors = device.multiProcessorCount,
                               .tile_threads = gpu->variant->tile_threads};
    if (gpu->is_batched) /* tiles do everything, on this lattice's share of the GPU */
        limits.multiprocessors =
            (int)duet_divide_up((size_t)limits.multiprocessors, duet_size_max((size_t)options->lattices, 1));
    else
        DUET_TRY(fit_marches(gpu->variant, &device, limits.marches, err));
    duet_cuda_plan plan;
    duet_status status = duet_cuda_plan_build(backend->lattice, limits, options->depth, &plan, err);
    if (status == DUET_OK) status = upload_list(&plan.march, &p->march_list, err);
    if (status == DUET_OK) status = upload_list(&plan.tiles, &p->tile_list, err);
    if (status == DUET_OK) status = upload_list(&plan.edge_march, &gpu->edges.march_list, err);
    if (status == DUET_OK) status = upload_list(&plan.edge_tiles, &gpu->edges.tile_list, err);
    gpu->edges.march_count = plan.edge_march.count;
    gpu->edges.tile_count = plan.edge_tiles.count;
    backend->depth = plan.depth;
    backend->bytes += (plan.march.count + plan.tiles.count) * sizeof(duet_rect);
    gpu->march = plan.kernel;
    gpu->march_count = plan.march.count;
    p->tile_width = plan.tile_width;
    p->tile_height = plan.tile_height;
    for (int axis = 0; axis < 2; axis++) p->tile_halo[axis] = plan.tile_halo[axis];
    gpu->tile_count = plan.tiles.count;
    duet_cuda_plan_free(&plan);
    return status;
}

duet_status duet_cuda_create(const duet_lattice *lattice, const duet_backend_options *options, bool batched,
                             duet_backend **out, duet_error *err) {
    CUDA_TRY(cudaSetDevice, options->device);
    cuda_backend *gpu = duet_allocate(1, sizeof *gpu, "the CUDA back end", err);
    if (!gpu) return DUET_E_MEMORY;
    gpu->base = (duet_backend){.type = duet_cuda_backend(), .lattice = lattice};
    gpu->device = options->device;
    gpu->is_batched = batched;
    gpu->kernels = kernels_for(lattice);
    gpu->variant = &gpu->kernels->variants[lattice->variant];
    duet_status status = upload_lattice(gpu, err);
    if (status == DUET_OK) status = plan_passes(gpu, options, err);
    if (status == DUET_OK && duet_is_slab(lattice)) status = duet_cuda_open_halos(gpu, err);
    if (status == DUET_OK)
        *out = &gpu->base;
    else
        destroy(&gpu->base);
    return status;
}

static duet_status create(const duet_lattice *lattice, const duet_backend_options *options,
                          duet_backend **out, duet_error *err) {
    return duet_cuda_create(lattice, options, false, out, err);
}

static duet_status move_rows(void *device, size_t pitch, void *host, size_t bytes, size_t rows,
                             duet_transfer way, duet_error *err) {
    if (bytes == 0) return DUET_OK;
    if (way == DUET_TO_HOST)
        return CUDA_CHECKED(cudaMemcpy2D, host, bytes, device, pitch, bytes, rows, cudaMemcpyDeviceToHost);
    return CUDA_CHECKED(cudaMemcpy2D, device, pitch, host, bytes, bytes, rows, cudaMemcpyHostToDevice);
}

/* At most staging_rows rows. Groups follow each other at one pitch, from row to row too. */
static duet_status move_population(cuda_backend *gpu, int array, duet_rect rect, void *values,
                                   duet_transfer way, duet_error *err) {
    const size_t size = gpu->base.lattice->value_size, group = DUET_GROUP * size,
                 row = (size_t)gpu->base.params.plane * size;
    const size_t groups = (size_t)rect.height * row / group,
                 spacing = (size_t)duet_stepped_count(gpu->base.lattice->variant) * group;
    size_t pitch;
    char *first = duet_array_address(&gpu->base, array, 0, rect.y, &pitch);
    CUDA_TRY(cudaMemcpy2D, gpu->staging, group, first, spacing, group, groups, cudaMemcpyDeviceToDevice);
    DUET_TRY(move_rows(gpu->staging + (size_t)rect.x * size, row, values, (size_t)rect.width * size,
                       (size_t)rect.height, way, err));
    return way == DUET_TO_HOST ? DUET_OK
                               : CUDA_CHECKED(cudaMemcpy2D, first, spacing, gpu->staging, group, group,
                                              groups, cudaMemcpyDeviceToDevice);
}

static duet_status move_rect(duet_backend *backend, int array, duet_rect rect, void *values,
                             duet_transfer way, duet_error *err) {
    cuda_backend *gpu = (cuda_backend *)backend;
    const size_t bytes = (size_t)rect.width * backend->lattice->value_size;
    if (array < DUET_FIRST_FIELD_ARRAY) {
        for (size_t done = 0; done < (size_t)rect.height; done += gpu->staging_rows) {
            const duet_rect part = {rect.x, rect.y + (int32_t)done, rect.width,
                                    (int32_t)duet_size_min(gpu->staging_rows, (size_t)rect.height - done)};
            DUET_TRY(move_population(gpu, array, part, (char *)values + done * bytes, way, err));
        }
        return DUET_OK;
    }
    size_t pitch;
    char *first = duet_array_address(backend, array, rect.x, rect.y, &pitch);
    return move_rows(first, pitch, values, bytes, (size_t)rect.height, way, err);
}

pthread_mutex_t duet_cuda_turn = PTHREAD_MUTEX_INITIALIZER;

duet_status duet_cuda_begin_turn(const duet_backend *backend, duet_error *err) {
    pthread_mutex_lock(&duet_cuda_turn);
    return CUDA_CHECKED(cudaSetDevice, ((const cuda_backend *)backend)->device);
}

duet_status duet_cuda_end_turn(duet_status status) {
    pthread_mutex_unlock(&duet_cuda_turn);
    return status;
}

static duet_status move_array(duet_backend *backend, int array, duet_rect rect, void *values,
                              duet_transfer way, duet_error *err) {
    return CUDA_IN_TURN(move_rect(backend, array, rect, values, way, err));
}

static duet_status move_tallies(duet_backend *backend, duet_tally *tallies, duet_transfer way,
                                duet_error *err) {
    const size_t bytes = backend->lattice->tally_count * sizeof *tallies;
    return CUDA_IN_TURN(move_rows(backend->params.tallies, bytes, tallies, bytes, 1, way, err));
}

static duet_status write_boundary_values(duet_backend *backend, size_t first_row, size_t rows,
                                         const double *values, duet_error *err) {
    const size_t channels = backend->lattice->channel_count;
    return CUDA_IN_TURN(upload(backend->params.boundary_values + first_row * channels, values,
                               rows * channels * sizeof *values, err));
}

static duet_status advance(duet_backend *backend, uint64_t frame, uint32_t steps, bool record,
                           duet_error *err) {
    return CUDA_IN_TURN(duet_cuda_advance(backend, frame, steps, record, err));
}

/* It needs no block, but a thread spins while it waits for the GPU, and one is enough. */
static duet_status wait_for_steps(duet_backend *backend, duet_error *err) {
    return CUDA_IN_TURN(synchronize(err));
}

static duet_status run_job(duet_backend *backend, duet_job job, void *values, duet_error *err) {
    return CUDA_IN_TURN(duet_cuda_run_job(backend, job, values, err));
}

static duet_status send_table_and_couple(duet_backend *const *species, const duet_coupling *coupling,
                                         duet_error *err) {
    duet_species_table table; /* the driver takes its own copy before it returns */
    const size_t bytes = duet_fill_species_table(species, coupling, &table);
    CUDA_TRY(cudaMemcpyAsync, (void *)species[0]->params.species, &table, bytes, cudaMemcpyHostToDevice,
             NULL);
    return duet_cuda_run_job(species[0], coupling->job, NULL, err);
}

static duet_status couple(duet_backend *const *species, const duet_coupling *coupling, duet_error *err) {
    const duet_backend *backend = species[0];
    return CUDA_IN_TURN(send_table_and_couple(species, coupling, err));
}

#define COMMON_MEMBERS                                                                                       \
    .name = "cuda", .memory = memory, .move_array = move_array, .move_tallies = move_tallies,                \
    .write_boundary_values = write_boundary_values, .wait = wait_for_steps, .run_job = run_job

static const duet_backend_type type;

static const duet_backend_type batched = {
    COMMON_MEMBERS,
    .create = duet_cuda_create_batched,
    .destroy = duet_cuda_destroy_batched,
    .advance = duet_cuda_advance_batched,
    .unbatched = &type,
};

static const duet_backend_type type = {
    COMMON_MEMBERS,
    .device_count = device_count,
    .device_key = device_key,
    .probe = duet_cuda_probe,
    .copy_bandwidth = copy_bandwidth,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    .couple = couple,
    .choose_depth = choose_depth,
    .advance_slab = duet_cuda_advance_slab, /* a rank has one thread, so it takes no turns */
    .batched = &batched,
};

const duet_backend_type *duet_cuda_backend(void) { return &type; }

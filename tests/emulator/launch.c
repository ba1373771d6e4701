/* Launches, streams and graphs. A kernel has run by the time its launch returns, and a graph is a list. */
#include "kernels/cpu/machine.h"
#include "tests/emulator/device.h"
#include "tests/emulator/emulator.h"
#include "tests/emulator/module.h"
#include "tests/emulator/threads.h"

#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 1024, MAX_GRAPH_LAUNCHES = 1024, DEFAULT_SHARED_BYTES = 48 << 10 };

typedef struct {
    const void *kernel;
    dim3 grid_size, block_size;
    size_t shared_bytes;
    uint64_t frame;
} launch;

struct emulated_graph {
    size_t count;
    launch launches[MAX_GRAPH_LAUNCHES];
};

struct emulated_stream {
    cudaGraph_t capture;
};

typedef struct {
    const void *kernel;
    size_t shared_limit;
    bool has_run, was_shared;
} kernel_record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static kernel_record records[MAX_KERNELS];

static kernel_record *record_of(const void *kernel) {
    EMULATED_REQUIRE(kernel, "there is no such kernel");
    pthread_mutex_lock(&lock);
    kernel_record *record = records;
    while (record->kernel && record->kernel != kernel) record++;
    if (!record->kernel) *record = (kernel_record){kernel, DEFAULT_SHARED_BYTES, false, false};
    pthread_mutex_unlock(&lock);
    return record;
}

bool emulator_has_run(const void *kernel) { return record_of(kernel)->has_run; }
bool emulator_has_shared(const void *kernel) { return record_of(kernel)->was_shared; }

void emulator_forget_kernels(void) {
    for (kernel_record *record = records; record->kernel; record++)
        record->has_run = record->was_shared = false;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    EMULATED_CALL();
    record_of(kernel);
    attributes->ptxVersion = 75;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    EMULATED_CALL();
    EMULATED_REQUIRE(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize &&
                         (size_t)value <= emulated_shared_limit,
                     "the GPU has no more shared memory");
    record_of(kernel)->shared_limit = (size_t)value;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads,
                                                          size_t shared_bytes) {
    EMULATED_CALL();
    (void)shared_bytes;
    record_of(kernel);
    *blocks = 512 / threads;
    return cudaSuccess;
}

/* The library that holds a kernel, and its thread-local segment, which is all its shared memory. */
typedef struct {
    uintptr_t kernel;
    const emulated_module *module;
    void *shared;
    size_t shared_bytes;
} library;

static bool holds(const struct dl_phdr_info *info, uintptr_t address) {
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part != info->dlpi_phdr + info->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && address - (info->dlpi_addr + part->p_vaddr) < part->p_memsz)
            return true;
    return false;
}

static int find_library(struct dl_phdr_info *info, size_t size, void *data) {
    library *found = data;
    (void)size;
    if (!holds(info, found->kernel)) return 0;
    found->module =
        holds(info, (uintptr_t)emulated_module_32.dynamic_shared) ? &emulated_module_32 : &emulated_module_64;
    found->shared = info->dlpi_tls_data;
    for (int i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_TLS) found->shared_bytes = info->dlpi_phdr[i].p_memsz;
    return 1;
}

static bool is_poison(const unsigned char *bytes, size_t count) {
    return count == 0 || (bytes[0] == EMULATED_POISON && memcmp(bytes, bytes + 1, count - 1) == 0);
}

/* Every other launch takes its blocks backwards, and every other block its threads, so that a result which
 * depends on their order is likely to show. */
static void run(const launch *job) {
    static bool backwards;
    library home = {.kernel = (uintptr_t)job->kernel};
    dl_iterate_phdr(find_library, &home);
    EMULATED_REQUIRE(home.shared, "the kernel is in neither library");
    record_of(job->kernel)->has_run = true;
    record_of(job->kernel)->was_shared |= job->grid_size.y > 1;
    void (*kernel)(uint64_t);
    memcpy(&kernel, &job->kernel, sizeof kernel);
    const dim3 grid = job->grid_size;
    const size_t count = (size_t)grid.x * grid.y * grid.z;

    pthread_mutex_lock(&lock);
    const uint64_t mode = duet_denormals_enter(home.module->value_size);
    backwards = !backwards;
    unsigned char *start = home.shared, *end = start + home.shared_bytes;
    unsigned char *spare = home.module->dynamic_shared() + job->shared_bytes;
    const size_t spare_bytes = EMULATED_SHARED_BYTES - job->shared_bytes;
    memset(spare, EMULATED_POISON, spare_bytes);
    for (size_t i = 0; i < count; i++) {
        const size_t n = backwards ? count - 1 - i : i;
        emulated_place =
            (emulated_coordinates){.block = {(unsigned)(n % grid.x), (unsigned)(n / grid.x % grid.y),
                                             (unsigned)(n / grid.x / grid.y)},
                                   .block_size = job->block_size,
                                   .grid_size = grid};
        memset(start, EMULATED_POISON, (size_t)(spare - start));
        memset(spare + spare_bytes, EMULATED_POISON, (size_t)(end - spare) - spare_bytes);
        emulated_run_block(kernel, job->frame, i % 2);
    }
    EMULATED_REQUIRE(is_poison(spare, spare_bytes), "a block wrote past its shared memory");
    duet_denormals_leave(mode);
    pthread_mutex_unlock(&lock);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel, void **arguments) {
    EMULATED_CALL();
    const launch job = {kernel, config->gridDim, config->blockDim, config->dynamicSmemBytes,
                        *(const uint64_t *)arguments[0]};
    EMULATED_REQUIRE(job.grid_size.x - 1 < INT32_MAX && job.grid_size.y - 1 < UINT16_MAX &&
                         job.grid_size.z - 1 < UINT16_MAX,
                     "the grid is empty or too large");
    EMULATED_REQUIRE(job.block_size.x - 1 < EMULATED_MAX_THREADS && job.block_size.y * job.block_size.z == 1,
                     "a block is one row of 1 to 1024 threads");
    EMULATED_REQUIRE(job.shared_bytes <= record_of(kernel)->shared_limit,
                     "the launch takes more shared memory than the kernel was allowed");
    cudaGraph_t graph = config->stream ? config->stream->capture : NULL;
    if (graph) {
        EMULATED_REQUIRE(graph->count < MAX_GRAPH_LAUNCHES, "the graph is too long");
        graph->launches[graph->count++] = job;
    } else {
        run(&job);
    }
    return cudaSuccess;
}

static void *acquire(size_t bytes) {
    void *resource = calloc(1, bytes);
    EMULATED_REQUIRE(resource, "the host is out of memory");
    emulated_resources++;
    return resource;
}

static cudaError_t release(void *resource) {
    emulated_resources--;
    free(resource);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    EMULATED_CALL();
    (void)flags;
    *stream = acquire(sizeof **stream);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    if (stream->capture) release(stream->capture);
    return release(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    EMULATED_CALL();
    EMULATED_REQUIRE(!stream || !stream->capture, "waited for a stream that is being captured");
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    EMULATED_CALL();
    (void)mode;
    EMULATED_REQUIRE(stream && !stream->capture, "this stream cannot be captured");
    stream->capture = acquire(sizeof *stream->capture);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    EMULATED_CALL();
    *graph = stream->capture;
    stream->capture = NULL;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags) {
    EMULATED_CALL();
    (void)flags;
    *executable = acquire(sizeof *graph);
    **executable = *graph;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    EMULATED_CALL();
    EMULATED_REQUIRE(!stream || !stream->capture, "graphs do not nest");
    for (size_t i = 0; i < executable->count; i++) run(&executable->launches[i]);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return release(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return release(executable); }

/* Device memory. It starts as NaN and ends at a page that cannot be touched, and every copy is checked. */
#include "base/memory.h"
#include "tests/emulator/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { DEVICE_BYTES = 512 << 20, ALIGNMENT = 256 };

typedef struct allocation {
    char *pages, *start;
    size_t page_bytes, bytes;
    struct allocation *next;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;
static atomic_size_t bytes_used;

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    EMULATED_CALL();
    *available = DEVICE_BYTES - bytes_used;
    *total = DEVICE_BYTES;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    EMULATED_CALL();
    if (bytes > DEVICE_BYTES - bytes_used) return cudaErrorMemoryAllocation;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = duet_round_up(bytes, page);
    char *pages = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    allocation *made = malloc(sizeof *made);
    EMULATED_REQUIRE(made && pages != MAP_FAILED && !mprotect(pages + page, usable, PROT_READ | PROT_WRITE),
                     "the host is out of memory");
    memset(pages + page, EMULATED_POISON, usable);
    *memory = pages + page + usable - duet_round_up(bytes, ALIGNMENT);
    bytes_used += bytes;
    emulated_resources++;
    pthread_mutex_lock(&lock);
    *made = (allocation){pages, *memory, usable + 2 * page, bytes, allocations};
    allocations = made;
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    if (!memory) return cudaSuccess;
    pthread_mutex_lock(&lock);
    allocation **link = &allocations;
    while (*link && (*link)->start != memory) link = &(*link)->next;
    allocation *found = *link;
    EMULATED_REQUIRE(found, "freed memory that was not allocated");
    *link = found->next;
    pthread_mutex_unlock(&lock);
    bytes_used -= found->bytes;
    emulated_resources--;
    munmap(found->pages, found->page_bytes);
    free(found);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **memory, size_t bytes) {
    EMULATED_CALL();
    *memory = malloc(bytes);
    EMULATED_REQUIRE(*memory, "the host is out of memory");
    memset(*memory, EMULATED_POISON, bytes);
    emulated_resources++;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory) {
    emulated_resources--;
    free(memory);
    return cudaSuccess;
}

static void check_range(const char *start, size_t bytes, bool on_device) {
    bool inside = false;
    pthread_mutex_lock(&lock);
    for (const allocation *a = allocations; a; a = a->next)
        inside |= start >= a->start && start + bytes <= a->start + a->bytes;
    pthread_mutex_unlock(&lock);
    EMULATED_REQUIRE(bytes == 0 || inside == on_device,
                     on_device ? "a copy leaves its allocation" : "device memory was passed as the host's");
}

static cudaError_t copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    check_range(to, bytes, kind != cudaMemcpyDeviceToHost);
    check_range(from, bytes, kind != cudaMemcpyHostToDevice);
    if (bytes) memcpy(to, from, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *memory, int value, size_t bytes) {
    EMULATED_CALL();
    check_range(memory, bytes, true);
    memset(memory, value, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    EMULATED_CALL();
    return copy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    EMULATED_CALL();
    (void)stream; /* all work is done at once, so every stream has its turn */
    return copy(to, from, bytes, kind);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind) {
    EMULATED_CALL();
    EMULATED_REQUIRE(width <= to_pitch && width <= from_pitch, "a row is wider than its pitch");
    for (size_t row = 0; row < height; row++)
        copy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width, kind);
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream) {
    EMULATED_CALL();
    EMULATED_REQUIRE(!stream, "only the default stream copies");
    EMULATED_REQUIRE(offset + bytes <= 64 << 10, "constant memory holds 64 KiB");
    check_range(from, bytes, kind != cudaMemcpyHostToDevice);
    memcpy((char *)symbol + offset, from, bytes);
    return cudaSuccess;
}

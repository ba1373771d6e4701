/* Checked sizes and allocation. */
#ifndef DUET_BASE_MEMORY_H
#define DUET_BASE_MEMORY_H

#include "base/error.h"

#include <stdint.h>

/* a times b, or SIZE_MAX on overflow, which no allocation can satisfy. */
static inline size_t duet_size_product(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t duet_size_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t duet_size_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t duet_divide_up(size_t a, size_t b) { return a / b + (a % b != 0); }
static inline size_t duet_round_up(size_t a, size_t b) { return duet_divide_up(a, b) * b; }

/* Zeroed memory for free(), or NULL with the reason in err. `purpose` completes "no memory for". */
void *duet_allocate(size_t count, size_t size, const char *purpose, duet_error *err);

/* Makes room for item number `count` in a growing array and zeroes it. Returns the array, which may have
 * moved, or NULL with the old one intact. */
void *duet_grow(void *items, size_t count, size_t *capacity, size_t size, duet_error *err);

/* The memory limit of a container or a scheduler's job, or SIZE_MAX. `membership` is a /proc/PID/cgroup. */
size_t duet_control_group_limit(const char *membership, const char *mount);

/* Bytes that this process can still take without swapping, within its control group's limit. */
size_t duet_memory_available(void);

#endif

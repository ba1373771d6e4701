/* The CPU kernels, built once for each instruction set and precision. */
#ifndef DUET_CPU_KERNELS_H
#define DUET_CPU_KERNELS_H

#include "kernels/cpu/turning.h"
#include "kernels/jobs.h"

enum {
    /* Each row has this many ghost columns on both sides. On a periodic lattice they repeat the far side. */
    DUET_GHOSTS = 16,
    DUET_CPU_MAX_DEPTH = DUET_GHOSTS, /* in levels */
    DUET_CPU_MAX_STRIP = 512,
    /* An odd number of cache lines, so that the rows of a ring spread over the cache's sets. */
    DUET_RING_PLANE = DUET_CPU_MAX_STRIP + 5 * DUET_GHOSTS,
    DUET_RING_ROWS = 2 /* for each level */
};

/* A ring's row holds the stepped populations, and then what two fluids show their neighbours. */
DUET_INLINE int duet_ring_planes(duet_variant variant) {
    return duet_stepped_count(variant) + DUET_FLUIDS * duet_has_two_fluids(variant);
}

/* What the cells of one vector need. */
enum { DUET_VECTOR_OPEN, DUET_VECTOR_WALLS, DUET_VECTOR_SPECIAL, DUET_VECTOR_SOLID };

/* Where the next pass will find the lattice. */
typedef enum { DUET_IN_PRIVATE_CACHE, DUET_IN_SHARED_CACHE, DUET_IN_MEMORY } duet_cache_fit;

/* What a thread needs besides the parameter block. */
typedef struct {
    const duet_params *params;
    const uint8_t *vector_classes; /* cell (x, y) is at (y * plane + x) / lanes */
    void *rings;                   /* DUET_RING_ROWS rows for each level of a pass */
    bool periodic[2];
    bool wraps;         /* one strip spans a periodic row, so each level copies its ends and needs no halo */
    bool leaves_ghosts; /* and so does the last, which spares the next pass a barrier */
    bool looks_around;  /* some cells read more of their neighbours than what streams to them */
    duet_cache_fit fit;
} duet_cpu_worker;

/* Steps that one sweep makes. */
typedef struct {
    uint64_t frame;
    int copy, depth;
    bool record;
} duet_cpu_pass;

typedef struct {
    int lanes;
    /* A rect starts on a multiple of DUET_GHOSTS and is at most DUET_CPU_MAX_STRIP wide. */
    void (*sweep[DUET_VARIANT_COUNT])(const duet_cpu_worker *worker, duet_rect rect, duet_cpu_pass pass);
    /* For each domain: a job on one stored row's cells, on one row of the lattice, or on one pore. */
    void (*work_on[DUET_EACH_PORE + 1])(const duet_params *params, duet_job job, int copy, int index);
    void (*copy)(void *to, const void *from, size_t bytes); /* whole cache lines, bypassing the cache */
} duet_cpu_kernels;

extern const duet_cpu_kernels duet_kernels_avx512_32, duet_kernels_avx512_64;
extern const duet_cpu_kernels duet_kernels_avx2_32, duet_kernels_avx2_64;
extern const duet_cpu_kernels duet_kernels_portable_32, duet_kernels_portable_64;

#endif

/* How a CPU pass is cut up: the way that the lattice is stored, the depth, and a grid of rects that threads
 * sweep one at a time. */
#ifndef DUET_CPU_PLAN_H
#define DUET_CPU_PLAN_H

#include "kernels/backend.h"
#include "kernels/cpu/kernels.h"

typedef struct {
    bool turned;
    size_t columns, rows;
    bool periodic[2];
    int threads, depth;
    int strip_width, strips, bands;
    duet_cache_fit fit;
} duet_cpu_plan;

/* Only these may be turned. All the slabs of a lattice agree on it. */
bool duet_cpu_is_narrow(const duet_lattice *lattice);

int duet_cpu_threads(const duet_backend_options *options);
duet_cpu_plan duet_cpu_plan_for(const duet_lattice *lattice, const duet_backend_options *options);
duet_rect duet_cpu_plan_rect(const duet_cpu_plan *plan, int index);

/* Fills one class for each vector of a row of `plane` cells. */
void duet_classify_vectors(const uint8_t *walls, const int32_t *roles, int plane, int lanes,
                           uint8_t *classes);

#endif

#include "kernels/cpu/plan.h"

#include "base/memory.h"
#include "kernels/cpu/machine.h"

#include <math.h>
#include <omp.h>

enum {
    CELLS_PER_THREAD = 1024,
    RECTS_PER_THREAD = 4,
    ROWS_PER_HALO_ROW = 24,
    ROWS_PER_STEP = 6,
    LEAST_DEEPEST = 10
};

int duet_cpu_threads(const duet_backend_options *options) {
    return options->threads ? options->threads : omp_get_max_threads();
}

/* The rings should fit in a core's cache, but shallow passes cost more than overflowing it. */
static size_t deepest(const duet_lattice *lattice) {
    const size_t level =
        (size_t)(DUET_RING_ROWS * DUET_RING_PLANE * duet_ring_planes(lattice->variant)) * lattice->value_size;
    const size_t fitting = duet_private_cache_bytes() / duet_size_max(level, 1);
    return fitting >= LEAST_DEEPEST ? duet_size_min(fitting, DUET_CPU_MAX_DEPTH) : DUET_CPU_MAX_DEPTH;
}

/* As many as leave a thread's band tall against the halo rows that it repeats. In a cache, depth saves only
 * barriers and the slower code of the first and last level, which the halo outweighs sooner. */
static size_t best_levels(const duet_lattice *lattice, duet_cache_fit fit, size_t band_rows) {
    size_t levels = duet_size_min(band_rows / ROWS_PER_STEP, deepest(lattice));
    if (fit != DUET_IN_MEMORY) levels = duet_size_min(levels, (size_t)sqrt((double)band_rows));
    return duet_size_max(levels,
                         fit == DUET_IN_PRIVATE_CACHE ? (size_t)duet_stencil_radius(lattice->variant) : 2);
}

duet_cpu_plan duet_cpu_plan_for(const duet_lattice *lattice, const duet_backend_options *options) {
    const size_t cells = lattice->nx * lattice->ny;
    size_t threads = (size_t)duet_cpu_threads(options);
    if (!options->threads) threads = duet_size_min(threads, duet_divide_up(cells, CELLS_PER_THREAD));

    duet_cpu_plan plan = {.threads = (int)threads};
    const size_t bytes = cells * duet_bytes_per_update(lattice);
    /* Direct stores can be quicker in a shared cache too, but are many times slower once other work takes it.
     */
    plan.fit = bytes <= threads * duet_private_cache_bytes() ? DUET_IN_PRIVATE_CACHE
               : bytes <= duet_shared_cache_bytes() / 2      ? DUET_IN_SHARED_CACHE
                                                             : DUET_IN_MEMORY;

    const size_t width = duet_round_up(
        duet_divide_up(lattice->nx, duet_divide_up(lattice->nx, DUET_CPU_MAX_STRIP)), DUET_GHOSTS);
    const size_t strips = duet_divide_up(lattice->nx, width);
    const size_t band_rows = lattice->ny / duet_divide_up(threads, strips);
    const int radius = duet_stencil_radius(lattice->variant);
    plan.depth = options->depth
                     ? (int)duet_size_min((size_t)options->depth, DUET_CPU_MAX_DEPTH / (size_t)radius)
                     : (int)best_levels(lattice, plan.fit, band_rows) / radius;

    /* Each band repeats its neighbours' halo rows, so take more than one a thread only while they stay tall.
     */
    const size_t tall_bands = lattice->ny / (ROWS_PER_HALO_ROW * (size_t)(plan.depth * radius));
    size_t bands = duet_size_min(duet_divide_up(RECTS_PER_THREAD * threads, strips), tall_bands);
    if (plan.fit != DUET_IN_MEMORY || bands == 0) bands = 1;
    while (strips * bands % threads != 0 && strips * bands < RECTS_PER_THREAD * threads) bands++;

    plan.strip_width = (int)width;
    plan.strips = (int)strips;
    plan.bands = (int)duet_size_min(bands, lattice->ny);
    return plan;
}

duet_rect duet_cpu_plan_rect(const duet_cpu_plan *plan, const duet_lattice *lattice, int index) {
    const size_t band = (size_t)(index / plan->strips),
                 x = (size_t)(index % plan->strips) * (size_t)plan->strip_width;
    const size_t y = band * lattice->ny / (size_t)plan->bands,
                 top = (band + 1) * lattice->ny / (size_t)plan->bands;
    const size_t width = duet_size_min((size_t)plan->strip_width, lattice->nx - x);
    return (duet_rect){(int32_t)x, (int32_t)y, (int32_t)width, (int32_t)(top - y)};
}

void duet_classify_vectors(const uint8_t *walls, const int32_t *roles, int plane, int lanes,
                           uint8_t *classes) {
    for (int first = 0; first < plane; first += lanes) {
        bool fluid = false, bounces = false, special = false;
        for (int x = first; x < first + lanes; x++) {
            fluid |= roles[x] != DUET_ROLE_SOLID;
            bounces |= roles[x] != DUET_ROLE_SOLID && walls[x] != 0;
            special |= duet_is_rare_role(roles[x]);
        }
        classes[first / lanes] = special   ? DUET_VECTOR_SPECIAL
                                 : bounces ? DUET_VECTOR_WALLS
                                 : fluid   ? DUET_VECTOR_OPEN
                                           : DUET_VECTOR_SOLID;
    }
}

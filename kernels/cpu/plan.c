#include "kernels/cpu/plan.h"

#include "base/memory.h"
#include "kernels/cpu/machine.h"
#include "kernels/slab.h"

#include <math.h>
#include <omp.h>

enum {
    CELLS_PER_THREAD = 1024,
    RECTS_PER_THREAD = 4,
    ROWS_PER_HALO_ROW = 24,
    ROWS_PER_STEP = 6,
    LEAST_DEEPEST = 10,
    WIDEST_NARROW = 40,
    LEAST_ELONGATION = 3,
    MOST_TURNED_CELLS = 1 << 25 /* the offset from a turned lattice's first row to its last is an int */
};

int duet_cpu_threads(const duet_backend_options *options) {
    return options->threads ? options->threads : omp_get_max_threads();
}

bool duet_cpu_is_narrow(const duet_lattice *lattice) { return lattice->nx <= WIDEST_NARROW; }

/* Narrow, and still long when each thread has taken a piece of its length. */
static bool is_ribbon(size_t length, size_t breadth, size_t threads) {
    return breadth <= WIDEST_NARROW && length / threads >= LEAST_ELONGATION * breadth;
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

    const bool turned =
        !options->never_turns && is_ribbon(lattice->ny, lattice->nx, threads) && cells <= MOST_TURNED_CELLS;
    duet_cpu_plan plan = {.turned = turned,
                          .columns = turned ? lattice->ny : lattice->nx,
                          .rows = turned ? lattice->nx : lattice->ny,
                          .periodic = {lattice->periodic[turned], lattice->periodic[!turned]},
                          .threads = (int)threads};
    const size_t bytes = cells * duet_bytes_per_update(lattice);
    /* Direct stores can be quicker in a shared cache too, but are many times slower once other work takes it.
     */
    plan.fit = bytes <= threads * duet_private_cache_bytes() ? DUET_IN_PRIVATE_CACHE
               : bytes <= duet_shared_cache_bytes() / 2      ? DUET_IN_SHARED_CACHE
                                                             : DUET_IN_MEMORY;

    /* Threads share a ribbon by strips alone. One that repeats no rows is as deep as the widest. */
    const bool ribbon = is_ribbon(plan.columns, plan.rows, threads);
    const size_t fewest_strips =
        duet_round_up(duet_divide_up(plan.columns, DUET_CPU_MAX_STRIP), ribbon ? threads : 1);
    const size_t width = duet_round_up(duet_divide_up(plan.columns, fewest_strips), DUET_GHOSTS);
    const size_t strips = duet_divide_up(plan.columns, width);
    const bool repeats_rows = !ribbon || plan.periodic[1] || (duet_is_slab(lattice) && !turned);
    const size_t band_rows =
        !repeats_rows ? WIDEST_NARROW : plan.rows / (ribbon ? 1 : duet_divide_up(threads, strips));
    const int radius = duet_stencil_radius(lattice->variant);
    plan.depth = options->depth
                     ? (int)duet_size_min((size_t)options->depth, DUET_CPU_MAX_DEPTH / (size_t)radius)
                     : (int)best_levels(lattice, plan.fit, band_rows) / radius;

    /* Each band repeats its neighbours' halo rows, so take more than one a thread only while they stay tall.
     */
    const size_t tall_bands = plan.rows / (ROWS_PER_HALO_ROW * (size_t)(plan.depth * radius));
    size_t bands = duet_size_min(duet_divide_up(RECTS_PER_THREAD * threads, strips), tall_bands);
    if (plan.fit != DUET_IN_MEMORY || bands == 0) bands = 1;
    while (!ribbon && strips * bands % threads != 0 && strips * bands < RECTS_PER_THREAD * threads) bands++;

    plan.strip_width = (int)width;
    plan.strips = (int)strips;
    plan.bands = (int)duet_size_min(bands, plan.rows);
    return plan;
}

duet_rect duet_cpu_plan_rect(const duet_cpu_plan *plan, int index) {
    const size_t band = (size_t)(index / plan->strips),
                 x = (size_t)(index % plan->strips) * (size_t)plan->strip_width;
    const size_t y = band * plan->rows / (size_t)plan->bands,
                 top = (band + 1) * plan->rows / (size_t)plan->bands;
    const size_t width = duet_size_min((size_t)plan->strip_width, plan->columns - x);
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

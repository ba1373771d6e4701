/* The CPU back end: memory, ghost columns and the OpenMP loops around the kernels. */
#include "base/clock.h"
#include "base/memory.h"
#include "kernels/cpu/machine.h"
#include "kernels/cpu/plan.h"
#include "kernels/layout.h"
#include "kernels/slab.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    duet_backend base;
    const duet_cpu_kernels *kernels;
    duet_cpu_plan plan;
    char *memory, *rings;
    size_t ring_bytes; /* for each thread */
    uint8_t *vector_classes;
    char *halos; /* of a narrow slab: four buffers, to send and to receive */
} cpu_backend;

/* Room for the ghosts and for the last vector's overhang; an odd number of cache lines, against aliasing. */
static duet_row_shape row_shape(const duet_cpu_plan *plan) {
    const size_t groups = (duet_divide_up(plan->columns, DUET_GHOSTS) + 3) | 1;
    return (duet_row_shape){.plane = groups * DUET_GHOSTS,
                            .group = groups * DUET_GHOSTS,
                            .margin = (size_t)2 * DUET_GHOSTS,
                            .turned = plan->turned};
}

/* Copies the far side of a periodic row into `count` ghost columns at each end. */
static inline void fill_ghosts(char *row, int nx, int count, ptrdiff_t size) {
    if (count > 1 && nx >= DUET_GHOSTS) { /* a copy of constant size is quicker than a loop */
        memcpy(row + nx * size, row, DUET_GHOSTS * (size_t)size);
        memcpy(row - DUET_GHOSTS * size, row + (nx - DUET_GHOSTS) * size, DUET_GHOSTS * (size_t)size);
        return;
    }
    for (int i = 0; i < count; i++) {
        memcpy(row + (nx + i) * size, row + i * size, (size_t)size);
        memcpy(row - (i + 1) * size, row + (nx - 1 - i) * size, (size_t)size);
    }
}

/* Constant sizes turn the copies into plain moves. */
static void fill_value_ghosts(const duet_backend *backend, char *row, int count) {
    if (backend->lattice->value_size == sizeof(float))
        fill_ghosts(row, duet_stored_columns(&backend->params), count, sizeof(float));
    else
        fill_ghosts(row, duet_stored_columns(&backend->params), count, sizeof(double));
}

static void fill_population_ghosts(const duet_backend *backend, duet_cpu_pass pass, int y) {
    const duet_lattice *lattice = backend->lattice;
    const size_t count = (size_t)duet_stepped_count(lattice->variant),
                 plane = (size_t)backend->params.plane * lattice->value_size;
    char *origin = backend->params.populations[pass.copy][duet_first_stepped(lattice->variant)];
    for (size_t q = 0; q < count; q++)
        fill_value_ghosts(backend, origin + ((size_t)y * count + q) * plane,
                          pass.depth * duet_stencil_radius(lattice->variant));
}

static void copy_row_of_cells(cpu_backend *cpu, int y) {
    const duet_lattice *lattice = cpu->base.lattice;
    const duet_params *p = &cpu->base.params;
    const ptrdiff_t row = (ptrdiff_t)y * p->plane, margin = (ptrdiff_t)row_shape(&cpu->plan).margin;
    uint8_t *walls = (uint8_t *)p->walls + row;
    int32_t *roles = (int32_t *)p->roles + row;
    for (ptrdiff_t x = -margin; x < p->plane - margin; x++) roles[x] = DUET_ROLE_SOLID;
    for (size_t x = 0; x < cpu->plan.columns; x++) {
        const size_t cell = p->turned ? x * lattice->nx + (size_t)y : (size_t)y * lattice->nx + x;
        walls[x] = lattice->walls[cell];
        roles[x] = lattice->roles[cell];
    }
    if (cpu->plan.periodic[0]) {
        fill_ghosts((char *)walls, duet_stored_columns(p), DUET_GHOSTS, sizeof *walls);
        fill_ghosts((char *)roles, duet_stored_columns(p), DUET_GHOSTS, sizeof *roles);
    }
    duet_classify_vectors(walls - margin, roles - margin, p->plane, cpu->kernels->lanes,
                          cpu->vector_classes + row / cpu->kernels->lanes);
}

static duet_status probe(const duet_backend_options *options, duet_error *err) {
    if (options->depth > DUET_CPU_MAX_DEPTH)
        return duet_fail(err, DUET_E_INPUT, "--steps-per-pass %d: the CPU back end takes at most %d.",
                         options->depth, DUET_CPU_MAX_DEPTH);
    duet_instruction_set set;
    return duet_instruction_set_find(options->instruction_set, &set, err);
}

static duet_status memory(const duet_lattice *lattice, const duet_backend_options *options, size_t *needed,
                          size_t *available, duet_error *err) {
    (void)err;
    const duet_cpu_plan plan = duet_cpu_plan_for(lattice, options);
    duet_params unused;
    *needed = duet_lay_out(lattice, row_shape(&plan), NULL, &unused);
    *available = duet_memory_available();
    return DUET_OK;
}

static duet_status copy_bandwidth(const duet_backend_options *options, double *rate, duet_error *err) {
    enum { BLOCK = 1 << 20, BLOCKS = 768, REPEATS = 8 };
    duet_instruction_set set;
    DUET_TRY(duet_instruction_set_find(NULL, &set, err));
    const size_t half = (size_t)BLOCK * BLOCKS;
    char *pages = duet_pages_take(2 * half);
    if (!pages) return duet_fail(err, DUET_E_MEMORY, "no memory to measure the copy bandwidth");
    *rate = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double start = duet_seconds();
#pragma omp parallel for schedule(static) num_threads(duet_cpu_threads(options))
        for (size_t at = 0; at < half; at += BLOCK) {
            if (repeat == 0) memset(pages + at, 1, BLOCK);
            set.single_kernels->copy(pages + half + at, pages + at, BLOCK);
        }
        *rate = fmax(*rate, 2 * (double)half / (duet_seconds() - start));
    }
    duet_pages_release(pages, 2 * half);
    return DUET_OK;
}

static void destroy(duet_backend *backend) {
    cpu_backend *cpu = (cpu_backend *)backend;
    duet_pages_release(cpu->memory, backend->bytes);
    duet_pages_release(cpu->rings, cpu->ring_bytes * (size_t)cpu->plan.threads);
    free(cpu->vector_classes);
    free(cpu->halos);
    free(cpu);
}

/* Of one side of a narrow slab, whose halos travel packed. 0 for any other lattice. */
static size_t packed_halo_bytes(const duet_lattice *lattice) {
    if (!duet_cpu_is_narrow(lattice)) return 0;
    const size_t values = (size_t)duet_stepped_count(lattice->variant) * lattice->halo_rows * lattice->nx;
    return duet_round_up(values, DUET_GHOSTS) * lattice->value_size;
}

static duet_status create(const duet_lattice *lattice, const duet_backend_options *options,
                          duet_backend **out, duet_error *err) {
    duet_instruction_set set;
    DUET_TRY(duet_instruction_set_find(options->instruction_set, &set, err));
    cpu_backend *cpu = duet_allocate(1, sizeof *cpu, "the CPU back end", err);
    if (!cpu) return DUET_E_MEMORY;
    duet_backend *backend = &cpu->base;
    duet_params *p = &backend->params;
    cpu->plan = duet_cpu_plan_for(lattice, options);
    const duet_row_shape shape = row_shape(&cpu->plan);
    cpu->kernels = lattice->value_size == sizeof(float) ? set.single_kernels : set.double_kernels;
    *backend = (duet_backend){
        .type = &duet_cpu_backend, .lattice = lattice, .depth = cpu->plan.depth, .caveat = set.caveat};
    snprintf(backend->hardware, sizeof backend->hardware, "%s, %d thread%s", set.name, cpu->plan.threads,
             cpu->plan.threads == 1 ? "" : "s");

    backend->bytes = duet_lay_out(lattice, shape, NULL, p);
    cpu->ring_bytes = (size_t)(cpu->plan.depth * duet_stencil_radius(lattice->variant) * DUET_RING_ROWS *
                               duet_ring_planes(lattice->variant)) *
                      DUET_RING_PLANE * lattice->value_size;
    cpu->memory = duet_pages_take(backend->bytes);
    cpu->rings = duet_pages_take(cpu->ring_bytes * (size_t)cpu->plan.threads);
    /* A spare row, since prefetching looks past the end of the last. */
    cpu->vector_classes = calloc(cpu->plan.rows + 1, shape.plane / (size_t)cpu->kernels->lanes);
    const size_t halo_bytes = packed_halo_bytes(lattice);
    if (halo_bytes) cpu->halos = calloc(4, halo_bytes);
    if (!cpu->memory || !cpu->rings || !cpu->vector_classes || (halo_bytes && !cpu->halos)) {
        duet_error_set(err, "no memory for the lattice (%zu bytes)", backend->bytes);
        destroy(backend);
        return DUET_E_MEMORY;
    }
    duet_lay_out(lattice, shape, cpu->memory, p);
    duet_table_copy tables[DUET_TABLES];
    duet_list_tables(lattice, p, tables);
    for (int i = 0; i < DUET_TABLES; i++)
        if (tables[i].bytes) memcpy((void *)tables[i].to, tables[i].from, tables[i].bytes);
#pragma omp parallel for schedule(static) num_threads(cpu->plan.threads)
    for (int y = 0; y < duet_stored_rows(p); y++) copy_row_of_cells(cpu, y);
    *out = backend;
    return DUET_OK;
}

static void move_bytes(void *own, void *host, size_t bytes, duet_transfer way) {
    memcpy(way == DUET_TO_HOST ? host : own, way == DUET_TO_HOST ? own : host, bytes);
}

/* Between part of a stored row and the host's values, which are `spacing` values apart. */
static inline void move_values(char *own, char *host, int count, size_t spacing, size_t size,
                               duet_transfer way) {
    if (spacing == 1) {
        move_bytes(own, host, (size_t)count * size, way);
        return;
    }
    for (size_t i = 0; i < (size_t)count; i++)
        move_bytes(own + i * size, host + i * spacing * size, size, way);
}

static void move_rect(const cpu_backend *cpu, int array, duet_rect rect, char *values, duet_transfer way) {
    const bool turned = cpu->plan.turned;
    const duet_rect stored = turned ? (duet_rect){rect.y, rect.x, rect.height, rect.width} : rect;
    const size_t size = cpu->base.lattice->value_size, spacing = turned ? (size_t)rect.width : 1,
                 host_pitch = turned ? size : (size_t)rect.width * size;
    size_t pitch;
    char *row = duet_array_address(&cpu->base, array, 0, stored.y, &pitch);
    for (int y = 0; y < stored.height; y++, row += pitch, values += host_pitch) {
        if (size == sizeof(float))
            move_values(row + (size_t)stored.x * size, values, stored.width, spacing, sizeof(float), way);
        else
            move_values(row + (size_t)stored.x * size, values, stored.width, spacing, sizeof(double), way);
        if (way == DUET_FROM_HOST && cpu->plan.periodic[0]) fill_value_ghosts(&cpu->base, row, DUET_GHOSTS);
    }
}

static duet_status move_array(duet_backend *backend, int array, duet_rect rect, void *values,
                              duet_transfer way, duet_error *err) {
    (void)err;
    move_rect((cpu_backend *)backend, array, rect, values, way);
    return DUET_OK;
}

static duet_status move_tallies(duet_backend *backend, duet_tally *tallies, duet_transfer way,
                                duet_error *err) {
    (void)err;
    move_bytes(backend->params.tallies, tallies, backend->lattice->tally_count * sizeof *tallies, way);
    return DUET_OK;
}

static duet_status write_boundary_values(duet_backend *backend, size_t first_row, size_t rows,
                                         const double *values, duet_error *err) {
    (void)err;
    const size_t channels = backend->lattice->channel_count;
    memcpy((double *)backend->params.boundary_values + first_row * channels, values,
           rows * channels * sizeof *values);
    return DUET_OK;
}

static duet_status run_job(duet_backend *backend, duet_job job, void *values, duet_error *err) {
    (void)err;
    const cpu_backend *cpu = (cpu_backend *)backend;
    const duet_params *p = &backend->params;
    const duet_job_domain domain = duet_domain_of(job);
    const size_t bytes = duet_job_bytes(backend->lattice, job);
    const int count = domain == DUET_EACH_PORE  ? (int)p->pore_count
                      : domain == DUET_EACH_ROW ? p->ny
                                                : duet_stored_rows(p);
    if (domain == DUET_EACH_PORE && values) memcpy(p->pore_values, values, bytes);
#pragma omp parallel num_threads(cpu->plan.threads)
    {
        const uint64_t mode = duet_denormals_enter(backend->lattice->value_size);
#pragma omp for schedule(static, duet_is_uneven(job) ? 4 : count / cpu->plan.threads + 1)
        for (int i = 0; i < count; i++) cpu->kernels->work_on[domain](p, job, backend->copy, i);
        duet_denormals_leave(mode);
    }
    if (bytes && values) memcpy(values, duet_job_values(p, job), bytes);
    return DUET_OK;
}

static duet_status couple(duet_backend *const *species, const duet_coupling *coupling, duet_error *err) {
    const cpu_backend *cpu = (cpu_backend *)species[0];
    duet_fill_species_table(species, coupling, (duet_species_table *)cpu->base.params.species);
    DUET_TRY(run_job(species[0], coupling->job, NULL, err));
    if (!cpu->base.lattice->has_lift || !cpu->plan.periodic[0]) return DUET_OK;
    for (int k = 0; k < coupling->species_count; k++) {
        size_t pitch;
        char *row = duet_array_address(species[k], DUET_FIRST_FIELD_ARRAY + DUET_LIFT, 0, 0, &pitch);
        for (size_t y = 0; y < cpu->plan.rows; y++)
            fill_value_ghosts(species[k], row + y * pitch, DUET_GHOSTS);
    }
    return DUET_OK;
}

static void sweep_rect(const cpu_backend *cpu, const duet_cpu_worker *worker, int index, duet_cpu_pass pass) {
    const duet_rect rect = duet_cpu_plan_rect(&cpu->plan, index);
    cpu->kernels->sweep[cpu->base.lattice->variant](worker, rect, pass);
}

/* Called by every thread of the team. */
static void run_pass(const cpu_backend *cpu, const duet_cpu_worker *worker, duet_cpu_pass pass, bool first) {
    if (cpu->plan.periodic[0] && (first || !worker->leaves_ghosts)) {
#pragma omp for schedule(static)
        for (int y = 0; y < (int)cpu->plan.rows; y++) fill_population_ghosts(&cpu->base, pass, y);
    }
    const int rects = cpu->plan.strips * cpu->plan.bands;
    /* Each thread keeps its own cells in its own cache. */
    if (rects <= cpu->plan.threads || (cpu->plan.bands == 1 && cpu->plan.fit == DUET_IN_PRIVATE_CACHE)) {
#pragma omp for schedule(static)
        for (int i = 0; i < rects; i++) sweep_rect(cpu, worker, i, pass);
        return;
    }
#pragma omp for schedule(dynamic)
    for (int i = 0; i < rects; i++) sweep_rect(cpu, worker, i, pass);
}

static duet_cpu_worker worker_here(const cpu_backend *cpu) {
    const duet_lattice *lattice = cpu->base.lattice;
    const bool wraps = cpu->plan.periodic[0] && cpu->plan.strips == 1;
    return (duet_cpu_worker){
        .params = &cpu->base.params,
        .vector_classes = cpu->vector_classes + row_shape(&cpu->plan).margin / (size_t)cpu->kernels->lanes,
        .rings = cpu->rings + (size_t)omp_get_thread_num() * cpu->ring_bytes,
        .periodic = {cpu->plan.periodic[0], cpu->plan.periodic[1]},
        .wraps = wraps,
        .leaves_ghosts = wraps && cpu->plan.fit != DUET_IN_MEMORY,
        .looks_around = lattice->special_count > 0 || duet_has_two_fluids(lattice->variant),
        .fit = cpu->plan.fit,
    };
}

static duet_status advance(duet_backend *backend, uint64_t frame, uint32_t steps, bool record,
                           duet_error *err) {
    (void)err;
    const cpu_backend *cpu = (cpu_backend *)backend;
    const duet_lattice *lattice = backend->lattice;
    const uint32_t depth = (uint32_t)backend->depth, passes = (uint32_t)duet_divide_up(steps, depth);
#pragma omp parallel num_threads(cpu->plan.threads)
    {
        const uint64_t mode = duet_denormals_enter(lattice->value_size);
        const duet_cpu_worker worker = worker_here(cpu);
        for (uint32_t i = 0; i < passes; i++) {
            const uint32_t done = i * depth;
            run_pass(cpu, &worker,
                     (duet_cpu_pass){.frame = frame + done,
                                     .copy = backend->copy ^ (int)(i & 1),
                                     .depth = (int)duet_size_min(depth, steps - done),
                                     .record = record && i + 1 == passes},
                     i == 0);
        }
        duet_denormals_leave(mode);
    }
    backend->copy ^= (int)(passes & 1);
    return DUET_OK;
}

static duet_status choose_depth(const duet_lattice *lattice, const duet_backend_options *options, int *depth,
                                duet_error *err) {
    (void)err;
    *depth = duet_cpu_plan_for(lattice, options).depth;
    return DUET_OK;
}

/* Sweeps one of the rects that the plan's strips and so many bands make of some rows. */
static void sweep_rows(const cpu_backend *cpu, duet_interval rows, int bands, int index, duet_cpu_pass pass) {
    duet_cpu_plan plan = cpu->plan;
    plan.bands = bands;
    plan.rows = rows.count;
    duet_rect rect = duet_cpu_plan_rect(&plan, index);
    rect.y += (int32_t)rows.first;
    const duet_cpu_worker worker = worker_here(cpu);
    if (rect.height > 0) cpu->kernels->sweep[cpu->base.lattice->variant](&worker, rect, pass);
}

/* Called by every thread of the team. The halos go straight from and to the rows. */
static void run_slab_pass(const cpu_backend *cpu, duet_cpu_pass pass, const duet_halo_exchange *exchange) {
    const duet_lattice *lattice = cpu->base.lattice;
    const duet_slab_parts parts = duet_slab_parts_of(lattice);
    const int strips = cpu->plan.strips, bands = cpu->plan.bands;
    const bool delivers = omp_get_thread_num() == 0;
    if (lattice->periodic[0]) {
#pragma omp for schedule(static)
        for (int y = 0; y < cpu->base.params.ny; y++) fill_population_ghosts(&cpu->base, pass, y);
    }
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 2 * strips; i++) sweep_rows(cpu, parts.edges[i / strips], 1, i % strips, pass);
    const duet_halo_buffers halos =
        duet_halo_buffers_in(&cpu->base, !pass.copy, row_shape(&cpu->plan).margin);
    if (delivers) exchange->begin(&halos);
#pragma omp for schedule(dynamic) nowait
    for (int i = 0; i < strips * bands; i++) {
        sweep_rows(cpu, parts.interior, bands, i, pass);
        if (delivers) exchange->nudge();
    }
    if (delivers) exchange->finish();
}

static void move_halo(const cpu_backend *cpu, size_t first_row, char *packed, duet_transfer way) {
    const duet_lattice *lattice = cpu->base.lattice;
    const duet_rect rect = {0, (int32_t)first_row, (int32_t)lattice->nx, (int32_t)lattice->halo_rows};
    const size_t bytes = lattice->nx * lattice->halo_rows * lattice->value_size;
    for (int q = 0; q < duet_stepped_count(lattice->variant); q++)
        move_rect(cpu, duet_first_stepped(lattice->variant) + q, rect, packed + (size_t)q * bytes, way);
}

/* In a form that does not tell whether a slab is turned, since its neighbour may not be. */
static void swap_packed_halos(const cpu_backend *cpu, const duet_halo_exchange *exchange) {
    const duet_lattice *lattice = cpu->base.lattice;
    const size_t bytes = packed_halo_bytes(lattice), halo = lattice->halo_rows;
    const duet_halo_buffers halos = {.out = {cpu->halos, cpu->halos + bytes},
                                     .in = {cpu->halos + 2 * bytes, cpu->halos + 3 * bytes},
                                     .bytes = bytes};
    move_halo(cpu, halo, halos.out[0], DUET_TO_HOST);
    move_halo(cpu, lattice->ny - 2 * halo, halos.out[1], DUET_TO_HOST);
    exchange->begin(&halos);
    exchange->finish();
    move_halo(cpu, 0, halos.in[0], DUET_FROM_HOST);
    move_halo(cpu, lattice->ny - halo, halos.in[1], DUET_FROM_HOST);
}

static duet_status advance_slab(duet_backend *backend, uint64_t frame, uint32_t steps, bool record,
                                const duet_halo_exchange *exchange, duet_error *err) {
    const cpu_backend *cpu = (cpu_backend *)backend;
    if (cpu->halos) { /* they are too small to be worth sending early */
        const duet_status status = advance(backend, frame, steps, record, err);
        swap_packed_halos(cpu, exchange);
        return status;
    }
    if (steps == 0) {
        const duet_halo_buffers halos =
            duet_halo_buffers_in(backend, backend->copy, row_shape(&cpu->plan).margin);
        exchange->begin(&halos);
        exchange->finish();
        return DUET_OK;
    }
#pragma omp parallel num_threads(cpu->plan.threads)
    {
        const uint64_t mode = duet_denormals_enter(backend->lattice->value_size);
        run_slab_pass(cpu, (duet_cpu_pass){frame, backend->copy, (int)steps, record}, exchange);
        duet_denormals_leave(mode);
    }
    backend->copy = !backend->copy;
    return DUET_OK;
}

static duet_status wait_for_steps(duet_backend *backend, duet_error *err) {
    (void)backend;
    (void)err;
    return DUET_OK; /* advance returns when they are done */
}

const duet_backend_type duet_cpu_backend = {
    .name = "cpu",
    .probe = probe,
    .memory = memory,
    .copy_bandwidth = copy_bandwidth,
    .create = create,
    .destroy = destroy,
    .move_array = move_array,
    .move_tallies = move_tallies,
    .write_boundary_values = write_boundary_values,
    .advance = advance,
    .wait = wait_for_steps,
    .run_job = run_job,
    .couple = couple,
    .choose_depth = choose_depth,
    .advance_slab = advance_slab,
};

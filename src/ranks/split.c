/* Turns the calls on a back end into orders. */
#include "ranks/split.h"

#include "base/memory.h"
#include "ranks/orders.h"

#include <stdlib.h>

typedef struct {
    duet_backend base;
    int slot;
} split_backend;

static bool is_taken[DUET_SLOTS];
static duet_backend_type split;
static const duet_backend_type *inner;

static duet_status probe(const duet_backend_options *options, duet_error *err) {
    return inner->probe(options, err);
}

static duet_status memory(const duet_lattice *lattice, const duet_backend_options *options, size_t *needed,
                          size_t *available, duet_error *err) {
    duet_memory_figures figures;
    DUET_TRY(duet_give_order((duet_order){DUET_ORDER_MEMORY, .type = inner, .options = options,
                                          .lattice = lattice, .values = &figures},
                             err));
    *needed = figures.needed;
    *available = figures.available;
    return DUET_OK;
}

static duet_status copy_bandwidth(const duet_backend_options *options, double *rate, duet_error *err) {
    return duet_give_order(
        (duet_order){DUET_ORDER_BANDWIDTH, .type = inner, .options = options, .values = rate}, err);
}

static int slot_of(const duet_backend *backend) {
    return backend ? ((const split_backend *)backend)->slot : DUET_NO_SLOT;
}

static duet_status ask(const duet_backend *backend, duet_order order, duet_error *err) {
    order.slot = slot_of(backend);
    return duet_give_order(order, err);
}

static void destroy(duet_backend *backend) {
    duet_error none;
    ask(backend, (duet_order){.kind = DUET_ORDER_DESTROY}, &none);
    is_taken[slot_of(backend)] = false;
    free(backend);
}

static duet_status create(const duet_lattice *lattice, const duet_backend_options *options,
                          duet_backend **out, duet_error *err) {
    split_backend *own = duet_allocate(1, sizeof *own, "the back end", err);
    if (!own) return DUET_E_MEMORY;
    duet_backend *backend = &own->base;
    *backend = (duet_backend){.type = &split, .lattice = lattice};
    while (is_taken[own->slot]) own->slot++;
    is_taken[own->slot] = true;
    const duet_status status =
        ask(backend,
            (duet_order){DUET_ORDER_CREATE, .species_slots = {slot_of(options->first_species)}, .type = inner,
                         .options = options, .lattice = lattice, .values = backend},
            err);
    if (status == DUET_OK)
        *out = backend;
    else
        destroy(backend);
    return status;
}

static duet_status move_array(duet_backend *backend, int array, duet_rect rect, void *values,
                              duet_transfer way, duet_error *err) {
    return ask(
        backend,
        (duet_order){DUET_ORDER_MOVE_ARRAY, .array = array, .rect = rect, .values = values, .way = way}, err);
}

static duet_status move_tallies(duet_backend *backend, duet_tally *tallies, duet_transfer way,
                                duet_error *err) {
    return ask(backend, (duet_order){DUET_ORDER_MOVE_TALLIES, .values = tallies, .way = way}, err);
}

static duet_status write_boundary_values(duet_backend *backend, size_t first_row, size_t rows,
                                         const double *values, duet_error *err) {
    return ask(backend,
               (duet_order){DUET_ORDER_WRITE_BOUNDARY_VALUES, .rows = {first_row, rows}, .given = values},
               err);
}

static duet_status advance(duet_backend *backend, uint64_t frame, uint32_t steps, bool record,
                           duet_error *err) {
    return ask(backend, (duet_order){DUET_ORDER_ADVANCE, .frame = frame, .steps = steps, .record = record},
               err);
}

static duet_status wait_for_steps(duet_backend *backend, duet_error *err) {
    (void)backend;
    (void)err;
    return DUET_OK; /* advance returns when they are done */
}

static duet_status run_job(duet_backend *backend, duet_job job, void *values, duet_error *err) {
    return ask(backend, (duet_order){DUET_ORDER_RUN_JOB, .job = job, .values = values}, err);
}

static duet_status couple(duet_backend *const *species, const duet_coupling *coupling, duet_error *err) {
    duet_order order = {DUET_ORDER_COUPLE, .given = coupling};
    for (int k = 0; k < coupling->species_count; k++) order.species_slots[k] = slot_of(species[k]);
    return ask(species[0], order, err);
}

const duet_backend_type *duet_split_backend(const duet_backend_type *type) {
    if (duet_ranks_here()->count == 1) return type;
    inner = type;
    split = (duet_backend_type){
        .name = type->name,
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
    };
    return &split;
}

bool duet_is_split(const duet_backend_type *type) { return type == &split; }

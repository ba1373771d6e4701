/* Sizes a lattice for the ranks, deals out its slabs, and makes each rank's back end. */
#include "base/memory.h"
#include "ranks/cuts.h"
#include "ranks/orders.h"
#include "ranks/place.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_ROWS = 2, /* the widest stencil radius of any variant */
    FEW_ROWS = 64
};

/* Rank 0's choice of back end, in a form that can be sent. */
typedef struct {
    bool on_gpu;
    duet_backend_options options;
    char instruction_set[16];
    const duet_backend_type *type;
} backend_choice;

static duet_status share_choice(const duet_order *order, backend_choice *out, duet_error *err) {
    *out = (backend_choice){0};
    if (duet_ranks_here()->rank == 0) {
        *out = (backend_choice){.on_gpu = order->type != &duet_cpu_backend, .options = *order->options};
        const char *set = order->options->instruction_set;
        snprintf(out->instruction_set, sizeof out->instruction_set, "%s", set ? set : "");
    }
    duet_ranks_broadcast(out, sizeof *out, 0);
    out->options.first_species = NULL;
    out->options.instruction_set = *out->instruction_set ? out->instruction_set : NULL;
    out->type = out->on_gpu ? duet_cuda_backend() : &duet_cpu_backend;
    const duet_status status = out->type ? duet_take_place(out->type, &out->options, err)
                                         : duet_fail(err, DUET_E_DEVICE, "its build has no CUDA back end");
    if (status == DUET_E_DEVICE) {
        const duet_error cause = *err;
        duet_error_set(err, "%s. Every rank needs a GPU if rank 0 has one; or use --backend cpu.",
                       cause.message);
    }
    DUET_TRY(duet_ranks_agree(status, err));
    duet_count_others(out->type, &out->options);
    return DUET_OK;
}

static size_t least_of_all(size_t value) {
    return (size_t)-duet_ranks_most(-(int64_t)duet_size_min(value, INT64_MAX));
}

/* A slab of the mean size. */
typedef struct {
    size_t rows, halo_rows;
    int depth;
    duet_memory_figures memory;
} sizing;

static duet_status size_here(duet_lattice slab, const backend_choice *at, sizing *out, duet_error *err) {
    const size_t count = (size_t)duet_ranks_here()->count, radius = (size_t)duet_stencil_radius(slab.variant),
                 fewest_rows = slab.ny / count;
    out->rows = slab.ny = duet_divide_up(slab.ny, count);
    slab.halo_rows = radius;
    DUET_TRY(at->type->choose_depth(&slab, &at->options, &out->depth, err));
    out->depth =
        (int)duet_size_min((size_t)out->depth, fewest_rows / radius); /* a halo comes from one rank */
    slab.ny += 2 * radius * (size_t)out->depth;
    slab.special_count = slab.link_count = slab.tally_count = slab.pore_count = 0;
    DUET_TRY(at->type->memory(&slab, &at->options, &out->memory.needed, &out->memory.available, err));
    out->memory.available /= 1 + (size_t)at->options.others;
    return DUET_OK;
}

/* Gives every rank the same answer. */
static duet_status size_up(const duet_order *order, backend_choice *at, sizing *out, duet_error *err) {
    const duet_ranks *here = duet_ranks_here();
    duet_lattice outline = here->rank == 0 ? *order->lattice : (duet_lattice){0};
    duet_ranks_broadcast(&outline, sizeof outline, 0);
    DUET_TRY(share_choice(order, at, err));
    if (outline.ny / LEAST_ROWS < (size_t)here->count)
        return duet_fail(
            err, DUET_E_INPUT,
            "%d ranks are too many for a %zu x %zu lattice: each takes whole rows, and at least %d. "
            "Start at most %zu%s.",
            here->count, outline.nx, outline.ny, LEAST_ROWS, duet_size_max(outline.ny / LEAST_ROWS, 1),
            outline.nx > outline.ny ? ", or turn the case so that its long side is along y" : "");
    *out = (sizing){0};
    DUET_TRY(duet_ranks_agree(size_here(outline, at, out, err), err));
    out->depth = (int)least_of_all((size_t)out->depth);
    out->halo_rows = (size_t)out->depth * (size_t)duet_stencil_radius(outline.variant);
    out->memory.available = least_of_all(out->memory.available);
    return DUET_OK;
}

duet_status duet_rank_memory(duet_rank_state *state, const duet_order *order, duet_error *err) {
    (void)state;
    const size_t count = (size_t)duet_ranks_here()->count;
    backend_choice at;
    sizing size;
    DUET_TRY(size_up(order, &at, &size, err));
    if (duet_ranks_here()->rank == 0)
        *(duet_memory_figures *)order->values = (duet_memory_figures){
            duet_size_product(size.memory.needed, count), duet_size_product(size.memory.available, count)};
    return DUET_OK;
}

/* All copy at once. The slowest stands for each, since a rank that finishes late has the memory to itself. */
duet_status duet_rank_bandwidth(duet_rank_state *state, const duet_order *order, duet_error *err) {
    (void)state;
    backend_choice at;
    double rate = 0;
    DUET_TRY(share_choice(order, &at, err));
    const duet_status status = at.type->copy_bandwidth(&at.options, &rate, err);
    rate = (double)least_of_all((size_t)rate) * duet_ranks_here()->count;
    if (duet_ranks_here()->rank == 0) *(double *)order->values = rate;
    return status;
}

/* A slab with little fluid has more rows than the mean, as far as memory allows. */
static duet_status plan_subdomains(duet_rank_state *state, const duet_rank_state *first_species,
                                   const duet_lattice *whole, const sizing *size, duet_error *err) {
    const size_t count = (size_t)duet_ranks_here()->count;
    const double room = 0.9 * (double)size->memory.available / (double)size->memory.needed;
    const size_t most = duet_size_max(
        size->rows, (size_t)((double)size->rows * (room < (double)count ? room : (double)count)));
    size_t *cuts = duet_allocate(count + 1, sizeof *cuts, "the slabs", err);
    state->subdomains = duet_allocate(count, sizeof *state->subdomains, "the slabs", err);
    const bool allocated = cuts && state->subdomains;
    if (allocated) duet_cut_rows(whole, count, size->halo_rows, most, cuts);
    for (size_t i = 0; i < count && allocated; i++)
        state->subdomains[i] =
            duet_subdomain_outline(whole,
                                   first_species ? first_species->subdomains[i].rows
                                                 : (duet_interval){cuts[i], cuts[i + 1] - cuts[i]},
                                   size->halo_rows);
    free(cuts);
    return allocated ? DUET_OK : DUET_E_MEMORY;
}

static size_t buffer_bytes_for(const duet_subdomain *subdomain) {
    const duet_lattice *slab = &subdomain->lattice;
    const size_t uses[] = {DUET_BLOCK_BYTES,
                           slab->nx * slab->value_size,
                           slab->ny * sizeof(duet_row_sums),
                           slab->tally_count * sizeof(duet_tally),
                           slab->pore_count * sizeof(double),
                           slab->ring_rows * slab->channel_count * sizeof(double)};
    size_t most = 0;
    for (size_t i = 0; i < DUET_COUNT(uses); i++) most = duet_size_max(most, uses[i]);
    return most;
}

/* Rank 0 makes each slab in turn in the room for its own, and its own last. */
static duet_status deal_subdomains(duet_rank_state *state, const duet_lattice *whole, duet_error *err) {
    const duet_ranks *here = duet_ranks_here();
    size_t bytes = 0;
    for (int rank = 0; rank < here->count && here->rank == 0; rank++) {
        if (rank > 0) duet_ranks_send(&state->subdomains[rank], sizeof state->own, rank);
        bytes = duet_size_max(bytes, duet_subdomain_lay_out(&state->subdomains[rank], NULL));
    }
    if (here->rank == 0) {
        state->own = state->subdomains[0];
    } else {
        duet_ranks_receive(&state->own, sizeof state->own, 0);
        bytes = duet_subdomain_lay_out(&state->own, NULL);
    }
    duet_subdomain_lay_out(&state->own, duet_allocate(bytes, 1, "a slab's cells", err));
    state->buffer_bytes = buffer_bytes_for(&state->own);
    state->buffer = duet_allocate(state->buffer_bytes, 1, "a slab's messages", err);
    DUET_TRY(duet_ranks_agree(state->own.memory && state->buffer ? DUET_OK : DUET_E_MEMORY, err));

    if (here->rank > 0) duet_ranks_receive(state->own.memory, bytes, 0);
    for (int rank = here->count - 1; rank >= 0 && here->rank == 0; rank--) {
        duet_subdomain subdomain = state->subdomains[rank];
        bytes = duet_subdomain_lay_out(&subdomain, state->own.memory);
        duet_subdomain_fill(&subdomain, whole);
        if (rank > 0) duet_ranks_send(subdomain.memory, bytes, rank);
    }
    return DUET_OK;
}

static void describe(const duet_rank_state *state, duet_backend *out) {
    const size_t count = (size_t)duet_ranks_here()->count;
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        fewest = duet_size_min(fewest, state->subdomains[i].rows.count);
        most = duet_size_max(most, state->subdomains[i].rows.count);
    }
    char rows[48];
    snprintf(rows, sizeof rows, fewest == most ? "%zu" : "%zu to %zu", fewest, most);
    snprintf(out->hardware, sizeof out->hardware, "%zu ranks of %s rows; rank 0: %.200s", count, rows,
             state->backend->hardware);
    out->depth = state->backend->depth;
    out->bytes = state->backend->bytes / state->own.lattice.ny *
                 (state->whole_rows + 2 * count * state->own.lattice.halo_rows);
    out->caveat = state->backend->caveat;
    if (most < FEW_ROWS)
        out->remark = "each rank has few rows, so much of its time goes on halos. Fewer ranks may be as fast";
}

duet_status duet_rank_create(duet_rank_state *state, const duet_order *order, duet_error *err) {
    const bool leads = duet_ranks_here()->rank == 0;
    backend_choice at;
    sizing size;
    const duet_rank_state *first_species =
        order->species_slots[0] == DUET_NO_SLOT ? NULL : duet_rank_slot(order->species_slots[0]);
    DUET_TRY(size_up(order, &at, &size, err));
    DUET_TRY(duet_ranks_agree(
        leads ? plan_subdomains(state, first_species, order->lattice, &size, err) : DUET_OK, err));
    state->whole_rows = leads ? order->lattice->ny : 0;
    duet_ranks_broadcast(&state->whole_rows, sizeof state->whole_rows, 0);
    DUET_TRY(deal_subdomains(state, order->lattice, err));
    at.options.depth = size.depth;
    DUET_TRY(at.type->create(&state->own.lattice, &at.options, &state->backend, err));
    if (leads) describe(state, order->values);
    return DUET_OK;
}

duet_status duet_rank_destroy(duet_rank_state *state, const duet_order *order, duet_error *err) {
    (void)order;
    (void)err;
    if (state->backend) state->backend->type->destroy(state->backend);
    free(state->own.memory);
    free(state->subdomains);
    free(state->buffer);
    *state = (duet_rank_state){0};
    return DUET_OK;
}

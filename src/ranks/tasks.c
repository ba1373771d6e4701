/* A rank's share of stepping a lattice, and of moving its arrays to and from rank 0. */
#include "base/memory.h"
#include "ranks/orders.h"

#include <string.h>

void duet_rank_share(const duet_rank_state *state, size_t member, size_t item_size, void *whole,
                     duet_transfer way) {
    const duet_ranks *here = duet_ranks_here();
    for (int rank = 0; rank < (here->rank == 0 ? here->count : 1); rank++) {
        const duet_subdomain *subdomain = rank == 0 ? &state->own : &state->subdomains[rank];
        const duet_interval *items = (const duet_interval *)((const char *)subdomain + member);
        const size_t start = items->first * item_size, bytes = items->count * item_size;
        if (here->rank != 0)
            duet_pass_bytes(state->buffer, bytes, 0, way);
        else if (rank != 0)
            duet_pass_bytes((char *)whole + start, bytes, rank, way);
        else if (way == DUET_TO_HOST)
            memcpy((char *)whole + start, state->buffer, bytes);
        else
            memcpy(state->buffer, (char *)whole + start, bytes);
    }
}

/* Rows that lie together both in the whole lattice and in a slab. */
typedef struct {
    size_t in_whole, in_slab, count;
} row_run;

/* Moves what the order's rect has of a run, in blocks that fit any rank's buffer. */
static void move_run(duet_rank_state *state, const duet_order *order, int rank, row_run run,
                     duet_status *status, duet_error *err) {
    duet_backend *backend = state->backend;
    const bool leads = duet_ranks_here()->rank == 0;
    const duet_rect rect = order->rect;
    const size_t row_bytes = (size_t)rect.width * backend->lattice->value_size,
                 block = duet_size_max(DUET_BLOCK_BYTES / duet_size_max(row_bytes, 1), 1),
                 top = duet_size_min(run.in_whole + run.count, (size_t)rect.y + (size_t)rect.height);
    for (size_t y = duet_size_max(run.in_whole, (size_t)rect.y); y < top; y += block) {
        const size_t rows = duet_size_min(block, top - y);
        char *values = leads ? (char *)order->values + (y - (size_t)rect.y) * row_bytes : state->buffer;
        if (leads && rank != 0) {
            duet_pass_bytes(values, rows * row_bytes, rank, order->way);
            continue;
        }
        const duet_rect part = {rect.x, (int32_t)(y - run.in_whole + run.in_slab), rect.width, (int32_t)rows};
        if (!leads && order->way == DUET_FROM_HOST) duet_ranks_receive(values, rows * row_bytes, 0);
        if (*status == DUET_OK)
            *status = backend->type->move_array(backend, order->array, part, values, order->way, err);
        if (!leads && order->way == DUET_TO_HOST) duet_ranks_send(values, rows * row_bytes, 0);
    }
}

/* What is read comes from its owner, and what is written goes to the halos too. */
static void move_slab(duet_rank_state *state, const duet_order *order, int rank, duet_interval rows,
                      duet_status *status, duet_error *err) {
    const size_t halo = state->own.lattice.halo_rows, ny = state->whole_rows;
    const row_run runs[] = {{rows.first, halo, rows.count},
                            {(rows.first + ny - halo) % ny, 0, halo},
                            {(rows.first + rows.count) % ny, halo + rows.count, halo}};
    for (size_t i = 0; i < (order->way == DUET_TO_HOST ? 1 : DUET_COUNT(runs)); i++)
        move_run(state, order, rank, runs[i], status, err);
}

duet_status duet_rank_move_array(duet_rank_state *state, const duet_order *order, duet_error *err) {
    const duet_ranks *here = duet_ranks_here();
    duet_status status = DUET_OK;
    move_slab(state, order, here->rank, state->own.rows, &status, err);
    for (int rank = 1; rank < here->count && here->rank == 0; rank++)
        move_slab(state, order, rank, state->subdomains[rank].rows, &status, err);
    return status;
}

duet_status duet_rank_move_tallies(duet_rank_state *state, const duet_order *order, duet_error *err) {
    const size_t member = offsetof(duet_subdomain, tallies);
    const duet_transfer way = order->way;
    if (way == DUET_FROM_HOST) duet_rank_share(state, member, sizeof(duet_tally), order->values, way);
    const duet_status status =
        state->backend->type->move_tallies(state->backend, (duet_tally *)state->buffer, way, err);
    if (way == DUET_TO_HOST) duet_rank_share(state, member, sizeof(duet_tally), order->values, way);
    return status;
}

duet_status duet_rank_write_boundary_values(duet_rank_state *state, const duet_order *order,
                                            duet_error *err) {
    void *values = duet_ranks_here()->rank == 0 ? (void *)order->given : state->buffer;
    duet_ranks_broadcast(values, order->rows.count * state->own.lattice.channel_count * sizeof(double), 0);
    return state->backend->type->write_boundary_values(state->backend, order->rows.first, order->rows.count,
                                                       values, err);
}

static void begin_swap(const duet_halo_buffers *halos) {
    duet_ranks_swap_begin(halos->out, halos->in, halos->bytes);
}

static void take_pass(duet_backend *backend, uint64_t frame, uint32_t steps, bool record, duet_status *status,
                      duet_error *err) {
    static const duet_halo_exchange exchange = {begin_swap, duet_ranks_swap_nudge, duet_ranks_swap_finish};
    duet_error again;
    if (*status == DUET_OK)
        *status = backend->type->advance_slab(backend, frame, steps, record, &exchange, err);
    else
        backend->type->advance_slab(backend, frame, 0, false, &exchange, &again);
}

duet_status duet_rank_advance(duet_rank_state *state, const duet_order *order, duet_error *err) {
    duet_backend *backend = state->backend;
    duet_status status = DUET_OK;
    if (state->halos_are_stale || order->steps == 0) take_pass(backend, order->frame, 0, false, &status, err);
    state->halos_are_stale = false;
    for (uint32_t done = 0, steps; done < order->steps; done += steps) {
        steps = (uint32_t)duet_size_min((size_t)backend->depth, order->steps - done);
        take_pass(backend, order->frame + done, steps, order->record && done + steps == order->steps, &status,
                  err);
    }
    return status == DUET_OK ? backend->type->wait(backend, err) : status;
}

duet_status duet_rank_run_job(duet_rank_state *state, const duet_order *order, duet_error *err) {
    const duet_job_domain domain = duet_domain_of(order->job);
    state->halos_are_stale |= domain != DUET_EACH_ROW;
    if (domain == DUET_EACH_PORE) return duet_rank_run_pore_job(state, order, err);
    const duet_status status = state->backend->type->run_job(state->backend, order->job, state->buffer, err);
    if (domain == DUET_EACH_CELL) return status;
    duet_row_sums *rows = (duet_row_sums *)state->buffer;
    memmove(rows, rows + state->own.lattice.halo_rows, state->own.rows.count * sizeof *rows);
    duet_rank_share(state, offsetof(duet_subdomain, rows), sizeof *rows, order->values, DUET_TO_HOST);
    return status;
}

/* The halos react too, since the next pass reads their lift. */
duet_status duet_rank_couple(duet_rank_state *state, const duet_order *order, duet_error *err) {
    duet_coupling coupling =
        duet_ranks_here()->rank == 0 ? *(const duet_coupling *)order->given : (duet_coupling){0};
    duet_ranks_broadcast(&coupling, sizeof coupling, 0);
    duet_backend *species[DUET_MOST_SPECIES];
    duet_status status = DUET_OK;
    for (int k = 0; k < coupling.species_count; k++) {
        duet_rank_state *own = duet_rank_slot(order->species_slots[k]);
        species[k] = own->backend;
        if (coupling.task != DUET_COUPLE) continue;
        if (own->halos_are_stale) take_pass(own->backend, 0, 0, false, &status, err);
        /* A frozen flow's outermost row lacks the fluxes from beyond it. */
        own->halos_are_stale = !duet_steps_f(own->backend->lattice->variant);
    }
    return status == DUET_OK ? state->backend->type->couple(species, &coupling, err) : status;
}

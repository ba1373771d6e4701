/* A pore's mass is one running sum over its cells, from the bottom up. Where a pore crosses a cut, the rank
 * above takes the sum on from the rank below, which keeps the order that duet_correct_pore has. */
#include "base/memory.h"
#include "ranks/orders.h"

#include <stdlib.h>

/* The rows of the slab that its first `count` pores lie in. */
static duet_rect rows_of_pores(const duet_lattice *slab, size_t count) {
    duet_rect rect = {0, (int32_t)slab->halo_rows, (int32_t)slab->nx, 0};
    for (const duet_cell_run *run = slab->runs; run != slab->runs + slab->first_runs[count]; run++)
        if (run->y >= rect.y + rect.height) rect.height = run->y + 1 - rect.y;
    return rect;
}

/* `f` holds the rect once for each direction. */
static double add_run(double mass, duet_cell_run run, duet_rect rect, const void *f, size_t value_size) {
    const size_t cells = (size_t)rect.width * (size_t)rect.height,
                 first = (size_t)(run.y - rect.y) * (size_t)rect.width + (size_t)run.x;
    for (size_t cell = first; cell < first + (size_t)run.width; cell++)
        for (size_t i = 0, at = cell; i < DUET_Q; i++, at += cells)
            if (!(run.skipped >> i & 1))
                mass += value_size == sizeof(float) ? ((const float *)f)[at] : ((const double *)f)[at];
    return mass;
}

static duet_status go_on_summing(duet_backend *backend, size_t count, double *masses, duet_error *err) {
    const duet_lattice *slab = backend->lattice;
    const duet_rect rect = rows_of_pores(slab, count);
    const size_t bytes = (size_t)rect.width * (size_t)rect.height * slab->value_size;
    char *f = duet_allocate(DUET_Q, bytes, "the pores on a cut", err);
    duet_status status = f ? DUET_OK : DUET_E_MEMORY;
    for (int i = 0; i < DUET_Q && status == DUET_OK; i++)
        status = backend->type->move_array(backend, i, rect, f + (size_t)i * bytes, DUET_TO_HOST, err);
    for (size_t pore = 0; pore < count && status == DUET_OK; pore++)
        for (size_t run = slab->first_runs[pore]; run < slab->first_runs[pore + 1]; run++)
            masses[pore] = add_run(masses[pore], slab->runs[run], rect, f, slab->value_size);
    free(f);
    return status;
}

duet_status duet_rank_run_pore_job(duet_rank_state *state, const duet_order *order, duet_error *err) {
    const int rank = duet_ranks_here()->rank;
    const size_t member = offsetof(duet_subdomain, pores), count = state->own.pores.count,
                 below = state->own.pores_shared[0], above = state->own.pores_shared[1];
    double *masses = (double *)state->buffer; /* they take the place of the job's values */
    duet_rank_share(state, member, sizeof(double), order->values, DUET_FROM_HOST);
    duet_status status =
        count ? state->backend->type->run_job(state->backend, order->job, masses, err) : DUET_OK;

    /* Only a pore that crosses the whole slab makes the rank above wait for this one's sums. */
    const bool relays = below + above > count;
    duet_ranks_receive(masses, below * sizeof *masses, rank - 1);
    if (!relays) duet_ranks_send(masses + count - above, above * sizeof *masses, rank + 1);
    if (status == DUET_OK && below) status = go_on_summing(state->backend, below, masses, err);
    if (relays) duet_ranks_send(masses + count - above, above * sizeof *masses, rank + 1);
    duet_rank_share(state, member, sizeof(double), order->values, DUET_TO_HOST);
    return status;
}

/* A pore's mass is one running sum over its cells, from the bottom up. Where a pore crosses a cut, the rank
 * above takes the sum on from the rank below, which keeps the order that duet_raise_pore has. */
#include "base/memory.h"
#include "ranks/crew.h"

#include <stdlib.h>

/* The rows of the slab that its first `count` pores lie in. */
static duet_rect rows_of_pores(const duet_lattice *slab, size_t count) {
    duet_rect rect = {0, (int32_t)slab->halo_rows, (int32_t)slab->nx, 0};
    for (const duet_span *span = slab->spans; span != slab->spans + slab->first_spans[count]; span++)
        if (span->y >= rect.y + rect.height) rect.height = span->y + 1 - rect.y;
    return rect;
}

/* `f` holds the rect once for each direction. */
static double add_span(double mass, duet_span span, duet_rect rect, const void *f, size_t value_size) {
    const size_t cells = (size_t)rect.width * (size_t)rect.height,
                 first = (size_t)(span.y - rect.y) * (size_t)rect.width + (size_t)span.x;
    for (size_t cell = first; cell < first + (size_t)span.width; cell++)
        for (size_t at = cell; at < DUET_Q * cells; at += cells)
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
        for (size_t span = slab->first_spans[pore]; span < slab->first_spans[pore + 1]; span++)
            masses[pore] = add_span(masses[pore], slab->spans[span], rect, f, slab->value_size);
    free(f);
    return status;
}

duet_status duet_crew_raise_pores(duet_crew *crew, const duet_order *order, duet_error *err) {
    const int rank = duet_ranks_here()->rank;
    const size_t member = offsetof(duet_portion, pores), count = crew->own.pores.count,
                 below = crew->own.pores_shared[0], above = crew->own.pores_shared[1];
    double *masses = (double *)crew->buffer; /* they take the place of the rises */
    duet_crew_share(crew, member, sizeof(double), (void *)order->given, DUET_FROM_HOST);
    crew->halos_are_stale = true;
    duet_status status =
        count ? crew->backend->type->raise_pores(crew->backend, masses, masses, err) : DUET_OK;

    /* Only a pore that crosses the whole slab makes the rank above wait for this one's sums. */
    const bool relays = below + above > count;
    duet_ranks_receive(masses, below * sizeof *masses, rank - 1);
    if (!relays) duet_ranks_send(masses + count - above, above * sizeof *masses, rank + 1);
    if (status == DUET_OK && below) status = go_on_summing(crew->backend, below, masses, err);
    if (relays) duet_ranks_send(masses + count - above, above * sizeof *masses, rank + 1);
    duet_crew_share(crew, member, sizeof(double), order->values, DUET_TO_HOST);
    return status;
}

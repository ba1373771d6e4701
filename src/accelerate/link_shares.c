#include "accelerate/link_shares.h"

#include "base/memory.h"
#include "lattice/tight_links.h"

#include <stdlib.h>

static const char PURPOSE[] = "the pore network";

typedef struct {
    size_t pore;
    duet_cell_run run;
} share;

typedef struct {
    const duet_geometry *geometry;
    const duet_mesh *mesh;
    duet_network *network;
    share *shares; /* in the order of their cells */
    size_t count, capacity;
} listing;

static size_t owner_of(const listing *list, size_t cell, int i) {
    const double *tightness = list->mesh->tightness;
    const size_t end = duet_far_end(list->geometry, list->mesh, cell, i);
    return (size_t)list->network->labels[tightness[cell] > 2 * fmax(tightness[end], 1) ? end : cell] - 1;
}

static duet_status add_share(listing *list, share next, duet_error *err) {
    share *last = list->count ? &list->shares[list->count - 1] : NULL;
    if (last && last->pore == next.pore && last->run.y == next.run.y &&
        last->run.x + last->run.width == next.run.x && last->run.skipped == next.run.skipped) {
        last->run.width++;
        return DUET_OK;
    }
    share *shares = duet_grow(list->shares, list->count, &list->capacity, sizeof *shares, err);
    if (!shares) return DUET_E_MEMORY;
    list->shares = shares;
    shares[list->count++] = next;
    return DUET_OK;
}

static duet_status share_cell(listing *list, size_t cell, duet_error *err) {
    const size_t nx = list->geometry->nx;
    size_t owners[DUET_Q];
    for (int i = 0; i < DUET_Q; i++) {
        owners[i] = owner_of(list, cell, i);
        list->network->pores[owners[i]].cells +=
            duet_weight(i) / duet_link_stiffness(list->geometry, list->mesh, cell, i);
    }
    for (unsigned i = 0, listed = 0; i < DUET_Q; i++) {
        if (listed >> i & 1) continue;
        unsigned skipped = 0;
        for (int j = 0; j < DUET_Q; j++) skipped |= (unsigned)(owners[j] != owners[i]) << j;
        listed |= ~skipped;
        DUET_TRY(add_share(list, (share){owners[i], {(int32_t)(cell % nx), (int32_t)(cell / nx), 1, skipped}},
                           err));
    }
    return DUET_OK;
}

/* A counting sort, which keeps each pore's runs in the order of their rows. */
static duet_status sort_by_pore(const listing *list, duet_error *err) {
    duet_network *network = list->network;
    size_t *firsts = network->first_runs;
    free(network->runs);
    network->runs = duet_allocate(list->count, sizeof *network->runs, PURPOSE, err);
    if (!network->runs) return DUET_E_MEMORY;
    for (size_t pore = 0; pore <= network->pore_count; pore++) firsts[pore] = 0;
    for (size_t i = 0; i < list->count; i++) firsts[list->shares[i].pore]++;
    for (size_t pore = 0; pore < network->pore_count; pore++) firsts[pore + 1] += firsts[pore];
    for (size_t i = list->count; i-- > 0;)
        network->runs[--firsts[list->shares[i].pore]] = list->shares[i].run;
    return DUET_OK;
}

duet_status duet_share_out_links(const duet_geometry *geometry, const duet_mesh *mesh, duet_network *network,
                                 duet_error *err) {
    listing list = {geometry, mesh, .network = network};
    duet_status status = DUET_OK;
    for (size_t pore = 0; pore < network->pore_count; pore++) network->pores[pore].cells = 0;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny && status == DUET_OK; cell++)
        if (!geometry->solid[cell]) status = share_cell(&list, cell, err);
    if (status == DUET_OK) status = sort_by_pore(&list, err);
    free(list.shares);
    return status;
}

#include "lattice/link_state.h"

#include "base/memory.h"

static size_t rows_of_a_link(const duet_solver *solver) {
    return 1 + duet_has_solute(solver->mesh.lattice.variant);
}

duet_status duet_list_links(duet_solver *solver, double **table, size_t *count, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    DUET_TRY(solver->backend->type->move_tallies(solver->backend, solver->tallies, DUET_TO_HOST, err));
    double *row = *table = duet_allocate(
        lattice->link_count, rows_of_a_link(solver) * DUET_LINK_COLUMNS * sizeof *row, "the links", err);
    if (!row) return DUET_E_MEMORY;
    for (size_t i = 0; i < lattice->link_count; i++) {
        const duet_link *link = &lattice->links[i];
        if (link->tally == DUET_NO_TALLY && link->frozen_inflow == 0) continue;
        const duet_tally tally =
            link->tally == DUET_NO_TALLY ? (duet_tally){0} : solver->tallies[link->tally];
        row[DUET_LINK_KEY] = (double)solver->mesh.link_keys[i];
        row[DUET_LINK_FROZEN_INFLOW] = link->frozen_inflow;
        row[DUET_LINK_VOLUME] = tally.volume;
        row[DUET_LINK_SCALAR] = tally.scalar;
        row[DUET_LINK_MOMENTUM] = tally.momentum;
        row[DUET_LINK_PASSED] = tally.scalar_passed;
        row += DUET_LINK_COLUMNS;
        if (rows_of_a_link(solver) == 1) continue;
        row[DUET_LINK_KEY] = (double)solver->mesh.link_keys[i];
        row[DUET_LINK_SCALAR] = tally.solute;
        row[DUET_LINK_PASSED] = tally.solute_passed;
        row += DUET_LINK_COLUMNS;
    }
    *count = (size_t)(row - *table);
    return DUET_OK;
}

bool duet_restore_links(duet_solver *solver, const double *table, size_t count) {
    duet_link *link = NULL;
    const size_t width = rows_of_a_link(solver) * DUET_LINK_COLUMNS;
    if (count % width) return false;
    for (size_t at = 0; at < count; at += width) {
        const double *row = table + at;
        const uint64_t key = (uint64_t)row[DUET_LINK_KEY], *keys = solver->mesh.link_keys;
        const size_t next = link ? (size_t)(link - solver->mesh.lattice.links) + 1 : 0;
        /* Wells in one cell share a key, so the next in order comes first. */
        link = next < solver->mesh.lattice.link_count && keys[next] == key
                   ? solver->mesh.lattice.links + next
                   : duet_mesh_link(&solver->mesh, key);
        if (!link && row[DUET_LINK_FROZEN_INFLOW] != 0) return false;
        if (!link) continue;
        link->frozen_inflow = row[DUET_LINK_FROZEN_INFLOW];
        if (link->tally == DUET_NO_TALLY) continue;
        duet_tally *tally = &solver->tallies[link->tally];
        *tally = (duet_tally){row[DUET_LINK_VOLUME], row[DUET_LINK_SCALAR], row[DUET_LINK_MOMENTUM],
                              .scalar_passed = row[DUET_LINK_PASSED]};
        if (width == DUET_LINK_COLUMNS) continue;
        tally->solute = row[DUET_LINK_COLUMNS + DUET_LINK_SCALAR];
        tally->solute_passed = row[DUET_LINK_COLUMNS + DUET_LINK_PASSED];
    }
    return true;
}

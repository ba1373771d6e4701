#include "run/saved_species.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Both orders are part of the file format. The links are those of each species after the first: now, and then
 * in the state to go back to. */
static const char COUPLING[] = "coupling", SPECIES[] = "species", LINKS[] = "species_links";

typedef struct {
    double reaction_speed, wall_reaction_speed, reacted_until, good_reacted_until;
} coupling_row;

typedef struct {
    double offset, reference;
    duet_range range;
    double margin, first_compressed, good_first_compressed, link_values, good_link_values;
} species_row;

static bool is_coupled(const duet_problem *problem) { return problem->next || problem->physics.chemistry; }

static duet_status append(duet_number_list *list, const void *values, size_t bytes, duet_error *err) {
    const size_t held = list->count * sizeof(double);
    char *all = duet_allocate(held + bytes, 1, "a checkpoint", err);
    if (!all) return DUET_E_MEMORY;
    if (held) memcpy(all, list->values, held);
    if (bytes) memcpy(all + held, values, bytes);
    free((void *)list->values);
    list->values = (const double *)all;
    list->count += bytes / sizeof(double);
    return DUET_OK;
}

static duet_status save_links(duet_solver *solver, const duet_backup *good, species_row *row,
                              duet_number_list *list, duet_error *err) {
    double *links = NULL;
    size_t count = 0;
    duet_status status = duet_list_links(solver, &links, &count, err);
    if (status == DUET_OK) status = append(list, links, count * sizeof *links, err);
    free(links);
    row->link_values = (double)count;
    if (status != DUET_OK || !good) return status;
    row->good_first_compressed = good->first_compressed;
    row->good_link_values = (double)good->link_values;
    return append(list, good->links, good->link_values * sizeof *links, err);
}

duet_status duet_save_species(duet_simulation *simulation, duet_number_list *lists, size_t *count,
                              duet_error *err) {
    const duet_problem *problem = simulation->problem;
    if (!is_coupled(problem)) return DUET_OK;
    const char *const names[DUET_MOST_SPECIES_LISTS] = {COUPLING, SPECIES, LINKS};
    lists += *count;
    *count += DUET_MOST_SPECIES_LISTS;
    for (size_t i = 0; i < DUET_MOST_SPECIES_LISTS; i++) {
        lists[i] = (duet_number_list){names[i], lists[i].values, 0};
        DUET_TRY(append(&lists[i], NULL, 0, err));
    }
    duet_solver *solver = simulation->solver;
    const duet_backup *good = &simulation->good.lattice;
    const coupling_row coupling = {problem->scales.reaction_speed, problem->scales.wall_reaction_speed,
                                   solver->reacted_until, good->reacted_until};
    DUET_TRY(append(&lists[0], &coupling, sizeof coupling, err));
    for (const duet_problem *each = problem->next; each; each = each->next) {
        const duet_scales *scales = &each->scales;
        species_row row = {scales->scalar_offset, scales->scalar_reference, scales->scalar.range,
                           scales->scalar.margin, .first_compressed = scales->first_compressed};
        good = good ? good->next : NULL;
        solver = solver ? solver->next : NULL;
        if (solver) DUET_TRY(save_links(solver, good, &row, &lists[2], err));
        DUET_TRY(append(&lists[1], &row, sizeof row, err));
    }
    return DUET_OK;
}

static coupling_row coupling_of(const duet_checkpoint *checkpoint) {
    coupling_row row;
    memcpy(&row, duet_checkpoint_list(checkpoint, COUPLING)->values, sizeof row);
    return row;
}

static species_row row_of(const duet_checkpoint *checkpoint, const duet_problem *species) {
    species_row row;
    memcpy(&row,
           (const char *)duet_checkpoint_list(checkpoint, SPECIES)->values +
               (species->physics.species - 1) * sizeof row,
           sizeof row);
    return row;
}

static bool has_bytes(const duet_checkpoint *checkpoint, const char *name, double bytes) {
    const duet_number_list *list = duet_checkpoint_list(checkpoint, name);
    return list && (double)(list->count * sizeof(double)) == bytes;
}

bool duet_restore_species_scales(duet_problem *problem, const duet_checkpoint *checkpoint) {
    if (!is_coupled(problem)) return true;
    if (!has_bytes(checkpoint, COUPLING, sizeof(coupling_row)) ||
        !has_bytes(checkpoint, SPECIES,
                   (double)((duet_species_count(problem->spec) - 1) * sizeof(species_row))))
        return false;
    problem->scales.reaction_speed = coupling_of(checkpoint).reaction_speed;
    problem->scales.wall_reaction_speed = coupling_of(checkpoint).wall_reaction_speed;
    double link_values = 0;
    for (duet_problem *each = problem->next; each; each = each->next) {
        species_row row = row_of(checkpoint, each);
        duet_range_join(&row.range, each->survey.fed_scalars);
        duet_range_join(&row.range, duet_ends_fed_by(each->survey.scalar_gains));
        each->scales.scalar_offset = row.offset;
        each->scales.scalar_reference = row.reference;
        each->scales.scalar.range = row.range;
        each->scales.scalar.margin = row.margin;
        each->scales.first_compressed = row.first_compressed;
        link_values += row.link_values + row.good_link_values;
    }
    return has_bytes(checkpoint, LINKS, link_values * sizeof(double));
}

static const double *links_of(const duet_checkpoint *checkpoint, const duet_problem *species) {
    const double *links = duet_checkpoint_list(checkpoint, LINKS)->values;
    for (const duet_problem *each = species->first->next; each != species; each = each->next)
        links += (size_t)(row_of(checkpoint, each).link_values + row_of(checkpoint, each).good_link_values);
    return links;
}

bool duet_restore_species_links(duet_solver *solver, const duet_checkpoint *checkpoint) {
    if (is_coupled(solver->problem)) solver->reacted_until = coupling_of(checkpoint).reacted_until;
    for (duet_solver *each = solver->next; each; each = each->next)
        if (!duet_restore_links(each, links_of(checkpoint, each->problem),
                                (size_t)row_of(checkpoint, each->problem).link_values))
            return false;
    return true;
}

duet_status duet_restore_good_species(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                                      duet_error *err) {
    duet_backup *first = &simulation->good.lattice;
    const duet_problem *species = simulation->problem;
    if (!is_coupled(species)) return DUET_OK;
    first->reacted_until = coupling_of(checkpoint).good_reacted_until;
    for (duet_backup *good = first->next; good; good = good->next) {
        species = species->next;
        const species_row row = row_of(checkpoint, species);
        good->step = first->step;
        good->first_compressed = row.good_first_compressed;
        DUET_TRY(duet_backup_set_links(good, links_of(checkpoint, species) + (size_t)row.link_values,
                                       (size_t)row.good_link_values, err));
    }
    return DUET_OK;
}

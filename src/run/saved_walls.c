#include "run/saved_walls.h"

#include "base/memory.h"
#include "problem/wall_growth.h"

#include <stdlib.h>
#include <string.h>

enum { MEMORY, LEVELS, BUILT, OWNERS, EARLIER };
static const char *const NAMES[DUET_MOST_WALL_LISTS] = {"growth", "levels", "built_levels", "wall_owners",
                                                        "earlier_totals"};

enum { MEMORY_COUNT = sizeof(duet_growth_memory) / sizeof(double) };

duet_status duet_save_walls(const duet_problem *problem, duet_number_list *lists, size_t *count,
                            duet_error *err) {
    const duet_growth_state *state = problem->growth;
    if (!state) return DUET_OK;
    const size_t cells = state->first.nx * state->first.ny,
                 counts[] = {MEMORY_COUNT, cells, cells, cells, state->earlier_count};
    const void *const values[] = {&state->memory, state->levels, state->built, NULL, state->earlier};
    for (size_t i = 0; i < DUET_MOST_WALL_LISTS; i++) {
        duet_number_list *list = &lists[(*count)++];
        free((void *)list->values);
        double *copy = duet_allocate(counts[i], sizeof *copy, "a checkpoint", err);
        *list = (duet_number_list){NAMES[i], copy, counts[i]};
        if (!copy) return DUET_E_MEMORY;
        if (values[i]) memcpy(copy, values[i], counts[i] * sizeof *copy);
        for (size_t cell = 0; i == OWNERS && cell < cells; cell++) copy[cell] = state->owners[cell];
    }
    return DUET_OK;
}

void duet_saved_walls(const duet_checkpoint *checkpoint, duet_initial_state *initial) {
    const duet_number_list *built = duet_checkpoint_list(checkpoint, NAMES[BUILT]),
                           *owners = duet_checkpoint_list(checkpoint, NAMES[OWNERS]),
                           *memory = duet_checkpoint_list(checkpoint, NAMES[MEMORY]);
    if (!built || !owners || owners->count != built->count || !memory || memory->count != MEMORY_COUNT)
        return;
    initial->levels = built->values;
    initial->owners = owners->values;
    initial->level_count = built->count;
    initial->start.is_rebuilt = memory->values[0] > 0;
}

duet_status duet_restore_walls(duet_problem *problem, const duet_checkpoint *checkpoint, duet_error *err) {
    duet_growth_state *state = problem->growth;
    if (!state) return DUET_OK;
    const size_t cells = state->first.nx * state->first.ny, counts[] = {MEMORY_COUNT, cells, cells, cells};
    const duet_number_list *lists[DUET_MOST_WALL_LISTS];
    for (size_t i = 0; i < DUET_MOST_WALL_LISTS; i++)
        if (!(lists[i] = duet_checkpoint_list(checkpoint, NAMES[i])) ||
            (i != EARLIER && lists[i]->count != counts[i]))
            return duet_fail(
                err, DUET_E_IO,
                "the checkpoint does not fit this case: its walls are wrong. Start again with --overwrite.");
    memcpy(&state->memory, lists[MEMORY]->values, sizeof state->memory);
    memcpy(state->levels, lists[LEVELS]->values, cells * sizeof *state->levels);
    if (!(state->earlier = duet_allocate(lists[EARLIER]->count, sizeof *state->earlier, "the totals", err)))
        return DUET_E_MEMORY;
    state->earlier_count = lists[EARLIER]->count;
    if (state->earlier_count)
        memcpy(state->earlier, lists[EARLIER]->values, state->earlier_count * sizeof(double));
    return DUET_OK;
}

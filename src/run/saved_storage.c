#include "run/saved_storage.h"

#include "base/memory.h"
#include "problem/conductors.h"

#include <stdlib.h>

static const char NAME[] = "skips_storage";

duet_status duet_save_storage(const duet_problem *problem, duet_number_list *lists, size_t *count,
                              duet_error *err) {
    bool conducts = false, skips = false;
    for (const duet_problem *each = problem; each; each = each->next) {
        conducts |= each->conductors != NULL;
        skips |= each->conductors && each->conductors->skips_storage;
    }
    if (!conducts) return DUET_OK;
    duet_number_list *list = &lists[(*count)++];
    free((void *)list->values);
    double *value = duet_allocate(1, sizeof *value, "a checkpoint", err);
    *list = (duet_number_list){NAME, value, 1};
    if (!value) return DUET_E_MEMORY;
    *value = skips;
    return DUET_OK;
}

duet_status duet_saved_storage(const duet_checkpoint *checkpoint, const duet_case *spec,
                               duet_initial_state *initial, duet_error *err) {
    const duet_number_list *list = duet_checkpoint_list(checkpoint, NAME);
    if (!list || list->count != 1) return DUET_OK;
    initial->keeps_storage = list->values[0] == 0;
    if (initial->keeps_storage || !duet_follows_time(spec)) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "this result sought a steady state alone, without the solids' true capacities, so it cannot "
        "go on in time. Start from it with run.from and another --output, or afresh with --overwrite.");
}

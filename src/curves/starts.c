#include "curves/starts.h"

#include "base/memory.h"

#include <stdlib.h>

/* In steps of saturation. A start is an equilibrium if there is one so near, and otherwise lies within a
 * jump. */
static const double NEAR = 0.4;

static uint64_t turn_of(const duet_starts *starts, size_t cell) {
    const size_t source = duet_replica_source(starts->replica, cell), nx = starts->drainage.geometry->nx;
    const int32_t level = starts->drainage.branches[DUET_DRAINAGE].levels[source];
    return level == DUET_NEVER_REACHED ? UINT64_MAX : (uint64_t)level * nx + source % nx;
}

static int compare_turns(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Moves a number of cells that are taken to the nearer end of its jump. */
static size_t prefer_equilibrium(const uint64_t *turns, size_t count, size_t nx, size_t taken) {
    const size_t reach = (size_t)(NEAR * (double)count / (DUET_MOST_STARTS - 1));
    for (size_t distance = 0; distance <= reach && taken > reach && taken + reach < count; distance++) {
        const size_t ends[] = {taken - distance, taken + distance};
        for (int i = 0; i < 2; i++)
            if (turns[ends[i] - 1] / nx != turns[ends[i]] / nx) return ends[i];
    }
    return taken;
}

static void choose(duet_starts *starts, const uint64_t *turns, size_t count) {
    starts->count = 1;
    for (size_t step = 1; step < DUET_MOST_STARTS; step++) {
        const size_t taken = prefer_equilibrium(turns, count, starts->drainage.geometry->nx,
                                                count * step / (DUET_MOST_STARTS - 1));
        if (taken > 0 && turns[taken - 1] >= starts->turns_done[starts->count - 1])
            starts->turns_done[starts->count++] = turns[taken - 1] + 1;
    }
}

duet_status duet_starts_find(const duet_replica *replica, duet_starts *out, duet_error *err) {
    const duet_geometry *geometry = &replica->geometry;
    *out = (duet_starts){.replica = replica};
    DUET_TRY(duet_course_follow(replica->specimen, &out->drainage, err));
    uint64_t *turns = duet_allocate(geometry->fluid_cells, sizeof *turns, "the saturations", err);
    if (!turns) return DUET_E_MEMORY;
    size_t count = 0;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        if (!geometry->solid[cell] && turn_of(out, cell) != UINT64_MAX) turns[count++] = turn_of(out, cell);
    qsort(turns, count, sizeof *turns, compare_turns);
    choose(out, turns, count);
    free(turns);
    return DUET_OK;
}

void duet_start_phase(const duet_starts *starts, size_t number, double *phase) {
    const duet_geometry *geometry = &starts->replica->geometry;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        phase[cell] = turn_of(starts, cell) < starts->turns_done[number];
}

double duet_start_pressure(const duet_starts *starts, size_t number) {
    const duet_course *drainage = &starts->drainage;
    const duet_curve_row *row = drainage->rows;
    while (number > 0 && row + 1 < drainage->rows + drainage->count &&
           (uint64_t)(row->level + 1) * drainage->geometry->nx < starts->turns_done[number])
        row++;
    return row->values[DUET_CURVE_PRESSURE];
}

#include "ranks/launcher.h"

#include <limits.h>
#include <stdlib.h>

/* Open MPI's mpirun; MPICH's, and srun with PMI-2; any srun. A batch script itself has none of these. */
static const struct {
    const char *count, *rank;
} LAUNCHERS[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                 {"PMI_SIZE", "PMI_RANK"},
                 {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};

/* -1 unless it holds a whole number. */
static int number_in(const char *variable) {
    const char *text = getenv(variable);
    if (!text) return -1;
    char *end;
    const long number = strtol(text, &end, 10);
    return end != text && !*end && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

duet_ranks duet_launched_as(void) {
    const char *alone = getenv("DUET_ALONE");
    const bool listens = !alone || !*alone || number_in("DUET_ALONE") == 0;
    for (size_t i = 0; i < DUET_COUNT(LAUNCHERS) && listens; i++) {
        const int count = number_in(LAUNCHERS[i].count), rank = number_in(LAUNCHERS[i].rank);
        if (rank >= 0 && rank < count) return (duet_ranks){.rank = rank, .count = count, .host_count = 1};
    }
    return (duet_ranks){.count = 1, .host_count = 1};
}

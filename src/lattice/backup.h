/* A solver's state at a recorded step, in host memory. It outlasts the solver, and can start another of the
 * same problem with another time step, collision or precision. */
#ifndef DUET_LATTICE_BACKUP_H
#define DUET_LATTICE_BACKUP_H

#include "lattice/link_state.h"
#include "ranks/row_store.h"

/* Starts as {0}. It is a chain, like its solver. */
typedef struct duet_backup {
    uint64_t step;
    int arrays[DUET_ARRAY_COUNT];
    size_t array_count; /* 0 while it holds nothing */
    size_t ny, value_size;
    duet_row_store store;
    double *links;
    size_t link_values;
    double reacted_until, first_compressed;
    struct duet_backup *next;
} duet_backup;

/* Makes room for that solver's arrays, in place of what it held. */
duet_status duet_backup_open(duet_backup *backup, const duet_solver *solver, duet_error *err);
void duet_backup_close(duet_backup *backup);

/* Of arrays[index], in its own precision. DUET_FROM_HOST puts `values` in. */
duet_status duet_backup_move(const duet_backup *backup, size_t index, duet_interval rows, void *values,
                             duet_transfer way, duet_error *err);

duet_status duet_backup_take(duet_backup *backup, duet_solver *solver, duet_error *err);

/* By how much each part of a state is larger in the new lattice's units. */
typedef struct {
    double velocity, density;
    double shear, ghost, momentum, odd; /* of f, less its equilibrium */
    double scalar_even, scalar_odd;     /* of g, less that and less c times f */
    bool keeps_populations;             /* the solver's own, and the density that they hold back */
} duet_rescaling;

duet_status duet_backup_set_links(duet_backup *backup, const double *links, size_t count, duet_error *err);

/* Before the solver is attached, or else before duet_solver_send_tallies. */
void duet_backup_load_links(const duet_backup *backup, duet_solver *solver);

/* Into a solver that is attached. With a rescaling for each species, the backup must hold the populations'
 * non-equilibrium parts, and so will the solver. */
duet_status duet_backup_load(const duet_backup *backup, duet_solver *solver, const duet_rescaling *rescaling,
                             duet_error *err);

void duet_rescale_links(duet_backup *backup, duet_rescaling rescaling);

#endif

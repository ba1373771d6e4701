/* Measures by how much the lattice fluid's compressibility distorts the flow.
 *
 * An incompressible fluid stores no mass anywhere. The rate at which the lattice's mass or its centre changes
 * is therefore a false velocity, and it takes a false pressure to change that rate. */
#ifndef DUET_MEASURE_SOUND_H
#define DUET_MEASURE_SOUND_H

#include "measure/monitor.h"

enum { DUET_MASS_MOMENTS = 3 };

/* Plain numbers, for a checkpoint. Starts as {0}. */
typedef struct {
    double looks;                                                /* at equal intervals, up to now */
    double moments[DUET_MASS_MOMENTS], rates[DUET_MASS_MOMENTS]; /* at the last of them, in lattice units */
    double speed, pressure; /* the largest that are typical of the flow so far, in the case's units */
} duet_sound_memory;

/* Errors, as shares of those. */
typedef struct {
    double of_speed, of_pressure;
} duet_sound;

/* Takes a look at the step that the monitor has just seen. */
duet_sound duet_listen(duet_sound_memory *memory, const duet_solver *solver, const duet_totals *totals,
                       double interval);

#endif

/* Measures by how much the lattice fluid's compressibility distorts the flow.
 *
 * An incompressible fluid stores no mass anywhere. The rate at which the lattice's mass or its moments change
 * is therefore a false velocity, and it takes a false pressure to change that rate. */
#ifndef DUET_MEASURE_SOUND_H
#define DUET_MEASURE_SOUND_H

#include "measure/monitor.h"

enum { DUET_MASS_MOMENTS = 6 };

/* Errors, as shares of the flow's typical speed and pressure. */
typedef struct {
    double of_speed, of_pressure;
    double as_wave; /* the pressure that the false velocity would have in a wave */
} duet_sound;

/* Plain numbers, for a checkpoint. Starts as {0}. */
typedef struct {
    double looks;                                                /* at equal intervals, up to now */
    double moments[DUET_MASS_MOMENTS], rates[DUET_MASS_MOMENTS]; /* at the last of them, in lattice units */
    double speed, pressure; /* the largest that are typical of the flow so far, in the case's units */
    double echo;            /* a pressure */
    duet_sound last;
} duet_sound_memory;

/* In steps, so as not to miss a small lattice's notes. It divides `longest`. */
uint64_t duet_listening_interval(const duet_problem *problem, uint64_t longest);

/* Takes a look at the step that the monitor has just seen. Soon after a jump, the pressure is not typical. */
duet_sound duet_listen(duet_sound_memory *memory, const duet_solver *solver, const duet_totals *totals,
                       double interval, bool is_typical);

/* A step so many times longer would make the false velocity larger at once, and so set off a wave. */
double duet_error_of_lengthening(const duet_sound_memory *memory, double factor);

#endif

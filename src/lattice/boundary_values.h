/* Turns boundary signals into terms, and fills the ring of channels that the terms refer to. */
#ifndef DUET_LATTICE_BOUNDARY_VALUES_H
#define DUET_LATTICE_BOUNDARY_VALUES_H

#include "case/value.h"
#include "kernels/backend.h"

typedef struct {
    const duet_value *signal;
    double at[2], offset;
    bool shared; /* holds only the signal's factor of time, for all its links */
} duet_channel;

/* Starts as {0}. Channel 0, the constant 1, is not listed. */
typedef struct {
    duet_channel *channels;
    size_t count, capacity;
    uint32_t *shared; /* a hash table of the shared channels' numbers, by signal */
    size_t slot_count;
    const double *held; /* more channels after those, which the host sets as it goes */
    size_t held_count;
    bool are_means; /* over each step, for steps that are long beside the signals */
} duet_boundary_values;

/* A term for scale x (signal - offset) at a place. */
duet_status duet_boundary_term(duet_boundary_values *values, const duet_value *signal, const double at[2],
                               double scale, double offset, duet_term *term, duet_error *err);

/* Sets the lattice's channel count and ring size. */
void duet_boundary_values_size_ring(const duet_boundary_values *values, duet_lattice *lattice);

/* Fills every channel of each frame, sampled in the middle of each step. Frame 0 is at `start`. */
duet_status duet_boundary_values_fill(const duet_boundary_values *values, uint64_t frame, size_t frames,
                                      double start, double dt, double *rows, duet_error *err);

void duet_boundary_values_free(duet_boundary_values *values);

/* The mean of a signal over a step whose middle is at t, with any jump in it. */
double duet_signal_mean(const duet_value *signal, const double at[2], double t, double dt);

#endif

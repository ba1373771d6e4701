/* The state of the whole lattice at the last recorded step, in lattice units. */
#ifndef DUET_MEASURE_MONITOR_H
#define DUET_MEASURE_MONITOR_H

#include "lattice/solver.h"

typedef struct {
    duet_row_sums sums;
    bool diverged;
    bool g_alone;    /* the flow is still sound */
    size_t species;  /* whose they are: the first, unless another has diverged */
    size_t worst[2]; /* the cell where it diverged, or else the fastest */
} duet_totals;

/* In cells: what compression has taken in through the sides since the start. */
static inline double duet_stored_volume(const duet_problem *problem, const duet_row_sums *sums) {
    return sums->mass - (double)problem->geometry.fluid_cells * problem->scales.first_pressure /
                            duet_flow_units(problem).pressure;
}

/* Likewise the scalar, less its offset, that compression has come to hold. */
static inline double duet_compressed_scalar(const duet_problem *problem, const duet_row_sums *sums) {
    return sums->compressed_scalar - problem->scales.first_compressed;
}

/* These two are in the case's units. */
static inline double duet_peak_speed(const duet_problem *problem, const duet_row_sums *sums) {
    return duet_flow_units(problem).velocity * sqrt(sums->max_speed_squared);
}

static inline double duet_rms_speed(const duet_problem *problem, const duet_row_sums *sums) {
    return duet_flow_units(problem).velocity *
           sqrt(sums->speed_squared / (double)problem->geometry.fluid_cells);
}

/* Along a steady flow from a side at 0, the largest pressure is sqrt(3) times the root mean square. */
static inline double duet_pressure_spread(const duet_problem *problem, const duet_row_sums *sums) {
    return duet_flow_units(problem).pressure *
           sqrt(3 * sums->density_squared / (double)problem->geometry.fluid_cells);
}

/* `measure_change` compares with the last call that had it set. */
duet_status duet_solver_monitor(duet_solver *solver, bool measure_change, duet_totals *out, duet_error *err);

/* The same for one lattice of a chain. */
duet_status duet_monitor_alone(duet_solver *solver, bool measure_change, duet_totals *out, duet_error *err);

/* What the scalar's total counts of that. Pressure sides are credited with what the host has added instead.
 */
static inline double duet_counted_compression(const duet_problem *problem, const duet_row_sums *sums) {
    return duet_count_pressure_sides(problem) ? sums->compressed_scalar
                                              : duet_compressed_scalar(problem, sums);
}

typedef struct {
    double of_species[DUET_MOST_SPECIES];
} duet_compression;

/* By either of those measures, as last monitored. */
duet_compression duet_compression_of(const duet_solver *solver,
                                     double (*measure)(const duet_problem *, const duet_row_sums *));

/* After the host has changed the lattice's pressure, makes duet_compressed_scalar what it was. */
duet_status duet_set_compressed_scalar(duet_solver *solver, duet_compression held, duet_error *err);

#endif

/* Each fluid's part in what a gauge shows. */
#ifndef DUET_MEASURE_FLUIDS_H
#define DUET_MEASURE_FLUIDS_H

#include "measure/column.h"

extern const duet_column_kind duet_mass_kind;

/* A fluid's part of an amount, of which the carried fluid has `carried`. */
double duet_fluid_share(const duet_problem *problem, int fluid, double whole, double carried);

/* Of one of two, in the case's units. */
double duet_fluid_mass(const duet_gauge *gauge, int fluid);

/* Of all fluids, through a passage in one step, in lattice units. */
double duet_passing_volume(const duet_gauge *gauge);

/* Adds the padding's sums and, if asked, the number of drops to a gauge of two fluids. */
duet_status duet_gauge_fluids(duet_solver *solver, bool counts_drops, duet_gauge *gauge, duet_error *err);

#endif

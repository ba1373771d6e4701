/* Keeps solid plus solute what it was, across the lattices of walls that move. */
#ifndef DUET_SIM_WALL_BUDGET_H
#define DUET_SIM_WALL_BUDGET_H

#include "sim/simulation.h"

/* What the solid has yet to gain, in cells, by the present row. NaN if the solute also comes and goes where
 * no meter sees it. */
double duet_owed_solid(const duet_simulation *simulation);

/* Copies the present row's values, with what would pass in that time at the present rates. For free(). */
double *duet_foresee_totals(const duet_simulation *simulation, double time, duet_error *err);

/* Makes the columns that add up go on from those values. What the budget then lacks is put down to the sides,
 * if it `has_leapt`. */
duet_status duet_carry_totals(duet_simulation *simulation, const double *totals, bool has_leapt,
                              duet_error *err);

/* A wall that moves adds or takes no solute, so what reacts is scaled to the amounts that the row holds. */
duet_status duet_keep_amounts(const duet_simulation *simulation, const duet_problem *next, duet_error *err);

#endif

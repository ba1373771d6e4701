/* A flow in Darcy's regime, which the host solves by finite volumes. The lattice holds its fields, and
 * carries any scalar on it as on a frozen flow. A flow that varies is solved again for each *interval* of
 * steps. */
#ifndef DUET_DARCY_SEEPAGE_H
#define DUET_DARCY_SEEPAGE_H

#include "lattice/solver.h"

/* Default rows of the series are a multiple of this apart, if not at each step. */
enum { DUET_SEEPAGE_ROW_STEPS = 128 };

/* time_steps.c */

/* Whether it has storage, buoyancy or signals. */
bool duet_seepage_varies(const duet_problem *problem);

/* A scalar that starts on a steady flow gets its own step, whatever the case gives. */
bool duet_chooses_seepage_dt(const duet_problem *problem);

/* The longest step and interval. It divides the times of frames. */
double duet_longest_seepage_dt(const duet_problem *problem);

/* What the lattice needs for the interval that has just been solved. */
typedef struct {
    double dt, peak_speed;
} duet_carrying_step;

/* intervals.c */

/* Solves the first interval, from the initial fields. */
duet_status duet_start_seepage(duet_problem *problem, duet_carrying_step *out, duet_error *err);

/* The step at which the next interval begins; UINT64_MAX if there is none. */
uint64_t duet_next_interval(const duet_solver *solver);

/* For a solver whose step has been set from outside. */
void duet_end_interval_here(duet_solver *solver);

/* There, once the step is recorded. It changes nothing that lasts, until duet_begin_interval, by when the
 * lattice must have that time step. */
duet_status duet_solve_interval(duet_solver *solver, duet_carrying_step *out, duet_error *err);
duet_status duet_begin_interval(duet_solver *solver, duet_error *err);

/* Hooks for a model. */
duet_plan_host_work_hook duet_plan_seepage;
duet_write_cells_hook duet_write_seepage;

/* readings.c */

/* Gives the lattice the flow's fields at its present step, and its meters their flow. */
duet_status duet_show_seepage(duet_solver *solver, duet_error *err);

/* In cells: what storage has taken up since the start. */
double duet_seepage_stored_volume(const duet_solver *solver);

/* At a step that has been shown. */
duet_status duet_well_head(duet_solver *solver, size_t well, double *head, duet_error *err);

/* Of a whole domain that is periodic along the axis, or lies between two pressures; otherwise NaN. */
duet_status duet_seepage_permeability(duet_solver *solver, int axis, double *value, duet_error *err);

#endif

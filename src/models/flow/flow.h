/* The flow, which every case has: its hooks. Its settings are in the case itself. */
#ifndef DUET_MODELS_FLOW_FLOW_H
#define DUET_MODELS_FLOW_FLOW_H

#include "measure/watch.h"
#include "problem/collision.h"

/* The numbers that decide accuracy and stability, for a peak speed in the case's units. */
typedef struct {
    double lattice_speed, mach, cell_reynolds;
    double reynolds, length; /* the length is that of the Reynolds number */
} duet_flow_numbers;

duet_flow_numbers duet_flow_numbers_at(const duet_problem *problem, double speed);

/* In lattice units. */
#define DUET_LEAST_SINGLE_VISCOSITY 1e-6

/* outputs.c */
extern const duet_field duet_flow_fields[];
extern const duet_column duet_flow_columns[];

/* lowering.c */
duet_longest_dt_hook duet_flow_longest_dt;
duet_choose_scales_hook duet_flow_choose_scales;
duet_set_coefficients_hook duet_flow_set_coefficients;
duet_write_cells_hook duet_flow_write_drag;

/* limits.c */
duet_check_hook duet_flow_check;
duet_warn_hook duet_flow_warn;
duet_cure_hook duet_flow_cure;
duet_settling_steps_hook duet_flow_settling_steps;

#endif

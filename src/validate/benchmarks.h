/* The benchmarks' measuring functions. To add one, write its case in config/ and its row in benchmarks.c. */
#ifndef DUET_VALIDATE_BENCHMARKS_H
#define DUET_VALIDATE_BENCHMARKS_H

#include "validate/trial.h"

/* flow.c */
duet_status duet_measure_lid_cavity(duet_trial *trial, duet_error *err);
duet_status duet_measure_cylinder_array(duet_trial *trial, duet_error *err);
duet_status duet_measure_turning_cylinder(duet_trial *trial, duet_error *err);

/* cylinder.c */
duet_status duet_measure_cylinder_steady(duet_trial *trial, duet_error *err);
duet_status duet_measure_cylinder_shedding(duet_trial *trial, duet_error *err);
duet_status duet_measure_cylinder_surge(duet_trial *trial, duet_error *err);
duet_status duet_measure_cylinder_open(duet_trial *trial, duet_error *err);

/* transport.c */
duet_status duet_measure_heated_cavity(duet_trial *trial, duet_error *err);
duet_status duet_measure_porous_cavity(duet_trial *trial, duet_error *err);
duet_status duet_measure_rayleigh_benard(duet_trial *trial, duet_error *err);
duet_status duet_measure_turbulent_convection(duet_trial *trial, duet_error *err);
duet_status duet_measure_taylor_aris(duet_trial *trial, duet_error *err);

/* dispersion.c */
duet_status duet_measure_array_dispersion(duet_trial *trial, duet_error *err);

/* porous.c */
duet_status duet_measure_sorbing_column(duet_trial *trial, duet_error *err);
duet_status duet_measure_plume(duet_trial *trial, duet_error *err);
duet_status duet_measure_darcy_layers(duet_trial *trial, duet_error *err);
duet_status duet_measure_brinkman_channel(duet_trial *trial, duet_error *err);
duet_status duet_measure_henry(duet_trial *trial, duet_error *err);

/* aquifers.c */
duet_status duet_measure_theis(duet_trial *trial, duet_error *err);
duet_status duet_measure_thiem(duet_trial *trial, duet_error *err);
duet_status duet_measure_recharge_mound(duet_trial *trial, duet_error *err);
duet_status duet_measure_doublet(duet_trial *trial, duet_error *err);
duet_status duet_measure_horton_rogers_lapwood(duet_trial *trial, duet_error *err);
duet_status duet_measure_elder(duet_trial *trial, duet_error *err);

/* two_fluids.c */
duet_status duet_measure_laplace(duet_trial *trial, duet_error *err);
duet_status duet_measure_shan_chen_laplace(duet_trial *trial, duet_error *err);
duet_status duet_measure_layered_flow(duet_trial *trial, duet_error *err);
duet_status duet_measure_rising_bubble(duet_trial *trial, duet_error *err);
duet_status duet_measure_falling_drop(duet_trial *trial, duet_error *err);

/* wetting.c */
duet_status duet_measure_sessile_drop(duet_trial *trial, duet_error *err);
duet_status duet_measure_entry_pressure(duet_trial *trial, duet_error *err);

#endif

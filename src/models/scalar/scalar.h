/* A solute or heat, which g carries. */
#ifndef DUET_MODELS_SCALAR_SCALAR_H
#define DUET_MODELS_SCALAR_SCALAR_H

#include "measure/watch.h"
#include "problem/peclet.h"

typedef struct {
    double magic, buoyancy[2], reference;
    double second_diffusivity, partition; /* beside a second fluid */
    duet_value diffusivity, decay, retardation, initial, source, wall_reaction;
    duet_material solid;
    enum { DUET_START_TOGETHER, DUET_START_STEADY_FLOW } start;
} duet_scalar_settings;

extern const duet_key duet_scalar_keys[];
extern const duet_model duet_solute_model;

const duet_scalar_settings *duet_scalar_of(const duet_case *spec);

/* outputs.c */
double duet_mean_in_flow(const duet_reading *reading, double flux);
extern const duet_field duet_scalar_fields[];
extern const duet_column duet_scalar_columns[];

/* stages.c: the flow settles, and the scalar then runs on it with a time step of its own. */
extern const duet_stage duet_settling_stage, duet_frozen_stage, duet_frozen_later_stage;

/* scales.c */
duet_survey_hook duet_scalar_survey, duet_scalar_survey_species;
duet_estimate_hook duet_scalar_estimate;
duet_longest_dt_hook duet_scalar_longest_dt;
duet_choose_scales_hook duet_scalar_choose_scales;
double duet_carrying_dt(const duet_problem *problem, double max_speed, double rms_speed);
double duet_frozen_dt(const duet_problem *problem, double max_speed, double rms_speed);

/* What the resting weights are scaled by, so that the least storage still leaves a resting share. */
double duet_scalar_capacity(const duet_problem *problem, const duet_stage *stage);

/* lowering.c */
duet_relaxation_times duet_scalar_times(const duet_problem *problem, const duet_stage *stage);
duet_set_coefficients_hook duet_scalar_set_coefficients;
duet_set_links_hook duet_scalar_set_links;
duet_write_cells_hook duet_scalar_write_cells;

/* solids.c */
extern const duet_type duet_type_material;
duet_check_keys_hook duet_check_conductor_keys;
duet_declare_hook duet_declare_conductors;
duet_check_hook duet_check_conductors;
void duet_survey_conductors(duet_problem *problem);
bool duet_conductors_need_double(const duet_problem *problem);

/* zeros.c */
duet_status duet_scalar_check_zeros(const duet_problem *problem, duet_error *err);

/* limits.c */

duet_check_hook duet_scalar_check;
duet_warn_hook duet_scalar_warn;
duet_watch_hook duet_scalar_watch;
duet_cure_hook duet_scalar_cure;
duet_settling_steps_hook duet_scalar_settling_steps;

#endif

/* A second fluid that does not mix with the first, by a conservative phase field. */
#ifndef DUET_MODELS_PHASE_FIELD_PHASE_FIELD_H
#define DUET_MODELS_PHASE_FIELD_PHASE_FIELD_H

#include "models/common/two_fluids.h"

typedef struct {
    double viscosity, density, surface_tension, width, mobility, floor_angle;
    duet_value contact_angle, initial;
} duet_phase_field_settings;

const duet_phase_field_settings *duet_phase_field_of(const duet_case *spec);

/* The weight of a unit volume of the heavier fluid in the lighter. */
double duet_buoyant_weight(const duet_problem *problem);

/* In cells, and in cells^2 a step. */
#define DUET_NARROWEST_INTERFACE 4.0
#define DUET_MOST_MOBILITY 4.0

/* profile.c: a flat interface's energy on the lattice, and the variance of its slope in cells^2. */
typedef struct {
    double energy, variance;
    double wetting; /* what a wall's energy is multiplied by, so that a cosine of 1 is worth as much */
} duet_interface_profile;

duet_interface_profile duet_flat_profile(double width);

/* start.c. The first gives the second fluid's share, without any compression. */
duet_status duet_initial_share(const duet_problem *problem, const duet_field *field, duet_cells *out,
                               duet_error *err);

duet_cell_property duet_share_of_case; /* whatever the run starts from */

/* hydrostatic.c: under gravity, two fluids start at the pressure that carries their weight, or the box would
 * ring. From each layer's mean density, along each axis on which the acceleration drives no flow. */
duet_status duet_hydrostatic_cells(const duet_problem *problem, duet_cells *out, duet_error *err);

/* depth.c: all do nothing without medium.depth, but for refusing the rest of a medium. */
duet_check_keys_hook duet_check_depth_keys;
duet_declare_hook duet_declare_depth;
duet_status duet_check_depth(const duet_problem *problem, duet_error *err);
double duet_depth_slowing(const duet_problem *problem); /* what its drag leaves of capillary waves' speed */
void duet_set_depth_coefficients(const duet_problem *problem, double *coefficient);
duet_status duet_add_depth_pressure(const duet_problem *problem, duet_cells *pressure, duet_error *err);
duet_describe_hook duet_describe_depth;

/* lowering.c */
duet_set_coefficients_hook duet_phase_field_set_coefficients;
duet_plan_host_work_hook duet_plan_averaging;

/* contact_angles.c. The first gives each fluid cell the mean over its faces on walls, or 0 without any, and
 * the range of the angles themselves. The caller frees the values, whatever the status. */
duet_status duet_contact_cosines(const duet_problem *problem, duet_cells *out, duet_range *angles,
                                 duet_error *err);
void duet_warn_of_idle_angles(const duet_reader *reader);

/* wetting.c */
duet_write_cells_hook duet_write_wetting;

/* limits.c */
duet_estimate_hook duet_phase_field_estimate;
duet_longest_dt_hook duet_phase_field_longest_dt;
duet_check_hook duet_phase_field_check;
duet_warn_hook duet_phase_field_warn;
duet_cure_hook duet_phase_field_cure;

#endif

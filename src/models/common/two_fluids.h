/* What the models of two fluids share. */
#ifndef DUET_MODELS_COMMON_TWO_FLUIDS_H
#define DUET_MODELS_COMMON_TWO_FLUIDS_H

#include "models/common/one_fluid.h"
#include "models/common/relative_permeability.h"

/* Members of the row of `phase`, to which a model adds how it starts. */
#define DUET_PHASE_ROW                                                                                       \
    "phase", "1", "share of the second fluid", duet_phase_conversion, DUET_SCALAR,                           \
        .is_carried = true, .at_probes = &duet_probed_phase, .heading = "Second fluid", .symbol = "\u03c6",  \
        .map = DUET_MAP_DYE

duet_conversion duet_phase_conversion(const duet_problem *problem, const duet_field *field);
extern const duet_column_kind duet_probed_phase;
extern const duet_column duet_two_fluid_columns[];

/* Members of a model's row. */
#define DUET_TWO_FLUID_MODEL                                                                                 \
    .columns = duet_two_fluid_columns, .carries = "a second fluid",                                          \
    .settling_steps = duet_drop_settling_steps, .permeability = duet_one_fluid_permeability,                 \
    .watch = duet_watch_relative_permeabilities, .describe_outcome = duet_describe_saturation

duet_settling_steps_hook duet_drop_settling_steps;
duet_describe_outcome_hook duet_describe_saturation;

/* A density or viscosity of 0 stands for the first fluid's. */
void duet_declare_two_fluids(duet_physics *physics, duet_fluid second);

duet_status duet_survey_phase(duet_problem *problem, const duet_value *initial, duet_error *err);

/* Refuses an initial phase outside [0, 1], and warns of gaps narrower than the interface, which is in cells.
 */
duet_status duet_check_two_fluids(const duet_problem *problem, const duet_value *initial, int interface,
                                  duet_notes *notes, duet_error *err);

#endif

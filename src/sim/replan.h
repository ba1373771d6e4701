/* Gives a simulation's present stage other scales, where it is or from an earlier state. */
#ifndef DUET_SIM_REPLAN_H
#define DUET_SIM_REPLAN_H

#include "sim/control.h"
#include "sim/scales.h"
#include "sim/simulation.h"

static inline bool duet_controls_dt(const duet_simulation *simulation) {
    return simulation->problem->scales.pace.calm_dt > 0 && simulation->solver->stage->steps_f;
}

/* Makes the present step, which is recorded, the one to go back to. Before that, it is the stage's start. */
duet_status duet_keep_good_state(duet_simulation *simulation, duet_error *err);

bool duet_can_go_back(const duet_simulation *simulation);
duet_status duet_go_back(duet_simulation *simulation, duet_scale_change change, duet_error *err);

/* From a recorded step. */
duet_status duet_go_on_with(duet_simulation *simulation, duet_scale_change change, duet_error *err);

/* If there is the memory for it. */
duet_status duet_go_on_in_double(duet_simulation *simulation, const char *shortcoming,
                                 duet_control_outcome *outcome, duet_error *err);

#endif

/* A replica on the lattice, with what drives its fluids: a pump behind a reservoir, or a body force. */
#ifndef DUET_CURVES_RIG_H
#define DUET_CURVES_RIG_H

#include "curves/replica.h"
#include "sim/simulation.h"

typedef struct {
    /* The caller sets these, and the rest to 0. */
    const duet_replica *replica;
    const duet_engine *engine;
    duet_notes *notes;
    double core_permeability; /* in cells squared, for a body force */

    duet_drive drive;                   /* without its arrays */
    size_t nx, reservoir, first_column; /* of the lattice, the reservoir, and where the replica begins */
    double pore_width;
    duet_case *spec;
    duet_simulation *simulation;
} duet_rig;

/* Plans a simulation in place of any earlier one. `phase` is the replica's at the start, and may be NULL
 * where that does not matter. `resumed` is as in a duet_initial_state. */
duet_status duet_rig_plan(duet_rig *rig, int entering, const double *phase, const duet_scales *resumed,
                          duet_error *err);
void duet_rig_close(duet_rig *rig);

/* In which the pump fills the replica's pores once, or the body force would with the more viscous fluid
 * alone. */
double duet_pore_volume_time(const duet_rig *rig);

static inline double duet_rig_dt(const duet_rig *rig) { return duet_flow_units(rig->simulation->problem).dt; }

/* Reads the replica's phase, which is 0 in solids. It also gives the saturation, and the mean pressure in a
 * column of the reservoir that is near the replica but clear of menisci; NaN with no reservoir. */
typedef struct {
    double saturation, inlet_pressure;
} duet_rig_reading;

duet_status duet_rig_read(const duet_rig *rig, double *phase, duet_rig_reading *out, duet_error *err);

#endif

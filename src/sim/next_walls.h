/* Replaces a simulation's lattice by one whose walls are where its growth's levels are. */
#ifndef DUET_SIM_NEXT_WALLS_H
#define DUET_SIM_NEXT_WALLS_H

#include "sim/simulation.h"

typedef struct {
    double time; /* of the new lattice */
    bool is_leap, is_stuck;
} duet_wall_change;

/* If the pores have closed, it ends the case instead. */
duet_status duet_take_next_walls(duet_simulation *simulation, duet_wall_change change, duet_error *err);

/* Keeps the present one for the series. */
duet_status duet_note_permeability(duet_simulation *simulation, duet_error *err);

/* In moving_walls.c: steps until the solute is steady, but not past that time. */
duet_status duet_settle_solute(duet_simulation *simulation, double until, duet_error *err);

#endif

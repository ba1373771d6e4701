/* Whose force and torque a link's momentum counts in. */
#ifndef DUET_LATTICE_LOADS_H
#define DUET_LATTICE_LOADS_H

#include "lattice/link_rules.h"

enum { DUET_TORQUE = 2, DUET_LOAD_PARTS }; /* after the force along x and y */

/* What a shape gets, in lattice units, for each unit of a link's momentum. */
typedef struct {
    size_t shape;
    double parts[DUET_LOAD_PARTS];
    double hydrostatic[DUET_LOAD_PARTS]; /* what the fluid's weight adds, whatever the link does */
} duet_load;

/* For a blocked link: a load for each named shape that it ends on or pushes. Returns how many, at most 3. */
int duet_loads_of(const duet_link_setting *setting, duet_link_place place, duet_load *loads);

/* That a blocked link ends on, or NULL. */
const duet_shape *duet_named_shape_at(const duet_problem *problem, duet_wall_link link);

#endif

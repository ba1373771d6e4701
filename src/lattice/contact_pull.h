/* The contact angle where a link meets a wall, and the pull of a contact line there. */
#ifndef DUET_LATTICE_CONTACT_PULL_H
#define DUET_LATTICE_CONTACT_PULL_H

#include "lattice/link_rules.h"

/* Of the angle through the heavier fluid. `cosines` are the second fluid's, in the cells that have a face on
 * a wall. */
double duet_cosine_along(const duet_problem *problem, duet_cells cosines, duet_wall_link link);

/* Leaves *out empty unless an interface may pull on a named shape. The caller frees its values. */
duet_status duet_cosines_for_pull(const duet_link_setting *setting, duet_cells *out, duet_error *err);

/* For a link that ends on a solid: see kernels/physics/flow/contact_line.h. */
void duet_set_contact_pull(const duet_link_setting *setting, duet_wall_link way, duet_link *link);

#endif

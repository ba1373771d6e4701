/* Curves at a capillary number, on the lattice: a simulation for each branch, or for each steady flow. */
#ifndef DUET_CURVES_FLOODING_H
#define DUET_CURVES_FLOODING_H

#include "curves/laboratory.h"

/* Measures and records the rows, from the folder's checkpoint on. A stop or divergence is left in the
 * outcome. */
duet_status duet_flood_sample(duet_experiment *e, duet_notes *notes, duet_error *err);

#endif

/* How well the pores pass a flow or a solute, as a tensor, with its error. */
#ifndef DUET_PROPERTIES_CONDUCTANCE_H
#define DUET_PROPERTIES_CONDUCTANCE_H

#include "properties/dissipation.h"
#include "properties/estimate.h"

typedef struct {
    duet_estimate tensor[2][2];  /* the mean flux along one axis for a unit force along another */
    duet_estimate inverse[2][2]; /* only if there are two modes */
    int mode_count, spacing;     /* of the grid that gave them */
} duet_conductance;

/* Where pores are many cells wide, the grid is as coarse as it can be while its own error is negligible, or
 * below that from the doubt about the walls. */
duet_status duet_conductance_measure(const duet_islands *islands, const duet_transport *transport,
                                     bool takes_every_cell, duet_conductance *out, duet_error *err);

#endif

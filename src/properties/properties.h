/* The properties of a picture's pores, in the case's units. docs/properties.md defines them. */
#ifndef DUET_PROPERTIES_PROPERTIES_H
#define DUET_PROPERTIES_PROPERTIES_H

#include "properties/pore_sizes.h"

typedef struct {
    size_t pixels[2];
    double pixel;
    bool is_periodic;
    int spacing; /* in cells, of the coarsest grid that gave a result */
    duet_estimate porosity, connected_porosity, specific_surface;
    duet_pore_sizes pore_sizes;
    duet_estimate permeability[2][2], formation_factor[2][2], relative_diffusivity[2][2], tortuosity[2];
    const char *reason; /* why some are 0 or infinite; NULL if none is */
} duet_properties;

/* Roughly the most bytes that measuring takes. */
double duet_properties_memory(const duet_geometry *geometry);

/* Of a geometry without padding, that is periodic along both axes or neither. Its parts are OpenMP tasks,
 * which run side by side if it is called in a parallel region. */
duet_status duet_properties_measure(const duet_geometry *geometry, bool takes_every_cell,
                                    duet_properties *out, duet_error *err);

#endif

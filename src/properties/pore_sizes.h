/* A point's pore size is the diameter of the largest disc that holds it and fits between the walls: the local
 * thickness of Hildebrand & Ruegsegger (1997), J. Microsc. 185, 67. */
#ifndef DUET_PROPERTIES_PORE_SIZES_H
#define DUET_PROPERTIES_PORE_SIZES_H

#include "properties/estimate.h"
#include "properties/pores.h"

enum { DUET_SIZE_MEAN, DUET_SIZE_D10, DUET_SIZE_D50, DUET_SIZE_D90, DUET_SIZE_MEASURES };
enum { DUET_SIZE_CLASSES = 64 };

/* Over the area of all pores. */
typedef struct {
    duet_estimate measures[DUET_SIZE_MEASURES];
    int class_count;
    double class_width; /* class i is centred on i widths */
    double shares[DUET_SIZE_CLASSES];
} duet_pore_sizes;

duet_status duet_pore_sizes_measure(const duet_pores *pores, duet_pore_sizes *out, duet_error *err);

#endif

/* The part of a specimen that the lattice takes, as a grey picture. That keeps its true walls and their
 * contact angles, whatever they came from, and lets them be cut, mirrored and given a reservoir. */
#ifndef DUET_CURVES_REPLICA_H
#define DUET_CURVES_REPLICA_H

#include "curves/specimen.h"

/* The whole specimen; or for steady flows, the part between its margins and the mirror image of that. */
typedef struct {
    const duet_specimen *specimen;
    duet_geometry geometry; /* only its size and cells */
    double *pores, *angles; /* as in a duet_drive */
} duet_replica;

/* Release *out whatever the status. */
duet_status duet_replica_make(const duet_specimen *specimen, duet_replica *out, duet_error *err);
void duet_replica_free(duet_replica *replica);

/* The specimen's cell that one stands for. */
size_t duet_replica_source(const duet_replica *replica, size_t cell);

#endif

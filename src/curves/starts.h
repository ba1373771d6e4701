/* The distributions from which steady flows start: states of a slow drainage, at even steps of saturation. */
#ifndef DUET_CURVES_STARTS_H
#define DUET_CURVES_STARTS_H

#include "curves/course.h"
#include "curves/replica.h"

enum { DUET_MOST_STARTS = 11 };

/* A cell's turn says when the second fluid takes it: by its equilibrium, and within that from the left. */
typedef struct {
    const duet_replica *replica;
    duet_course drainage;
    size_t count;
    uint64_t turns_done[DUET_MOST_STARTS];
} duet_starts;

/* Release out->drainage whatever the status. */
duet_status duet_starts_find(const duet_replica *replica, duet_starts *out, duet_error *err);

/* Fills the replica's cells. */
void duet_start_phase(const duet_starts *starts, size_t number, double *phase);

/* The capillary pressure at which the slow drainage gets there. */
double duet_start_pressure(const duet_starts *starts, size_t number);

#endif

/* The temporal moments of a breakthrough curve. */
#ifndef DUET_POST_MOMENTS_H
#define DUET_POST_MOMENTS_H

#include <stdbool.h>
#include <stddef.h>

/* The curve is measured from its first value. The moments are those of a pulse itself, or of a step's slope,
 * so that both give the distribution of arrival times. */
typedef struct {
    bool is_step;     /* it ends near its largest change */
    bool is_complete; /* the tail that it lacks holds less than about 2% of the mean and the variance */
    bool oscillates;  /* it rises and falls too often for its moments to mean anything */
    double peak;      /* the largest change, as a magnitude */
    double size;      /* a pulse's area, or a step's rise */
    double mean, variance, skewness;
} duet_moments;

/* Times rise and values are finite. The last three members are NaN for a curve that never changes. */
duet_moments duet_moments_of(const double *times, const double *values, size_t count);

#endif

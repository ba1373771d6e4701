#ifndef DUET_PROPERTIES_ESTIMATE_H
#define DUET_PROPERTIES_ESTIMATE_H

/* The error is that from the resolution, in the value's units. It is NaN where the value was not measured. */
typedef struct {
    double value, error;
} duet_estimate;

static inline duet_estimate duet_estimate_times(duet_estimate estimate, double factor) {
    return (duet_estimate){estimate.value * factor, estimate.error * factor};
}

#endif

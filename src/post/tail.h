/* The tail that a breakthrough curve lacks, from the decay of its end. tools/duetlbm/tails.py is its twin. */
#ifndef DUET_POST_TAIL_H
#define DUET_POST_TAIL_H

#include <stdbool.h>
#include <stddef.h>

/* Two or more values, measured from the first. `peak` is their largest change, and is above 0. */
typedef struct {
    const double *times, *values;
    size_t count;
    double peak;
    bool is_step;
} duet_breakthrough;

/* An exponential that follows the last value. `size` is in the units of the curve's area or rise. */
typedef struct {
    double size, decay_time;
    bool is_crest; /* a step that levels off as abruptly as the top of a pulse */
} duet_tail;

/* The standard deviation of white noise. */
double duet_noise_of(const double *values, size_t count);

/* The least tail that the curve's noise and rounding cannot explain. */
duet_tail duet_missing_tail(const duet_breakthrough *curve);

#endif

/* Round tick marks, and the SI prefixes and powers of ten that keep their labels short. */
#ifndef DUET_POST_TICKS_H
#define DUET_POST_TICKS_H

#include "base/text.h"

enum { DUET_MAX_TICKS = 12 };

/* Beyond these a value counts as diverged, or as zero, which keeps sums and tick steps representable. */
#define DUET_HUGE 1e150
#define DUET_TINY 1e-150

/* A tick's value is offset + label * 10^exponent, in the caption's units. */
typedef struct {
    size_t count;
    double values[DUET_MAX_TICKS];
    duet_short_text labels[DUET_MAX_TICKS];
    char caption[160]; /* such as "x (mm)", or with an offset "p - 101325 (mPa)" */
} duet_ticks;

typedef struct {
    const char *symbol, *units; /* units are "" or "1" for a pure number */
    double low, high;           /* finite; if they are equal, there is one tick */
    double least_step;          /* 1 keeps ticks on whole cells; otherwise 0 */
    bool logarithmic;           /* then 0 < low < high */
} duet_axis;

/* Whether the two differ by no more than rounding. */
bool duet_is_uniform(double low, double high);

/* The power of ten, a multiple of 3, in which to state numbers up to this magnitude. */
int duet_display_exponent(double magnitude, const char *units);

/* Ticks 1, 2 or 5 times a power of ten apart: the finest such that there are at most `most`, or if that
 * would leave fewer than two, the coarsest that gives two. A logarithmic axis, unless it is narrow, has ticks
 * at 1, 2 or 5 times powers of ten, and no exponent. */
duet_ticks duet_choose_ticks(const duet_axis *axis, int exponent, size_t most);

/* Moves each end of a range out to a round number if one is very near, so that it gets a tick. */
void duet_round_ends(double *low, double *high);

/* Such as "2.5 ms". Here and on a linear axis, a million seconds or more are in days or years. */
duet_short_text duet_quantity_text(double value, const char *units);

#endif

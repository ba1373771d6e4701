/* The signals of a case that vary in time, each followed at one place through the run. */
#ifndef DUET_PROBLEM_SIGNALS_H
#define DUET_PROBLEM_SIGNALS_H

#include "base/range.h"
#include "case/value.h"

struct duet_problem;

enum { DUET_MOST_FOLLOWED_SIGNALS = 32 };

typedef struct {
    const duet_value *value;
    double at[2];
    bool is_pressure, is_scalar, crosses_side;
    size_t shape;     /* that it is on, or SIZE_MAX */
    duet_range times; /* of the run */
    duet_range range;
    double lowest_at, highest_at; /* times */
} duet_signal;

/* The first so many are followed. The control of the run has to catch what any others do. */
typedef struct {
    duet_signal items[DUET_MOST_FOLLOWED_SIGNALS];
    size_t count;
} duet_signals;

void duet_follow_signals(const struct duet_problem *problem, duet_signals *out);

bool duet_pushes_fluid(const struct duet_problem *problem, const duet_signal *signal);

/* Whether any will yet change by more than this share of its size, before the run ends. */
bool duet_signals_will_change(const struct duet_problem *problem, double now, double share);

/* The time up to which all stay within that share of their sizes, or else the end of those times. An
 * expression is sampled at that spacing, but no more than a million times; a table at its rows too. */
double duet_end_of_calm(const duet_signals *signals, duet_range times, double spacing, double share);

/* Up to a factor. NaN where it is undefined. */
double duet_signal_at(const duet_signal *signal, double time);

/* An expression is sampled at so many times, and a table at its rows. */
enum { DUET_SIGNAL_SAMPLES = 4096 };
double duet_signal_sample_time(const duet_signal *signal, int sample);

/* The first of all that drives a Darcy flow to vary in time, or NULL. */
const duet_value *duet_varying_darcy_signal(const struct duet_problem *problem);

#endif

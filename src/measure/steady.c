#include "measure/steady.h"

#include "base/memory.h"

#include <math.h>

enum { WINDOWS_IN_HISTORY = 8, SHORTEST_WINDOW = 2, WINDOWS_COMPARED = 3 };

/* A field that is dying away is measured against this share of its largest size. */
static const double LEAST_SIZE = 1e-3;
/* A change this many times the noise is trusted to show the rate of decay. */
static const double CLEAN_MARGIN = 10;

duet_status duet_steady_add(duet_steady_history *history, duet_steady_test test, duet_error *err) {
    duet_steady_test *tests =
        duet_grow(history->tests, history->count, &history->capacity, sizeof *tests, err);
    if (!tests) return DUET_E_MEMORY;
    history->tests = tests;
    tests[history->count++] = test;
    return DUET_OK;
}

/* The sum of the `length` changes before test number `end`. */
static double path(const duet_steady_history *history, size_t end, size_t length) {
    double sum = 0;
    for (size_t i = end - length; i < end; i++) sum += history->tests[i].change;
    return sum;
}

static double remaining_path(const duet_steady_history *history, size_t window) {
    const size_t n = history->count;
    const double last = path(history, n, window), middle = path(history, n - window, window);
    if (last == 0) return 0;
    const double ratio = fmax(last / middle, middle / path(history, n - 2 * window, window));
    return ratio < 1 ? last * ratio / (1 - ratio) : INFINITY;
}

/* In tests: the time in which the changes fell by e, over the later half of those that rounding left clean.
 */
static double decay_time(const duet_steady_history *history) {
    size_t end = history->count;
    while (end > 0 && history->tests[end - 1].change <= CLEAN_MARGIN * history->tests[end - 1].noise) end--;
    end = duet_size_min(duet_size_max(end, 2), history->count);
    const size_t window = duet_size_max(end / WINDOWS_IN_HISTORY, 1), middle = end / 2;
    const double fall = log(path(history, middle, window) / path(history, end, window));
    return fall > 0 ? (double)(end - middle) / fall : 0;
}

static double reference_size(const duet_steady_history *history, duet_steady_goal goal) {
    const double least = LEAST_SIZE / fmax(goal.contrast, 1);
    double size = history->tests[history->count - 1].size;
    for (size_t i = 0; i < history->count; i++) size = fmax(size, least * history->tests[i].size);
    return size;
}

/* Corrections hide the slow decay from the history. Viscous modes still take about two intervals, and the
 * density's rounding stays in the velocity. */
static double hidden_stall(const duet_steady_history *history, duet_steady_goal goal) {
    const double size = reference_size(history, goal);
    if (goal.strength == 0 || size == 0) return 0;
    return goal.epsilon * goal.interval + history->tests[history->count - 1].noise * goal.strength / size;
}

duet_steady_verdict duet_steady_judge(const duet_steady_history *history, duet_steady_goal goal) {
    const size_t n = history->count, window = duet_size_max(n / WINDOWS_IN_HISTORY, SHORTEST_WINDOW);
    if (n < WINDOWS_COMPARED * window) return (duet_steady_verdict){DUET_STEADY_NOT_YET, INFINITY};
    const double recent = path(history, n, window);
    const bool shrinking = recent < 0.8 * path(history, n - window, window) && recent > 0;
    const bool in_noise = recent <= (double)window * history->tests[n - 1].noise && !shrinking;

    /* The short window is the first to show a slow mode coming out from under a fast one. */
    const double remaining =
        in_noise ? 0
                 : fmax(remaining_path(history, window), remaining_path(history, duet_divide_up(window, 4)));
    const double estimate = remaining == 0 ? 0 : remaining / reference_size(history, goal);
    /* A mode stops decaying once a step would change it by less than rounding does. */
    const double stall =
        fmax(goal.epsilon / 2 * goal.interval * decay_time(history), hidden_stall(history, goal));

    duet_steady_verdict verdict = {DUET_STEADY_NOT_YET, estimate + stall};
    const bool stuck = (double)n * goal.interval > goal.patience &&
                       path(history, n, n / 4) > 0.9 * path(history, n / 2, n / 4);
    if (verdict.distance <= goal.tolerance)
        verdict.state = DUET_STEADY_REACHED;
    else if (estimate <= stall / 10)
        verdict.state = DUET_STEADY_ROUNDED;
    else if (stuck)
        verdict.state = DUET_STEADY_NOT_CONVERGING;
    return verdict;
}

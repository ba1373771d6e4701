/* Runs shipped cases, and compares what they give with exact and published solutions. */
#ifndef DUET_VALIDATE_VALIDATE_H
#define DUET_VALIDATE_VALIDATE_H

#include "run/run.h"
#include "validate/check.h"

struct duet_trial;

typedef struct {
    const char *name;      /* its case is config/<name>.cfg */
    const char *reference; /* a table in data/reference, or NULL if the answer is a formula */
    duet_status (*measure)(struct duet_trial *trial, duet_error *err);
    const char *title;
    bool only_full;      /* it has no size that a CPU can afford */
    bool double_in_full; /* its finer grid runs in double precision */
} duet_benchmark;

extern const duet_benchmark duet_benchmarks[];
extern const size_t duet_benchmark_count;

/* How a validation keeps the user informed. Every member must be set. */
typedef struct {
    void (*begins)(void *context, const duet_benchmark *benchmark);
    void (*checked)(void *context, const char *quantity, const duet_check *check);
    void (*failed)(void *context, const char *reason); /* the benchmark ends there, and the next one begins */
    void *context;
} duet_validation_listener;

typedef struct {
    const char *const *names; /* none stands for all */
    size_t name_count;
    bool full;
    const char *folder; /* where the results are kept; NULL for a temporary one */
    duet_engine engine;
    duet_listener run_listener;
    duet_validation_listener listener;
} duet_validation;

typedef struct {
    size_t passed, missed; /* checks */
    size_t failed;         /* benchmarks that could not be finished */
    bool interrupted;
} duet_score;

/* An unknown name, or one that needs `full`, is DUET_E_INPUT, and nothing runs. Misses and failed runs are in
 * the score, not errors. */
duet_status duet_validate(const duet_validation *validation, duet_score *score, duet_error *err);

#endif

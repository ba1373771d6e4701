/* Runs every trial case at once, in two sizes, on a GPU that they share. */
#ifndef DUET_TESTS_SIM_BATCH_H
#define DUET_TESTS_SIM_BATCH_H

#include "tests/sim/trial.h"

#include <pthread.h>

/* The last case has species, which share no launch. */
enum { BATCH_SIZES = 2, BATCH_TRIALS = BATCH_SIZES * (TRIAL_COUNT - 1) };

typedef struct {
    char *body;
    const char *precision;
    duet_engine engine;
    pthread_t thread;
} batch_trial;

static pthread_barrier_t all_created;

/* No lattice gets to run before the others are there. */
static inline duet_status create_together(const duet_lattice *lattice, const duet_backend_options *options,
                                          duet_backend **out, duet_error *err) {
    static _Thread_local bool has_waited;
    const duet_status status = duet_cuda_backend()->batched->create(lattice, options, out, err);
    if (!has_waited) pthread_barrier_wait(&all_created);
    has_waited = true;
    return status;
}

static inline void *compare_in_batch(void *context) {
    const batch_trial *trial = context;
    assert_same_bits(trial->body, trial->precision, &trial->engine, 1);
    return NULL;
}

/* The cases take turns in precision, from single if `parity` is 0. */
static inline void assert_same_bits_in_batches(const trial_size sizes[BATCH_SIZES], int parity, int depth) {
    static const char *const images[BATCH_SIZES] = {"grainA.pgm", "grainB.pgm"};
    for (int i = 0; i < BATCH_SIZES; i++) {
        write_grains(sizes[i]);
        ck_assert_int_eq(rename("grains.pgm", images[i]), 0);
    }
    duet_backend_type type = *duet_cuda_backend()->batched;
    type.create = create_together;
    pthread_barrier_init(&all_created, NULL, BATCH_TRIALS);
    batch_trial trials[BATCH_TRIALS];
    for (int i = 0; i < BATCH_TRIALS; i++) {
        const int which = i / BATCH_SIZES;
        trials[i] = (batch_trial){.body = strdup(TRIAL_CASES[which]),
                                  .precision = (which + parity) % 2 ? "double" : "single",
                                  .engine = {&type, {.depth = depth, .lattices = DUET_BATCH}}};
        memcpy(strstr(trials[i].body, "grains.pgm"), images[i % BATCH_SIZES], sizeof "grains" - 1);
        ck_assert_int_eq(pthread_create(&trials[i].thread, NULL, compare_in_batch, &trials[i]), 0);
    }
    for (int i = 0; i < BATCH_TRIALS; i++) {
        pthread_join(trials[i].thread, NULL);
        free(trials[i].body);
    }
    pthread_barrier_destroy(&all_created);
}

#endif

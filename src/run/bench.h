/* Times the solver on a periodic, force-driven flow through random square grains. */
#ifndef DUET_RUN_BENCH_H
#define DUET_RUN_BENCH_H

#include "solver/problem.h"

typedef struct {
    const char *name, *description;
    const char *keys; /* besides those of the flow */
} duet_bench_model;

/* Ends with a row of NULL. */
extern const duet_bench_model duet_bench_models[];

typedef struct {
    size_t nx, ny;
    const duet_bench_model *model;
    duet_precision precision;
    double solid;   /* the fraction of the grains' squares that are solid */
    double seconds; /* to spend on timing */
} duet_bench_case;

typedef struct {
    size_t nx, ny;
    int steps_per_pass;
    double mlups, fluid_mlups; /* million updates a second of all cells, and of fluid cells */
    double bytes_per_update;   /* that a one-step solver would move */
    double bytes_per_cell;     /* of the back end's memory */
    double halo_seconds;       /* of a swap between ranks with nothing to hide behind; 0 on one rank */
    char hardware[320];
} duet_bench_result;

duet_status duet_bench(const duet_engine *engine, duet_bench_case bench, duet_bench_result *out,
                       duet_error *err);

#endif

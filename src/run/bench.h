/* Times the solver on a periodic, force-driven flow through random square grains. */
#ifndef DUET_RUN_BENCH_H
#define DUET_RUN_BENCH_H

#include "solver/problem.h"

typedef struct {
    size_t nx, ny;
    bool has_scalar;
    duet_precision precision;
    double solid;   /* the fraction of the grains' squares that are solid */
    double seconds; /* to spend on timing */
} duet_bench_case;

typedef struct {
    int steps_per_pass;
    double mlups, fluid_mlups; /* million updates a second of all cells, and of fluid cells */
    double bytes_per_update;   /* that a one-step solver would move */
    double bytes_per_cell;     /* of the back end's memory */
    char hardware[320];
} duet_bench_result;

duet_status duet_bench(const duet_engine *engine, duet_bench_case bench, duet_bench_result *out,
                       duet_error *err);

#endif

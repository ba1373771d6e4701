/* The plot that `duet bench` makes. */
#ifndef DUET_POST_SPEED_PICTURE_H
#define DUET_POST_SPEED_PICTURE_H

#include "run/bench.h"

/* Speed against size, beside the roofline in MLUPS. Sorts the results by size. */
duet_status duet_draw_speed(duet_bench_result *results, size_t count, double roofline, const char *details,
                            const char *path, duet_error *err);

#endif

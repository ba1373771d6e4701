/* The cases on whose whole runs speed is judged: in lattice units, with a fixed number of steps. */
#ifndef DUET_VALIDATE_WORKLOADS_H
#define DUET_VALIDATE_WORKLOADS_H

#include "base/error.h"

typedef enum { DUET_IN_ROCK, DUET_AMONG_POSTS, DUET_IN_BOX, DUET_IN_LAYERS } duet_workload_domain;

typedef struct {
    const char *name, *title;
    int bytes_per_update; /* of the populations and the wall bits, in single precision */
    duet_workload_domain domain;
    const char *keys;
} duet_suite_case;

enum { DUET_WORKLOAD_COUNT = 10 };
extern const duet_suite_case duet_workloads[DUET_WORKLOAD_COUNT];

typedef struct {
    bool chosen[DUET_WORKLOAD_COUNT];
    double scale; /* of each side of the lattice. Grains and posts keep their size */
    int steps;
} duet_suite;

/* From names with commas between them; NULL chooses all. */
duet_status duet_suite_choose(duet_suite *suite, const char *names, duet_error *err);

/* Writes NAME.cfg for each chosen workload, and rock.pbm if one needs it. Creates the folder. */
duet_status duet_suite_write(const duet_suite *suite, const char *folder, duet_error *err);

#endif

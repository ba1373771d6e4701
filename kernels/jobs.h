/* What is done to a lattice besides stepping it. Back ends know a job by its domain alone, so a new one is a
 * header in jobs/, a row here and an include in jobs/dispatch.h. */
#ifndef DUET_KERNELS_JOBS_H
#define DUET_KERNELS_JOBS_H

#include <stdbool.h>

typedef enum {
    DUET_EACH_CELL, /* changes the populations, and has no values */
    DUET_EACH_ROW,  /* gives a duet_row_sums for each row */
    DUET_EACH_PORE  /* takes a double for each pore, and gives back the sum of the pore's f */
} duet_job_domain;

/* The job, and its function. */
#define DUET_CELL_JOBS(ROW)                                                                                  \
    ROW(DUET_JOB_START, duet_start_cell)                                                                     \
    ROW(DUET_JOB_SEED_SCALAR, duet_seed_scalar)                                                              \
    ROW(DUET_JOB_SUBTRACT_EQUILIBRIUM, duet_subtract_equilibrium)                                            \
    ROW(DUET_JOB_ADD_EQUILIBRIUM, duet_add_equilibrium)                                                      \
    ROW(DUET_JOB_COUPLE_SPECIES, duet_couple_species)                                                        \
    ROW(DUET_JOB_AVERAGE_STEPS, duet_average_steps)                                                          \
    ROW(DUET_JOB_AVERAGE_FLUXES, duet_average_fluxes)                                                        \
    ROW(DUET_JOB_AVERAGE_RECORDED_STEPS, duet_average_recorded_steps)
#define DUET_ROW_JOBS(ROW)                                                                                   \
    ROW(DUET_JOB_MONITOR, duet_monitor_cell)                                                                 \
    ROW(DUET_JOB_MONITOR_CHANGE, duet_monitor_change)
#define DUET_PORE_JOBS(ROW) ROW(DUET_JOB_CORRECT_PORES, duet_correct_pore)

#define DUET_JOB_NAME(name, function) name,
typedef enum {
    DUET_CELL_JOBS(DUET_JOB_NAME) DUET_ROW_JOBS(DUET_JOB_NAME) DUET_PORE_JOBS(DUET_JOB_NAME) DUET_JOB_COUNT
} duet_job;

/* Some rows take far longer than others, as those of a reaction's front do. */
static inline bool duet_is_uneven(duet_job job) { return job == DUET_JOB_COUPLE_SPECIES; }

#define DUET_JOB_CASE(name, function) case name:
static inline duet_job_domain duet_domain_of(duet_job job) {
    switch (job) {
        DUET_CELL_JOBS(DUET_JOB_CASE) return DUET_EACH_CELL;
        DUET_ROW_JOBS(DUET_JOB_CASE) return DUET_EACH_ROW;
    default: return DUET_EACH_PORE;
    }
}

#endif

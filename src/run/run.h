/* Runs a case into its result folder, or resumes it there. */
#ifndef DUET_RUN_RUN_H
#define DUET_RUN_RUN_H

#include "sim/simulation.h"
#include "store/result.h"

typedef enum { DUET_DONE, DUET_STEADY, DUET_NOT_STEADY, DUET_DIVERGED, DUET_INTERRUPTED } duet_ending;
extern const char *const duet_ending_names[DUET_INTERRUPTED + 1]; /* the summary's status */

/* Of the stage. Towards a steady state, the share of the decades down to the tolerance. */
double duet_share_done(const duet_state *state);

static inline double duet_mlups(const duet_state *state) {
    return 1e-6 * (double)state->nx * (double)state->ny * state->steps_per_second;
}

/* How a run keeps the user informed. Every member must be set. */
typedef struct {
    void (*note)(void *context, duet_severity severity, const char *text);
    void (*stage_begins)(void *context, const duet_simulation *simulation);
    void (*progress)(void *context, const duet_state *state);
    void *context;
} duet_listener;

typedef struct {
    duet_engine engine;
    const char *folder;
    bool overwrite;
    double max_minutes; /* 0: no limit */
    duet_listener listener;
    /* Draws for output.images, which go undrawn if this is NULL. It may be called on the writer's thread. */
    duet_status (*draw)(const duet_result *result, size_t frame, const char *field, const char *title,
                        const char *path, duet_error *err);
    /* May be NULL. It is called at the end, while no other run can have the folder. */
    duet_status (*draw_final)(const char *folder, const char *title, duet_error *err);
} duet_run_options;

/* Values that do not apply are NaN. */
typedef struct {
    duet_ending ending;
    char reason[2200]; /* for any ending but DUET_DONE and DUET_STEADY: what happened, and what to do */
    bool has_frames;
    bool permeability_is_settled;    /* it is of a steady flow */
    const char *why_no_permeability; /* or NULL */
    char remarks[256];               /* the models' lines on the last row */
    uint64_t steps;
    double time, porosity, permeability, steady_distance;
    double seconds, mlups;
    size_t nx, ny;
    int steps_per_pass;
    char hardware[320];
    duet_sample final;
} duet_outcome;

/* Divergence and interruption are endings, not failures. Free outcome->final whatever the status. */
duet_status duet_run_case(const duet_case *spec, const duet_run_options *options, duet_notes *notes,
                          duet_outcome *outcome, duet_error *err);

#endif

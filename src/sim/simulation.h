/* One simulation in memory, as the rest of Duet sees it. include/duet.h has its public calls. */
#ifndef DUET_SIM_SIMULATION_H
#define DUET_SIM_SIMULATION_H

#include "lattice/backup.h"
#include "measure/permeability.h"
#include "measure/sound.h"
#include "measure/watch.h"
#include "sim/schedule.h"

enum { DUET_WATCH_VELOCITY, DUET_WATCH_SCALAR, DUET_WATCHED };

/* A stage's search for its steady state. */
typedef struct {
    duet_steady_history histories[DUET_WATCHED];
    bool has_earlier_fields; /* for the next test to compare with */
    duet_steady_verdict verdict;
} duet_steadiness;

/* What has been seen of a stage on its way to the present step. This and the next are plain numbers, for a
 * checkpoint. Times count from the start point. */
typedef struct {
    double looked_before; /* a step */
    double last_jump;
    double last_shock; /* the step of the latest start, break or change of scales */
    duet_sound_memory sound;
    duet_worst_values worst;
    double has_account, account; /* of the scalar, when last it was changed from outside: see duet_sample */
} duet_course_memory;

enum { DUET_NOT_LOST, DUET_JUST_LOST, DUET_LOST };

typedef struct {
    double futile, time;  /* how many in a row have failed no later than that */
    double start_is_lost; /* the case alone no longer gives the state that the steps began from */
} duet_retries;

/* The problem and the solver are on the heap, since others point to them and a rebuild swaps this whole. */
struct duet_simulation {
    duet_engine engine;
    duet_notes *notes;
    duet_problem *problem;
    duet_range planned_scalars; /* the survey's, before any write */
    struct duet_recast *recast; /* the case and problem of a stage that has its own; or NULL */

    size_t stage_index;
    duet_solver *solver;
    duet_schedule schedule;
    duet_steadiness steadiness;
    duet_course_memory course;
    duet_retries retries;
    struct {
        duet_backup lattice;
        duet_course_memory course;
        double first_pressure;
    } good;                   /* the state to go back to, in the present scales */
    duet_worst_values quoted; /* by the warnings so far */
    struct {
        uint64_t steps;
        double distance, seconds;
    } settled; /* how a frozen flow got there; the seconds are NaN if that was before a checkpoint */

    bool is_examined; /* the present step has been: `totals` are of it, and its test for steadiness is made */
    bool is_restored; /* it comes from a checkpoint, which holds that test */
    duet_totals totals;
    duet_watch_memory memories[DUET_MOST_MODELS];

    duet_sample row;
    bool has_row;        /* since the last write */
    bool row_is_current; /* it is of the present step */
    duet_sample row_before_rebuild;

    bool holds_warnings; /* of extremes, for a client whose many calls make one run */
    bool is_settling;    /* on the next walls, unseen */
    bool is_running;
    duet_status failure; /* after which it cannot go on */
    duet_error cause;

    struct {
        double started_at; /* of the stage, or of the call if that is later; by duet_seconds */
        uint64_t first_step;
        double stepping_seconds, steps; /* of the whole stage */
    } timing;
};

/* What a simulation starts from besides its case. All zero is the case's own start. */
typedef struct {
    duet_given_fields given;
    duet_start_point start;
    const duet_scales *resumed;
    const char *stage;  /* that it is resumed in */
    bool keeps_storage; /* its conducting solids have had their true capacities */

    /* Of walls that grow: their state so far, or the levels of a checkpoint. */
    struct duet_growth_state *growth;
    bool has_moved_walls; /* and nothing else has changed */
    const double *levels, *owners;
    size_t level_count;
} duet_initial_state;

/* Builds the problem, and takes over the given fields. Destroy *out whatever the status: it is NULL, or has
 * the problem as far as it got. */
duet_status duet_simulation_plan(const duet_case *spec, const duet_engine *engine,
                                 duet_initial_state *initial, duet_notes *notes, duet_simulation **out,
                                 duet_error *err);

/* Puts a planned simulation at step 0 of its first stage, or of any. */
duet_status duet_simulation_begin(duet_simulation *simulation, duet_error *err);
duet_status duet_simulation_start_stage(duet_simulation *simulation, size_t stage_index, duet_error *err);

/* The two moves by which a checkpoint does so for any stage: see duet_solver_prepare. `resumed` is for a
 * stage with a case of its own. */
duet_status duet_simulation_prepare(duet_simulation *simulation, size_t stage_index,
                                    const duet_scales *resumed, duet_error *err);
duet_status duet_simulation_attach(duet_simulation *simulation, duet_error *err);

/* Refuses run.from, which only a run into a folder can follow. */
duet_status duet_check_reads_no_result(const duet_case *spec, duet_error *err);

/* From the end of a preliminary stage to step 0 of the next. */
duet_status duet_simulation_next_stage(duet_simulation *simulation, duet_error *err);

static inline bool duet_is_preliminary(const duet_simulation *simulation) {
    return simulation->solver->stage->is_preliminary;
}

/* In its last stage, or before a rebuild. */
static inline bool duet_has_stepped(const duet_simulation *simulation) {
    return !duet_is_preliminary(simulation) && duet_solver_step(simulation->solver) > 0;
}

/* Refuses a simulation that is taking steps, or has failed. */
duet_status duet_check_idle(const duet_simulation *simulation, duet_error *err);

/* Takes any preliminary stages, and examines the present step. */
duet_status duet_make_readable(duet_simulation *simulation, duet_error *err);

/* The stored field of that name, for an array of `count` values. */
duet_status duet_find_stored(const duet_simulation *simulation, const char *name, size_t count,
                             const duet_field **field, duet_error *err);

/* Makes simulation->row that of the present step, which must have been examined. */
duet_status duet_update_row(duet_simulation *simulation, duet_error *err);

/* Likewise, with the number of drops even where the series goes without. */
duet_status duet_complete_row(duet_simulation *simulation, duet_error *err);

/* At an examined step; NaN unless the case defines it. */
duet_status duet_simulation_permeability(duet_simulation *simulation, duet_permeability *out,
                                         duet_error *err);

#endif

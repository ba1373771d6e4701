/* A stage of a run. Models list the stages, and a checkpoint can hold any of them. */
#ifndef DUET_PROBLEM_STAGE_H
#define DUET_PROBLEM_STAGE_H

#include "case/case.h"
#include "problem/field.h"

struct duet_solver;
struct duet_stage_end;

enum { DUET_MOST_STAGES = 8, DUET_MOST_FINDINGS = 4 };

typedef struct {
    const char *name; /* in checkpoints, and so part of the file format */
    bool steps_f, steps_g;
    bool solves_flow;    /* on the host, by Darcy's law; the lattice has only any scalar to step */
    bool is_preliminary; /* it runs until its flow is steady, has no output, and its time means nothing */

    /* Each of the rest may be NULL. */
    bool (*is_needed)(const duet_problem *problem);

    /* For a stage that solves a flow of its own: changes a copy of the case, of which no other model is used.
     */
    void (*recast)(const duet_problem *problem, duet_case *spec);

    /* Makes its solver from the one that the stage before left. Without this, it starts from the initial
     * fields. */
    duet_status (*take_over)(struct duet_solver *solver, duet_error *err);
    double (*expected_dt)(const duet_problem *problem); /* if that is where its time step is chosen */
    double (*dt_for)(const duet_problem *problem, double max_speed, double rms_speed); /* likewise */

    /* Of a preliminary stage: keeps what it has found, and says whether the next stage may follow. */
    duet_status (*conclude)(const struct duet_stage_end *end, bool *goes_on, duet_error *err);
    size_t finding_count;      /* numbers that it leaves in the problem, and so in checkpoints */
    const char *unsteady_cure; /* for a flow that will not settle */
} duet_stage;

/* Steps all that the case has, from its initial fields. */
extern const duet_stage duet_coupled_stage;

/* Takes the place of all others in Darcy's regime. */
extern const duet_stage duet_darcy_stage;

#endif

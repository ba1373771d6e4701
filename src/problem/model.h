/* A model: the keys, fields, columns and hooks of one part of the physics. Each is a folder of src/models.
 *
 * A case uses the models whose groups it gives. Their hooks are called in the order of the registry, and any
 * but `declare` may be NULL. */
#ifndef DUET_PROBLEM_MODEL_H
#define DUET_PROBLEM_MODEL_H

#include "base/text.h"
#include "case/schema.h"
#include "problem/stage.h"

struct duet_column;
struct duet_lattice;
struct duet_link_setting;
struct duet_physics;
struct duet_sample;
struct duet_scales;
struct duet_solver;
struct duet_watch;

/* What `duet bench --model NAME` adds to a forced, periodic flow. */
typedef struct {
    const char *name, *description, *keys;
} duet_bench_model;

/* How fast a flow is and how widely its pressure spreads, in the case's units, by estimate or by measure. */
typedef struct {
    double speed, pressure_spread;
    const char *verb; /* "will reach about", or "has reached" */
} duet_flow_extremes;

typedef duet_status duet_check_keys_hook(const duet_reader *reader);
typedef void duet_declare_hook(const duet_case *spec, struct duet_physics *physics);
typedef duet_status duet_survey_hook(duet_problem *problem, duet_error *err);
typedef void duet_estimate_hook(duet_problem *problem);
typedef double duet_longest_dt_hook(const duet_problem *problem);
typedef void duet_choose_scales_hook(const duet_problem *problem, struct duet_scales *scales);
typedef duet_status duet_check_hook(const duet_problem *problem, duet_notes *notes, duet_error *err);
typedef void duet_set_coefficients_hook(const duet_problem *problem, const duet_stage *stage,
                                        struct duet_lattice *lattice);
typedef void duet_set_links_hook(struct duet_link_setting *setting);
typedef duet_status duet_plan_host_work_hook(struct duet_solver *solver, duet_error *err);
typedef duet_status duet_write_cells_hook(struct duet_solver *solver, duet_error *err);
typedef void duet_warn_hook(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes);
typedef void duet_watch_hook(const struct duet_watch *watch);
typedef double duet_settling_steps_hook(const duet_problem *problem, const duet_stage *stage);
typedef void duet_cure_hook(const duet_problem *problem, bool g_alone, duet_text *text);
typedef double duet_permeability_hook(const duet_problem *problem);
typedef void duet_describe_hook(const duet_problem *problem, duet_text *text);
typedef void duet_describe_stage_hook(const duet_problem *problem, const duet_stage *stage, duet_text *text);
typedef void duet_describe_outcome_hook(const duet_problem *problem, const struct duet_sample *last_row,
                                        duet_text *text);

typedef struct duet_model {
    duet_key_group keys;
    /* Each of these three may be NULL, and ends with a row that has no name. */
    const duet_field *fields;
    const struct duet_column *columns;
    const duet_bench_model *benchmarks;

    const char *carries; /* what g is to it, such as "a scalar". A case has at most one such model */
    bool is_of_species;  /* each has its own fields and columns, named for it */
    bool has_subgrid_pores, needs_resolved_pores;

    /* From the case alone. */
    /* A model that stands in for this one, with the same keys and the same names in results; or NULL. */
    const struct duet_model *(*other_form)(const duet_case *spec);
    duet_check_keys_hook *check_keys;
    duet_declare_hook *declare;

    /* Making the problem, in this order. */
    duet_survey_hook *survey;         /* its fields, before the sides are scanned */
    duet_survey_hook *survey_species; /* on the first species alone, once all have been scanned */
    duet_estimate_hook *estimate;     /* what it adds to the flow that they drive */
    duet_longest_dt_hook *longest_dt;
    duet_choose_scales_hook *choose_scales; /* given dt */
    duet_check_hook *check;

    /* Lowering it to a stage's lattice, in this order. A model that carries g sits out a stage without g. */
    duet_set_coefficients_hook *set_coefficients;
    duet_set_links_hook *set_links;
    duet_plan_host_work_hook *plan_host_work;
    duet_write_cells_hook *write_cells; /* its fixed numbers per cell */

    /* While it runs. `warn` is called with the estimates, and at the end with what was worse. */
    duet_warn_hook *warn;
    duet_watch_hook *watch;
    duet_settling_steps_hook *settling_steps; /* a few times its slowest mode */
    /* What would most likely have prevented divergence. The last model to add any text has its way. */
    duet_cure_hook *cure;
    duet_permeability_hook *permeability; /* if it knows better than the last step; or else NaN */

    /* For people, as lines of DUET_LABEL. The first only adds to the flow's line of estimates. */
    duet_describe_hook *describe_estimates;
    duet_describe_hook *describe;
    duet_describe_stage_hook *describe_stage;
    duet_describe_outcome_hook *describe_outcome;
} duet_model;

static inline bool duet_takes_part(const duet_model *model, const duet_stage *stage) {
    return !model->carries || stage->steps_g;
}

#endif

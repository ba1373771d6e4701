/* One stage of a problem, live on a back end. */
#ifndef DUET_LATTICE_SOLVER_H
#define DUET_LATTICE_SOLVER_H

#include "kernels/slab.h"
#include "lattice/engine.h"
#include "lattice/mesh.h"

typedef struct duet_solver duet_solver;

/* Work on the host between passes, at steps that follow from the case alone. All zero if there is none. */
typedef struct {
    uint64_t interval;                                           /* in steps */
    duet_status (*before)(duet_solver *solver, duet_error *err); /* each interval's first step; may be NULL */
    duet_status (*after)(duet_solver *solver, duet_error *err);  /* its last, which is taken by itself */
    /* Of a flow that the host solves. */
    duet_status (*well_head)(duet_solver *solver, size_t well, double *head, duet_error *err);
    void *state;
    void (*release)(void *state);
    void *memory; /* doubles that a checkpoint must keep */
    size_t memory_bytes;
} duet_host_work;

struct duet_solver {
    duet_problem *problem;
    duet_engine engine;
    const duet_stage *stage;
    duet_mesh mesh;
    duet_host_work work;
    duet_backend *backend;
    uint64_t step;       /* within the stage, and since any rebuild */
    duet_tally *tallies; /* the host's copy */
    duet_row_sums *row_sums;
    double *boundary_rows;
    duet_row_sums sums;  /* as last monitored */
    double slowest_port; /* the largest d of lattice/conduction.c, or 0 */

    /* See problem/species.h. What a function below does to the first of a chain, it does to all, but for
     * those that move an array or say so. */
    duet_solver *next;
    int coupling_interval; /* of the first: in steps, or 0 */
    double reacted_until;  /* likewise: the time that the populations' reactions have reached */
};

static inline duet_solver *duet_species_solver(duet_solver *first, size_t species) {
    while (first->problem->physics.species < species) first = first->next;
    return first;
}

/* A solver is made in two moves, so that a frozen stage's links can get their fluxes in between. It must stay
 * where it is, and is released with duet_solver_close whatever the status. */
duet_status duet_solver_prepare(duet_solver *solver, duet_problem *problem, const duet_engine *engine,
                                const duet_stage *stage, duet_error *err);
duet_status duet_solver_attach(duet_solver *solver, duet_error *err);
void duet_solver_close(duet_solver *solver);

/* The current step and its time, as the user counts them. */
uint64_t duet_solver_step(const duet_solver *solver);
double duet_solver_time(const duet_solver *solver);

/* The time of the solver's step 0, had all steps been as long as they are now. */
double duet_solver_origin(const duet_solver *solver);

/* Puts the stage at step 0, from the initial fields of what it steps. */
duet_status duet_solver_start(duet_solver *solver, duet_error *err);

/* From a field to the array that the start reads it from. */
duet_conversion duet_initial_conversion(const duet_problem *problem, const duet_field *field);

/* Whether the stage steps the population that the field belongs to. */
bool duet_solver_steps(const duet_solver *solver, const duet_field *field);

/* Returns when the steps are done. Fields and tallies stand for the last step that was recorded. */
duet_status duet_solver_advance(duet_solver *solver, uint32_t steps, bool record, duet_error *err);

/* The same for that one lattice, with no coupling. */
duet_status duet_solver_advance_alone(duet_solver *solver, uint32_t steps, bool record, duet_error *err);

duet_status duet_solver_run_job(duet_solver *solver, duet_job job, duet_error *err); /* one on cells */

/* Puts the populations in equilibrium with the fields, at the present step. */
duet_status duet_solver_take_up_fields(duet_solver *solver, duet_error *err);

/* Whole rows of an array in the lattice's precision. Solid cells come back as 0. */
duet_status duet_solver_move_rows(duet_solver *solver, int array, size_t first_row, size_t rows, void *values,
                                  duet_transfer way, duet_error *err);

/* Whole rows of an output field, in the case's units, as floats or doubles of that size. Solid cells are 0.
 */
duet_status duet_solver_output_rows(duet_solver *solver, const duet_field *field, duet_interval rows,
                                    void *values, size_t size, duet_error *err);

/* Any rect of an array as doubles, in lattice units. Solid cells come back as 0. */
duet_status duet_solver_read(duet_solver *solver, int array, duet_rect rect, double *values, duet_error *err);

/* Likewise whole rows, which may wrap round the top. */
duet_status duet_solver_read_rows(duet_solver *solver, int array, duet_interval rows, double *values,
                                  duet_error *err);

/* Sets an array to (cells - offset) / scale. */
duet_status duet_solver_write(duet_solver *solver, duet_conversion conversion, duet_cells cells,
                              duet_error *err);

/* Likewise, and then frees the cells. It takes the status of making them, and passes a failure on. */
duet_status duet_solver_write_and_free(duet_solver *solver, duet_status status, duet_conversion conversion,
                                       const duet_cells *cells, duet_error *err);

/* Likewise whole rows, with `cells` starting at the first of them. */
duet_status duet_solver_write_rows(duet_solver *solver, duet_conversion conversion, size_t first_row,
                                   size_t rows, duet_cells cells, duet_error *err);

duet_status duet_solver_send_tallies(duet_solver *solver, duet_error *err);

/* Of that one lattice: after they have changed, and before any job or step that reads them. */
duet_status duet_solver_send_held_values(duet_solver *solver, duet_error *err);

#endif

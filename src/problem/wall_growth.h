/* Solids that dissolve and grow. Their state outlasts the problems that are made for each place of the walls.
 */
#ifndef DUET_PROBLEM_WALL_GROWTH_H
#define DUET_PROBLEM_WALL_GROWTH_H

#include "problem/problem.h"

/* Plain numbers, for a checkpoint. Its order is part of the file format. */
typedef struct {
    double moves;                           /* how many lattices have been made since the first */
    double wall_length, permeability;       /* on the present one; the first is in cells */
    double solid_cells, sample_solid_cells; /* the sums of the solid fractions, as of the last look */
    double reach;                  /* what the solute's whole range would do to the solid, per volume */
    double next_look, looked_at;   /* the first step that may have one; the time of the last */
    double has_account, account;   /* the solute inside, plus all that has left or gone into the solid */
    double is_steady, is_stuck;    /* at the last look: the solute is, and nothing reacts */
    double last_uptake, last_leap; /* in cells a unit of time; when the leap from there began */
    double landed_on;              /* the step at which it ended */
    double has_ended;              /* the walls can go no further */
} duet_growth_memory;

typedef struct duet_growth_state {
    size_t users;
    duet_geometry first; /* the case's own, with nothing but its solid cells */
    uint32_t *owners;
    double *levels;  /* see geometry/level_set.h */
    double *built;   /* the same, as the lattice has them */
    double *earlier; /* what each column of the series had added up before this lattice */
    size_t earlier_count;
    duet_growth_memory memory;
} duet_growth_state;

/* Gives a problem that has the case's own geometry its state, and that state's geometry instead. An `earlier`
 * state goes on, if it began with the same solids; `built` and `owners` are from a checkpoint. Any may be
 * NULL. */
duet_status duet_begin_growth(duet_problem *problem, duet_growth_state *earlier, const double *built,
                              const double *owners, duet_error *err);

/* The same for a problem that has no geometry yet. */
duet_status duet_follow_growth(duet_problem *problem, duet_growth_state *state, duet_error *err);

void duet_release_growth(duet_growth_state *state);

/* For a lattice that counts its steps and totals from 0, and whose solute may be another. */
static inline void duet_forget_looks(duet_growth_state *state, double time) {
    state->earlier_count = 0;
    state->memory.next_look = state->memory.has_account = state->memory.is_steady =
        state->memory.last_uptake = 0;
    state->memory.looked_at = time;
}

/* The solids as the case draws them. */
static inline const duet_geometry *duet_first_geometry(const duet_problem *problem) {
    return problem->growth ? &problem->growth->first : &problem->geometry;
}

/* To that step, which then has a row whatever their spacing. */
static inline bool duet_has_just_leapt(const duet_problem *problem, uint64_t step) {
    return problem->growth && step > 0 && problem->growth->memory.landed_on == (double)step;
}

/* Sets the memory's sums from the levels. */
void duet_add_up_solids(duet_growth_state *state);

/* The steps from one look at the walls to the next. */
uint64_t duet_look_spacing(const duet_problem *problem, double dt, uint64_t usual);

#endif

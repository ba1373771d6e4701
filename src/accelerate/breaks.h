/* Finds the steps at which a signal jumps or kinks enough to be heard. */
#ifndef DUET_ACCELERATE_BREAKS_H
#define DUET_ACCELERATE_BREAKS_H

#include "lattice/solver.h"

typedef enum { DUET_NO_BREAK, DUET_KINK, DUET_JUMP } duet_break_kind;

typedef struct {
    duet_break_kind kind;
    bool pushes_fluid;
} duet_break;

/* Between the solver's last step and its next. */
duet_break duet_break_now(const duet_solver *solver);

/* The first step with one after the present step and before `end`, or else `end`. */
uint64_t duet_next_break(const duet_solver *solver, uint64_t end);

#endif

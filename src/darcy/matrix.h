/* The equations for a change of the potentials. */
#ifndef DUET_DARCY_MATRIX_H
#define DUET_DARCY_MATRIX_H

#include "darcy/volumes.h"
#include "linear/equations.h"

/* Starts as {0}. */
typedef struct {
    duet_equations *equations;
    double scale;        /* that they have been divided by */
    double storage_rate; /* one over the time of an implicit step; 0 for a steady flow */
} duet_darcy_matrix;

/* Replaces what *matrix held. Release it whatever the status. */
duet_status duet_darcy_matrix_build(const duet_volumes *volumes, const double *conductance,
                                    double storage_rate, bool is_solved_often, duet_darcy_matrix *matrix,
                                    duet_error *err);
void duet_darcy_matrix_free(duet_darcy_matrix *matrix);

#endif

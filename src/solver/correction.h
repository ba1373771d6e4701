/* Spreads pressure through a pore space at once, where the lattice would take very long.
 *
 * A pore that gains mass has too low a pressure. Its network tells what change of the pressures would carry
 * those gains away, and the lattice gets that change. A steady flow gains nothing, so it is left as it is,
 * however rough the network. */
#ifndef DUET_SOLVER_CORRECTION_H
#define DUET_SOLVER_CORRECTION_H

#include "solver/darcy.h"

/* All that a checkpoint has to keep, as plain numbers. */
typedef struct {
    double made;        /* corrections so far; the first only weighs the pores */
    double halvings;    /* of their strength */
    double energies[2]; /* the most that a correction held in this round, and in the one before */
    double masses[];    /* of each pore, after the last one */
} duet_correction_memory;

typedef struct {
    duet_network network;
    duet_darcy *darcy;
    duet_correction_memory *memory;
    size_t memory_bytes;
    double *gains, *rises;
} duet_corrector;

/* Shows the pores to the lattice. It must stay where it is, and is released whatever the status. */
duet_status duet_corrector_build(const duet_problem *problem, duet_lattice *lattice, duet_corrector *out,
                                 duet_error *err);
void duet_corrector_free(duet_corrector *corrector);

/* To be called before each stretch of steps. */
duet_status duet_correct_pressure(duet_corrector *corrector, const duet_problem *problem,
                                  duet_backend *backend, duet_error *err);

/* The share of the network's answer that the lattice gets. */
double duet_correction_strength(const duet_corrector *corrector);

#endif

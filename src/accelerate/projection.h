/* Makes a vector field free of divergence, by taking off the gradient of a potential: Chorin (1968), Math.
 * Comput. 22, 745. The potential is that of a pore network, whose pores are single cells on all but large
 * lattices. Lattice units. */
#ifndef DUET_ACCELERATE_PROJECTION_H
#define DUET_ACCELERATE_PROJECTION_H

#include "accelerate/network_solver.h"
#include "lattice/solver.h"

typedef struct {
    double centre[2], mobility; /* the latter summed over its cells */
    double drive[2];            /* times the mobility, summed likewise */
    double moment[2]; /* of what leaves it, about its centre: its cells' velocities add up to this */
} duet_pore_flow;

/* Between two solves, the caller adds to the pores' drives, moments and gains. */
typedef struct {
    const duet_solver *solver;
    duet_network network;
    duet_network_solver *equations;
    duet_pore_flow *pores;
    double *gains; /* what enters each pore; after a solve, its potential */
} duet_projection;

/* A cell's resistivity is 1 plus `time` times its drag. Release *out whatever the status. */
duet_status duet_projection_open(const duet_solver *solver, double time, duet_projection *out,
                                 duet_error *err);
void duet_projection_close(duet_projection *projection);

void duet_projection_clear(duet_projection *projection);

/* Adds what leaves a cell through the face along direction i to its pore's moment. */
void duet_add_outflow_moment(duet_projection *projection, size_t cell, int i, double outflow);

/* Rows of boundary values. NULL stands for 0. */
typedef struct {
    const double *inflows, *densities;
    double density_offset;
} duet_projection_sides;

/* Finds the potential, and adds the flow of that and of the drives to the moments. */
void duet_project(duet_projection *projection, duet_projection_sides sides);

/* After a solve, in a fluid cell. */
double duet_projected_velocity(const duet_projection *projection, size_t cell, int axis);
double duet_projected_potential(const duet_projection *projection, size_t x, size_t y);

#endif

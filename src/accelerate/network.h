/* A coarse model of the pore space. Each body of fluid within a square block of cells is a pore, and a throat
 * joins two pores that touch. Cells that differ much in tightness make separate pores. Lattice units. */
#ifndef DUET_ACCELERATE_NETWORK_H
#define DUET_ACCELERATE_NETWORK_H

#include "kernels/params.h"
#include "problem/problem.h"

typedef struct {
    double cells;
    double to_face[DUET_SIDES]; /* its resistance from the middle to each face, in cells like those on that
                                   face */
    double middle[2];
    double opening; /* its conductance to the sides that hold a pressure */
    size_t region;
} duet_pore;

/* A conductance is the flow rate times the viscosity, over the difference in pressure. */
typedef struct {
    int32_t pores[2]; /* in the order of the axis */
    int axis;
    double conductance;
} duet_throat;

typedef struct {
    duet_pore *pores;
    duet_throat *throats; /* two pores may share several */
    size_t pore_count, throat_count;
    size_t *first_runs; /* pore_count + 1 */
    duet_cell_run *runs;
    float *resistivity;      /* of each cell; NULL stands for 1 */
    int32_t *labels;         /* each cell's pore, plus 1 */
    const double *tightness; /* of each cell, or NULL; not owned */
    size_t nx;
} duet_network;

/* Sides of blocks, which grow with the lattice so that the network stays quick to solve. The second is for
 * corrections of the pressure. */
size_t duet_finest_block(const duet_geometry *geometry);
size_t duet_network_block(const duet_geometry *geometry);

/* The network starts as 0 but for its resistivity, which it owns. Release it whatever the status. */
duet_status duet_network_build(const duet_problem *problem, size_t block, duet_network *network,
                               duet_error *err);

static inline double duet_resistivity_at(const duet_network *network, size_t cell) {
    return network->resistivity ? network->resistivity[cell] : 1;
}

/* From the middle of a cell's pore, through that cell, to the face on one side. */
double duet_resistance_to(const duet_network *network, size_t cell, int side);

/* Releases the resistivity and the labels. */
void duet_network_forget_cells(duet_network *network);

/* The network of a creeping flow. `tightness` may be NULL. Release *out whatever the status. */
duet_status duet_creeping_network(const duet_problem *problem, const double *tightness, duet_network *out,
                                  duet_error *err);
void duet_network_free(duet_network *network);

#endif

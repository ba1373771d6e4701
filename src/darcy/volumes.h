/* A problem's cells as finite volumes, with two-point fluxes and harmonic means: Aziz & Settari (1979),
 * Petroleum Reservoir Simulation, chapter 3.
 *
 * All is in the case's units. A potential is a pressure over the density, less its hydrostatic part and its
 * offset. A flux is a volume a second, for each unit of the mean thickness. */
#ifndef DUET_DARCY_VOLUMES_H
#define DUET_DARCY_VOLUMES_H

#include "problem/cells.h"
#include "problem/points.h"

/* A face on a side or on a shape, through which fluid passes. */
typedef struct {
    int cell;
    int axis, outward; /* 1 or -1 */
    int side;          /* or -1 */
    const duet_condition *condition;
    double at[2];
    bool holds_pressure;
} duet_opening;

/* Face 2 c + axis leads from cell c to the next along that axis. The openings follow, and lead out. */
typedef struct {
    const duet_problem *problem;
    int nx, ny, cells, faces;
    int *beyond;         /* each face's other cell, or -1 */
    double *conductance; /* 0 where no pressure drives a flux */
    duet_opening *openings;
    size_t opening_count;
    duet_well_cell *wells;     /* each well's weights add up to 1 */
    double *well_conductances; /* of those cells: the geometric mean of the two axes */
    size_t well_count;
    duet_cells thickness; /* over its mean */
    double mean_thickness;
    double *storage; /* volume for each unit of potential; NULL if there is none */
    double *inertia; /* Forchheimer's drop across half a cell, over the flux squared; NULL likewise */
    /* Regions with neither a pressure nor storage, whose potential has no level of its own. */
    int *sealed_region; /* of each cell, or -1; NULL if there are none */
    int sealed_count;
} duet_volumes;

/* Release *out whatever the status. */
duet_status duet_volumes_build(const duet_problem *problem, duet_volumes *out, duet_error *err);
void duet_volumes_free(duet_volumes *volumes);

static inline int duet_first_opening(const duet_volumes *volumes) { return 2 * volumes->cells; }

static inline int duet_cell_of_face(const duet_volumes *volumes, int face) {
    const int opening = face - duet_first_opening(volumes);
    return opening < 0 ? face / 2 : volumes->openings[opening].cell;
}

static inline int duet_axis_of_face(const duet_volumes *volumes, int face) {
    const int opening = face - duet_first_opening(volumes);
    return opening < 0 ? face % 2 : volumes->openings[opening].axis;
}

/* The mean of the fluxes through each cell's two faces on an axis, at 2 c + axis. */
void duet_cell_fluxes(const duet_volumes *volumes, const double *face_fluxes, double *out);

#endif

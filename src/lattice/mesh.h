/* A stage's lattice: each cell's walls and role, the special links, and the boundary values and meters behind
 * them.
 */
#ifndef DUET_LATTICE_MESH_H
#define DUET_LATTICE_MESH_H

#include "lattice/meters.h"

typedef struct {
    duet_lattice lattice;
    duet_boundary_values boundary_values;
    duet_meters meters;
    double *tightness; /* see duet_tightness_of_cells */
    uint64_t
        *link_keys; /* 9 x the cell's index + the direction, 0 for a well; they rise with the link's index */
} duet_mesh;

/* A lattice with its variant, size and precision set, and no arrays yet. */
duet_lattice duet_lattice_outline(const duet_problem *problem, const duet_stage *stage, size_t nx, size_t ny);

/* Release *out whatever the status. */
duet_status duet_mesh_build(const duet_problem *problem, const duet_stage *stage, duet_mesh *out,
                            duet_error *err);
void duet_mesh_free(duet_mesh *mesh);

/* NULL if that link is not special. */
duet_link *duet_mesh_link(const duet_mesh *mesh, uint64_t key);

#endif

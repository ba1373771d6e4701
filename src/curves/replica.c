#include "curves/replica.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define PURPOSE "the sample's picture"

/* In cells. It keeps each centre on its own side of a wall. */
static const double LEAST_DISTANCE = 0.01;

size_t duet_replica_source(const duet_replica *replica, size_t cell) {
    const duet_specimen *specimen = replica->specimen;
    if (!duet_has_steady_rows(specimen)) return cell;
    const size_t nx = replica->geometry.nx, x = cell % nx;
    return cell / nx * specimen->geometry.nx + specimen->margin + duet_size_min(x, nx - 1 - x);
}

/* A cell's share of fluid is a half, plus the distance from its centre to the nearest wall. */
static void shade(const duet_pores *pores, double *shares) {
    const duet_geometry *geometry = pores->geometry;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++) shares[cell] = !geometry->solid[cell];
    for (size_t i = 0; i < pores->wall_count; i++) {
        const duet_pore_wall *wall = &pores->walls[i];
        const size_t solid = duet_geometry_neighbour(geometry, wall->cell, duet_way_step(wall->way, 0),
                                                     duet_way_step(wall->way, 1));
        shares[wall->cell] =
            fmin(shares[wall->cell], 0.5 + fmax(wall->distance * wall->facing, LEAST_DISTANCE));
        shares[solid] = fmax(shares[solid], 0.5 - fmax((1 - wall->distance) * wall->facing, LEAST_DISTANCE));
    }
}

static void copy_cells(duet_replica *replica, const double *shares) {
    const duet_specimen *specimen = replica->specimen;
    duet_geometry *geometry = &replica->geometry;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++) {
        const size_t source = duet_replica_source(replica, cell);
        geometry->solid[cell] = specimen->geometry.solid[source];
        geometry->fluid_cells += !geometry->solid[cell];
        replica->pores[cell] = shares[source];
        if (replica->angles)
            replica->angles[cell] = fmin(acos(specimen->cosines.values[source]) * 180 / M_PI, 180);
    }
    geometry->porosity = (double)geometry->fluid_cells / (double)(geometry->nx * geometry->ny);
}

duet_status duet_replica_make(const duet_specimen *specimen, duet_replica *out, duet_error *err) {
    const duet_geometry *whole = &specimen->geometry;
    const size_t nx = duet_has_steady_rows(specimen) ? 2 * (whole->nx - 2 * specimen->margin) : whole->nx,
                 cells = nx * whole->ny;
    *out = (duet_replica){specimen, .geometry = {whole->spec, nx, whole->ny, .dx = whole->dx}};
    out->geometry.solid = duet_allocate(cells, 1, PURPOSE, err);
    out->pores = duet_allocate(cells, sizeof *out->pores, PURPOSE, err);
    if (!out->geometry.solid || !out->pores) return DUET_E_MEMORY;
    if (specimen->cosines.values && !(out->angles = duet_allocate(cells, sizeof *out->angles, PURPOSE, err)))
        return DUET_E_MEMORY;
    double *shares = duet_allocate(whole->nx * whole->ny, sizeof *shares, PURPOSE, err);
    if (!shares) return DUET_E_MEMORY;
    shade(&specimen->pores, shares);
    copy_cells(out, shares);
    free(shares);
    return DUET_OK;
}

void duet_replica_free(duet_replica *replica) {
    free(replica->geometry.solid);
    free(replica->pores);
    free(replica->angles);
}

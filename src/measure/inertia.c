#include "measure/inertia.h"

#include "base/memory.h"
#include "problem/hydrostatics.h"

#include <math.h>
#include <stdlib.h>

enum { BAND_ROWS = 64 };
enum { UX, UY, PRESSURE, FIELDS };

/* Rows of the sample, in lattice units. */
typedef struct {
    duet_rect rect;
    double *fields[FIELDS];
} band;

typedef struct {
    double inertia, drive;
} squares;

static bool has_fluid_all_round(const duet_geometry *geometry, size_t cell) {
    const uint8_t *solid = geometry->solid + cell;
    return !(solid[0] || solid[-1] || solid[1] || solid[-(ptrdiff_t)geometry->nx] || solid[geometry->nx]);
}

static void add_inner_cells(const duet_solver *solver, const band *rows, squares *sums) {
    const duet_problem *problem = solver->problem;
    const duet_units units = duet_units_of(problem, solver->stage);
    const double per_inertia = units.velocity * units.velocity / (2 * units.dx),
                 per_gradient = units.pressure / (2 * units.dx * problem->spec->flow.density);
    const size_t width = (size_t)rows->rect.width, strides[2] = {1, width};
    for (size_t y = 1; y + 1 < (size_t)rows->rect.height; y++) {
        const size_t first_cell = ((size_t)rows->rect.y + y) * problem->geometry.nx + (size_t)rows->rect.x;
        for (size_t x = 1, i = y * width + 1; x + 1 < width; x++, i++) {
            if (!has_fluid_all_round(&problem->geometry, first_cell + x)) continue;
            for (int axis = 0; axis < 2; axis++) {
                const double *u = rows->fields[UX + axis], *p = rows->fields[PRESSURE];
                const double inertia = per_inertia * (rows->fields[UX][i] * (u[i + 1] - u[i - 1]) +
                                                      rows->fields[UY][i] * (u[i + width] - u[i - width]));
                const double drive = duet_net_acceleration(problem, &problem->scales.hydrostatics, axis) -
                                     per_gradient * (p[i + strides[axis]] - p[i - strides[axis]]);
                sums->inertia += inertia * inertia;
                sums->drive += drive * drive;
            }
        }
    }
}

static duet_status add_bands(duet_solver *solver, band *rows, squares *sums, duet_error *err) {
    static const int arrays[FIELDS] = {DUET_UX, DUET_UY, DUET_DENSITY};
    const duet_geometry *geometry = &solver->problem->geometry;
    for (size_t y = geometry->sample_from[1]; y + 2 < geometry->sample_to[1]; y += BAND_ROWS - 2) {
        rows->rect.y = (int32_t)y;
        rows->rect.height = (int32_t)duet_size_min(BAND_ROWS, geometry->sample_to[1] - y);
        for (int i = 0; i < FIELDS; i++)
            DUET_TRY(duet_solver_read(solver, DUET_FIRST_FIELD_ARRAY + arrays[i], rows->rect, rows->fields[i],
                                      err));
        add_inner_cells(solver, rows, sums);
    }
    return DUET_OK;
}

duet_status duet_solver_inertial_share(duet_solver *solver, double *share, duet_error *err) {
    if (solver->stage->solves_flow) { /* whose only inertia is Forchheimer's term */
        *share = solver->problem->physics.inertial_resistivity != NULL;
        return DUET_OK;
    }
    const duet_geometry *geometry = &solver->problem->geometry;
    const size_t width = geometry->sample_to[0] - geometry->sample_from[0],
                 count = width * duet_size_min(BAND_ROWS, geometry->ny);
    double *memory = duet_allocate(count, FIELDS * sizeof *memory, "the permeability", err);
    if (!memory) return DUET_E_MEMORY;
    band rows = {{.x = (int32_t)geometry->sample_from[0], .width = (int32_t)width},
                 {memory, memory + count, memory + 2 * count}};
    squares sums = {0};
    const duet_status status = add_bands(solver, &rows, &sums, err);
    free(memory);
    *share = sqrt(sums.inertia / sums.drive);
    return status;
}

#include "accelerate/momentum.h"

#include "base/memory.h"
#include "problem/sides.h"
#include "problem/units.h"

#include <math.h>
#include <stdlib.h>

enum { UX, UY, SCALAR, HALF_DRAG, FIELDS, BAND_CELLS = 1 << 20, FACES = 4 };
static const int ARRAYS[FIELDS] = {DUET_UX, DUET_UY, DUET_SCALAR, DUET_HALF_DRAG};

/* A fluid cell, and those along directions 1 to 4. One that is blocked has the cell's own velocity. */
typedef struct {
    size_t x, y, cell;
    double own[FIELDS], next[FACES][2];
    bool is_blocked[FACES];
} stencil;

typedef struct visit {
    duet_solver *solver;
    duet_projection *projection;
    void (*add)(const struct visit *v, const stencil *s);
    double sign, viscosity, layer; /* the last is the thickness over which a wall stops what slips along it */
    double *band[FIELDS];          /* with a row more at each end */
} visit;

/* A wall where no side is. */
static duet_flow_condition condition_behind(const visit *v, const stencil *s, int face) {
    const duet_problem *problem = v->solver->problem;
    const int axis = face % 2;
    const size_t place[2] = {s->x, s->y}, end = face < 2 ? duet_cells_along(&problem->geometry, axis) - 1 : 0;
    if (place[axis] != end || problem->geometry.periodic[axis]) return DUET_WALL;
    const duet_segment *segment = duet_segment_at(problem->spec, 2 * axis + (face < 2), place[!axis]);
    return segment ? segment->condition.flow : DUET_WALL;
}

static double on_face(const stencil *s, int face, int part) {
    return s->is_blocked[face] ? 1.5 * s->own[part] - 0.5 * s->next[face ^ 2][part]
                               : (s->own[part] + s->next[face][part]) / 2;
}

static void add_divergence(const visit *v, const stencil *s) {
    double *gain = &v->projection->gains[v->projection->network.labels[s->cell] - 1];
    for (int face = 0; face < FACES; face++) {
        const double outflow = (face < 2 ? 1 : -1) * on_face(s, face, face % 2);
        const duet_flow_condition behind = s->is_blocked[face] ? condition_behind(v, s, face) : DUET_PRESSURE;
        if (behind == DUET_PRESSURE || behind == DUET_OUTFLOW)
            *gain -= outflow;
        else
            duet_add_outflow_moment(v->projection, s->cell, face + 1, -outflow);
    }
}

/* Within the fluid, the viscous force has no divergence, and only its part at the walls needs a pressure. */
static double friction(const visit *v, const stencil *s, int part) {
    double force = 0;
    for (int face = !part; face < FACES; face += 2)
        if (s->is_blocked[face] && condition_behind(v, s, face) == DUET_WALL)
            force -=
                v->viscosity * (s->next[face ^ 2][part] - s->own[part] + on_face(s, face, part) / v->layer);
    return force;
}

static void add_forces(const visit *v, const stencil *s) {
    const duet_network *network = &v->projection->network;
    const double *coefficient = v->solver->mesh.lattice.coefficients;

    for (int part = 0; part < 2; part++) {
        double force = 2 * (coefficient[DUET_HALF_FORCE_X + part] +
                            coefficient[DUET_HALF_BUOYANCY_X + part] * s->own[SCALAR]);
        force += friction(v, s, part) - 2 * s->own[HALF_DRAG] * s->own[part];
        for (int axis = 0; axis < 2; axis++)
            force -= s->own[axis] * (on_face(s, axis, part) - on_face(s, axis + 2, part));
        v->projection->pores[network->labels[s->cell] - 1].drive[part] +=
            v->sign * force / duet_resistivity_at(network, s->cell);
    }
}

/* `row` counts within the band. */
static void visit_row(const visit *v, size_t y, size_t row) {
    const duet_geometry *geometry = &v->solver->problem->geometry;
    const size_t nx = geometry->nx;
    for (size_t x = 0; x < nx; x++) {
        stencil s = {x, y, .cell = y * nx + x};
        if (geometry->solid[s.cell]) continue;
        for (int field = 0; field < FIELDS; field++) s.own[field] = v->band[field][row * nx + x];
        for (int face = 0; face < FACES; face++) {
            const int ex = duet_ex(face + 1), ey = duet_ey(face + 1);
            const size_t next = duet_geometry_index(geometry, (int64_t)x + ex, (int64_t)y + ey);
            const size_t at = (row + (size_t)ey) * nx + (size_t)duet_wrap((int)x + ex, (int)nx);
            s.is_blocked[face] = next == SIZE_MAX || geometry->solid[next];
            for (int part = 0; part < 2; part++)
                s.next[face][part] = s.is_blocked[face] ? s.own[part] : v->band[part][at];
        }
        v->add(v, &s);
    }
}

static duet_status visit_band(const visit *v, size_t first, size_t rows, duet_error *err) {
    const duet_lattice *lattice = &v->solver->mesh.lattice;
    for (int field = 0; field < FIELDS; field++)
        if (duet_lattice_has_array(lattice, DUET_FIRST_FIELD_ARRAY + ARRAYS[field]))
            DUET_TRY(duet_solver_read_rows(
                v->solver,
                DUET_FIRST_FIELD_ARRAY + (field == SCALAR && lattice->has_lift ? DUET_LIFT : ARRAYS[field]),
                (duet_interval){first + lattice->ny - 1, rows + 2}, v->band[field], err));
    /* No pore reaches across two rows of blocks, so each has its sums from one thread. */
    const size_t block = duet_finest_block(&v->solver->problem->geometry);
#pragma omp parallel for schedule(dynamic) if (lattice->nx * lattice->ny > 1 << 20)
    for (size_t from = 0; from < rows; from += block)
        for (size_t row = from; row < duet_size_min(from + block, rows); row++)
            visit_row(v, first + row, row + 1);
    return DUET_OK;
}

static duet_status visit_cells(visit v, duet_error *err) {
    const size_t nx = v.solver->mesh.lattice.nx, ny = v.solver->mesh.lattice.ny;
    const size_t rows = duet_size_min(duet_round_up(duet_divide_up(BAND_CELLS, nx),
                                                    duet_finest_block(&v.solver->problem->geometry)),
                                      ny),
                 cells = (rows + 2) * nx;
    double *memory = duet_allocate(cells, FIELDS * sizeof *memory, "a balanced flow", err);
    duet_status status = memory ? DUET_OK : DUET_E_MEMORY;
    for (size_t field = 0; memory && field < FIELDS; field++) v.band[field] = memory + field * cells;
    for (size_t y = 0; y < ny && status == DUET_OK; y += rows)
        status = visit_band(&v, y, duet_size_min(rows, ny - y), err);
    free(memory);
    return status;
}

duet_status duet_add_divergence(duet_solver *solver, duet_projection *projection, duet_error *err) {
    return visit_cells((visit){solver, projection, .add = add_divergence}, err);
}

/* Stokes' layer, until it fills a pore: a parabola's shear is 6 times its mean over its width. */
duet_status duet_add_forces(duet_solver *solver, double sign, double time, duet_projection *projection,
                            duet_error *err) {
    const duet_problem *problem = solver->problem;
    const double viscosity = duet_lattice_viscosity(problem);
    const double width = fmin(problem->survey.pore_width, sqrt(problem->survey.permeabilities.high) * 6) /
                         problem->geometry.dx;
    const double layer = fmax(1 / hypot(1 / sqrt(2 * viscosity * time), 6 / width), 1.0 / 6);
    return visit_cells((visit){solver, projection, add_forces, sign, viscosity, .layer = layer}, err);
}

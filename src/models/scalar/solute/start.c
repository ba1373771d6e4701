/* The first concentration. scalar.initial is of whichever fluid the case puts in a cell, but the interface
 * then gets its profile. So each fluid's values are continued across it, and mixed by the shares. */
#include "models/scalar/solute/solute.h"

#include "base/memory.h"
#include "problem/cells.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const duet_geometry *geometry;
    duet_cells given, sharp, share; /* the last two are of the second fluid */
    double *values, *next;          /* of one fluid; NaN where it has none yet */
} mixture;

static double share_of(const mixture *m, int fluid, size_t cell) {
    return fluid ? duet_cells_at(m->share, cell) : 1 - duet_cells_at(m->share, cell);
}

static double mean_of_neighbours(const mixture *m, size_t cell) {
    double sums[2] = {0, 0}, count = 0;
    for (int i = 1; duet_is_axis(i); i++) {
        const size_t next = duet_geometry_neighbour(m->geometry, cell, duet_ex(i), duet_ey(i));
        if (next == SIZE_MAX || isnan(m->values[next])) continue;
        sums[i % 2] += m->values[next];
        count++;
    }
    return count > 0 ? (sums[0] + sums[1]) / count : NAN;
}

/* A layer of cells at a time, as far as the fluid reaches. */
static void continue_fluid(const mixture *m, int fluid) {
    const size_t cells = m->geometry->nx * m->geometry->ny;
    const uint8_t *solid = m->geometry->solid;
    for (size_t cell = 0; cell < cells; cell++)
        m->values[cell] = !solid[cell] && (duet_cells_at(m->sharp, cell) > 0.5) == fluid
                              ? duet_cells_at(m->given, cell)
                              : NAN;
    for (bool grows = true; grows;) {
        grows = false;
        for (size_t cell = 0; cell < cells; cell++) {
            const bool lacks = isnan(m->values[cell]) && !solid[cell] && share_of(m, fluid, cell) > 1e-14;
            m->next[cell] = lacks ? mean_of_neighbours(m, cell) : m->values[cell];
            grows |= lacks && !isnan(m->next[cell]);
        }
        for (size_t cell = 0; cell < cells; cell++) m->values[cell] = m->next[cell];
    }
}

/* A fluid that no cell was given to is in equilibrium with the other. */
static void add_fluid(const duet_case *spec, const mixture *m, int fluid, double *concentration) {
    const double partition = duet_solute_capacity(spec, 1), over_other = fluid           ? partition
                                                                         : partition > 0 ? 1 / partition
                                                                                         : 1;
    continue_fluid(m, fluid);
    for (size_t cell = 0; cell < m->geometry->nx * m->geometry->ny; cell++) {
        const double value =
            isnan(m->values[cell]) ? over_other * duet_cells_at(m->given, cell) : m->values[cell];
        concentration[cell] +=
            value * (partition > 0 ? share_of(m, fluid, cell)
                                   : fmax(1 + duet_capacity_slope(spec) * share_of(m, 1, cell), 0));
    }
}

static duet_status mix(const duet_problem *problem, mixture *m, duet_cells *out, duet_error *err) {
    const duet_field *phase = duet_carried_field(&problem->physics);
    const size_t cells = m->geometry->nx * m->geometry->ny;
    DUET_TRY(duet_cells_of(problem, &duet_scalar_of(problem->spec)->initial, &m->given, err));
    DUET_TRY(duet_initial_cells(problem, phase->name, problem->physics.initial_phase, &m->sharp, err));
    DUET_TRY(phase->initial(problem, phase, &m->share, err));
    if (!(m->values = duet_allocate(cells, 2 * sizeof *m->values, "the solute", err))) return DUET_E_MEMORY;
    m->next = m->values + cells;
    if (!(out->values = duet_allocate(cells, sizeof *out->values, "the solute", err))) return DUET_E_MEMORY;
    for (int fluid = 0; fluid < DUET_FLUIDS; fluid++)
        if (duet_solute_capacity(problem->spec, fluid) > 0) add_fluid(problem->spec, m, fluid, out->values);
    return DUET_OK;
}

duet_status duet_initial_solute(const duet_problem *problem, const duet_field *field, duet_cells *out,
                                duet_error *err) {
    if (duet_given_values(&problem->given, field->name))
        return duet_initial_cells(problem, field->name, &duet_scalar_of(problem->spec)->initial, out, err);
    *out = (duet_cells){0};
    mixture m = {.geometry = &problem->geometry};
    const duet_status status = mix(problem, &m, out, err);
    free(m.given.values);
    free(m.sharp.values);
    free(m.share.values);
    free(m.values);
    return status;
}

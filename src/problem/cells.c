#include "problem/cells.h"

#include "base/memory.h"
#include "problem/conductors.h"

#include <stdlib.h>
#include <string.h>

static duet_status sample(const duet_geometry *geometry, const duet_value *field, bool allow_infinity,
                          duet_cells *out, duet_error *err) {
    *out = (duet_cells){.uniform = duet_value_of_given(field, field->number, 0, 0)};
    if (field->kind == DUET_VALUE_NUMBER && duet_value_dependence(field) == DUET_CONSTANT) return DUET_OK;
    if (!(out->values = duet_allocate(geometry->nx * geometry->ny, sizeof(double), "a field", err)))
        return DUET_E_MEMORY;
    duet_value given = *field;
    given.of_head.scale = given.of_head.slope[0] = given.of_head.slope[1] = 0;
    DUET_TRY(duet_field_sample(&given, geometry, allow_infinity, out->values, err));
    for (size_t y = 0, cell = 0; field->of_head.scale != 0 && y < geometry->ny; y++)
        for (size_t x = 0; x < geometry->nx; x++, cell++)
            out->values[cell] = duet_value_of_given(
                field, out->values[cell], ((double)x + 0.5) * geometry->dx, ((double)y + 0.5) * geometry->dx);
    return DUET_OK;
}

duet_status duet_cells_of(const duet_problem *problem, const duet_value *field, duet_cells *out,
                          duet_error *err) {
    return sample(&problem->geometry, field, false, out, err);
}

duet_status duet_cells_with_infinity(const duet_problem *problem, const duet_value *field, duet_cells *out,
                                     duet_error *err) {
    return sample(&problem->geometry, field, true, out, err);
}

static const duet_geometry *geometry_for(const duet_problem *problem, const char *field) {
    return strcmp(field, duet_own_species_name(problem->spec)) == 0 ? duet_carriers_of(problem)
                                                                    : &problem->geometry;
}

duet_status duet_initial_cells(const duet_problem *problem, const char *name, const duet_value *initial,
                               duet_cells *out, duet_error *err) {
    const double *given = duet_given_values(&problem->given, name);
    if (!given) return sample(geometry_for(problem, name), initial, false, out, err);
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    *out = (duet_cells){.values = duet_allocate(cells, sizeof(double), "an initial field", err)};
    if (!out->values) return DUET_E_MEMORY;
    memcpy(out->values, given, cells * sizeof(double));
    return DUET_OK;
}

duet_status duet_initial_range(const duet_problem *problem, const char *name, const duet_value *initial,
                               duet_range *range, double *mean, duet_error *err) {
    duet_cells cells;
    const duet_status status = duet_initial_cells(problem, name, initial, &cells, err);
    if (status == DUET_OK) *range = duet_cells_range(&problem->geometry, cells, mean);
    if (status == DUET_OK && problem->conductors)
        *range = duet_cells_range(geometry_for(problem, name), cells, NULL);
    free(cells.values);
    return status;
}

duet_status duet_resistivity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    *out = (duet_cells){0};
    return problem->physics.resistivity ? problem->physics.resistivity(problem, out, err) : DUET_OK;
}

duet_status duet_porosity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    *out = (duet_cells){.uniform = 1};
    return problem->physics.porosity ? problem->physics.porosity(problem, out, err) : DUET_OK;
}

duet_status duet_cells_from(const duet_problem *problem, const duet_value *field, duet_lower_bound bound,
                            duet_cells *out, duet_error *err) {
    DUET_TRY(duet_cells_of(problem, field, out, err));
    const double lowest = duet_cells_range(&problem->geometry, *out, NULL).low;
    if (lowest > bound.least || (lowest == bound.least && bound.is_allowed)) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT, "%s falls to %g, but must be %s %g.", field->where, lowest,
                     bound.is_allowed ? "at least" : "above", bound.least);
}

duet_status duet_field_range(const duet_problem *problem, const duet_value *field, duet_lower_bound bound,
                             duet_range *range, duet_error *err) {
    duet_cells cells;
    const duet_status status = duet_cells_from(problem, field, bound, &cells, err);
    if (status == DUET_OK) *range = duet_cells_range(&problem->geometry, cells, NULL);
    free(cells.values);
    return status;
}

void duet_multiply_cells(const duet_geometry *geometry, duet_cells *cells, duet_cells factors) {
    if (!cells->values && factors.values) {
        const duet_cells uniform = *cells;
        *cells = factors;
        factors = uniform;
    }
    for (size_t cell = 0; cells->values && cell < geometry->nx * geometry->ny; cell++)
        cells->values[cell] *= duet_cells_at(factors, cell);
    cells->uniform *= factors.uniform;
    free(factors.values);
}

/* A field that the physics lacks is `otherwise`. */
static duet_status times_porosity(const duet_problem *problem, const duet_value *field, double otherwise,
                                  duet_cells *out, duet_error *err) {
    DUET_TRY(duet_porosity_cells(problem, out, err));
    duet_cells factors = {.uniform = otherwise};
    const duet_status status = field ? duet_cells_of(problem, field, &factors, err) : DUET_OK;
    duet_multiply_cells(&problem->geometry, out, factors);
    return status;
}

duet_status duet_capacity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    return times_porosity(problem, problem->physics.retardation, 1, out, err);
}

duet_status duet_conduction_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    return times_porosity(problem, problem->physics.diffusivity, 0, out, err);
}

duet_range duet_cells_range(const duet_geometry *geometry, duet_cells cells, double *mean) {
    duet_range range = cells.values ? duet_empty_range() : (duet_range){cells.uniform, cells.uniform};
    double sum = 0;
    for (size_t cell = 0; cells.values && cell < geometry->nx * geometry->ny; cell++) {
        if (geometry->solid[cell]) continue;
        duet_range_add(&range, cells.values[cell]);
        sum += cells.values[cell];
    }
    if (mean) *mean = cells.values ? sum / (double)geometry->fluid_cells : cells.uniform;
    return range;
}

duet_status duet_thickness_cells(const duet_problem *problem, duet_cells *out, double *mean,
                                 duet_error *err) {
    *out = (duet_cells){.uniform = *mean = 1};
    if (!problem->physics.aquifer.thickness) return DUET_OK;
    DUET_TRY(duet_cells_from(problem, problem->physics.aquifer.thickness, DUET_ABOVE_0, out, err));
    duet_cells_range(&problem->geometry, *out, mean);
    duet_multiply_cells(&problem->geometry, out, (duet_cells){.uniform = 1 / *mean});
    return DUET_OK;
}

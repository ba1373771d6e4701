#include "solver/fields.h"

#include "base/memory.h"
#include "solver/mixture.h"
#include "solver/shan_chen.h"

#include <math.h>
#include <string.h>

static duet_status sample(const duet_problem *problem, const duet_value *field, bool allow_infinity,
                          duet_cells *out, duet_error *err) {
    *out = (duet_cells){.uniform = field->number};
    if (field->kind == DUET_VALUE_NUMBER) return DUET_OK;
    out->values = duet_allocate(problem->geometry.nx * problem->geometry.ny, sizeof(double), "a field", err);
    return out->values ? duet_field_sample(field, &problem->geometry, allow_infinity, out->values, err)
                       : DUET_E_MEMORY;
}

duet_status duet_cells_of(const duet_problem *problem, const duet_value *field, duet_cells *out,
                          duet_error *err) {
    return sample(problem, field, false, out, err);
}

duet_status duet_initial_cells(const duet_problem *problem, duet_output field, duet_cells *out,
                               duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_value *const given[DUET_OUTPUTS] = {
        &spec->flow.initial_velocity[0], &spec->flow.initial_velocity[1], &spec->flow.initial_pressure,
        &spec->scalar.initial, duet_initial_phase(spec)};
    if (!problem->earlier || !problem->earlier->values[field])
        return field < DUET_OUT_DENSITY0
                   ? duet_cells_of(problem, given[field], out, err)
                   : duet_initial_density(problem, field == DUET_OUT_DENSITY1, out, err);
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    *out = (duet_cells){.values = duet_allocate(cells, sizeof(double), "an initial field", err)};
    if (!out->values) return DUET_E_MEMORY;
    memcpy(out->values, problem->earlier->values[field], cells * sizeof(double));
    return DUET_OK;
}

duet_status duet_resistivity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_geometry *geometry = &problem->geometry;
    *out = (duet_cells){0};
    if (!spec->has_medium) return DUET_OK;
    DUET_TRY(sample(problem, &spec->medium.permeability, true, out, err));
    const double lowest = duet_cells_range(geometry, *out, NULL).low;
    if (lowest <= 0)
        return duet_fail(err, DUET_E_INPUT,
                         "%s falls to %g, but must be above 0. Make impermeable parts solid.",
                         spec->medium.permeability.where, lowest);
    const double plates = spec->medium.depth > 0 ? 12 / (spec->medium.depth * spec->medium.depth) : 0;
    out->uniform = out->values ? 0 : 1 / out->uniform + plates;
    for (size_t cell = 0; out->values && cell < geometry->nx * geometry->ny; cell++)
        out->values[cell] = geometry->solid[cell] ? 0 : 1 / out->values[cell] + plates;
    return DUET_OK;
}

duet_status duet_porosity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    const duet_value *porosity = &problem->spec->medium.porosity;
    *out = (duet_cells){.uniform = 1};
    if (!porosity->given) return DUET_OK;
    DUET_TRY(duet_cells_of(problem, porosity, out, err));
    const duet_range range = duet_cells_range(&problem->geometry, *out, NULL);
    if (range.low > 0 && range.high <= 1) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s runs from %g to %g, but must be above 0 and at most 1. Give it as a fraction.",
                     porosity->where, range.low, range.high);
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

duet_range duet_empty_range(void) { return (duet_range){INFINITY, -INFINITY}; }

void duet_range_add(duet_range *range, double value) { duet_range_join(range, (duet_range){value, value}); }

void duet_range_join(duet_range *range, duet_range more) {
    if (more.low < range->low) range->low = more.low;
    if (more.high > range->high) range->high = more.high;
}

double duet_range_width(duet_range range) { return fmax(range.high - range.low, 0); }
double duet_range_largest(duet_range range) { return fmax(fmax(range.high, -range.low), 0); }

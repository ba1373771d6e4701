#include "measure/fluids.h"

#include "base/memory.h"
#include "measure/drops.h"

#include <stdlib.h>

const duet_column_kind duet_mass_kind = {.si_units = "kg/m"};

/* If so, f is the first fluid and g the second. Otherwise f is the whole. */
static bool has_a_population_each(const duet_gauge *gauge) {
    return duet_component_count(gauge->solver->mesh.lattice.variant) == DUET_FLUIDS;
}

double duet_fluid_share(const duet_problem *problem, int fluid, double whole, double carried) {
    return fluid == duet_carried_fluid(problem) ? carried : whole - carried;
}

double duet_fluid_mass(const duet_gauge *gauge, int fluid) {
    const duet_problem *problem = gauge->problem;
    if (has_a_population_each(gauge)) return gauge->sums->fluids[DUET_SUM_COMPOSITION + fluid];
    const double cells =
        duet_fluid_share(problem, fluid, (double)problem->geometry.fluid_cells, gauge->sums->scalar);
    return duet_fluid_density(problem, fluid) * gauge->units.dx * gauge->units.dx * cells;
}

double duet_passing_volume(const duet_gauge *gauge) {
    return gauge->reading->volume + (has_a_population_each(gauge) ? gauge->reading->scalar : 0);
}

static duet_status add_padding(duet_solver *solver, duet_rect rect, duet_padding_sums *sums,
                               duet_error *err) {
    const duet_geometry *geometry = &solver->problem->geometry;
    const size_t width = (size_t)rect.width, height = (size_t)rect.height;
    if (width == 0 || height == 0) return DUET_OK;
    double *values = duet_allocate(width * height, sizeof *values, "the padding", err);
    if (!values) return DUET_E_MEMORY;
    const duet_status status =
        duet_solver_read(solver, DUET_FIRST_FIELD_ARRAY + DUET_SCALAR, rect, values, err);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            sums->cells += !geometry->solid[((size_t)rect.y + y) * geometry->nx + (size_t)rect.x + x];
            sums->carried += values[y * width + x];
        }
    }
    free(values);
    return status;
}

/* The padding is thin, so it costs less to fetch than the sample. */
duet_status duet_gauge_fluids(duet_solver *solver, bool counts_drops, duet_gauge *gauge, duet_error *err) {
    const duet_geometry *geometry = &solver->problem->geometry;
    const int32_t nx = (int32_t)geometry->nx, x0 = (int32_t)geometry->sample_from[0],
                  x1 = (int32_t)geometry->sample_to[0];
    const int32_t ny = (int32_t)geometry->ny, y0 = (int32_t)geometry->sample_from[1],
                  y1 = (int32_t)geometry->sample_to[1];
    const duet_rect pads[DUET_SIDES] = {
        {0, y0, x0, y1 - y0}, {x1, y0, nx - x1, y1 - y0}, {0, 0, nx, y0}, {0, y1, nx, ny - y1}};
    for (int side = 0; side < DUET_SIDES; side++)
        DUET_TRY(add_padding(solver, pads[side], &gauge->padding, err));
    size_t count = 0;
    if (counts_drops) DUET_TRY(duet_count_drops(solver, &count, err));
    gauge->drops = counts_drops ? (double)count : NAN;
    return DUET_OK;
}

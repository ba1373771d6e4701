#include "models/common/darcy_flux.h"

#include "measure/fluids.h"

#include <math.h>

/* Weighted by the phase, a slow fluid would be credited with the flow of a fast one beside it. So each has
 * the flow on its own side of the interface. A drop holds more than lies within its edge, and takes that
 * along. Fluids that dissolve in each other, or lack an edge, go by the phase. */
static double carried_velocity_sum(const duet_gauge *at, int axis, double whole) {
    const duet_problem *problem = at->problem;
    const double *sums = at->sums->fluids, cells = sums[DUET_SUM_SIDE], own = sums[DUET_SUM_SIDE_UX + axis];
    const double other_cells = (double)problem->geometry.fluid_cells - cells,
                 excess = sums[DUET_SUM_COMPOSITION] - cells;
    if (!problem->physics.has_surface_tension || fmin(cells, other_cells) <= fabs(excess))
        return sums[DUET_SUM_PHASE_UX + axis];
    return own + excess * (excess > 0 ? own / cells : (whole - own) / other_cells);
}

double duet_darcy_flux(const duet_gauge *at, int axis, int fluid) {
    const duet_geometry *geometry = &at->problem->geometry;
    const double whole = axis ? at->sums->uy : at->sums->ux;
    return at->units.velocity / ((double)geometry->nx * (double)geometry->ny) *
           duet_fluid_share(at->problem, fluid, whole, carried_velocity_sum(at, axis, whole));
}

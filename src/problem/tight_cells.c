#include "problem/tight_cells.h"

#include "kernels/d2q9.h"
#include "problem/cells.h"
#include "problem/collision.h"
#include "problem/units.h"

/* A drag is within 0.03% of the links' resistances in bands of this roughness, and within about 1% at 20
 * times it, which single cells may have. */
static const double MOST_ROUGHNESS = 0.1, SINGLE_CELLS = 20;

static double greatest_tightness(const duet_problem *problem) {
    return problem->geometry.dx * problem->geometry.dx / problem->survey.permeabilities.low;
}

double duet_roughness_of(const duet_geometry *geometry, duet_cells resistivity) {
    const double area = geometry->dx * geometry->dx;
    double largest = 0, sum = 0, cells = 0;
    for (size_t cell = 0; resistivity.values && cell < geometry->nx * geometry->ny; cell++) {
        const double own = resistivity.values[cell];
        if (geometry->solid[cell] || own * area <= DUET_TIGHT) continue;
        double roughness = 0;
        for (int i = 1; i <= 4; i++) {
            const size_t other = duet_geometry_index(geometry, (int)(cell % geometry->nx) + duet_ex(i),
                                                     (int)(cell / geometry->nx) + duet_ey(i));
            if (other == SIZE_MAX || geometry->solid[other]) continue;
            const double step = 1 - resistivity.values[other] / own;
            roughness = fmax(roughness, own * area * step * step);
        }
        largest = fmax(largest, roughness);
        sum += roughness;
        cells++;
    }
    return fmax(largest / SINGLE_CELLS, sum / fmax(cells, 1));
}

/* A run that release 0.1.0 began has no design, and goes on with the drag that it had. */
bool duet_has_tight_cells(const duet_problem *problem) {
    const duet_survey *survey = &problem->survey;
    const double mildest = survey->roughness > MOST_ROUGHNESS ? DUET_TIGHT : DUET_WALL_LIKE;
    return problem->scales.design_reynolds > 0 && survey->permeabilities.high > survey->permeabilities.low &&
           greatest_tightness(problem) > mildest;
}

double duet_matrix_contrast(const duet_problem *problem) {
    return duet_has_tight_cells(problem) ? greatest_tightness(problem) : 0;
}

bool duet_is_too_tight_for_single(const duet_problem *problem) {
    return duet_matrix_contrast(problem) > DUET_MOST_SINGLE_TIGHTNESS;
}

double duet_spreading_length(const duet_problem *problem) {
    return fmax(problem->survey.drag_length,
                duet_has_tight_cells(problem) ? sqrt(DUET_QUICK_PERMEABILITY) * problem->geometry.dx : 0);
}

/* A tight cell has no inertia, so in a fast flow its drag must stop the fluid within the cell. */
static double least_tightness(const duet_problem *problem) {
    return duet_is_regularized(problem) ? fmax(problem->scales.design_reynolds, DUET_TIGHT) : DUET_TIGHT;
}

duet_status duet_tightness_of_cells(const duet_problem *problem, double **out, duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    *out = NULL;
    if (!duet_has_tight_cells(problem)) return DUET_OK;
    duet_cells cells;
    const duet_status status = duet_resistivity_cells(problem, &cells, err);
    *out = cells.values;
    const double least = least_tightness(problem);
    for (size_t cell = 0; status == DUET_OK && cell < geometry->nx * geometry->ny; cell++) {
        const double tightness = cells.values[cell] * geometry->dx * geometry->dx;
        cells.values[cell] =
            geometry->solid[cell] || tightness <= least ? 0 : fmin(tightness, DUET_MOST_TIGHTNESS);
    }
    return status;
}

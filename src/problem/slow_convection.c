#include "problem/slow_convection.h"

#include "problem/sides.h"
#include "problem/species.h"
#include "problem/survey.h"
#include "problem/units.h"

#include <math.h>

static const double LEAST_SCHMIDT = 100;

/* A heavier fluid lags by its viscous time, width^2 / (40 nu). These keep that under 1% of the time in which
 * the flow changes, with the estimate of its speed 2.5 times too high; and of the time to the first result.
 */
static const double MOST_ADDED_REYNOLDS = 1, MOST_LAG = 0.004;

bool duet_convects_slowly(const duet_problem *problem) {
    return problem->physics.is_buoyant && !duet_is_darcy_flow(problem) &&
           problem->spec->flow.viscosity > LEAST_SCHMIDT * duet_highest_diffusivity(problem);
}

/* The speed can be foreseen only in a closed box, with nothing that feeds the scalar. */
double duet_spare_inertia(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const duet_survey *survey = &problem->survey;
    if (!duet_convects_slowly(problem) || !duet_chooses_dt(spec) || !duet_is_closed(spec) ||
        !duet_lift_is_bounded(problem) || survey->has_moving_wall || !duet_starts_at_rest(problem) ||
        !spec->run.accelerate || !duet_counts_in_time(spec))
        return 1;
    const double viscous_time = survey->pore_width * survey->pore_width / (40 * spec->flow.viscosity),
                 reynolds = survey->peak_speed * survey->pore_width / spec->flow.viscosity;
    const double added =
        fmin(MOST_ADDED_REYNOLDS / reynolds, MOST_LAG * duet_time_to_first_result(problem) / viscous_time);
    return floor(
        fmin(1 + added, spec->flow.viscosity / duet_highest_diffusivity(problem) / (LEAST_SCHMIDT / 2)));
}

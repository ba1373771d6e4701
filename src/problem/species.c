#include "problem/species.h"

#include "base/memory.h"
#include "problem/peclet.h"

#include <math.h>

static const int INTERVALS[] = {20, 10, 4};

/* The shares of a cell's species that may react in an interval. */
static const double MOST_IN_FLUID = 0.15, MOST_ON_WALLS = 0.004, MOST_BESIDE_WALLS = 1e-4;

_Static_assert((int)DUET_MOST_LISTED_SPECIES <= (int)DUET_MOST_SPECIES,
               "the kernels take any case's species");

duet_status duet_add_species(duet_problem *problem, duet_error *err) {
    duet_problem *last = problem;
    for (const duet_case *spec = problem->spec->species.next; spec; spec = spec->species.next) {
        if (!(last = last->next = duet_allocate(1, sizeof *last, "a species", err))) return DUET_E_MEMORY;
        *last = (duet_problem){spec, problem->physics.of_case(spec), .first = problem};
    }
    duet_update_species(problem);
    return DUET_OK;
}

static void share_scales(const duet_scales *first, duet_scales *scales) {
    const duet_scales own = *scales;
    *scales = *first;
    scales->scalar_offset = own.scalar_offset;
    scales->scalar_reference = own.scalar_reference;
    scales->scalar.range = own.scalar.range;
    scales->scalar.margin = own.scalar.margin;
    scales->first_compressed = own.first_compressed;
}

void duet_update_species(const duet_problem *problem) {
    for (duet_problem *each = problem->next; each; each = each->next) {
        each->geometry = problem->geometry;
        each->regions = problem->regions;
        each->closed_regions = problem->closed_regions;
        each->growth = problem->growth;
        each->given = problem->given;
        each->start = problem->start;
        each->seepage = problem->seepage;
        each->is_resumed = problem->is_resumed;
        for (size_t i = 0; i < DUET_MOST_STAGES; i++) each->physics.stages[i] = problem->physics.stages[i];
        each->physics.stage_count = problem->physics.stage_count;
        each->physics.freezing = problem->physics.freezing;
        share_scales(&problem->scales, &each->scales);
    }
}

double duet_highest_peclet(const duet_problem *problem, double speed) {
    double highest = duet_cell_peclet(problem, speed);
    for (const duet_problem *each = duet_first_species(problem); each; each = each->next)
        highest = fmax(highest, duet_cell_peclet(each, speed));
    return highest;
}

double duet_highest_diffusivity(const duet_problem *problem) {
    double highest = 0;
    for (const duet_problem *each = duet_first_species(problem); each; each = each->next)
        highest = fmax(highest, each->survey.diffusivities.high);
    return highest;
}

double duet_lift_of(const duet_problem *species, double value) {
    const double lift = species->physics.lift, reference = species->scales.scalar_reference;
    return species->first ? lift * (value - reference) : lift * value + (1 - lift) * reference;
}

duet_range duet_lift_range(const duet_problem *problem) {
    duet_range sum = {0, 0};
    for (const duet_problem *each = duet_first_species(problem); each; each = each->next) {
        const double ends[2] = {duet_lift_of(each, each->survey.scalars.low),
                                duet_lift_of(each, each->survey.scalars.high)};
        sum.low += fmin(ends[0], ends[1]);
        sum.high += fmax(ends[0], ends[1]);
    }
    return sum;
}

bool duet_lift_is_bounded(const duet_problem *problem) {
    for (const duet_problem *each = duet_first_species(problem); each; each = each->next)
        if (each->physics.lift != 0 && !each->survey.scalar_is_bounded) return false;
    return true;
}

double duet_expected_scalar_dt(const duet_problem *problem, const duet_scales *scales) {
    const duet_stage *stage = duet_last_stage(&problem->physics);
    return stage->expected_dt   ? stage->expected_dt(problem)
           : stage->solves_flow ? scales->frozen_dt
                                : scales->dt;
}

/* Splitting is of second order in what reacts in an interval. Where more would react in the shortest, the
 * reaction's zone is thinner than a cell. A wall's cell must not be drained meanwhile, and what diffuses from
 * a wall swings within an interval by the root of what reacts in it. Each interval divides the usual spacing
 * of rows, and is even, since a lift that held for an odd one would feed the flow's chequerboard. */
int duet_coupling_interval(const duet_problem *problem, const duet_scales *scales, double dt) {
    const bool has_lift = duet_shares_lift(problem) && duet_flow_stage(&problem->physics)->steps_f;
    if (!problem->physics.chemistry && !has_lift) return 0;
    double beside_walls = scales->wall_reaction_speed / MOST_ON_WALLS;
    for (const duet_problem *each = problem; each; each = each->next)
        if (duet_is_exchanged(each))
            beside_walls = fmax(beside_walls, scales->reaction_speed / MOST_BESIDE_WALLS);
    const double longest = 1 / (dt * fmax(scales->reaction_speed / MOST_IN_FLUID, beside_walls));
    size_t i = has_lift;
    while (i + 1 < DUET_COUNT(INTERVALS) && INTERVALS[i] > longest) i++;
    return INTERVALS[i] * dt * beside_walls > 1 ? 1 : INTERVALS[i];
}

bool duet_reacts_stiffly(const duet_problem *problem, double dt) {
    const int shortest = INTERVALS[DUET_COUNT(INTERVALS) - 1];
    return shortest * dt * problem->scales.reaction_speed > MOST_IN_FLUID;
}

bool duet_has_thin_fronts(const duet_problem *problem) {
    const int32_t *first = problem->physics.chemistry->first_reaction;
    const double dx = problem->geometry.dx;
    for (const duet_problem *each = problem; each; each = each->next)
        if (each->physics.scalar_reacts &&
            problem->scales.reaction_speed * dx * dx > each->survey.diffusivities.low)
            return true;
    return first[DUET_ON_WALLS] > first[DUET_INSTANT_IN_FLUID];
}

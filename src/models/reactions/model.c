/* What to expect of the reactions: how much they make, and how fast. */
#include "models/reactions/reactions.h"

#include "problem/reacting_walls.h"
#include "problem/species.h"

#include <math.h>

static void declare(const duet_case *spec, duet_physics *physics) {
    const duet_chemistry *chemistry = physics->chemistry = duet_chemistry_of(spec);
    for (int r = 0; r < chemistry->first_reaction[DUET_REACTION_KINDS]; r++) {
        const duet_reaction *reaction = &chemistry->reactions[r];
        for (const duet_reaction_term *term = reaction->terms; term != reaction->terms + reaction->term_count;
             term++) {
            if ((size_t)term->species != spec->species.own) continue;
            physics->scalar_reacts = true;
            physics->scalar_is_produced |= term->produced > term->consumed ||
                                           (term->produced < term->consumed && reaction->reverse_rate > 0);
        }
    }
    physics->has_reacting_source = physics->has_source && physics->scalar_reacts;
    physics->has_source &= !physics->scalar_reacts;
}

/* The coefficient on the side that reacts, or on the other. */
static int coefficient_of(const duet_reaction_term *term, bool is_right) {
    return is_right ? term->produced : term->consumed;
}

/* What the scarcest reactant allows. One that uses nothing up goes on at its rate. */
static double likely_extent(const duet_problem *problem, const duet_reaction *reaction, bool backwards,
                            const double *highest) {
    double extent = INFINITY, rate = backwards ? reaction->reverse_rate : reaction->rate;
    for (const duet_reaction_term *term = reaction->terms; term != reaction->terms + reaction->term_count;
         term++) {
        const int used = coefficient_of(term, backwards) - coefficient_of(term, !backwards);
        if (used > 0) extent = fmin(extent, highest[term->species] / used);
        if (term->half_saturation == 0) rate *= pow(highest[term->species], coefficient_of(term, backwards));
    }
    if (!(rate > 0)) return 0;
    const double length =
        fmax((double)problem->geometry.nx, (double)problem->geometry.ny) * problem->geometry.dx;
    return isfinite(extent) ? extent : rate * length * length / problem->spec->flow.viscosity;
}

static void add_products(const duet_problem *problem, const duet_reaction *reaction, bool backwards,
                         double *highest) {
    const double extent = likely_extent(problem, reaction, backwards, highest);
    for (const duet_reaction_term *term = reaction->terms; term != reaction->terms + reaction->term_count;
         term++) {
        const int made = coefficient_of(term, !backwards) - coefficient_of(term, backwards);
        if (made > 0 && isfinite(extent))
            highest[term->species] = fmax(highest[term->species], made * extent);
    }
}

/* What a source or a supply adds in the time that it takes to spread over the domain. */
static double fed_value(const duet_problem *problem) {
    const double length =
        fmax((double)problem->geometry.nx, (double)problem->geometry.ny) * problem->geometry.dx;
    return fmax(problem->survey.scalar_gains.high, 0) * problem->geometry.dx * length /
           problem->survey.diffusivities.high;
}

/* A product's range is a guess, for its digits and its buoyancy. Nothing holds it to that. */
static duet_status survey_species(duet_problem *problem, duet_error *err) {
    const duet_chemistry *chemistry = problem->physics.chemistry;
    double highest[DUET_MOST_SPECIES];
    int sources = 0;
    for (const duet_problem *each = problem; each; each = each->next) {
        const duet_range range = each->survey.scalars;
        highest[each->spec->species.own] = fmax(range.high, fed_value(each));
        if (each->physics.scalar_reacts && each->survey.scalar_gains.low < 0 &&
            !each->physics.has_reacting_source)
            return duet_fail(err, DUET_E_INPUT,
                             "%s: a negative scalar_supply would take %s below 0, which what reacts cannot "
                             "be. Take it up by "
                             "wall_reaction or scalar_transfer instead.",
                             duet_case_where(each->spec, "scalar"), duet_own_species_name(each->spec));
        sources += each->physics.has_reacting_source;
        if (each->physics.scalar_reacts && range.low < -1e-3 * range.high && !problem->start.is_rebuilt)
            return duet_fail(
                err, DUET_E_INPUT,
                "%s: %s is as low as %g at the start or on a boundary, but what reacts cannot be "
                "negative.",
                duet_case_where(each->spec, "scalar"), duet_own_species_name(each->spec), range.low);
    }
    const int count = chemistry->first_reaction[DUET_REACTION_KINDS];
    if (count + sources > DUET_MOST_REACTIONS)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: there are %d, and the sources of %d species that react. The limit is %d in all.",
            duet_case_where(problem->spec, "reactions"), count, sources, DUET_MOST_REACTIONS);
    for (int pass = 0; pass < count; pass++)
        for (int r = 0; r < 2 * count; r++)
            add_products(problem, &chemistry->reactions[r / 2], r % 2, highest);
    for (duet_problem *each = problem; each; each = each->next) {
        if (!each->physics.scalar_reacts) continue;
        duet_range_add(&each->survey.scalars, highest[each->spec->species.own]);
        each->survey.scalar_is_bounded &= !each->physics.scalar_is_produced;
    }
    return DUET_OK;
}

/* The share of each reactant that one direction takes in a unit of time, where all are at their highest. */
static void add_speeds(const duet_reaction *reaction, bool backwards, const double *highest,
                       duet_range *speeds) {
    const duet_reaction_term *const end = reaction->terms + reaction->term_count;
    double rate = backwards ? reaction->reverse_rate : reaction->rate, fastest = 0;
    for (const duet_reaction_term *term = reaction->terms; term != end; term++) {
        const double c = highest[term->species], half = backwards ? 0 : term->half_saturation;
        rate *= half > 0 ? c / (half + c) : pow(c, coefficient_of(term, backwards));
    }
    for (const duet_reaction_term *term = reaction->terms; term != end && rate > 0; term++) {
        const double c = highest[term->species], half = backwards ? 0 : term->half_saturation,
                     change = fabs((double)(term->produced - term->consumed));
        if (change > 0 && c > 0) duet_range_add(speeds, rate * change / c);
        if (coefficient_of(term, backwards) > 0)
            fastest = fmax(fastest, rate * change / c *
                                        (half > 0 ? (half + c) / half : coefficient_of(term, backwards)));
    }
    if (fastest > 0) duet_range_add(speeds, fastest);
}

static duet_range speeds_of(const duet_problem *problem, int kind) {
    const duet_chemistry *chemistry = problem->physics.chemistry;
    double highest[DUET_MOST_SPECIES];
    for (const duet_problem *each = problem; each; each = each->next)
        highest[each->spec->species.own] = fmax(each->survey.scalars.high, 0);
    duet_range speeds = duet_empty_range();
    for (int r = chemistry->first_reaction[kind]; r < chemistry->first_reaction[kind + 1]; r++)
        for (int backwards = 0; backwards < 2; backwards++)
            add_speeds(&chemistry->reactions[r], backwards, highest, &speeds);
    return speeds;
}

static bool is_uniform_and_equal(duet_range a, duet_range b) {
    return a.low == a.high && b.low == a.low && b.high == a.high;
}

/* What reacting species conserve then moves by itself, however seldom they react. */
static bool reactants_move_alike(const duet_problem *problem) {
    const duet_survey *first = NULL;
    for (const duet_problem *each = problem; each; each = each->next) {
        const duet_survey *own = &each->survey;
        if (!each->physics.scalar_reacts) continue;
        if (!first) first = own;
        if (!is_uniform_and_equal(first->diffusivities, own->diffusivities) || own->decays.high > 0 ||
            !is_uniform_and_equal(first->retardations, own->retardations) || duet_is_exchanged(each))
            return false;
    }
    return true;
}

static void choose_scales(const duet_problem *problem, duet_scales *scales) {
    const int32_t *first = problem->physics.chemistry->first_reaction;
    const duet_range in_fluid = speeds_of(problem, DUET_IN_FLUID),
                     on_walls = speeds_of(problem, DUET_ON_WALLS);
    const bool is_instant = first[DUET_ON_WALLS] > first[DUET_INSTANT_IN_FLUID];
    const double dx = problem->geometry.dx;
    scales->reaction_speed = is_instant && !reactants_move_alike(problem) ? INFINITY : fmax(in_fluid.high, 0);
    for (const duet_problem *each = problem; each; each = each->next)
        if (each->physics.scalar_reacts && first[DUET_ON_WALLS] > 0)
            scales->reaction_speed += each->survey.decays.high;
    scales->wall_reaction_speed =
        first[DUET_REACTION_KINDS] > first[DUET_INSTANT_ON_WALLS] ? INFINITY : fmax(on_walls.high / dx, 0);
    const double dt = duet_expected_scalar_dt(problem, scales);
    if (dt * duet_coupling_interval(problem, scales, dt) * fmin(in_fluid.low, on_walls.low / dx) <
        DUET_LEAST_SINGLE_CHANGE)
        scales->precision = DUET_DOUBLE;
}

static duet_status check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    (void)err;
    const duet_chemistry *chemistry = problem->physics.chemistry;
    const bool is_taken =
        duet_is_exchanged(problem) || (problem->physics.scalar_reacts && duet_has_wall_reactions(chemistry));
    const double speed = speeds_of(duet_first_species(problem), DUET_IN_FLUID).high,
                 dx = problem->geometry.dx, cells = sqrt(problem->survey.diffusivities.low / speed) / dx;
    if (is_taken && speed > 0 && cells < 1 && problem->survey.dispersivities[0].high == 0)
        duet_note(notes, DUET_WARNING,
                  "%s: %s reacts within as little as %.2g cells of a wall that exchanges it, so that wall's "
                  "flux may be too "
                  "low. Compare with a finer lattice.",
                  duet_case_where(problem->spec, "reactions"), duet_own_species_name(problem->spec), cells);
    return DUET_OK;
}

/* Enough for a seed to grow, or a reactant to run out. */
static double settling_steps(const duet_problem *problem, const duet_stage *stage) {
    if (!stage->steps_g || problem->first) return 0;
    const double slowest = fmin(speeds_of(problem, DUET_IN_FLUID).low,
                                speeds_of(problem, DUET_ON_WALLS).low / problem->survey.pore_width);
    return 100 / (slowest * duet_units_of(problem, stage).dt);
}

static void cure(const duet_problem *problem, bool g_alone, duet_text *text) {
    (void)g_alone;
    const duet_chemistry *chemistry = problem->physics.chemistry;
    for (int r = 0; r < chemistry->first_reaction[DUET_REACTION_KINDS] && !text->data; r++) {
        const duet_reaction *reaction = &chemistry->reactions[r];
        bool uses_up = false, feeds_itself = false;
        for (const duet_reaction_term *term = reaction->terms; term != reaction->terms + reaction->term_count;
             term++) {
            uses_up |= term->consumed > term->produced;
            feeds_itself |= term->consumed > 0 && term->produced > term->consumed;
        }
        if (feeds_itself && !uses_up)
            duet_text_add(
                text,
                "A reaction makes more of its own reactant and uses nothing up, so it may have run away");
    }
}

static void describe_stage(const duet_problem *problem, const duet_stage *stage, duet_text *text) {
    const double dt = duet_units_of(problem, stage).dt;
    if (!stage->steps_g || dt == 0) return;
    const int count = problem->physics.chemistry->first_reaction[DUET_REACTION_KINDS],
              steps = duet_coupling_interval(problem, &problem->scales, dt);
    duet_text_add(text, DUET_LABEL "%d, solved in each cell every %d step%s\n", "reactions", count, steps,
                  steps == 1 ? "" : "s");
}

const duet_model duet_reactions_model = {
    .keys = {duet_reaction_keys, DUET_REACTION_KEY_COUNT, sizeof(duet_chemistry)},
    .check_keys = duet_reactions_check_keys,
    .declare = declare,
    .survey_species = survey_species,
    .choose_scales = choose_scales,
    .check = check,
    .settling_steps = settling_steps,
    .cure = cure,
    .describe_stage = describe_stage,
};

/* What a solute in two fluids cannot take, and the range in which it holds. */
#include "models/scalar/solute/solute.h"

#include "case/reader.h"
#include "problem/advice.h"
#include "problem/sides.h"
#include "problem/survey.h"

#include <math.h>

#define ONE_FLUID_ONLY "is not supported beside second_fluid; remove one of the two"
#define NUMBER_ONLY "cannot vary in space beside second_fluid; give a single number"

static duet_status check_condition(const duet_reader *reader, const duet_condition *condition, bool is_side) {
    const duet_scalar_condition kind = condition->solute.kind;
    if (kind == DUET_SCALAR_UNSET || (is_side && (kind == DUET_SCALAR_FIXED || kind == DUET_SCALAR_INFLOW)))
        return DUET_OK;
    return duet_fail(
        reader->pool->err, DUET_E_INPUT,
        "%s: beside second_fluid, solids are sealed and a side takes only scalar or scalar_inflow; "
        "remove this condition",
        condition->solute.where);
}

static duet_status check_conditions(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++)
            DUET_TRY(check_condition(reader, &side->segments[i].condition, true));
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        DUET_TRY(check_condition(reader, &spec->geometry.shapes[i].condition, false));
    return check_condition(reader, &spec->geometry.condition, false);
}

duet_status duet_solute_check_keys(const duet_reader *reader) {
    DUET_TRY(duet_check_conductor_keys(reader));
    const duet_scalar_settings *scalar = duet_scalar_of(reader->spec);
    const duet_barred_key barred[] = {
        {reader->spec->species.count > 0, "species", "two fluids carry one solute; give it as scalar"},
        {scalar->buoyancy[0] != 0 || scalar->buoyancy[1] != 0, "scalar.buoyancy", ONE_FLUID_ONLY},
        {!duet_value_is_zero(&scalar->wall_reaction), "scalar.wall_reaction", ONE_FLUID_ONLY},
        {scalar->retardation.kind != DUET_VALUE_NUMBER || scalar->retardation.number != 1,
         "scalar.retardation", ONE_FLUID_ONLY},
        {scalar->start == DUET_START_STEADY_FLOW, "scalar.start",
         "two fluids cannot be frozen; use \"together\", with run.from for a flow that has settled"},
        {scalar->diffusivity.kind != DUET_VALUE_NUMBER, "scalar.diffusivity", NUMBER_ONLY},
        {scalar->decay.kind != DUET_VALUE_NUMBER, "scalar.decay", NUMBER_ONLY},
        {scalar->source.kind != DUET_VALUE_NUMBER, "scalar.source", NUMBER_ONLY},
        {reader->spec->run.steady > 0, "run.steady",
         "does not watch a scalar beside second_fluid; give run.time or run.steps instead"}};
    DUET_TRY(duet_refuse_barred(reader, barred, DUET_COUNT(barred)));
    duet_warn_if_idle(reader, "scalar.magic", true, "a scalar beside second_fluid has no collision");
    duet_warn_if_idle(reader, "scalar.second_diffusivity", scalar->partition == 0, "scalar.partition is 0");
    return check_conditions(reader);
}

double duet_solute_longest_dt(const duet_problem *problem) {
    const double dx = problem->geometry.dx;
    return DUET_MOST_SOLUTE_DIFFUSIVITY * dx * dx / duet_fastest_solute_diffusivity(problem->spec);
}

/* An interface comes to equilibrium within itself at once, as far out as the rich fluid's tail holds more
 * than the poor fluid. The uptake is then too high by the square of that reach over the depth that diffusion
 * has gone. The reach, in widths, is fitted to flat interfaces. */
static void warn_of_thin_layer(const duet_problem *problem, duet_notes *notes) {
    static const double WARNED_ERROR = 0.05;
    const duet_case *spec = problem->spec;
    const double partition = duet_solute_capacity(spec, 1), duration = duet_known_duration(problem);
    if (partition == 0 || partition == 1 || duration == 0) return;
    const double reach = problem->physics.interface_width * (0.2 + 0.09 * fabs(log(partition))),
                 needed = reach / sqrt(WARNED_ERROR),
                 depth = sqrt(duet_solute_diffusivity(spec, partition < 1) * duration) / problem->geometry.dx;
    if (depth < needed)
        duet_note(
            notes, DUET_WARNING,
            "%s: the scalar diffuses %.2g cells in this run; under %.2g, the interface's own width adds over "
            "%g%% to what passes between the fluids. %s.",
            duet_case_where(spec, "scalar.partition"), depth, needed, 100 * WARNED_ERROR,
            duet_finer(problem, needed / depth).text);
}

duet_status duet_solute_check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    if (!problem->is_resumed) DUET_TRY(duet_scalar_check_zeros(problem, err));
    warn_of_thin_layer(problem, notes);
    const double fastest = duet_fastest_solute_diffusivity(spec),
                 excess = problem->scales.dt / duet_solute_longest_dt(problem);
    if (excess <= 1 + 1e-9) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s: a diffusivity of %g is %.3g cells^2 a step; beside second_fluid the most is %g. %s.",
        duet_case_where(spec, fastest == duet_solute_diffusivity(spec, 0) ? "scalar.diffusivity"
                                                                          : "scalar.second_diffusivity"),
        fastest, excess * DUET_MOST_SOLUTE_DIFFUSIVITY, DUET_MOST_SOLUTE_DIFFUSIVITY,
        duet_slower(problem, excess).text);
}

/* Above this, the layer beside a moving interface is under a cell thick. */
static const double WARNED_CELL_PECLET = 100;

void duet_solute_warn(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const double slowest = fmin(duet_solute_diffusivity(spec, 0),
                                duet_solute_diffusivity(spec, duet_solute_capacity(spec, 1) > 0));
    const double peclet = extremes.speed * problem->geometry.dx / slowest;
    if (peclet > WARNED_CELL_PECLET * (1 + 1e-3))
        duet_note(notes, DUET_WARNING,
                  "%s: the cell Peclet number %s %.3g; above %g, a front or an interface that moves has more "
                  "false diffusion than true. %s.",
                  duet_case_where(spec, "scalar.diffusivity"), extremes.verb, peclet, WARNED_CELL_PECLET,
                  duet_finer(problem, peclet / WARNED_CELL_PECLET).text);
}

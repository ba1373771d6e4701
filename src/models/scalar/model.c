#include "models/scalar/scalar.h"

#include "case/key_rows.h"
#include "case/reader.h"
#include "problem/sides.h"
#include "problem/species.h"

#include <math.h>

#define AT(member) .offset = offsetof(duet_scalar_settings, member)
#define MATERIAL(member) .offset = offsetof(duet_material, member)
#define SCALAR_CONDITION .choice = "scalar condition", .needs = "scalar", .by_species = true
#define TRANSFER_HELP "`[h, value]`: a flux h (value - c) into the fluid"
#define REACTION_HELP "k: a loss k c per area"

const duet_key duet_scalar_keys[] = {
    {"scalar", &duet_type_group, "{}", ANY, "",
     "A solute or heat, in a unit C of your choice. Without this group only the flow is solved", WHOLE,
     .needs = "scalar"},
    {"scalar.diffusivity", &duet_type_field, NULL, POSITIVE, "m^2/s", "Molecular or thermal diffusivity",
     AT(diffusivity), .required = true, .needs = "scalar"},
    {"scalar.initial", &duet_type_field, "0", ANY, "C", "Value at the start", AT(initial)},
    {"scalar.magic", &duet_type_number, "1/4", POSITIVE, "", "TRT's parameter for the scalar", AT(magic)},
    {"scalar.buoyancy", &duet_type_number, "[0, 0]", ANY, "m/s^2/C",
     "b: the fluid accelerates by b (c - reference). For heat, `[0, g beta]`; for salt, b points down",
     AT(buoyancy), .length = 2},
    {"scalar.reference", &duet_type_number, NULL, ANY, "C",
     "Value at which there is no buoyancy; the mean initial value if left out", AT(reference)},
    {"scalar.decay", &duet_type_field, "0", NOT_NEGATIVE, "1/s",
     "First-order loss rate, of dissolved and sorbed alike", AT(decay)},
    {"scalar.source", &duet_type_field, "0", ANY, "C/s", "Gain per volume of fluid", AT(source)},
    {"scalar.retardation", &duet_type_field, "1", AT_LEAST_1, "", "Linear sorption factor", AT(retardation)},
    {"scalar.wall_reaction", &duet_type_field, "0", NOT_NEGATIVE, "m/s",
     "k: a loss k c per area, on the image's walls and the shapes that have no condition of their own",
     AT(wall_reaction)},
    {"scalar.start", &duet_type_word, "together", "together, steady-flow", "",
     "With steady-flow, the flow converges and is frozen; the scalar then runs from t = 0 with a time step "
     "of its own. Left out, they start together, and Duet may freeze a steady flow",
     AT(start)},
    {"scalar.second_diffusivity", &duet_type_number, NULL, POSITIVE, "m^2/s",
     "Diffusivity in the second fluid; that in the first if left out", AT(second_diffusivity),
     .needs = "second_fluid"},
    {"scalar.partition", &duet_type_number, "1", "[0, 1e6]", "",
     "Value in the second fluid over that in the first, at equilibrium; with 0 it stays out", AT(partition),
     .needs = "second_fluid"},

    {"scalar.solid", &duet_type_material, NULL, ANY, "",
     "The image's solids conduct, and so do the shapes that have no condition of their own", AT(solid)},

    {"solid", &duet_type_item, NULL, ANY, "", "What `scalar.solid` or a shape's `solid` holds", WHOLE},
    {"solid.conductivity", &duet_type_field, NULL, POSITIVE, "", "Over the fluid's", MATERIAL(conductivity),
     .required = true},
    {"solid.capacity", &duet_type_field, "1", POSITIVE, "", "Heat capacity per volume, over the fluid's",
     MATERIAL(capacity)},
    {"solid.source", &duet_type_field, "0", ANY, "C/s",
     "Power per volume, over the fluid's heat capacity per volume", MATERIAL(source)},
    {"shape.solid", &duet_type_material, NULL, ANY, "", "It conducts the scalar",
     SHAPE(shape.condition.material), .needs = "scalar", .by_species = true},

    {"side.scalar", &duet_type_fixed_value, NULL, ANY, "C", "Fixed value on the edge",
     SIDE(segment.condition), SCALAR_CONDITION},
    {"side.scalar_inflow", &duet_type_inflow_value, NULL, ANY, "C",
     "Entering fluid carries this value, so the total flux is u c; leaving fluid carries its own",
     SIDE(segment.condition), SCALAR_CONDITION},
    {"side.scalar_supply", &duet_type_supply, NULL, ANY, "C m/s", "Flux into the domain",
     SIDE(segment.condition), SCALAR_CONDITION},
    {"side.scalar_transfer", &duet_type_transfer, NULL, ANY, "m/s, C", TRANSFER_HELP, SIDE(segment.condition),
     SCALAR_CONDITION},
    {"side.wall_reaction", &duet_type_reaction, NULL, NOT_NEGATIVE, "m/s", REACTION_HELP,
     SIDE(segment.condition), SCALAR_CONDITION},
    {"shape.scalar", &duet_type_fixed_value, NULL, ANY, "C", "Fixed value on the surface",
     SHAPE(shape.condition), SCALAR_CONDITION},
    {"shape.scalar_supply", &duet_type_supply, NULL, ANY, "C m/s", "Flux into the fluid",
     SHAPE(shape.condition), SCALAR_CONDITION},
    {"shape.scalar_transfer", &duet_type_transfer, NULL, ANY, "m/s, C", TRANSFER_HELP, SHAPE(shape.condition),
     SCALAR_CONDITION},
    {"shape.wall_reaction", &duet_type_reaction, NULL, NOT_NEGATIVE, "m/s", REACTION_HELP,
     SHAPE(shape.condition), SCALAR_CONDITION},
    {"geometry.scalar", &duet_type_fixed_value, NULL, ANY, "C", "Fixed value on the image's walls",
     CASE(geometry.condition), SCALAR_CONDITION},
    {"geometry.scalar_supply", &duet_type_supply, NULL, ANY, "C m/s", "Flux from them into the fluid",
     CASE(geometry.condition), SCALAR_CONDITION},
    {"geometry.scalar_transfer", &duet_type_transfer, NULL, ANY, "m/s, C", TRANSFER_HELP,
     CASE(geometry.condition), SCALAR_CONDITION},
};

const duet_scalar_settings *duet_scalar_of(const duet_case *spec) {
    return duet_case_settings(spec, duet_scalar_keys);
}

static const duet_bench_model benchmarks[] = {
    {"scalar", "flow and scalar", "scalar = { diffusivity = 0.02; };"},
    {"frozen", "scalar on a frozen flow", "scalar = { diffusivity = 0.02; start = \"steady-flow\"; };"},
    {"species", "four reacting species on a frozen flow",
     "species = ({ name = \"A\"; diffusivity = 0.02; start = \"steady-flow\"; initial = \"2 + noise(x, y)\"; "
     "},"
     "{ name = \"B\"; diffusivity = 0.02; initial = \"2 + noise(y, x)\"; },"
     "{ name = \"C\"; diffusivity = 0.02; initial = 1; }, { name = \"D\"; diffusivity = 0.02; initial = 1; "
     "});"
     "reactions = ({ equation = \"A + B -> C + D\"; rate = 1e-3; reverse_rate = 1e-3; });"},
    {0}};

static bool is_buoyant(const duet_scalar_settings *scalar) {
    return scalar->buoyancy[0] != 0 || scalar->buoyancy[1] != 0;
}

/* That of the first species that has any; or 0. */
static const double *first_buoyancy(const duet_case *spec) {
    for (size_t i = 0; i < spec->species.count; i++)
        if (is_buoyant(spec->species.settings[i]))
            return ((const duet_scalar_settings *)spec->species.settings[i])->buoyancy;
    return duet_scalar_of(spec)->buoyancy;
}

static bool is_across_gravity(const duet_case *spec) {
    const double *first = first_buoyancy(spec), *own = duet_scalar_of(spec)->buoyancy;
    return fabs(own[0] * first[1] - own[1] * first[0]) >
           1e-3 * hypot(own[0], own[1]) * hypot(first[0], first[1]);
}

static duet_status check_reacting_sides(const duet_reader *reader) {
    for (int side = 0; side < DUET_SIDES; side++) {
        for (size_t i = 0; i < reader->spec->sides[side].segment_count; i++) {
            const duet_condition *condition = &reader->spec->sides[side].segments[i].condition;
            if (condition->scalar_kind == DUET_SCALAR_REACTION && duet_lets_fluid_pass(condition, side))
                return duet_fail(
                    reader->pool->err, DUET_E_INPUT,
                    "%s: fluid passes here, so there is no wall to react; give the wall a segment of its own",
                    condition->transfer.where);
        }
    }
    return DUET_OK;
}

static bool has_bare_solids(const duet_case *spec) {
    bool found = spec->geometry.image && spec->geometry.condition.scalar_kind == DUET_SCALAR_UNSET;
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        found |= spec->geometry.shapes[i].condition.scalar_kind == DUET_SCALAR_UNSET;
    return found;
}

static duet_status check_keys(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const duet_scalar_settings *scalar = duet_scalar_of(spec);
    const char *own_key = spec->geometry.condition.scalar_key;
    if (own_key && !spec->geometry.image)
        return duet_refuse(
            reader, duet_node_find(duet_node_find(reader->root, "geometry"), own_key),
            "is for the walls of geometry.image, which the case does not give; put %s in each shape instead",
            own_key);
    const duet_barred_key barred[] = {
        {is_across_gravity(spec), "scalar.buoyancy",
         "gravity has one direction; make every species' buoyancy lie along the same line"},
        {is_buoyant(scalar) && scalar->start == DUET_START_STEADY_FLOW, "scalar.start",
         "steady-flow freezes the flow, which scalar.buoyancy must drive; use \"together\", or remove the "
         "buoyancy"},
        {!duet_value_is_zero(&scalar->wall_reaction) && !spec->geometry.image && !spec->geometry.shape_count,
         "scalar.wall_reaction",
         "needs geometry.image or geometry.shapes to act on; a side takes a wall_reaction of its own"}};
    DUET_TRY(duet_refuse_barred(reader, barred, DUET_COUNT(barred)));
    duet_warn_if_idle(reader, "scalar.wall_reaction", !has_bare_solids(spec),
                      "every solid has a condition of its own");
    DUET_TRY(duet_check_conductor_keys(reader));
    return check_reacting_sides(reader);
}

static bool reacts(const duet_condition *condition) { return condition->scalar_kind == DUET_SCALAR_REACTION; }

static void declare_walls(const duet_case *spec, duet_physics *physics) {
    const duet_value *reaction = &duet_scalar_of(spec)->wall_reaction;
    physics->solids_react = !duet_value_is_zero(reaction) && has_bare_solids(spec);
    physics->wall_reaction = physics->solids_react ? reaction : NULL;
    physics->solids_exchange =
        physics->solids_react || spec->geometry.condition.scalar_kind != DUET_SCALAR_UNSET;
    for (size_t i = 0; i < spec->geometry.shape_count; i++) {
        physics->solids_exchange |= spec->geometry.shapes[i].condition.scalar_kind != DUET_SCALAR_UNSET;
        physics->solids_react |= reacts(&spec->geometry.shapes[i].condition);
    }
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++) {
            const duet_condition *condition = &side->segments[i].condition;
            physics->sides_react |= reacts(condition);
            physics->sides_exchange |=
                condition->scalar_kind != DUET_SCALAR_UNSET && condition->scalar_kind != DUET_SCALAR_INFLOW;
        }
}

static void declare_buoyancy(const duet_case *spec, duet_physics *physics) {
    const double *first = first_buoyancy(spec), *own = duet_scalar_of(spec)->buoyancy;
    physics->is_buoyant = first[0] != 0 || first[1] != 0;
    if (!physics->is_buoyant) return;
    for (int axis = 0; axis < 2; axis++) physics->buoyancy[axis] = first[axis];
    physics->lift = (own[0] * first[0] + own[1] * first[1]) / (first[0] * first[0] + first[1] * first[1]);
    physics->scalar_closures |= spec->species.count > 1; /* those kernels can read the lift from an array */
}

static void allow_freezing(const duet_case *spec, duet_physics *physics) {
    physics->settled_first[0] = &duet_settling_stage;
    physics->settled_first[1] = &duet_frozen_stage;
    physics->frozen_later = &duet_frozen_later_stage;
    if (duet_counts_in_time(spec) && duet_chooses_dt(spec) && spec->run.accelerate &&
        !duet_case_has(spec, "scalar.start") && !duet_varying_flow_signal(spec))
        physics->freezing = DUET_MAY_FREEZE;
}

static void declare(const duet_case *spec, duet_physics *physics) {
    const duet_scalar_settings *scalar = duet_scalar_of(spec);
    declare_walls(spec, physics);
    duet_declare_conductors(spec, physics);
    physics->retardation = &scalar->retardation;
    physics->has_source = !duet_value_is_zero(&scalar->source);
    physics->scalar_closures |= !duet_value_is_zero(&scalar->decay) ||
                                scalar->diffusivity.kind != DUET_VALUE_NUMBER ||
                                scalar->retardation.kind != DUET_VALUE_NUMBER ||
                                scalar->retardation.number != 1 || physics->has_source;
    declare_buoyancy(spec, physics);
    physics->starts_steady = scalar->start == DUET_START_STEADY_FLOW;
    physics->carrying_dt = duet_carrying_dt;
    physics->diffusivity = &scalar->diffusivity;
    if (scalar->start != DUET_START_STEADY_FLOW) {
        if (!physics->is_buoyant) allow_freezing(spec, physics);
        return;
    }
    physics->stages[0] = &duet_settling_stage;
    physics->stages[1] = &duet_frozen_stage;
    physics->stage_count = 2;
}

static void describe_estimates(const duet_problem *problem, duet_text *text) {
    duet_text_add(text, ", cell Peclet %.2g", duet_highest_peclet(problem, problem->survey.likely_speed));
}

static void describe_convection(const duet_problem *problem, duet_text *text) {
    const char *name = problem->spec->species.count ? duet_own_species_name(problem->spec) : "",
               *colon = *name ? ": " : "";
    const duet_scalar_settings *scalar = duet_scalar_of(problem->spec);
    const double *b = scalar->buoyancy, nu = problem->spec->flow.viscosity,
                 diffusivity = problem->survey.diffusivities.high;
    const double height = (double)(fabs(b[1]) >= fabs(b[0]) ? problem->geometry.ny : problem->geometry.nx) *
                          problem->geometry.dx;
    const double lift = hypot(b[0], b[1]) * duet_range_width(problem->survey.scalars),
                 permeability = problem->survey.permeabilities.high;
    if (permeability < problem->geometry.dx * problem->geometry.dx)
        duet_text_add(text, DUET_LABEL "%s%sRayleigh-Darcy %.4g\n", "buoyancy", name, colon,
                      lift * permeability * height / (nu * problem->survey.porosities.high * diffusivity));
    else
        duet_text_add(text, DUET_LABEL "%s%sRayleigh %.4g, Prandtl %.3g\n", "buoyancy", name, colon,
                      lift * height * height * height / (nu * diffusivity), nu / diffusivity);
}

static void describe(const duet_problem *problem, duet_text *text) {
    for (const duet_problem *each = problem; each; each = each->next)
        if (each->physics.lift != 0) describe_convection(each, text);
}

static void describe_stage(const duet_problem *problem, const duet_stage *stage, duet_text *text) {
    const double dt = duet_units_of(problem, stage).dt;
    const char *unit = problem->spec->si ? " s" : "",
               *label = problem->spec->species.count ? "species" : "scalar";
    if (dt == 0) {
        duet_text_add(text, DUET_LABEL "runs on the settled flow, with dt near %g%s\n", label,
                      stage->expected_dt(problem), unit);
        return;
    }
    const duet_relaxation_times times = duet_scalar_times(problem, stage);
    duet_text_add(text, DUET_LABEL "dt = %g%s%s", label, dt, unit,
                  stage->steps_f       ? ""
                  : stage->solves_flow ? " on the Darcy flow"
                                       : " on the frozen flow");
    if (problem->survey.dispersivities[0].high == 0 && !problem->next) /* or they vary */
        duet_text_add(text, ", relaxation times %.5g and %.5g", times.odd, times.even);
    duet_text_add(text, "\n");
    if (problem->physics.freezing == DUET_MAY_FREEZE)
        duet_text_add(text, DUET_LABEL "and near %g s once the flow is steady\n", "",
                      problem->physics.frozen_later->expected_dt(problem));
}

static const duet_model *other_form(const duet_case *spec) {
    return duet_case_uses(spec, "second_fluid") ? &duet_solute_model : NULL;
}

const duet_model duet_scalar_model = {
    .keys = {duet_scalar_keys, DUET_COUNT(duet_scalar_keys), sizeof(duet_scalar_settings)},
    .fields = duet_scalar_fields,
    .columns = duet_scalar_columns,
    .benchmarks = benchmarks,
    .carries = "a scalar",
    .is_of_species = true,
    .other_form = other_form,
    .check_keys = check_keys,
    .declare = declare,
    .survey = duet_scalar_survey,
    .survey_species = duet_scalar_survey_species,
    .estimate = duet_scalar_estimate,
    .longest_dt = duet_scalar_longest_dt,
    .choose_scales = duet_scalar_choose_scales,
    .check = duet_scalar_check,
    .set_coefficients = duet_scalar_set_coefficients,
    .set_links = duet_scalar_set_links,
    .write_cells = duet_scalar_write_cells,
    .warn = duet_scalar_warn,
    .watch = duet_scalar_watch,
    .settling_steps = duet_scalar_settling_steps,
    .cure = duet_scalar_cure,
    .describe_estimates = describe_estimates,
    .describe = describe,
    .describe_stage = describe_stage,
};

/* Solids that dissolve and grow by what their walls take up. sim/moving_walls.h moves them. */
#include "case/key_rows.h"
#include "case/species.h"
#include "geometry/level_set.h"
#include "measure/column.h"
#include "problem/reacting_walls.h"
#include "problem/species.h"
#include "problem/wall_growth.h"

#include <math.h>

typedef struct {
    double molar_volume, yield, equilibrium;
    size_t species;
} settings;

static duet_status read_species(duet_reader *reader, const duet_key *key, duet_node *node, void *index) {
    (void)key;
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "the name of a species"));
    DUET_TRY(duet_species_named(reader, node, node->text, index));
    node->meaning = duet_species_name(reader->spec, *(size_t *)index);
    return DUET_OK;
}

static const duet_type SPECIES = {"name", .read = read_species};

#define AT(member) .offset = offsetof(settings, member)

static const duet_key keys[] = {
    {"mineral", &duet_type_group, "{}", ANY, "", "Solids that dissolve or grow by what their walls take up",
     WHOLE, .needs = "mineral"},
    {"mineral.molar_volume", &duet_type_number, NULL, POSITIVE, "1/C",
     "Volume of a mole of the solid: in m^3/mol, for a scalar in mol/m^3", AT(molar_volume), .required = true,
     .needs = "mineral"},
    {"mineral.yield", &duet_type_number, "-1", ANY, "",
     "Moles of solid gained for each mole taken up: -1 for an acid, 1 for the mineral's own solute",
     AT(yield), .needs = "mineral"},
    {"mineral.equilibrium", &duet_type_number, "0", NOT_NEGATIVE, "C",
     "Walls take up `wall_reaction` x (c - this)", AT(equilibrium), .needs = "mineral"},
    {"mineral.species", &SPECIES, NULL, ANY, "", "The one that they take up; the first if left out",
     AT(species), .needs = "mineral"},
};

static const settings *settings_of(const duet_case *spec) { return duet_case_settings(spec, keys); }

static duet_status check_keys(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const char *const in_time = "a mineral is followed in time; give run.time and output.interval instead";
    const duet_barred_key barred[] = {
        {!duet_case_uses(spec, "scalar"), "mineral",
         "needs a solute to take up; add scalar, with a wall_reaction"},
        {!spec->geometry.image && spec->geometry.shape_count == 0, "mineral",
         "needs solids; add geometry.image or geometry.shapes. Sides do not move"},
        {duet_case_uses(spec, "second_fluid"), "mineral",
         "the walls of two fluids do not move; remove one of them"},
        {spec->geometry.walls == DUET_PIXEL_WALLS, "geometry.walls",
         "a mineral's walls are smooth; remove this"},
        {duet_case_has(spec, "run.steady"), "run.steady", in_time},
        {duet_case_has(spec, "run.steps"), "run.steps", in_time},
        {duet_case_has(spec, "output.every"), "output.every", in_time},
        {duet_case_has(spec, "run.from"), "run.from",
         "a mineral's walls start as the case draws them. To go on from an earlier result, raise its "
         "run.time"},
    };
    DUET_TRY(duet_refuse_barred(reader, barred, DUET_COUNT(barred)));
    for (const duet_shape *shape = spec->geometry.shapes;
         shape != spec->geometry.shapes + spec->geometry.shape_count; shape++)
        if (shape->condition.flow == DUET_VELOCITY)
            return duet_fail(reader->pool->err, DUET_E_INPUT,
                             "%s: beside a mineral, a shape takes no velocity", shape->where);
    return DUET_OK;
}

/* A flow that can be frozen is, since the solute must reach its steady state many times over. */
static void declare(const duet_case *spec, duet_physics *physics) {
    const settings *own = settings_of(spec);
    physics->growth = (duet_wall_growth){true, own->species, own->molar_volume * own->yield};
    if (own->species == spec->species.own) physics->wall_equilibrium = own->equilibrium;
    physics->freezing = DUET_STAYS_AS_IT_IS;
    if (!physics->settled_first[0] || duet_case_has(spec, "scalar.start") || duet_varying_flow_signal(spec))
        return;
    physics->stages[0] = physics->settled_first[0];
    physics->stages[1] = physics->settled_first[1];
    physics->stage_count = 2;
}

static duet_status survey_species(duet_problem *problem, duet_error *err) {
    (void)err;
    const duet_wall_growth *mineral = &problem->physics.growth;
    double *reach = &problem->growth->memory.reach;
    if (*reach == 0)
        *reach = fabs(mineral->volume_gain) *
                 duet_range_width(duet_species_problem(problem, mineral->species)->survey.scalars);
    return DUET_OK;
}

static duet_status check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_physics *physics = &problem->physics;
    if (physics->species != physics->growth.species || problem->start.is_rebuilt) return DUET_OK;
    const char *where = duet_case_where(spec, "mineral");
    if (duet_is_darcy_flow(problem) || (physics->has_subgrid_pores && problem->survey.porosities.low < 1))
        return duet_fail(err, DUET_E_INPUT,
                         "%s: a mineral needs the pores resolved; remove medium, but for its depth.", where);
    if (!physics->solids_react && !(physics->scalar_reacts && duet_has_wall_reactions(physics->chemistry)))
        return duet_fail(err, DUET_E_INPUT, "%s: no wall takes up %s. Give it a wall_reaction%s.", where,
                         spec->species.count ? duet_own_species_name(spec) : "the scalar",
                         spec->species.count > 1 ? ", or name another in mineral.species" : "");
    const double reach = problem->growth->memory.reach;
    if (reach > 1)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: the solute would move %.3g times its own volume of solid. molar_volume is in m^3/mol for a "
            "scalar in mol/m^3: calcite's is 3.69e-5.",
            where, reach);
    if (reach > 0.05)
        duet_note(notes, DUET_WARNING,
                  "%s: the solute can move %.2g of its own volume of solid. The flow that a change of "
                  "density drives "
                  "is left out, and the walls' speed may be off by as much.",
                  where, reach);
    return DUET_OK;
}

static duet_conversion as_it_is(const duet_problem *problem, const duet_field *field) {
    (void)problem, (void)field;
    return (duet_conversion){.scale = 1};
}

static double solid_fraction(const duet_problem *problem, size_t cell) {
    return duet_solid_fraction(problem->growth->levels[cell]);
}

static const duet_field fields[] = {
    {"solid_fraction", "1", "solid fraction", as_it_is, .on_host = solid_fraction,
     .heading = "Solid fraction", .symbol = "s", .map = DUET_MAP_ICE, .is_detail = true},
    {0},
};

static double porosity(const duet_gauge *at, int unused) {
    (void)unused;
    const size_t *from = at->problem->geometry.sample_from, *to = at->problem->geometry.sample_to;
    return 1 -
           at->problem->growth->memory.sample_solid_cells / (double)((to[0] - from[0]) * (to[1] - from[1]));
}

static double solid_area(const duet_gauge *at, int unused) {
    (void)unused;
    return at->problem->growth->memory.solid_cells * duet_cell_area(at);
}

static double wall_area(const duet_gauge *at, int unused) {
    (void)unused;
    return at->problem->growth->memory.wall_length * at->units.dx;
}

static double permeability(const duet_gauge *at, int unused) {
    (void)unused;
    return at->problem->growth->memory.permeability;
}

static const duet_column_kind POROSITY = {"Porosity", "porosity", "", false},
                              SOLID = {"Solid", "area", "m\u00b2", false},
                              WALLS = {"Area of the walls", "area", "m", false},
                              PERMEABILITY = {"Permeability", "k", "m\u00b2", false};

static const duet_column columns[] = {
    {"porosity", DUET_OF_DOMAIN, &POROSITY, .value = porosity},
    {"solid_area", DUET_OF_DOMAIN, &SOLID, .value = solid_area},
    {"wall_area", DUET_OF_DOMAIN, &WALLS, .value = wall_area},
    {"permeability", DUET_OF_DOMAIN, &PERMEABILITY, .value = permeability},
    {0},
};

static void describe(const duet_problem *problem, duet_text *text) {
    const duet_problem *species = duet_species_problem(problem, problem->physics.growth.species);
    const double rate = species->survey.fastest_transfer, reach = problem->growth->memory.reach;
    if (rate > 0)
        duet_text_add(text, DUET_LABEL "walls move at up to %.3g%s; Damkohler %.3g over the pores' width\n",
                      "mineral", reach * rate, problem->spec->si ? " m/s" : " cells a step",
                      rate * problem->survey.pore_width / species->survey.diffusivities.high);
}

const duet_model duet_mineral_model = {
    .keys = {keys, DUET_COUNT(keys), sizeof(settings)},
    .fields = fields,
    .columns = columns,
    .check_keys = check_keys,
    .declare = declare,
    .survey_species = survey_species,
    .check = check,
    .describe = describe,
};

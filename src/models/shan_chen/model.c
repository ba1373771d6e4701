#include "models/shan_chen/shan_chen.h"

#include "case/key_rows.h"
#include "case/reader.h"
#include "kernels/physics/flow/shan_chen_coefficients.h"
#include "models/common/smoothing.h"
#include "models/common/two_fluids.h"

#include <math.h>

#define AT(member) .offset = offsetof(duet_shan_chen_settings, member)

enum { INTERFACE_WIDTH = 5 }; /* in cells, roughly */
static const double WARNED_COUPLING = 4.2;
static const double FIRST_WIDTH = 2.2; /* any wider, and the first pattern would be lost */

static const duet_key keys[] = {
    {"shan_chen", &duet_type_group, "{}", ANY, "",
     "A second fluid, by the two-component pseudopotential model, in lattice units", WHOLE,
     .needs = "shan_chen"},
    {"shan_chen.coupling", &duet_type_number, NULL, POSITIVE, "",
     "G, by which the fluids repel each other; they separate well from 2.6 to 4", AT(coupling),
     .required = true, .needs = "shan_chen"},
    {"shan_chen.adhesion", &duet_type_number, "0", ANY, "",
     "By how much walls attract the second fluid and repel the first", AT(adhesion)},
    {"shan_chen.viscosity", &duet_type_number, NULL, POSITIVE, "",
     "Kinematic viscosity of the second fluid; that of the first if left out", AT(viscosity)},
    {"shan_chen.dissolved", &duet_type_number, "0.03", "[0, 1)", "",
     "Density of each fluid within the other at the start; its own is 1", AT(dissolved)},
    {"shan_chen.initial", &duet_type_field, "0", ANY, "",
     "The second fluid's share at the start, from 0 to 1; its edges are smoothed", AT(initial)},
};

const duet_shan_chen_settings *duet_shan_chen_of(const duet_case *spec) {
    return duet_case_settings(spec, keys);
}

static duet_conversion unconverted(const duet_problem *problem, const duet_field *field) {
    (void)problem;
    return (duet_conversion){DUET_FIRST_FIELD_ARRAY + field->array, 1, 0};
}

/* From the smoothed shan_chen.initial, unless it is given. */
static duet_status initial_density(const duet_problem *problem, const duet_field *field, duet_cells *out,
                                   duet_error *err) {
    const duet_shan_chen_settings *settings = duet_shan_chen_of(problem->spec);
    const bool is_second = field->array != DUET_COMPOSITION;
    const double without = is_second ? settings->dissolved : 1,
                 rise = is_second ? 1 - settings->dissolved : settings->dissolved - 1;
    DUET_TRY(duet_initial_cells(problem, field->name, &settings->initial, out, err));
    if (duet_given_values(&problem->given, field->name)) return DUET_OK;
    out->uniform = without + rise * out->uniform;
    if (!out->values) return DUET_OK;
    DUET_TRY(
        duet_smooth_edges(&problem->geometry, (duet_edge_profile){.width = FIRST_WIDTH}, out->values, err));
    for (size_t cell = 0; cell < problem->geometry.nx * problem->geometry.ny; cell++)
        out->values[cell] = without + rise * out->values[cell];
    return DUET_OK;
}

#define DENSITY(fluid)                                                                                       \
    unconverted, DUET_COMPOSITION + (fluid), initial_density, .allowed = {-0.25, INFINITY},                  \
                                                              .shapes_interface = true, .is_detail = true

static const duet_field fields[] = {
    {DUET_PHASE_ROW},
    {"density0", "1", "density of the first fluid", DENSITY(0), .heading = "Density of the first fluid",
     .symbol = "\u03c1\u2080", .map = DUET_MAP_ICE},
    {"density1", "1", "density of the second fluid", DENSITY(1), .heading = "Density of the second fluid",
     .symbol = "\u03c1\u2081", .map = DUET_MAP_DYE},
    {0},
};

static const duet_bench_model benchmarks[] = {
    {"shan-chen", "two Shan-Chen fluids",
     "shan_chen = { coupling = 3; initial = \"0.5 + 0.1 * noise(x, y)\"; };"},
    {0}};

static duet_status check_at_rest(const duet_reader *reader, const duet_condition *condition,
                                 const char *where) {
    if (condition->flow == DUET_WALL || condition->flow == DUET_SLIP) return DUET_OK;
    return duet_fail(reader->pool->err, DUET_E_INPUT,
                     "%s: shan_chen takes only walls at rest, slip and periodic sides; drive its flow with "
                     "flow.acceleration, or use second_fluid",
                     where);
}

static duet_status check_keys(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const duet_barred_key barred[] = {
        {spec->geometry.pixel > 0, "geometry.pixel",
         "shan_chen works in lattice units; remove geometry.pixel, or use second_fluid"},
        {spec->si, "lattice.dx", "shan_chen works in lattice units; remove lattice.dx, or use second_fluid"},
        {spec->flow.density != 1, "flow.density",
         "both of shan_chen's fluids have a density of 1; remove flow.density, or use second_fluid"},
        {!duet_value_is_zero(&spec->flow.initial_pressure), "flow.initial_pressure",
         "shan_chen's pressure follows from its densities; remove flow.initial_pressure"},
        {spec->flow.collision == DUET_REGULARIZED, "flow.collision", "shan_chen takes \"trt\" or \"bgk\""}};
    DUET_TRY(duet_refuse_barred(reader, barred, DUET_COUNT(barred)));
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++)
            DUET_TRY(check_at_rest(reader, &side->segments[i].condition, side->segments[i].where));
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        DUET_TRY(check_at_rest(reader, &spec->geometry.shapes[i].condition, spec->geometry.shapes[i].where));
    return DUET_OK;
}

static void declare(const duet_case *spec, duet_physics *physics) {
    duet_declare_two_fluids(physics, (duet_fluid){.viscosity = duet_shan_chen_of(spec)->viscosity});
    physics->flow_kind = DUET_SHAN_CHEN_FLOW;
    physics->has_staircase_walls = physics->omits_forces = true;
    /* Above the largest found among random discs: see docs/two_fluids.md. */
    physics->false_flow[0] = physics->false_flow[1] = 6e-5;
    duet_field *pressure = duet_field_to_change(physics, "pressure"); /* absolute, and from the densities */
    pressure->long_name = "pressure";
    pressure->initial = NULL;
}

static duet_status survey_phase(duet_problem *problem, duet_error *err) {
    return duet_survey_phase(problem, &duet_shan_chen_of(problem->spec)->initial, err);
}

static void warn_of_coupling(const duet_case *spec, duet_notes *notes) {
    const double coupling = duet_shan_chen_of(spec)->coupling,
                 least = 2 / (1 + duet_shan_chen_of(spec)->dissolved);
    const char *where = duet_case_where(spec, "shan_chen.coupling");
    if (coupling <= least)
        duet_note(notes, DUET_WARNING,
                  "%s: at %g the fluids mix; they separate above %.3g, and well from 2.6. A coupling G that "
                  "was published for shifted velocities at a relaxation time of 1 is about 2 G here.",
                  where, coupling, least);
    if (coupling > WARNED_COUPLING)
        duet_note(notes, DUET_WARNING,
                  "%s: above %g the interface is too sharp for the cells, and the run may diverge.", where,
                  WARNED_COUPLING);
}

static duet_status check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    warn_of_coupling(problem->spec, notes);
    DUET_TRY(duet_check_two_fluids(problem, &duet_shan_chen_of(problem->spec)->initial, INTERFACE_WIDTH,
                                   notes, err));
    return duet_warn_of_dissolving(problem, notes, err);
}

static void set_coefficients(const duet_problem *problem, const duet_stage *stage, duet_lattice *lattice) {
    (void)stage;
    const duet_case *spec = problem->spec;
    const duet_shan_chen_settings *settings = duet_shan_chen_of(spec);
    const double tau_minus_half[DUET_FLUIDS] = {3 * spec->flow.viscosity,
                                                3 * duet_fluid_viscosity(problem, 1)};
    const bool two_rates = duet_case_takes_trt(spec);
    double *coefficient = lattice->coefficients;
    coefficient[DUET_COUPLING] = settings->coupling;
    coefficient[DUET_REPULSION] = -settings->coupling / 72;
    coefficient[DUET_WALL_DENSITY] = settings->adhesion / settings->coupling;
    coefficient[DUET_TAU_MINUS_HALF] = tau_minus_half[0];
    coefficient[DUET_TAU_DIFFERENCE] = tau_minus_half[1] - tau_minus_half[0];
    coefficient[DUET_LEAST_TAU_MINUS_HALF] = fmin(tau_minus_half[0], tau_minus_half[1]);
    coefficient[DUET_ODD_MAGIC] = two_rates ? duet_flow_magic(problem) : 0;
    coefficient[DUET_IS_BGK] = !two_rates;
}

static void cure(const duet_problem *problem, bool g_alone, duet_text *text) {
    (void)problem, (void)g_alone;
    duet_text_add(text, "Lower shan_chen.coupling, the adhesion or the acceleration, or bring both "
                        "viscosities nearer to 1/6");
}

static void describe(const duet_problem *problem, duet_text *text) {
    const duet_shan_chen_settings *settings = duet_shan_chen_of(problem->spec);
    duet_text_add(text,
                  DUET_LABEL "Shan-Chen, coupling %g, adhesion %g; the second is %.3g times as viscous\n",
                  "fluids", settings->coupling, settings->adhesion,
                  duet_fluid_viscosity(problem, 1) / duet_fluid_viscosity(problem, 0));
}

const duet_model duet_shan_chen_model = {
    DUET_TWO_FLUID_MODEL,
    .needs_resolved_pores = true,
    .keys = {keys, DUET_COUNT(keys), sizeof(duet_shan_chen_settings)},
    .fields = fields,
    .benchmarks = benchmarks,
    .check_keys = check_keys,
    .declare = declare,
    .survey = survey_phase,
    .check = check,
    .set_coefficients = set_coefficients,
    .cure = cure,
    .describe = describe,
};

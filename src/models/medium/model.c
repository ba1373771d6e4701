#include "models/medium/medium.h"

#include "case/head.h"
#include "case/key_rows.h"
#include "darcy/seepage.h"
#include "problem/cells.h"
#include "problem/tight_cells.h"
#include "problem/units.h"

#include <math.h>
#include <stdlib.h>

#define AT(member) .offset = offsetof(duet_medium_settings, member)

static const duet_key keys[] = {
    {"medium", &duet_type_group, "{}", ANY, "",
     "A porous matrix that the cells do not resolve. Velocities are then Darcy fluxes", WHOLE,
     .needs = "medium"},
    {"medium.permeability", &duet_type_field, "inf", "(0, inf]", "m^2", "`\"inf\"` is open fluid",
     AT(permeability), .choice = "permeability"},
    {"medium.conductivity", &duet_type_field, NULL, "(0, inf]", "m/s",
     "Hydraulic conductivity, instead of `permeability`", AT(conductivity), .choice = "permeability"},
    {"medium.porosity", &duet_type_field, "1", "(0, 1]", "", "Share of the volume that holds fluid",
     AT(porosity)},
    {"medium.dispersivity", &duet_type_field, "[0, 0]", NOT_NEGATIVE, "m", "`[longitudinal, transverse]`",
     AT(dispersivity), .length = 2, .needs = "scalar"},
    {"medium.forchheimer", &duet_type_field, "0", NOT_NEGATIVE, "", "c: adds the drag c u sqrt(u.u / k)",
     AT(forchheimer)},
    {"medium.anisotropy", &duet_type_field, "1", POSITIVE, "", "The conductivity along y, over that along x",
     AT(anisotropy)},
    {"medium.thickness", &duet_type_field, "1", POSITIVE, "m",
     "Of an aquifer in plan view, which wells and recharge refer to", AT(thickness)},
    {"medium.storage", &duet_type_field, "0", NOT_NEGATIVE, "1/m", "Specific storage", AT(storage)},
    {"medium.recharge", &duet_type_signal, "0", ANY, "m/s", "Water gained for each area of the plan",
     AT(recharge)},
    {"medium.recharge_scalar", &duet_type_signal, NULL, ANY, "C", "What the recharge carries",
     AT(recharge_scalar), .needs = "scalar", .by_species = true},
    {"medium.depth", &duet_type_number, NULL, POSITIVE, "m",
     "Etch depth h of a micromodel: adds the drag 12 nu u / h^2, Taylor's dispersion, and with "
     "`second_fluid` a meniscus's curvature between floor and roof",
     AT(depth)},
};

const duet_medium_settings *duet_medium_of(const duet_case *spec) { return duet_case_settings(spec, keys); }

static const duet_bench_model benchmarks[] = {
    {"medium", "flow and dispersing scalar in a porous medium",
     "scalar = { diffusivity = 0.02; };"
     "medium = { permeability = 1000; porosity = 0.9; dispersivity = [1, 0.2]; };"},
    {0}};

static duet_status permeability_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    const duet_medium_settings *medium = duet_medium_of(problem->spec);
    const duet_geometry *geometry = &problem->geometry;
    const duet_value *given = medium->conductivity.given ? &medium->conductivity : &medium->permeability;
    DUET_TRY(duet_cells_with_infinity(problem, given, out, err));
    const double lowest = duet_cells_range(geometry, *out, NULL).low;
    if (lowest <= 0)
        return duet_fail(err, DUET_E_INPUT,
                         "%s falls to %g, but must be above 0. Make impermeable parts solid.", given->where,
                         lowest);
    if (medium->conductivity.given)
        duet_multiply_cells(
            geometry, out,
            (duet_cells){.uniform = problem->spec->flow.viscosity / duet_gravity(problem->spec)});
    return DUET_OK;
}

/* 1 / k, plus 12 / h^2 for a micromodel's floor and roof: the Hele-Shaw drag of a parabolic profile, averaged
 * over the depth h. See Laleian (2014), M.S. thesis, University of Illinois. */
static duet_status resistivity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    const duet_medium_settings *medium = duet_medium_of(problem->spec);
    const duet_geometry *geometry = &problem->geometry;
    DUET_TRY(permeability_cells(problem, out, err));
    const double plates = medium->depth > 0 ? 12 / (medium->depth * medium->depth) : 0;
    out->uniform = out->values ? 0 : 1 / out->uniform + plates;
    for (size_t cell = 0; out->values && cell < geometry->nx * geometry->ny; cell++)
        out->values[cell] = geometry->solid[cell] ? 0 : 1 / out->values[cell] + plates;
    return DUET_OK;
}

/* c / sqrt(k): Ward (1964), J. Hydraul. Div. ASCE 90(5), 1. */
static duet_status inertial_resistivity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    DUET_TRY(permeability_cells(problem, out, err));
    out->uniform = out->values ? 0 : 1 / sqrt(out->uniform);
    for (size_t cell = 0; out->values && cell < geometry->nx * geometry->ny; cell++)
        out->values[cell] = geometry->solid[cell] ? 0 : 1 / sqrt(out->values[cell]);
    duet_cells coefficients;
    const duet_status status = duet_cells_from(problem, &duet_medium_of(problem->spec)->forchheimer,
                                               DUET_AT_LEAST(0), &coefficients, err);
    duet_multiply_cells(geometry, out, coefficients);
    return status;
}

static duet_status porosity_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    const duet_value *porosity = &duet_medium_of(problem->spec)->porosity;
    DUET_TRY(duet_cells_of(problem, porosity, out, err));
    const duet_range range = duet_cells_range(&problem->geometry, *out, NULL);
    if (range.low > 0 && range.high <= 1) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s runs from %g to %g, but must be above 0 and at most 1. Give it as a fraction.",
                     porosity->where, range.low, range.high);
}

/* Where an aquifer is thicker than its mean, a cell holds more. */
static duet_status holding_cells(const duet_problem *problem, duet_cells *out, duet_error *err) {
    DUET_TRY(porosity_cells(problem, out, err));
    duet_cells thickness;
    double mean;
    const duet_status status = duet_thickness_cells(problem, &thickness, &mean, err);
    duet_multiply_cells(&problem->geometry, out, thickness);
    return status;
}

static void declare(const duet_case *spec, duet_physics *physics) {
    physics->flow_closures = physics->scalar_closures = true;
    physics->porosity = holding_cells;
    physics->displacement.depth = duet_medium_of(spec)->depth;
    duet_declare_aquifer(spec, &physics->aquifer);
    physics->resistivity = resistivity_cells;
    physics->dispersivity = duet_medium_of(spec)->dispersivity;
    if (!duet_value_is_zero(&duet_medium_of(spec)->forchheimer))
        physics->inertial_resistivity = inertial_resistivity_cells;
}

static double sample_porosity(const duet_geometry *geometry, duet_cells porosity) {
    if (!porosity.values) return geometry->porosity * porosity.uniform;
    double sum = 0, cells = 0;
    for (size_t y = geometry->sample_from[1]; y < geometry->sample_to[1]; y++)
        for (size_t x = geometry->sample_from[0]; x < geometry->sample_to[0]; x++, cells++)
            sum += porosity.values[y * geometry->nx + x];
    return sum / cells;
}

static duet_status survey(duet_problem *problem, duet_error *err) {
    duet_cells cells;
    const duet_status status = holding_cells(problem, &cells, err);
    if (status == DUET_OK) {
        problem->survey.porosities = duet_cells_range(&problem->geometry, cells, NULL);
        problem->survey.porosity = sample_porosity(&problem->geometry, cells);
    }
    free(cells.values);
    return status == DUET_OK ? duet_aquifer_survey(problem, err) : status;
}

/* Taylor (1953), Proc. R. Soc. A 219, 186: the mean square of the integral of the speed's excess over its
 * mean, across the depth. The profile is Brinkman's in the most open cells; for a parabola this is h^2 / (210
 * D). */
static void estimate_taylor_dispersion(duet_problem *problem) {
    enum { POINTS = 400 };
    const double depth = duet_medium_of(problem->spec)->depth,
                 diffusivity = problem->survey.diffusivities.high;
    if (depth == 0 || diffusivity == 0) return;
    const double b = fmax(sqrt(fmax(depth * depth / problem->survey.permeabilities.high - 12, 0)) / 2, 0.01);
    double mean_square = 0;
    for (int i = 0; i < POINTS; i++) {
        const double s = (i + 0.5) / POINTS,
                     sinh_over_cosh = (exp(b * (s - 1)) - exp(-b * (s + 1))) / (1 + exp(-2 * b));
        mean_square += pow((s * tanh(b) - sinh_over_cosh) / (b - tanh(b)), 2) / POINTS;
    }
    problem->survey.taylor_time =
        mean_square * depth * depth / (4 * problem->survey.porosities.high * diffusivity);
}

static void estimate(duet_problem *problem) {
    estimate_taylor_dispersion(problem);
    duet_aquifer_estimate(problem);
}

static void warn_of_tight_cells(const duet_problem *problem, duet_notes *notes) {
    const char *where = duet_case_where(problem->spec, "medium.permeability");
    const double tightness = duet_matrix_contrast(problem);
    if (tightness > DUET_MOST_TIGHTNESS * (1 + 1e-9))
        duet_note(
            notes, DUET_WARNING,
            "%s: the tightest cells have a permeability of %.2g times their area, and count as having %g. "
            "Make parts that carry no flow solid, or raise their permeability.",
            where, 1 / tightness, 1 / DUET_MOST_TIGHTNESS);
    if (duet_is_single(problem) && duet_is_too_tight_for_single(problem))
        duet_note(
            notes, DUET_WARNING,
            "%s: at a permeability of %.2g times a cell's area, single precision loses the flow through "
            "the matrix in rounding. Leave lattice.precision out.",
            where, 1 / tightness);
}

static duet_status check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    warn_of_tight_cells(problem, notes);
    return duet_aquifer_check(problem, notes, err);
}

const duet_model duet_medium_model = {
    .keys = {keys, DUET_COUNT(keys), sizeof(duet_medium_settings)},
    .benchmarks = benchmarks,
    .has_subgrid_pores = true,
    .declare = declare,
    .survey = survey,
    .estimate = estimate,
    .check = check,
    .plan_host_work = duet_plan_seepage,
    .write_cells = duet_write_seepage,
    .warn = duet_aquifer_warn,
    .describe = duet_aquifer_describe,
};

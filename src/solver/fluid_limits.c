#include "solver/fluid_limits.h"

#include "solver/advice.h"
#include "solver/mixture.h"
#include "solver/phase_field.h"
#include "solver/units.h"

#include <math.h>
#include <stdlib.h>

static const double MOST_DENSITY_RATIO = 1000, MOST_VISCOSITY_RATIO = 100, ROUNDING = 1 + 1e-9;
static const double FLATTEST_GOOD_ANGLE = 20;

/* In lattice units. */
static const double GOOD_TENSION = 0.04, REFUSED_TENSION = 0.5, GOOD_VISCOSITY = 0.5;
static const double GOOD_HEAVY_COMPRESSION = 0.02, GOOD_LIGHT_COMPRESSION = 0.1;

/* After smoothing, a drop with a radius of 3/4 of the interface's width has about this phase at its centre.
 */
static const double LEAST_CORE = 0.75;

static double ratio_of(double a, double b) { return fmax(a / b, b / a); }

static double density_ratio(const duet_case *spec) {
    return ratio_of(duet_fluid_density(spec, 0), duet_fluid_density(spec, 1));
}

double duet_good_compression(const duet_case *spec) {
    return fmin(GOOD_HEAVY_COMPRESSION * density_ratio(spec), GOOD_LIGHT_COMPRESSION);
}

double duet_compression(const duet_problem *problem, double pressure_spread) {
    return pressure_spread / duet_units_of(problem, DUET_STAGE_TOGETHER).pressure *
           density_ratio(problem->spec);
}

double duet_two_fluid_dt(const duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const int heavy = duet_carried_fluid(spec);
    const double dx = problem->geometry.dx;
    const double capillary =
                     GOOD_TENSION * duet_fluid_density(spec, heavy) * dx / spec->second_fluid.surface_tension,
                 stiff = duet_good_compression(spec) * duet_fluid_density(spec, !heavy) /
                         (3 * problem->survey.pressure_spread);
    const double viscous =
        GOOD_VISCOSITY * dx / fmax(duet_fluid_viscosity(spec, 0), duet_fluid_viscosity(spec, 1));
    return dx * fmin(viscous, sqrt(fmin(capillary, stiff)));
}

static duet_status check_ratios(const duet_case *spec, duet_error *err) {
    const double kinematic = duet_fluid_viscosity(spec, 1) / duet_fluid_viscosity(spec, 0),
                 dynamic = kinematic * duet_fluid_density(spec, 1) / duet_fluid_density(spec, 0);
    if (density_ratio(spec) > MOST_DENSITY_RATIO * ROUNDING)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: one fluid is %.4g times as dense as the other; the interface holds up to %g. Make "
            "the lighter one denser, and lower its kinematic viscosity as much: it then still has "
            "next to no inertia.",
            duet_case_where(spec, "second_fluid.density"), density_ratio(spec), MOST_DENSITY_RATIO);
    if (fmin(ratio_of(kinematic, 1), ratio_of(dynamic, 1)) > MOST_VISCOSITY_RATIO * ROUNDING)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: one fluid is %.4g times as viscous as the other; the interface holds up to %g. Make "
            "the thinner one more viscous: it then still offers next to no resistance.",
            duet_case_where(spec, "second_fluid.viscosity"), ratio_of(dynamic, 1), MOST_VISCOSITY_RATIO);
    return DUET_OK;
}

static duet_status check_first_drops(const duet_problem *problem, duet_error *err) {
    const duet_value *initial = &problem->spec->second_fluid.initial;
    if (problem->earlier) return DUET_OK;
    duet_cells cells;
    const duet_status status = duet_initial_share(problem, &cells, err);
    const duet_range smooth = status == DUET_OK ? duet_cells_range(&problem->geometry, cells, NULL)
                                                : duet_empty_range(),
                     given = problem->survey.first_phases;
    free(cells.values);
    DUET_TRY(status);
    const bool second_lost = given.high == 1 && smooth.high < LEAST_CORE,
               first_lost = given.low == 0 && smooth.low > 1 - LEAST_CORE;
    if (!second_lost && !first_lost) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: no part of the %s fluid is thicker than the interface, which is %g cells wide, so "
                     "it would blur away. Make it at least %g cells across. %s.",
                     initial->where, second_lost ? "second" : "first", problem->spec->second_fluid.width,
                     2 * problem->spec->second_fluid.width, duet_finer(problem, 2).text);
}

static void warn_of_interface(const duet_problem *problem, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const double angle = spec->second_fluid.contact_angle,
                 width = spec->second_fluid.width * problem->geometry.dx;
    const double sagging = sqrt(spec->second_fluid.surface_tension / duet_buoyant_weight(spec));
    if (fmin(angle, 180 - angle) < FLATTEST_GOOD_ANGLE)
        duet_note(notes, DUET_WARNING,
                  "%s: within %g degrees of complete wetting, the wedge at the wall is thinner than the "
                  "interface, and the angle comes out steeper than given.",
                  duet_case_where(spec, "second_fluid.contact_angle"), FLATTEST_GOOD_ANGLE);
    if (sagging > 0 && sagging < width / 2)
        duet_note(notes, DUET_WARNING,
                  "%s: the capillary length is %.2g cells, so gravity can make drops that are smaller than "
                  "the interface is wide. %s.",
                  duet_case_where(spec, "second_fluid.surface_tension"), sagging / problem->geometry.dx,
                  duet_finer(problem, width / (2 * sagging)).text);
}

duet_status duet_check_fluid_limits(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_range entering = problem->survey.scalars;
    const double tension = duet_lattice_tension(problem);
    DUET_TRY(check_ratios(spec, err));
    if (entering.low < 0 || entering.high > 1)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: a side's phase reaches %g, but is the second fluid's share. Keep it within 0 and 1.",
            duet_case_where(spec, "boundaries"), entering.low < 0 ? entering.low : entering.high);
    if (tension > REFUSED_TENSION)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: the surface tension is %.3g in lattice units, where the heavier fluid's density "
            "is 1; above %g its ripples outrun the time step. %s.",
            duet_case_where(spec, "second_fluid.surface_tension"), tension, REFUSED_TENSION,
            duet_slower(problem, sqrt(tension / GOOD_TENSION)).text);
    DUET_TRY(check_first_drops(problem, err));
    warn_of_interface(problem, notes);
    return DUET_OK;
}

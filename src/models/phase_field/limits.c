/* The range in which the phase field holds: its time step, what is refused, and what earns a warning. */
#include "models/phase_field/phase_field.h"

#include "problem/advice.h"
#include "problem/estimate.h"
#include "problem/meniscus.h"

#include <math.h>
#include <stdlib.h>

static const double MOST_DENSITY_RATIO = 2e4, MOST_VISCOSITY_RATIO = 1e6, ROUNDING = 1 + 1e-9;

/* In lattice units. */
static const double GOOD_TENSION = 0.04, REFUSED_TENSION = 0.5, GOOD_VISCOSITY = 0.5;
static const double GOOD_HEAVY_COMPRESSION = 0.02, GOOD_LIGHT_COMPRESSION = 0.1, GOOD_FED_COMPRESSION = 0.004,
                    WARNED_COMPRESSION_EXCESS = 5, SWING_HEADS = 25;

/* After smoothing, a drop with a radius of 3/4 of the interface's width has about this phase at its centre.
 */
static const double LEAST_CORE = 0.75;

static double ratio_of(double a, double b) { return fmax(a / b, b / a); }

static double density_ratio(const duet_problem *problem) {
    return ratio_of(duet_fluid_density(problem, 0), duet_fluid_density(problem, 1));
}

/* The compression up to which the lighter fluid passes for incompressible. Where a side feeds in a given
 * volume, as much of that goes missing. */
static double good_compression(const duet_problem *problem) {
    if (problem->survey.injects) return GOOD_FED_COMPRESSION;
    return fmin(GOOD_HEAVY_COMPRESSION * density_ratio(problem), GOOD_LIGHT_COMPRESSION);
}

/* By what share a spread of pressure, in the case's units, compresses the lighter fluid on the lattice. */
static double compression_by(const duet_problem *problem, double pressure_spread) {
    return pressure_spread / duet_flow_units(problem).pressure * density_ratio(problem);
}

/* A meniscus across a typical pore is held back by viscosity or by inertia. */
void duet_phase_field_estimate(duet_problem *problem) {
    const duet_case *spec = problem->spec;
    const duet_phase_field_settings *second = duet_phase_field_of(spec);
    duet_survey *survey = &problem->survey;
    const double tension = second->surface_tension,
                 heavy = duet_fluid_density(problem, duet_carried_fluid(problem));
    const double friction = fmax(duet_dynamic_viscosity(problem, 0), duet_dynamic_viscosity(problem, 1));
    const double jump = 2 * tension / fmax(survey->pore_width, second->width * problem->geometry.dx) +
                        fabs(duet_depth_pressure(&problem->physics.displacement));
    duet_expect_speed(survey, fmin(tension / (6 * friction), sqrt(jump / heavy)), 0);
    survey->pressure_spread += jump;
    duet_estimate_rise(problem, spec->flow.acceleration, duet_buoyant_weight(problem) / heavy,
                       friction / heavy);
}

/* A liquid swings on the gas that is pumped in behind it, and the pressure with it. Counting this much keeps
 * the period to a few hundredths of the time to fill the domain. */
static double swing_pressure(const duet_problem *problem) {
    const int heavy = duet_carried_fluid(problem);
    if (!problem->survey.injects || !duet_feeds(problem, !heavy)) return 0;
    return SWING_HEADS * (duet_fluid_density(problem, heavy) - duet_fluid_density(problem, !heavy)) *
           pow(problem->survey.imposed_speed, 2);
}

double duet_phase_field_longest_dt(const duet_problem *problem) {
    const duet_phase_field_settings *second = duet_phase_field_of(problem->spec);
    const int heavy = duet_carried_fluid(problem);
    const double dx = problem->geometry.dx;
    const double capillary = GOOD_TENSION * duet_fluid_density(problem, heavy) * dx / second->surface_tension,
                 stiff = good_compression(problem) * duet_fluid_density(problem, !heavy) /
                         (3 * (problem->survey.pressure_spread + swing_pressure(problem)));
    const double viscous =
        GOOD_VISCOSITY * dx / fmax(duet_fluid_viscosity(problem, 0), duet_fluid_viscosity(problem, 1));
    return dx * fmin(viscous, sqrt(fmin(capillary, stiff)));
}

static duet_status check_ratios(const duet_problem *problem, duet_error *err) {
    const duet_case *spec = problem->spec;
    const double dynamic = ratio_of(duet_dynamic_viscosity(problem, 0), duet_dynamic_viscosity(problem, 1));
    if (density_ratio(problem) > MOST_DENSITY_RATIO * ROUNDING)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: one fluid is %.4g times as dense as the other; the interface holds up to %g. Make "
            "the lighter one denser, and lower its kinematic viscosity as much: it then still has "
            "next to no inertia.",
            duet_case_where(spec, "second_fluid.density"), density_ratio(problem), MOST_DENSITY_RATIO);
    if (dynamic > MOST_VISCOSITY_RATIO * ROUNDING)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: one fluid is %.4g times as viscous as the other; the interface holds up to %g. Make "
            "the thinner one more viscous: it then still offers next to no resistance.",
            duet_case_where(spec, "second_fluid.viscosity"), dynamic, MOST_VISCOSITY_RATIO);
    return DUET_OK;
}

static duet_status check_first_drops(const duet_problem *problem, duet_error *err) {
    const duet_phase_field_settings *second = duet_phase_field_of(problem->spec);
    const duet_value *initial = &second->initial;
    if (duet_given_values(&problem->given, "phase")) return DUET_OK;
    duet_cells cells;
    const duet_status status =
        duet_initial_share(problem, duet_carried_field(&problem->physics), &cells, err);
    const duet_range smooth = status == DUET_OK ? duet_cells_range(&problem->geometry, cells, NULL)
                                                : duet_empty_range(),
                     given = problem->survey.first_phases;
    free(cells.values);
    DUET_TRY(status);
    const bool second_lost = given.high == 1 && smooth.high < LEAST_CORE,
               first_lost = given.low == 0 && smooth.low > 1 - LEAST_CORE;
    if (!second_lost && !first_lost) return DUET_OK;
    /* What smoothing leaves of a film goes as its thickness, which is at least one cell. */
    const double core = second_lost ? smooth.high : 1 - smooth.low,
                 factor = fmin(fmax(1 / core, 2), 2 * second->width);
    return duet_fail(err, DUET_E_INPUT,
                     "%s: no part of the %s fluid is thicker than the interface, which is %g cells wide, so "
                     "it would blur away. Make it at least %g cells across. %s.",
                     initial->where, second_lost ? "second" : "first", second->width, 2 * second->width,
                     duet_finer(problem, factor).text);
}

static void warn_of_interface(const duet_problem *problem, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const duet_phase_field_settings *second = duet_phase_field_of(spec);
    const duet_range angles = problem->survey.contact_angles;
    const double width = second->width * problem->geometry.dx;
    const double sagging = sqrt(second->surface_tension / duet_buoyant_weight(problem));
    if (fmin(angles.low, 180 - angles.high) < DUET_FLATTEST_GOOD_ANGLE && problem->survey.tension_share == 1)
        duet_note(notes, DUET_WARNING,
                  "%s: within %g degrees of complete wetting, the wedge at the wall is thinner than the "
                  "interface, and the angle comes out steeper than given.",
                  duet_case_where(spec, "second_fluid.contact_angle"), DUET_FLATTEST_GOOD_ANGLE);
    if (sagging > 0 && sagging < width / 2)
        duet_note(notes, DUET_WARNING,
                  "%s: the capillary length is %.2g cells, so gravity can make drops that are smaller than "
                  "the interface is wide. %s.",
                  duet_case_where(spec, "second_fluid.surface_tension"), sagging / problem->geometry.dx,
                  duet_finer(problem, width / (2 * sagging)).text);
}

duet_status duet_phase_field_check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_phase_field_settings *second = duet_phase_field_of(spec);
    const duet_range entering = problem->survey.scalars;
    const double tension = duet_lattice_tension(problem);
    /* Not with the keys: an earlier result's text has 3/16, which is dropped when its folder is claimed. */
    if (duet_flow_magic(problem) != problem->physics.fixed_magic)
        return duet_fail(err, DUET_E_INPUT,
                         "%s: second_fluid needs a magic parameter of 1/4 to be stable; remove flow.magic.",
                         duet_case_where(spec, "flow.magic"));
    DUET_TRY(duet_check_two_fluids(problem, &second->initial, (int)lround(second->width), notes, err));
    DUET_TRY(check_ratios(problem, err));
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

void duet_phase_field_warn(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes) {
    const double compression = compression_by(problem, extremes.pressure_spread),
                 excess = compression / good_compression(problem);
    if (excess > WARNED_COMPRESSION_EXCESS)
        duet_note(notes, DUET_WARNING,
                  "%s: pressure compresses the lighter fluid on the lattice, by a share that %s %.2g. %s.",
                  duet_case_where(problem->spec, "second_fluid"), extremes.verb, compression,
                  duet_slower(problem, sqrt(excess)).text);
}

void duet_phase_field_cure(const duet_problem *problem, bool g_alone, duet_text *text) {
    (void)g_alone;
    const double excess =
        fmax(compression_by(problem, problem->survey.pressure_spread) / good_compression(problem),
             duet_lattice_tension(problem) / GOOD_TENSION);
    duet_text_add(text, "The interface is too fast, or too little damped. %s. If it still diverges: %s",
                  duet_slower(problem, fmax(sqrt(excess), 2)).text, duet_finer(problem, 2).text);
}

#include "problem/advice.h"

#include <math.h>
#include <stdio.h>

static double last_digit(double value) { return pow(10, floor(log10(value)) - 1); }

double duet_quote_at_least(double value) {
    return ceil(value / last_digit(value) * (1 + 1e-9)) * last_digit(value);
}

double duet_quote_at_most(double value) {
    return floor(value / last_digit(value) * (1 - 1e-9)) * last_digit(value);
}

duet_advice duet_slower(const duet_problem *problem, double factor) {
    const duet_case *spec = problem->spec;
    duet_advice cure;
    if (!spec->si)
        snprintf(cure.text, sizeof cure.text,
                 "Lower the speeds%s %g times, and forces%s and pressures by the square of that; the flow "
                 "stays similar",
                 problem->physics.has_surface_tension
                     ? " and both viscosities"
                     : ", the viscosity and any diffusivity, source or decay",
                 duet_quote_at_least(factor * (1 - 1e-6)),
                 problem->physics.has_surface_tension ? ", the surface tension" : "");
    else
        snprintf(cure.text, sizeof cure.text, "Set lattice.dt = %.2g%s",
                 duet_quote_at_most(problem->scales.dt / factor * (1 + 1e-6)),
                 spec->lattice.dt > 0 ? ", or leave it out to have it chosen" : "");
    return cure;
}

static bool is_accelerated(const duet_problem *problem) {
    const double *acceleration = problem->spec->flow.acceleration;
    return acceleration[0] != 0 || acceleration[1] != 0 || problem->physics.is_buoyant;
}

duet_advice duet_finer(const duet_problem *problem, double factor) {
    const duet_case *spec = problem->spec->original ? problem->spec->original : problem->spec;
    const double whole = ceil(factor * (1 - 1e-4));
    duet_advice cure;
    const int used =
        spec->geometry.image
            ? snprintf(cure.text, sizeof cure.text, "Set geometry.refine = %.0f",
                       whole * (double)spec->geometry.refine)
            : snprintf(cure.text, sizeof cure.text, "To refine, make lattice.size %.0f times larger", whole);
    char *rest = cure.text + used, cells[48] = "";
    const size_t room = sizeof cure.text - (size_t)used;
    if (!spec->si) {
        snprintf(rest, room, " with %s %.0f times larger%s%s",
                 problem->physics.has_surface_tension ? "both viscosities and the surface tension"
                                                      : "the viscosity and any diffusivity",
                 whole, spec->geometry.shape_count > 0 ? ", and the shapes too" : "",
                 is_accelerated(problem) ? ", and forces as many times smaller" : "");
        return cure;
    }
    if (spec->geometry.pixel == 0)
        snprintf(cells, sizeof cells, " with lattice.dx = %.9g", spec->lattice.dx / whole);
    /* A step that suits these cells is too long for smaller ones. */
    snprintf(rest, room, "%s%s", cells, spec->lattice.dt > 0 ? ", and leave lattice.dt out" : "");
    return cure;
}

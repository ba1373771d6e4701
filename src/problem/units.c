#include "problem/units.h"

#include "problem/tight_cells.h"

#include <math.h>

/* In cells squared. */
static const double STRONG_DRAG_PERMEABILITY = 4, DARCY_PERMEABILITY = 0.003;

duet_units duet_units_of(const duet_problem *problem, const duet_stage *stage) {
    const duet_scales *scales = &problem->scales;
    const double dx = problem->geometry.dx, velocity = dx / scales->dt;
    const double dt = stage->steps_f ? scales->dt : scales->frozen_dt;
    return (duet_units){
        .dx = dx,
        .dt = dt,
        .velocity = velocity,
        .pressure = scales->inertia * duet_fluid_density(problem, duet_carried_fluid(problem)) * velocity *
                    velocity / 3,
        .viscosity = scales->inertia * dx * velocity,
        .acceleration = scales->inertia * velocity / scales->dt,
        .diffusivity = dx * dx / dt,
    };
}

duet_units duet_flow_units(const duet_problem *problem) {
    return duet_units_of(problem, &duet_coupled_stage);
}

bool duet_is_darcy_flow(const duet_problem *problem) {
    const double dx = problem->geometry.dx;
    return problem->physics.aquifer.key || problem->survey.permeabilities.high < DARCY_PERMEABILITY * dx * dx;
}

double duet_lattice_viscosity(const duet_problem *problem) {
    return problem->spec->flow.viscosity / duet_flow_units(problem).viscosity;
}

double duet_lattice_tension(const duet_problem *problem) {
    const duet_units units = duet_flow_units(problem);
    return problem->physics.displacement.surface_tension * problem->survey.tension_share /
           (3 * units.pressure * units.dx);
}

/* Drag adds a false viscosity of drag (8 magic - 3) / 12, so where it is strong Duet chooses 3/8. See
 * Ginzburg (2008), Phys. Rev. E 77, 066704. Tight cells need no such help. */
double duet_flow_magic(const duet_problem *problem) {
    if (problem->spec->flow.magic > 0) return problem->spec->flow.magic;
    if (problem->physics.fixed_magic) return problem->physics.fixed_magic;
    const bool strong_drag = problem->survey.permeabilities.low <
                             STRONG_DRAG_PERMEABILITY * problem->geometry.dx * problem->geometry.dx;
    return strong_drag && !duet_has_tight_cells(problem) ? 3.0 / 8 : 3.0 / 16;
}

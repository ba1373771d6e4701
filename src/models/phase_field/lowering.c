/* From the keys of second_fluid to the lattice's coefficients. */
#include "models/phase_field/phase_field.h"

#include "kernels/physics/flow/phase_field_coefficients.h"
#include "lattice/solver.h"
#include "problem/collision.h"
#include "problem/sides.h"

#include <math.h>

/* At the narrowest width. It makes the false drag of a moving flat interface least, and goes as 1 / width^2.
 */
static const double CELL_AVERAGING = 0.1;

/* The viscosity is at least this times the thicker fluid's, times the square of its share. */
static const double VISCOSITY_FLOOR = 0.15;

/* An explicit step is stable to about 1.7 times this mobility. */
static const double EXPLICIT_MOBILITY = 0.06;

/* The mobility for each unit of the viscous and the inertial speed of capillary waves, and of the flow's. */
static const double PER_VISCOUS_SPEED = 2.5, PER_INERTIAL_SPEED = 10, PER_FLOW_SPEED = 4;

/* Single precision could not tell a smaller one from 0. */
static const double LEAST_RESTING_SHARE = 1e-4;

/* A fluid with less of the other is pure. These are a little above what rounding leaves; five times more
 * would let drops wander. */
static const double LIGHT_TRACE = 1e-6, HEAVY_TRACE = 4e-6, DOUBLE_TRACE = 1e-13;

enum { AVERAGING_INTERVAL = 500 }; /* in steps */

/* Above this Bond number of the interface's thickness, no state of rest is resolved. */
static const double RESOLVED_BOND = 0.05;

/* Dynamic, where the heavier fluid's density is 1. */
static double lattice_viscosity(const duet_problem *problem, int fluid) {
    return duet_dynamic_viscosity(problem, fluid) / duet_fluid_density(problem, duet_carried_fluid(problem)) /
           duet_flow_units(problem).viscosity;
}

static double thickness_of(const duet_problem *problem) {
    return duet_phase_field_of(problem->spec)->width / DUET_NARROWEST_INTERFACE;
}

/* With too little, an interface resists being stretched; with too much, it evens out its own curvature faster
 * than the flow would. Both go by the speed of capillary waves, so the result does not depend on the time
 * step.
 */
static double lattice_mobility(const duet_problem *problem) {
    const double given = duet_phase_field_of(problem->spec)->mobility,
                 tension = duet_lattice_tension(problem);
    if (given > 0) return given;
    const double thicker = fmax(lattice_viscosity(problem, 0), lattice_viscosity(problem, 1)),
                 speed = problem->survey.likely_speed / duet_flow_units(problem).velocity;
    const double capillary = fmin(PER_VISCOUS_SPEED * duet_depth_slowing(problem) * tension / thicker,
                                  PER_INERTIAL_SPEED * sqrt(tension));
    return fmin(thickness_of(problem) * fmax(capillary, PER_FLOW_SPEED * speed), DUET_MOST_MOBILITY);
}

static void set_viscosities(const duet_problem *problem, double *coefficient) {
    const int heavy = duet_carried_fluid(problem);
    const double of_light = 6 * lattice_viscosity(problem, !heavy),
                 of_heavy = 6 * lattice_viscosity(problem, heavy),
                 least = sqrt(VISCOSITY_FLOOR * fmax(of_light, of_heavy));
    coefficient[DUET_PURE_VISCOSITY] = of_light;
    coefficient[DUET_PURE_VISCOSITY + 1] = of_heavy;
    coefficient[DUET_FLUIDITY] = 1 / of_light;
    coefficient[DUET_FLUIDITY_DIFFERENCE] = 1 / of_heavy - 1 / of_light;
    coefficient[DUET_THICK_SHARE] = of_light > of_heavy ? least : 0;
    coefficient[DUET_THICK_SHARE_DIFFERENCE] = of_light > of_heavy ? -least : least;
    /* The collision multiplies these by its own rates. */
    coefficient[DUET_WALL_MOMENTUM] = -0.5;
    coefficient[DUET_WALL_FLOW_RATE] = problem->survey.has_moving_shape ? 0 : 0.5;
}

static void set_transport(const duet_problem *problem, double energy, double *coefficient) {
    const double mobility = lattice_mobility(problem), tension = duet_lattice_tension(problem),
                 memory = fmax((mobility - EXPLICIT_MOBILITY) / (mobility + EXPLICIT_MOBILITY), 0),
                 excess_density = 1 - coefficient[DUET_LIGHT_DENSITY];
    coefficient[DUET_FLUX_MEMORY] = memory;
    coefficient[DUET_SCALED_MOBILITY] = (1 - memory) * mobility / 6;
    if (tension == 0) return;
    const double bond = excess_density * 2 *
                        hypot(coefficient[DUET_HALF_FORCE_X], coefficient[DUET_HALF_FORCE_Y]) *
                        pow(thickness_of(problem), 2) / tension;
    coefficient[DUET_SETTLING] = coefficient[DUET_SCALED_MOBILITY] * excess_density * energy / tension *
                                 fmin(fmax(2 - bond / RESOLVED_BOND, 0), 1);
}

/* The resting population relaxes in about one over this many steps, which damps the lowest note the most.
 * That is of the heavier fluid, swinging on the lighter. */
static double resting_share(const duet_problem *problem, double light_density) {
    return fmin(fmax(sqrt(light_density) / duet_sound_time(problem), LEAST_RESTING_SHARE), 0.5);
}

/* A trace of the heavier fluid counts by its mass. */
static void set_pure_fluids(const duet_problem *problem, double *coefficient) {
    const double light = coefficient[DUET_LIGHT_DENSITY], single = duet_is_single(problem);
    coefficient[DUET_LIGHT_VOLUME] = 1 / light;
    coefficient[DUET_PURE_PRESSURE] = 9 / (5 + 4 * coefficient[DUET_RESTING_SHARE]);
    coefficient[DUET_PURE_TRACE] = sqrt(fmax(single * LIGHT_TRACE * light, DOUBLE_TRACE));
    coefficient[DUET_PURE_TRACE + 1] = sqrt(fmax(single * HEAVY_TRACE, DOUBLE_TRACE));
}

void duet_phase_field_set_coefficients(const duet_problem *problem, const duet_stage *stage,
                                       duet_lattice *lattice) {
    (void)stage;
    const int heavy = duet_carried_fluid(problem);
    const double energy = duet_flat_profile(duet_phase_field_of(problem->spec)->width).energy,
                 steepness = 1 / thickness_of(problem);
    double *coefficient = lattice->coefficients;
    coefficient[DUET_LIGHT_DENSITY] =
        duet_fluid_density(problem, !heavy) / duet_fluid_density(problem, heavy);
    coefficient[DUET_TAIL_STEEPNESS] = DUET_PROFILE_TAIL / duet_phase_field_of(problem->spec)->width;
    coefficient[DUET_CELL_AVERAGING] = CELL_AVERAGING * steepness * steepness;
    coefficient[DUET_SCALED_TENSION] = duet_lattice_tension(problem) / (12 * energy);
    coefficient[DUET_RESTING_SHARE] = resting_share(problem, coefficient[DUET_LIGHT_DENSITY]);
    set_viscosities(problem, coefficient);
    set_pure_fluids(problem, coefficient);
    set_transport(problem, energy, coefficient);
    duet_set_depth_coefficients(problem, coefficient);
    lattice->records_amount = duet_is_closed(problem->spec);
}

static duet_status average_fluxes(duet_solver *solver, duet_error *err) {
    return solver->backend->type->run_job(solver->backend, DUET_JOB_AVERAGE_FLUXES, NULL, err);
}

/* No collision can tell the momentum that flips from step to step from a uniform flow, and an interface feeds
 * it slowly: see accelerate/chequerboard.h. The mean of two steps is free of it, and sets the flow back by
 * half a step. */
duet_status duet_plan_averaging(duet_solver *solver, duet_error *err) {
    (void)err;
    solver->work = (duet_host_work){.interval = AVERAGING_INTERVAL, .after = average_fluxes};
    return DUET_OK;
}

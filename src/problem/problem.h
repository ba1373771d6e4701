/* A case made ready for the lattice: its cells, what to expect of its solution, and its scales. */
#ifndef DUET_PROBLEM_PROBLEM_H
#define DUET_PROBLEM_PROBLEM_H

#include "geometry/regions.h"
#include "problem/given_fields.h"
#include "problem/physics.h"
#include "problem/signals.h"

/* The part of the pressure that carries the fluid's weight. Neither is on the lattice: see hydrostatics.h. */
typedef struct {
    double slope[2], centre[2]; /* it is 0 at the centre */
    double on_outflow;          /* the rest of the pressure, on sides of that type */
} duet_hydrostatics;

/* Measured or estimated before the run, in the case's units. */
typedef struct {
    double imposed_speed; /* the fastest wall, inlet or initial velocity */
    const char *imposed_where;
    double peak_speed;          /* an estimate for all causes together, on the high side */
    double likely_speed;        /* the same, allowing for pores that wind */
    double unpushed_speed;      /* the same without what pressures and forces add, which is the least sure */
    double least_mean_speed;    /* an estimate of the speed's mean over the fluid, on the low side */
    double pressure_spread;     /* an estimate */
    double pore_width;          /* the width that sets the viscous time */
    double drag_length;         /* the root of an estimated permeability over porosity */
    double settling_length;     /* a quarter wave of the slowest pressure mode */
    double pressure_difference; /* the most between two places on the sides, at one time */
    double pressure_duty;       /* its mean over the run, as a share of that */
    bool has_inlet[2];
    bool has_suction; /* a velocity side takes fluid out, at some time */
    double length;    /* along the main flow */
    double inflow[2]; /* the most that velocity sides pass along each axis */
    duet_signals signals;
    duet_hydrostatics hydrostatics;
    duet_range pressures[DUET_SIDES], first_pressures; /* less the hydrostatic part */
    duet_range scalars,
        first_scalars;       /* of what g carries. "first": only initial values, and signals at t = 0 */
    duet_range first_phases; /* of two fluids; `scalars` then holds the phases that enter */
    double mean_pressure, mean_scalar;     /* at the start */
    double porosity;                       /* of the sample, sub-grid pores included */
    duet_range porosities, permeabilities; /* the latter with the etch depth's drag */
    double slowest_transfer; /* the least speed above 0 of a reaction or a transfer at a wall, or infinity */
    bool scalar_is_bounded;  /* nothing but its initial and boundary values feeds it */
    bool has_moving_wall, has_moving_shape, has_permeable_shape;
} duet_survey;

/* The time step that a run takes, and a shorter one for while its signals change fast. Both are 0 where the
 * step is not Duet's to change. */
typedef struct {
    double calm_dt, brisk_dt;
    duet_range brisk; /* times since the start point */
    double grace;     /* the time that sound is given to fade, after the start or a jump */
} duet_pace;

/* What Duet chose. A checkpoint keeps these, so a resumed run goes on in the same lattice units. */
typedef struct duet_scales {
    double dt, frozen_dt;
    double pressure_offset, scalar_offset; /* taken off before storing, to save digits */
    double scalar_reference;
    double first_pressure; /* the mean, less the offset, that has come through no side */
    double inertia;  /* by how much the lattice fluid is heavier than the real one; 1 outside Darcy flow */
    double dt_ratio; /* by how much dt is longer than it would be without run.accelerate */
    double shortcut_interval; /* in steps, or 0 */
    duet_precision precision; /* where the case leaves it open */
    bool corrects;            /* the shortcuts include corrections of the pressure */

    /* The rest is 0 in a run that release 0.1.0 began, which goes on as it would have. */
    double design_reynolds; /* the peak speed, times dx over the viscosity, that the collision is made for */
    duet_hydrostatics hydrostatics;
    duet_pace pace;
    double skipped_steps; /* the time is (step + these) dt, since dt may have changed */
    unsigned outlets;     /* a bit for each side: see duet_find_outlets */
    bool was_promoted;    /* to double precision, after frames in single */
} duet_scales;

/* Where a rebuilt simulation takes up. All zero in one that starts from its case. */
typedef struct {
    bool is_rebuilt;
    uint64_t step;
    double time;
    double scalar_reference; /* so far, or NaN */
} duet_start_point;

struct duet_problem {
    const duet_case *spec;
    duet_physics physics;
    duet_given_fields given;
    duet_start_point start;
    duet_geometry geometry;
    duet_regions regions;
    bool *permeable_shapes; /* whose surface moves across itself, and so lets fluid through */
    bool *closed_regions;   /* dead ends on an inlet, which is wall to them */
    duet_survey survey;
    bool has_leaking_shapes; /* in a frozen flow from an early checkpoint: see store/migrate.c */
    duet_scales scales;
    double findings[DUET_MOST_STAGES][DUET_MOST_FINDINGS]; /* of each stage */
};

void duet_problem_free(duet_problem *problem);

/* What a stage has found; 0 until then, and if the problem does without it. */
const double *duet_findings_of(const duet_problem *problem, const duet_stage *stage);

/* If not, the pressure starts at its offset, which spares the fluid a shock from its sides. */
bool duet_has_initial_pressure(const duet_problem *problem);

/* One that varies from cell to cell is kept as it is. A single number only sets the level. */
bool duet_has_pressure_field(const duet_problem *problem);

static inline bool duet_chooses_dt(const duet_case *spec) { return spec->si && spec->lattice.dt == 0; }

static inline bool duet_is_single(const duet_problem *problem) {
    const duet_precision given = problem->spec->lattice.precision;
    return (given == DUET_CHOSEN_PRECISION ? problem->scales.precision : given) == DUET_SINGLE;
}

/* Fluid 0 is that of the `flow` group. The viscosity is kinematic. */
static inline double duet_fluid_density(const duet_problem *problem, int fluid) {
    return problem->physics.fluids[fluid].density;
}
static inline double duet_fluid_viscosity(const duet_problem *problem, int fluid) {
    return problem->physics.fluids[fluid].viscosity;
}

static inline double duet_dynamic_viscosity(const duet_problem *problem, int fluid) {
    return duet_fluid_density(problem, fluid) * duet_fluid_viscosity(problem, fluid);
}
static inline double duet_least_viscosity(const duet_problem *problem) {
    return fmin(duet_fluid_viscosity(problem, 0), duet_fluid_viscosity(problem, 1));
}

/* The fluid whose share the lattice's phase is, and whose density is 1 there: the heavier, else the second.
 */
static inline int duet_carried_fluid(const duet_problem *problem) {
    return duet_fluid_density(problem, 1) >= duet_fluid_density(problem, 0);
}

#endif

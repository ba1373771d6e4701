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
    unsigned injects; /* a bit for each side whose velocity brings fluid in, at some time */
    bool has_suction; /* a velocity side takes fluid out, at some time */
    double length;    /* along the main flow */
    double inflow[2]; /* the most that velocity sides pass along each axis */
    duet_signals signals;
    duet_hydrostatics hydrostatics;
    duet_range pressures[DUET_SIDES], first_pressures; /* less the hydrostatic part */
    duet_range scalars,
        first_scalars; /* of what g carries. "first": only initial values, and signals at t = 0 */
    duet_range initial_scalars, fed_scalars; /* of the cells alone, and of the boundaries */
    duet_range scalar_gains;                 /* from sources and supplies, as rates of change of a cell */
    duet_range first_phases;                 /* of two fluids; `scalars` then holds the phases that enter */
    double mean_phase;                       /* at the start */
    duet_range contact_angles;               /* on their walls, in degrees; may be empty if there are none */
    double tension_share;                    /* that acts in the plane: see meniscus.h */
    double mean_pressure, mean_scalar;       /* at the start */
    double porosity;                         /* of the sample, sub-grid pores included */
    double roughness;                        /* of the permeability: see duet_has_tight_cells */
    duet_range porosities, permeabilities;   /* the latter with the etch depth's drag */
    duet_range diffusivities, dispersivities[2], retardations, decays; /* of a scalar */
    double mean_thickness;
    duet_range storages, recharges, well_rates; /* of an aquifer; the last two hold 0 */
    duet_range capacities;                      /* its retardation times the porosity */
    double slowest_transfer; /* the least speed above 0 of a reaction or a transfer at a wall, or infinity */
    double fastest_transfer;
    double taylor_time;      /* times u^2, the dispersion across a micromodel's depth */
    bool scalar_is_bounded;  /* nothing but its initial and boundary values feeds it */
    bool has_scalar_account; /* all that the scalar gains or loses passes the sides */
    bool has_sharp_start;    /* the initial scalar jumps between two cells */
    bool has_moving_wall, has_moving_shape, has_permeable_shape;
} duet_survey;

/* The time step that a run takes, and a shorter one for while its signals change fast. Both are 0 where the
 * step is not Duet's to change. */
typedef struct {
    double calm_dt, brisk_dt;
    duet_range brisk; /* times since the start point */
    double grace;     /* the time that sound is given to fade, after the start or a jump */
} duet_pace;

/* The share of a cell's scalar that a step must take or add, for single precision to leave that within 0.1%.
 */
#define DUET_LEAST_SINGLE_CHANGE 6e-5

/* How a scalar is carried. */
typedef struct {
    duet_range range; /* that it is held within; an end that a source or a supply feeds is infinite */
    double
        margin; /* by which it may pass an end before that counts as misjudged; 0 if there is no range yet */
    bool is_upwind; /* for cell Peclet numbers that TRT cannot take */
} duet_scalar_scales;

static inline duet_range duet_ends_fed_by(duet_range gains) {
    return (duet_range){gains.low < 0 ? -INFINITY : INFINITY, gains.high > 0 ? INFINITY : -INFINITY};
}

/* When a flow that has become steady is to be frozen, since the start point, and with what step. Or 0. */
typedef struct {
    double time, dt;
} duet_freezing;

/* What Duet chose. A checkpoint keeps these, so a resumed run goes on in the same lattice units. */
typedef struct duet_scales {
    double dt, frozen_dt;
    double pressure_offset, scalar_offset; /* taken off before storing, to save digits */
    double scalar_reference;
    double first_pressure; /* the mean, less the offset, that has come through no side */
    double inertia; /* by how much the lattice fluid is heavier than the real one; above 1 in slow convection,
                       and in Darcy's regime only a unit */
    double dt_ratio;          /* by how much dt is longer than it would be without run.accelerate */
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
    duet_scalar_scales scalar;
    duet_freezing freezing;
    double reaction_speed,
        wall_reaction_speed; /* the largest shares of a species that react in a unit of time */
    double first_compressed; /* of the scalar that the lattice fluid's compression holds, what no flow has put
                                there */
} duet_scales;

/* Where a rebuilt simulation takes up. All zero in one that starts from its case. */
typedef struct {
    bool is_rebuilt;
    uint64_t step;
    double time;
    double scalar_references[DUET_MOST_SPECIES]; /* so far, or NaN */
} duet_start_point;

struct duet_problem {
    const duet_case *spec;
    duet_physics physics;
    duet_given_fields given;
    duet_start_point start;
    duet_geometry geometry;
    struct duet_growth_state *growth;   /* or NULL */
    struct duet_conductors *conductors; /* likewise */
    duet_regions regions;
    bool *permeable_shapes; /* whose surface moves across itself, and so lets fluid through */
    bool *closed_regions;   /* dead ends on an inlet, which is wall to them */
    duet_survey survey;
    bool is_resumed;         /* from a checkpoint, so its case has been accepted before */
    bool has_leaking_shapes; /* in a frozen flow from an early checkpoint: see store/migrate.c */

    duet_problem *next;        /* species: see species.h */
    const duet_problem *first; /* NULL in the first itself */

    duet_scales scales;
    struct duet_seepage *seepage; /* of a flow in Darcy's regime, once it has begun */
    void (*release_seepage)(struct duet_seepage *seepage);
    double findings[DUET_MOST_STAGES][DUET_MOST_FINDINGS]; /* of each stage */
};

void duet_problem_free(duet_problem *problem);

/* What a stage has found; 0 until then, and if the problem does without it. */
const double *duet_findings_of(const duet_problem *problem, const duet_stage *stage);

bool duet_starts_at_rest(const duet_problem *problem);

/* If not, the pressure starts at its offset, which spares the fluid a shock from its sides. */
bool duet_has_initial_pressure(const duet_problem *problem);

/* One that varies from cell to cell is kept as it is. A single number only sets the level. */
bool duet_has_pressure_field(const duet_problem *problem);

static inline int duet_count_pressure_sides(const duet_problem *problem) {
    int count = 0;
    for (int side = 0; side < DUET_SIDES; side++)
        count += !duet_range_is_empty(problem->survey.pressures[side]);
    return count;
}

static inline bool duet_chooses_dt(const duet_case *spec) { return spec->si && spec->lattice.dt == 0; }

/* So its results do not depend on how long a step is. */
static inline bool duet_counts_in_time(const duet_case *spec) {
    return (duet_case_has(spec, "run.time") || spec->run.steady > 0) && !duet_case_has(spec, "run.steps") &&
           spec->output.every == 0;
}

/* A run that seeks only its steady state has no use for storage. */
bool duet_stores_fluid(const duet_problem *problem);

/* Not if it asks for a steady state alone. */
bool duet_follows_time(const duet_case *spec);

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

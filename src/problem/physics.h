/* What a case's models declare, so that no other code needs to know which they are. */
#ifndef DUET_PROBLEM_PHYSICS_H
#define DUET_PROBLEM_PHYSICS_H

#include "kernels/coupling.h"
#include "problem/model.h"

typedef struct {
    double density, viscosity; /* kinematic */
} duet_fluid;

/* Fills *out, whose values the caller frees whatever the status. */
typedef duet_status duet_cell_property(const duet_problem *problem, duet_cells *out, duet_error *err);

/* What only a flow in Darcy's regime can have. A field or a signal that the case leaves out is NULL. */
typedef struct {
    const char *key; /* the first that it gives, wells included; or NULL */
    const duet_value *anisotropy, *thickness, *storage, *recharge, *recharge_scalar;
} duet_aquifer;

/* How two fluids are driven along x through a sample, between walls above and below. */
typedef struct {
    duet_array pores;  /* each cell's share of fluid */
    duet_array angles; /* of contact; without values, the case's one number holds */
    int entering;    /* the fluid that a pump feeds: the second from the left, or the first from the right */
    double flux;     /* that pump's. If it is 0, the ends are periodic and the next applies */
    double gradient; /* of the pressure, which a body force stands for */
    double density;  /* of both fluids, which keep their dynamic viscosities */
} duet_drive;

/* A displacement of one fluid by another, whose curves are measured in place of a plain run. */
typedef struct {
    double row_spacing;      /* in saturation; 0 if the case asks for none */
    bool returns;            /* the first fluid does, afterwards */
    bool pauses;             /* for rows within a jump, as under a slow pump */
    bool seeks_steady_flows; /* at a capillary number, each row is one */
    double capillary_number; /* 0 in the limit of slow flow */
    const char *where;       /* that was given */
    /* The plain case that simulates a drive. It is always in SI, so that Duet chooses its time step. */
    duet_status (*plain_case)(const duet_case *spec, const duet_drive *drive, duet_case **out,
                              duet_error *err);
    double surface_tension;
    double depth;        /* of a micromodel, or 0 */
    double floor_cosine; /* of the second fluid's contact angle on its floor and roof */
    /* Of the second fluid's contact angle, in each cell beside a wall. It also gives the angles' range. */
    duet_status (*contact_cosines)(const duet_problem *problem, duet_cells *out, duet_range *angles,
                                   duet_error *err);
} duet_displacement;

/* A case's reactions, in its own units. */
typedef struct {
    int32_t first_reaction[DUET_REACTION_KINDS + 1];
    duet_reaction reactions[DUET_MOST_REACTIONS];
} duet_chemistry;

/* Solids that dissolve and grow: see wall_growth.h. */
typedef struct {
    bool is_present;
    size_t species;     /* that they take up */
    double volume_gain; /* for each unit of it, times a volume */
} duet_wall_growth;

typedef struct duet_physics {
    struct duet_physics (*of_case)(const duet_case *spec); /* which made this one */
    size_t species;                                        /* the one that g carries */
    const duet_model *models[DUET_MOST_MODELS + 1];        /* ends with NULL */
    duet_field fields[DUET_MAX_FIELDS]; /* those that are stored, in the order of a result */
    const duet_stage *stages[DUET_MOST_STAGES];
    size_t field_count, stage_count;

    /* For a passive scalar, the stages that Duet may put in place of the coupled one, or after it. */
    const duet_stage *settled_first[2], *frozen_later;
    enum { DUET_STAYS_AS_IT_IS, DUET_MAY_FREEZE, DUET_FREEZES } freezing;

    bool starts_steady; /* the case asks for that */
    /* The longest step for a scalar on a flow that is not stepped; NULL without one. */
    double (*carrying_dt)(const duet_problem *problem, double max_speed, double rms_speed);

    /* These pick the kernels' variant. */
    duet_flow_kind flow_kind;
    bool flow_closures, scalar_closures, has_source;
    bool has_solute; /* in two fluids */

    duet_fluid fluids[DUET_FLUIDS]; /* the second is like the first if there is only one */
    int fluid_count;
    /* For a solute: the phase as the case gives it, and the interface's width in cells. */
    const duet_value *initial_phase;
    double interface_width;
    duet_cell_property *first_share; /* that phase with its interfaces' profile; or NULL */
    bool has_surface_tension;
    /* The most viscosity x Darcy flux that two fluids at rest have been seen to keep up, in double and single
     * precision. */
    double false_flow[2];
    double buoyancy[2]; /* of the first species that has any */
    double lift;        /* this one's, over that */
    bool is_buoyant;    /* any species pushes the flow */
    double fixed_magic; /* of a collision that takes no other; or 0 */

    bool has_staircase_walls; /* the flow's collision takes no force from curved ones */
    bool omits_forces;        /* on shapes, since f is not the whole fluid */

    bool has_subgrid_pores;
    duet_cell_property *porosity, *resistivity; /* NULL in open fluid */
    duet_cell_property *inertial_resistivity;   /* times |u| u, Forchheimer's drag; NULL if there is none */
    const duet_value *diffusivity, *retardation,
        *dispersivity; /* fields of a scalar, the last two of them; or NULL */
    duet_aquifer aquifer;
    duet_displacement displacement;
    const duet_value *wall_reaction; /* a field, on the solids that have no condition; NULL if it is 0 */
    bool solids_exchange, solids_react, sides_exchange, sides_react;
    bool solids_conduct;
    const duet_material *usual_material; /* of the solids that have no condition; or NULL */
    double wall_equilibrium;             /* at which the solids' wall_reaction takes nothing */
    duet_wall_growth growth;
    const duet_chemistry *chemistry;        /* or NULL */
    bool scalar_reacts, scalar_is_produced; /* by that */
    bool has_reacting_source;               /* which that has taken over */
} duet_physics;

/* NOLINTBEGIN(bugprone-macro-parentheses): `model` is declared here */
#define DUET_EACH_MODEL(model, physics)                                                                      \
    for (const duet_model *const *each = (physics)->models, *model; (model = *each); each++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NULL if there is none. */
const duet_field *duet_field_named(const duet_physics *physics, const char *name);
const duet_field *duet_carried_field(const duet_physics *physics);

/* For a model that changes another's field, which must be there. */
duet_field *duet_field_to_change(duet_physics *physics, const char *name);

/* The stage that computes the case's own flow, and the one that has the output. */
const duet_stage *duet_flow_stage(const duet_physics *physics);
const duet_stage *duet_last_stage(const duet_physics *physics);

/* If a stage of that name is one that Duet may choose, puts it in the list with those that go with it. */
void duet_take_up_stage(duet_physics *physics, const char *name);

/* Whether the stage steps a g that carries anything. */
bool duet_carries(const duet_physics *physics, const duet_stage *stage);

#endif

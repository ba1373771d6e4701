/* The parameter block: all that a kernel knows besides its frame counter. Lattice units throughout. */
#ifndef DUET_KERNELS_PARAMS_H
#define DUET_KERNELS_PARAMS_H

#include "kernels/coefficients.h"
#include "kernels/sums.h"
#include "kernels/variants.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    DUET_DENSITY, /* three times the pressure */
    DUET_UX,
    DUET_UY,
    DUET_SCALAR,                                      /* less the offset; of two fluids, the phase */
    DUET_COMPOSITION,                                 /* of two fluids: up to two parts */
    DUET_EARLIER_UX = DUET_COMPOSITION + DUET_FLUIDS, /* at the last test for steadiness */
    DUET_EARLIER_UY,
    DUET_EARLIER_SCALAR,
    DUET_HALF_FLUX, /* four: half the frozen flow's volume flux out along each duet_forward direction */
    DUET_HALF_DRAG = DUET_HALF_FLUX + DUET_PAIRS,
    DUET_POROSITY,
    DUET_SOURCE,
    DUET_PROPERTY, /* five: the coefficients from DUET_RETARDATION on, where they vary */
    DUET_RECHARGE =
        DUET_PROPERTY + DUET_PROPERTIES, /* the volume that enters in a step, and what it carries */
    DUET_RECHARGED_SCALAR,
    DUET_HALF_INERTIAL_DRAG, /* for each unit of speed */
    /* See physics/flow/tight.h: two, of the axes and the diagonals; and one for each direction. */
    DUET_LINK_RESISTANCE,
    DUET_LINK_STIFFNESS = DUET_LINK_RESISTANCE + 2,
    DUET_WETTING = DUET_LINK_STIFFNESS + DUET_Q, /* two: see physics/flow/wetting.h */
    /* Beside walls, and 0 elsewhere: see physics/walls.h. */
    DUET_WALL_FORCE = DUET_WETTING + DUET_WETTING_PARTS, /* four */
    DUET_WALL_RATE = DUET_WALL_FORCE + DUET_WALL_FORCE_PARTS,
    DUET_WALL_LOSS,
    DUET_WALL_FLUID_SHARE,
    DUET_WALL_REACTION_SHARE, /* of the rate */
    DUET_WALL_FLUX,           /* recorded: what the walls took in that step */
    DUET_HELD_DENSITY,  /* recorded: a cell's mass is 1 + DUET_DENSITY + this. See duet_resting_excess */
    DUET_SOLUTE,        /* recorded, in two fluids: its concentration */
    DUET_SOLUTE_AMOUNT, /* likewise: what a cell holds of it, with its compression */
    /* Of species: see coupling.h. */
    DUET_LIFT,           /* all of them together, as one buoyant scalar */
    DUET_EARLIER_LIFT,   /* as it was at the last coupling */
    DUET_SURFACE_UPTAKE, /* recorded: what reactions between them took at walls in a step */
    DUET_REACTING_AREA,  /* of those walls; and then the sum, over their faces, of 1 / the distance */
    DUET_REACTING_CLOSENESS,
    DUET_REACTING_SOURCE, /* of a species that reacts, in place of DUET_SOURCE: a fast reaction takes it as it
                             comes */
    DUET_PORT,            /* four; and then that of a solid, or 0: see physics/scalar/ports.h */
    DUET_SOLID_CAPACITY = DUET_PORT + DUET_PORTS,
    DUET_FIELD_COUNT
} duet_cell_array;

/* A factor times this frame's entry in one channel of `boundary_values`. Channel 0 always holds 1. */
typedef struct {
    double factor;
    uint32_t channel;
} duet_term;

typedef enum {
    DUET_LINK_OPEN, /* streams as usual; listed only to be metered */
    DUET_LINK_WALL,
    DUET_LINK_SLIDING_WALL,   /* gives momentum but no fluid: see duet_slide */
    DUET_LINK_BESIDE_SLIDING, /* open, and passes what such a wall drags along behind the staircase */
    DUET_LINK_SPECULAR,
    DUET_LINK_PRESSURE,
    DUET_LINK_COPYING,         /* a pressure, in a run that release 0.1.0 began */
    DUET_LINK_ANTI_BOUNCE_BACK /* where either has no fluid neighbour */
} duet_flow_rule;

typedef enum {
    DUET_SCALAR_LINK_OPEN,
    DUET_SCALAR_LINK_SEALED,
    DUET_SCALAR_LINK_SPECULAR,
    DUET_SCALAR_LINK_INFLOW
} duet_scalar_rule;

enum { DUET_BESIDE_FLUID, DUET_BESIDE_WALL, DUET_BESIDE_SLIP, DUET_BESIDE_UNKNOWN };

/* A group for each side, one for shapes, and one for walls that slide. */
enum { DUET_NO_TALLY = -1, DUET_SHAPE_INFLOW = 4, DUET_SLIDING_GROUP, DUET_INFLOW_GROUPS };

/* How one direction arrives at one cell, where plain streaming or bounce-back will not do. In a frozen flow,
 * a link of direction 0 is a well. */
typedef struct {
    uint8_t direction, flow_rule, scalar_rule;
    uint8_t source_direction; /* what a link copies from its neighbour, or its twin there; beside a sliding
                                 wall, the way from it */
    int8_t neighbour[2];      /* that cell's offset; on a moving wall, the cell that shares the link's end */
    uint8_t inflow_group;     /* a cell's links of one group decide together whether fluid enters */
    uint8_t inner_walls; /* bits 0 and 1: a wall cuts the link further in than a pressure link, or its twin */
    bool is_in_numbers;  /* its conductance and supply act through its cell's wall numbers */
    int8_t along[2];     /* a pressure link's side, towards any twin */
    uint8_t beside[2];   /* what lies that way from its cell, and the other way */
    bool draws_from_rest; /* through a pressure link */
    bool passes_fluid;    /* to or from the outside */
    bool is_shared;       /* its fluid comes from, or goes to, its neighbour */
    int32_t tally;
    uint32_t inflow_channel; /* that holds frozen_inflow instead, if the host changes that; or 0 */
    /* Of a pressure link: see duet_pressure_arrival. */
    double resistance, entry_resistance, exit_resistance; /* the last two for each unit that flows that way */
    double inertia;       /* a velocity squared, over the momentum squared that drag leaves */
    double curving;       /* the weight of the curvature of u^2 */
    double frozen_inflow; /* the volume that enters each step */
    double capacity[2];   /* for the scalar, of its cell and of its neighbour */
    double diffusivity; /* of its cell, if it conducts from a side: to `scalar`, or else by its conductance */
    double wall_force;  /* the momentum that it brings besides, for each unit of duet_wall_stress */
    double tangent[2], pull[2]; /* of its wall, and of a contact line on that: see duet_meter_contact */
    double gap_flow[2];         /* beside a sliding wall, see duet_sheared_gap_flow */
    double conductance;         /* the cell gains the supply, less this times c */
    duet_term flow[2];   /* what a wall's ux and uy add; or the edge's density, and its hydrostatic part */
    duet_term volume[2]; /* what a sliding wall's bring in; beside it, past one end of the face, and `flow`
                            past the other */
    duet_term scalar, supply;
    /* Of a solute in two fluids. */
    duet_term solute;
    float solute_area; /* in cell faces, of a side that holds that value */
    bool feeds_solute; /* entering fluid has that value */
} duet_link;

typedef struct {
    uint32_t first_link;
    uint16_t link_count;
    bool meters_walls; /* a metered link has a part in its wall numbers */
    bool conducts;     /* a link has a diffusivity */
} duet_special_cell;

/* What came in through one link. Only the cell's owner writes it, so the sums have one order. */
typedef struct {
    double volume, scalar, momentum; /* during the last recorded step */
    double scalar_passed;            /* over all steps */
    double solute, solute_passed;    /* likewise, of a solute in two fluids */
} duet_tally;

typedef struct {
    int32_t x, y, width, height;
} duet_rect;

/* Cells side by side in one row. */
typedef struct {
    int32_t x, y, width;
    uint32_t skipped; /* a bit for each population that belongs to another pore */
} duet_cell_run;

/* Any other role indexes the special cells, which may be tight too. */
enum { DUET_ROLE_TIGHT = -3, DUET_ROLE_SOLID, DUET_ROLE_PLAIN };

/* Whether the fastest traversals must leave the cell to others. */
DUET_INLINE bool duet_is_rare_role(int role) { return role >= 0 || role == DUET_ROLE_TIGHT; }

typedef struct {
    /* [copy][f0..f8, g0..g8], after collision. Within a row the stepped populations take turns: in whole rows
     * of `plane` values on a CPU, and in short groups on a GPU. A third set follows them. */
    void *populations[2][DUET_POPULATIONS];
    /* From here on, cell (x, y) is at y * plane + x. Arrays that the variant does not use are NULL. */
    void *fields[DUET_FIELD_COUNT];
    const uint8_t *walls; /* bit i - 1: direction i bounces back */
    const int32_t *roles;

    const duet_special_cell *special_cells;
    const duet_link *links;
    duet_tally *tallies;
    const double *boundary_values; /* [frame % ring rows][channel] */
    duet_row_sums *row_sums;
    const duet_rect *march_list, *tile_list; /* GPU work lists */
    const size_t *first_runs;                /* of each pore, and one past the last */
    const duet_cell_run *runs;
    double *pore_values;
    size_t pore_count;
    const struct duet_species_table *species;

    duet_variant variant; /* for the jobs; a step has it as a constant */
    int32_t nx, ny, plane;
    uint32_t ring_mask, channel_count;
    int32_t tile_width, tile_height;
    int32_t tile_halo[2]; /* 0 along an axis that each tile spans, and wraps round */
    double scalar_offset;
    bool periodic[2], has_tiles;
    bool turned; /* only on a CPU: x and y swap their places in every array. See cpu/turning.h */
    bool regularized, disperses, has_gains; /* the last from a source, decay or recharge */
    bool records_amount; /* of two fluids: the sum of g is recorded, which is conserved, instead of the phase
                          */

    /* Where the current run of passes starts. A kernel's frame counter counts from here. */
    uint64_t first_frame;
    int32_t first_copy, depth;

    union {
        float as_float[DUET_COEFFICIENT_COUNT];
        double as_double[DUET_COEFFICIENT_COUNT];
    } coefficients;
} duet_params;

DUET_INLINE ptrdiff_t duet_index_of_cell(const duet_params *p, int x, int y) {
    return p->turned ? (ptrdiff_t)x * p->plane + y : (ptrdiff_t)y * p->plane + x;
}

/* A GPU's constant memory holds the blocks of so many lattices, which can then share a launch. */
enum { DUET_BATCH = 42 };

#endif

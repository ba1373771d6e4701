/* The parameter block: all that a kernel knows besides its frame counter. Lattice units throughout. */
#ifndef DUET_KERNELS_PARAMS_H
#define DUET_KERNELS_PARAMS_H

#include "kernels/sums.h"

#include <stddef.h>
#include <stdint.h>

/* An extended model adds porous media, reactions and the regularized collision, which the others do not pay
 * for. In a paired one, g is a second fluid. */
typedef enum { DUET_PLAIN, DUET_EXTENDED, DUET_PAIRED } duet_model_kind;

/* The model table: name, steps f, steps g, kind. g without f rides on a frozen flow. */
#define DUET_MODELS(ROW)                                                                                     \
    ROW(DUET_MODEL_FLOW, 1, 0, DUET_PLAIN)                                                                   \
    ROW(DUET_MODEL_SCALAR, 1, 1, DUET_PLAIN)                                                                 \
    ROW(DUET_MODEL_FROZEN, 0, 1, DUET_PLAIN)                                                                 \
    ROW(DUET_MODEL_FLOW_EXTENDED, 1, 0, DUET_EXTENDED)                                                       \
    ROW(DUET_MODEL_SCALAR_EXTENDED, 1, 1, DUET_EXTENDED)                                                     \
    ROW(DUET_MODEL_FROZEN_EXTENDED, 0, 1, DUET_EXTENDED)                                                     \
    ROW(DUET_MODEL_SHAN_CHEN, 1, 1, DUET_PAIRED)                                                             \
    ROW(DUET_MODEL_PHASE_FIELD, 1, 1, DUET_PAIRED)

#define DUET_MODEL_NAME(name, f, g, kind) name,
typedef enum { DUET_MODELS(DUET_MODEL_NAME) DUET_MODEL_COUNT } duet_model;

#define DUET_BIT_IF_F(name, f, g, kind) | (f) << (name)
#define DUET_BIT_IF_G(name, f, g, kind) | (g) << (name)
#define DUET_BIT_IF_EXTENDED(name, f, g, kind) | ((kind) == DUET_EXTENDED) << (name)
#define DUET_BIT_IF_PAIRED(name, f, g, kind) | ((kind) == DUET_PAIRED) << (name)
enum {
    DUET_MODELS_OF_F = 0 DUET_MODELS(DUET_BIT_IF_F),
    DUET_MODELS_OF_G = 0 DUET_MODELS(DUET_BIT_IF_G),
    DUET_EXTENDED_MODELS = 0 DUET_MODELS(DUET_BIT_IF_EXTENDED),
    DUET_PAIRED_MODELS = 0 DUET_MODELS(DUET_BIT_IF_PAIRED)
};
DUET_INLINE bool duet_steps_f(duet_model model) { return DUET_MODELS_OF_F >> model & 1; }
DUET_INLINE bool duet_steps_g(duet_model model) { return DUET_MODELS_OF_G >> model & 1; }
DUET_INLINE bool duet_is_extended(duet_model model) { return DUET_EXTENDED_MODELS >> model & 1; }
DUET_INLINE bool duet_is_paired(duet_model model) { return DUET_PAIRED_MODELS >> model & 1; }

/* How many cells out a step reads. A pass has this many levels for each step. */
DUET_INLINE int duet_reach(duet_model model) { return 1 + duet_is_paired(model); }

enum { DUET_FLUIDS = 2, DUET_WETTING_PARTS = 4 };

/* The values that a cell of two fluids shows its neighbours half-way through a step. */
DUET_INLINE int duet_make_up_parts(duet_model model) {
    return model == DUET_MODEL_SHAN_CHEN ? DUET_FLUIDS : duet_is_paired(model);
}

/* Of f0..f8, g0..g8, a model stores and steps one unbroken range. */
DUET_INLINE int duet_first_stepped(duet_model model) { return duet_steps_f(model) ? 0 : DUET_Q; }
DUET_INLINE int duet_stepped_count(duet_model model) {
    return DUET_Q * (duet_steps_f(model) + duet_steps_g(model));
}

typedef enum {
    DUET_DENSITY, /* less 1; of two fluids, three times the pressure */
    DUET_UX,
    DUET_UY,
    DUET_SCALAR,                                  /* less the offset; of two fluids, the phase */
    DUET_MAKE_UP,                                 /* of two fluids: up to two parts */
    DUET_EARLIER_UX = DUET_MAKE_UP + DUET_FLUIDS, /* at the last test for steadiness */
    DUET_EARLIER_UY,
    DUET_EARLIER_SCALAR,
    DUET_HALF_FLUX, /* four: half the frozen flow's volume flux out along each duet_forward direction */
    DUET_HALF_DRAG = DUET_HALF_FLUX + DUET_PAIRS,
    DUET_POROSITY,
    DUET_SOURCE,
    DUET_WETTING, /* see duet_wet */
    DUET_FIELD_COUNT = DUET_WETTING + DUET_WETTING_PARTS
} duet_field;

/* This near a pure fluid a wall is neutral, or it would draw the other into corners far ahead of a front. At
 * 0.03, a film still creeps along rough walls. */
#define DUET_NEUTRAL_PHASE 0.05

/* Constants of the collisions, with weights folded in. A "keep" is (1 - relaxation rate) / 2. */
typedef enum {
    DUET_KEEP_EVEN,
    DUET_AXIS_EVEN,       /* even rate / 9 */
    DUET_DIAGONAL_EVEN,   /* even rate / 36 */
    DUET_AXIS_STRESS,     /* even rate / 2 */
    DUET_DIAGONAL_STRESS, /* even rate / 8 */
    DUET_FORCE_EVEN,      /* 4 / even rate - 2 */
    DUET_HALF_KEEP_ODD,
    DUET_DIAGONAL_ODD, /* odd rate / 12 */
    DUET_FORCE_ODD,    /* (1 - odd rate / 2) / 6 */
    DUET_HALF_FORCE_X,
    DUET_HALF_FORCE_Y,
    DUET_HALF_BUOYANCY_X,
    DUET_HALF_BUOYANCY_Y,
    DUET_SCALAR_KEEP_EVEN,
    DUET_SCALAR_KEEP_ODD,
    DUET_SCALAR_WEIGHT,       /* on each axis, at rest */
    DUET_SCALAR_RELAXED_REST, /* that weight times the scalar's even rate */
    DUET_SCALAR_MAGIC,
    DUET_RETARDATION,
    DUET_HALF_DECAY,
    DUET_MOLECULAR, /* these three: a diffusivity or dispersivity over the scalar's weight */
    DUET_LONGITUDINAL,
    DUET_TRANSVERSE,
    DUET_COUPLING,
    DUET_REPULSION,    /* -coupling / 72 */
    DUET_WALL_DENSITY, /* of the second fluid, as the first feels a wall */
    DUET_SPAN,         /* the first fluid's even relaxation time, less 1/2 */
    DUET_SPAN_RISE,    /* from that to the second's */
    DUET_LEAST_SPAN,
    DUET_ODD_MAGIC, /* the odd span is this over the even one, plus the next times it */
    DUET_ODD_SHARE,
    DUET_LIGHT_DENSITY,
    DUET_HALF_DENSITY_RISE, /* from that to 1 */
    DUET_FLUIDITY,          /* 1 / (6 x the lighter fluid's dynamic viscosity) */
    DUET_FLUIDITY_RISE,
    DUET_MOST_FLUIDITY, /* likewise of the least kinematic viscosity */
    DUET_WELL,          /* these two give the chemical potential over 24 */
    DUET_STIFFNESS,
    DUET_PHASE_KEEP, /* 1 - g's even rate */
    DUET_PHASE_REST, /* that rate / 36 */
    DUET_SHARPENING, /* g's odd rate x mobility / (3 width) */
    DUET_PHASE_LAG,  /* 2 / (odd rate x mobility), which turns that into half the slope of c, over 3 */
    DUET_WALL_RISE,  /* of the logit of c, a cell into a wall */
    DUET_RATE_COUNT,
    DUET_FLOW_RATES = DUET_HALF_FORCE_X /* those that follow from the two relaxation times */
} duet_rate;

/* A boundary value: a factor times this frame's entry in one channel of the signal ring. Channel 0 is 1. */
typedef struct {
    double factor;
    uint32_t channel;
} duet_term;

typedef enum {
    DUET_LINK_OPEN, /* streams as usual; listed only to be metered */
    DUET_LINK_WALL,
    DUET_LINK_MIRROR,
    DUET_LINK_PRESSURE,
    DUET_LINK_PRESSURE_BOUNCE /* where a pressure link has no fluid neighbour to copy */
} duet_flow_rule;

typedef enum {
    DUET_CARRY_OPEN,
    DUET_CARRY_SEALED,
    DUET_CARRY_MIRROR,
    DUET_CARRY_INFLOW,
    DUET_CARRY_FIXED
} duet_scalar_rule;

enum { DUET_NO_TALLY = -1, DUET_INFLOW_GROUPS = 4 };

/* How one direction arrives at one cell, where plain streaming or bounce-back will not do. */
typedef struct {
    uint8_t direction, flow_rule, scalar_rule;
    uint8_t source_direction; /* what a mirror or pressure link copies from its neighbour */
    int8_t neighbour[2];      /* that cell's offset; on a moving wall, the cell that shares the link's end */
    uint8_t inflow_group;     /* a cell's links of one group decide together whether fluid enters */
    bool copy_bounces;        /* what a pressure link copies runs into a wall */
    int32_t tally;
    double interpolation; /* (1 - 2 d) / (1 + 2 d) for a wall d of the way along the link */
    double softness;      /* of a pressure link in a hastened flow; otherwise 0 */
    double frozen_inflow; /* the volume that enters each step */
    double reflection;    /* the share of the scalar that a sealed link returns */
    double own_share,
        neighbour_share; /* turn the two cells' sums of g into the value that leaving fluid carries */
    duet_term flow[2];   /* what a wall's ux and uy add; or the edge's density, and nothing */
    duet_term scalar, supply;
} duet_link;

typedef struct {
    uint32_t first_link, link_count;
} duet_special_cell;

/* What came in through one link. Only the cell's owner writes it, so the sums have one order. */
typedef struct {
    double volume, scalar, momentum; /* during the last recorded step */
    double scalar_passed;            /* over all steps */
} duet_tally;

typedef struct {
    int32_t x, y, width, height;
} duet_rect;

/* Cells side by side in one row. */
typedef struct {
    int32_t x, y, width;
} duet_span;

enum { DUET_ROLE_SOLID = -2, DUET_ROLE_PLAIN = -1 }; /* any other role indexes the special cells */

typedef struct {
    /* [copy][f0..f8, g0..g8], after collision. Within a row the stepped populations take turns: in whole rows
     * of `plane` values on a CPU, and in short groups on a GPU. */
    void *populations[2][DUET_POPULATIONS];
    /* From here on, cell (x, y) is at y * plane + x. Arrays that the model does not use are NULL. */
    void *fields[DUET_FIELD_COUNT];
    const uint8_t *walls; /* bit i - 1: direction i bounces back */
    const int32_t *roles;

    const duet_special_cell *special_cells;
    const duet_link *links;
    duet_tally *tallies;
    const double *signals; /* [frame % ring rows][channel] */
    duet_row_sums *row_sums;
    const duet_rect *march_list, *tile_list; /* GPU work lists */
    const size_t *first_spans;               /* of each pore, and one past the last */
    const duet_span *spans;
    double *pore_values;
    size_t pore_count;

    int32_t nx, ny, plane;
    uint32_t ring_mask, channel_count;
    int32_t tile_width, tile_height;
    int32_t tile_halo[2]; /* 0 along an axis that each tile spans, and wraps round */
    double scalar_offset;
    bool regularized, disperses;
    bool records_amount; /* the phase field records the sum of g, which is conserved, instead of c */
    bool measure_change; /* the monitor compares with the earlier fields, and renews them */

    /* Where the current run of passes starts. A kernel's frame counter counts from here. */
    uint64_t first_frame;
    int32_t first_copy, depth;

    union {
        float as_float[DUET_RATE_COUNT];
        double as_double[DUET_RATE_COUNT];
    } rates;
} duet_params;

/* A GPU's constant memory holds the blocks of so many lattices, which can then share a launch. */
enum { DUET_BATCH = 48 };

#endif

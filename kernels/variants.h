/* The variants of the kernels, each compiled by itself. A traversal knows a variant by its shape alone. */
#ifndef DUET_KERNELS_VARIANTS_H
#define DUET_KERNELS_VARIANTS_H

#include "kernels/d2q9.h"

/* The collision of f. On a frozen flow, only g is stepped. */
typedef enum { DUET_FROZEN_FLOW, DUET_TRT_FLOW, DUET_SHAN_CHEN_FLOW, DUET_PHASE_FIELD_FLOW } duet_flow_kind;

/* The numbers that cells beside a wall hold: see physics/walls.h. */
enum { DUET_CURVED_WALLS = 1, DUET_EXCHANGING_WALLS = 2, DUET_ANY_WALLS = 3 };

/* Solids are stepped too: see physics/scalar/ports.h. */
enum { DUET_CONDUCTING_WALLS = 4, DUET_PORTS = 4 };

/* What a collision does besides, which the others do not pay for. A regularizing one also carries its scalar
 * upwind. Closures are drag, storage, reactions and dispersion; they do both too, and regularize if the
 * parameter block says so. Mild ones are those that TRT can take at little cost: a linear drag, Taylor's
 * dispersion, and a storage and a decay that are the same everywhere. */
enum { DUET_PLAIN, DUET_REGULARIZING, DUET_CLOSURES, DUET_MILD_CLOSURES };

/* The columns after the name:
 *   flow        its kind;
 *   sets        of nine values that are stepped besides f: g, and then a solute in two fluids;
 *   extras      of its collisions;
 *   walls       the numbers that it reads beside them;
 *   components  of two fluids: the values that make up a cell's composition;
 *   wetting     cells hold the numbers of physics/flow/wetting.h.
 * A lattice takes the first that serves it. */
#define DUET_VARIANTS(ROW)                                                                                   \
    ROW(DUET_VARIANT_FLOW, DUET_TRT_FLOW, 0, DUET_PLAIN, 0, 0, false)                                        \
    ROW(DUET_VARIANT_SCALAR, DUET_TRT_FLOW, 1, DUET_PLAIN, 0, 0, false)                                      \
    ROW(DUET_VARIANT_FROZEN, DUET_FROZEN_FLOW, 1, DUET_PLAIN, 0, 0, false)                                   \
    ROW(DUET_VARIANT_FLOW_CURVED, DUET_TRT_FLOW, 0, DUET_PLAIN, DUET_CURVED_WALLS, 0, false)                 \
    ROW(DUET_VARIANT_SCALAR_CURVED, DUET_TRT_FLOW, 1, DUET_PLAIN, DUET_CURVED_WALLS, 0, false)               \
    ROW(DUET_VARIANT_SCALAR_EXCHANGE, DUET_TRT_FLOW, 1, DUET_PLAIN, DUET_ANY_WALLS, 0, false)                \
    ROW(DUET_VARIANT_FROZEN_EXCHANGE, DUET_FROZEN_FLOW, 1, DUET_PLAIN, DUET_EXCHANGING_WALLS, 0, false)      \
    ROW(DUET_VARIANT_FLOW_REGULARIZED, DUET_TRT_FLOW, 0, DUET_REGULARIZING, DUET_CURVED_WALLS, 0, false)     \
    ROW(DUET_VARIANT_SCALAR_REGULARIZED, DUET_TRT_FLOW, 1, DUET_REGULARIZING, 0, 0, false)                   \
    ROW(DUET_VARIANT_SCALAR_REGULARIZED_CURVED, DUET_TRT_FLOW, 1, DUET_REGULARIZING, DUET_CURVED_WALLS, 0,   \
        false)                                                                                               \
    ROW(DUET_VARIANT_FROZEN_UPWIND, DUET_FROZEN_FLOW, 1, DUET_REGULARIZING, 0, 0, false)                     \
    ROW(DUET_VARIANT_SCALAR_MILD, DUET_TRT_FLOW, 1, DUET_MILD_CLOSURES, 0, 0, false)                         \
    ROW(DUET_VARIANT_SCALAR_MILD_CURVED, DUET_TRT_FLOW, 1, DUET_MILD_CLOSURES, DUET_CURVED_WALLS, 0, false)  \
    ROW(DUET_VARIANT_FLOW_CLOSURES, DUET_TRT_FLOW, 0, DUET_CLOSURES, 0, 0, false)                            \
    ROW(DUET_VARIANT_SCALAR_CLOSURES, DUET_TRT_FLOW, 1, DUET_CLOSURES, 0, 0, false)                          \
    ROW(DUET_VARIANT_FROZEN_CLOSURES, DUET_FROZEN_FLOW, 1, DUET_CLOSURES, 0, 0, false)                       \
    ROW(DUET_VARIANT_FLOW_CLOSURES_CURVED, DUET_TRT_FLOW, 0, DUET_CLOSURES, DUET_CURVED_WALLS, 0, false)     \
    ROW(DUET_VARIANT_SCALAR_CLOSURES_EXCHANGE, DUET_TRT_FLOW, 1, DUET_CLOSURES, DUET_ANY_WALLS, 0, false)    \
    ROW(DUET_VARIANT_FROZEN_CLOSURES_EXCHANGE, DUET_FROZEN_FLOW, 1, DUET_CLOSURES, DUET_EXCHANGING_WALLS, 0, \
        false)                                                                                               \
    ROW(DUET_VARIANT_SCALAR_CONDUCTING, DUET_TRT_FLOW, 1, DUET_CLOSURES,                                     \
        (DUET_ANY_WALLS | DUET_CONDUCTING_WALLS), 0, false)                                                  \
    ROW(DUET_VARIANT_FROZEN_CONDUCTING, DUET_FROZEN_FLOW, 1, DUET_CLOSURES,                                  \
        (DUET_EXCHANGING_WALLS | DUET_CONDUCTING_WALLS), 0, false)                                           \
    ROW(DUET_VARIANT_SHAN_CHEN, DUET_SHAN_CHEN_FLOW, 1, DUET_PLAIN, 0, 2, false)                             \
    ROW(DUET_VARIANT_PHASE_FIELD, DUET_PHASE_FIELD_FLOW, 1, DUET_PLAIN, DUET_CURVED_WALLS, 1, true)          \
    ROW(DUET_VARIANT_PHASE_FIELD_SOLUTE, DUET_PHASE_FIELD_FLOW, 2, DUET_PLAIN, DUET_CURVED_WALLS, 1, true)

#define DUET_VARIANT_NAME(name, ...) name,
typedef enum {
    DUET_VARIANTS(DUET_VARIANT_NAME) DUET_VARIANT_COUNT,
    DUET_FIELDS_ALONE /* nothing is stepped: the CPU back end only holds the fields of a flow that the host
                         solves */
} duet_variant;

enum { DUET_FLUIDS = 2, DUET_WETTING_PARTS = 2, DUET_WALL_FORCE_PARTS = 4 };

#ifdef __cplusplus
#define DUET_SHAPE constexpr DUET_INLINE /* templates use these */
#else
#define DUET_SHAPE DUET_INLINE
#endif

/* Each column is a sum with one term that counts, which folds away where the variant is a constant. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DUET_FLOW_COLUMN(name, flow, ...) +(variant == name) * flow
#define DUET_SETS_COLUMN(name, flow, sets, ...) +(variant == name) * sets
#define DUET_EXTRAS_COLUMN(name, flow, sets, extras, ...) +(variant == name) * extras
#define DUET_WALLS_COLUMN(name, flow, sets, extras, walls, ...) +(variant == name) * walls
#define DUET_COMPONENTS_COLUMN(name, flow, sets, extras, walls, parts, ...) +(variant == name) * parts
#define DUET_WETTING_COLUMN(name, flow, sets, extras, walls, parts, wetting) +(variant == name) * wetting
/* NOLINTEND(bugprone-macro-parentheses) */

DUET_SHAPE duet_flow_kind duet_flow_of(duet_variant variant) {
    return (duet_flow_kind)(DUET_VARIANTS(DUET_FLOW_COLUMN));
}
DUET_SHAPE bool duet_steps_f(duet_variant variant) { return duet_flow_of(variant) != DUET_FROZEN_FLOW; }
DUET_SHAPE int duet_set_count(duet_variant variant) { return DUET_VARIANTS(DUET_SETS_COLUMN); }
DUET_SHAPE bool duet_steps_g(duet_variant variant) { return duet_set_count(variant) > 0; }
DUET_SHAPE bool duet_has_solute(duet_variant variant) { return duet_set_count(variant) > 1; }
DUET_SHAPE int duet_extras(duet_variant variant) { return DUET_VARIANTS(DUET_EXTRAS_COLUMN); }
DUET_SHAPE bool duet_has_closures(duet_variant variant) { return duet_extras(variant) >= DUET_CLOSURES; }
DUET_SHAPE bool duet_is_mild(duet_variant variant) { return duet_extras(variant) == DUET_MILD_CLOSURES; }
DUET_SHAPE bool duet_has_all_closures(duet_variant variant) { return duet_extras(variant) == DUET_CLOSURES; }
DUET_SHAPE bool duet_may_regularize(duet_variant variant) {
    return duet_extras(variant) != DUET_PLAIN && !duet_is_mild(variant);
}
DUET_SHAPE unsigned duet_wall_kinds(duet_variant variant) { return DUET_VARIANTS(DUET_WALLS_COLUMN); }
DUET_SHAPE bool duet_has_ports(duet_variant variant) {
    return duet_wall_kinds(variant) & DUET_CONDUCTING_WALLS;
}
DUET_SHAPE int duet_component_count(duet_variant variant) { return DUET_VARIANTS(DUET_COMPONENTS_COLUMN); }
DUET_SHAPE bool duet_has_wetting(duet_variant variant) { return (DUET_VARIANTS(DUET_WETTING_COLUMN)) > 0; }
DUET_SHAPE bool duet_has_two_fluids(duet_variant variant) { return duet_component_count(variant) > 0; }

DUET_SHAPE bool duet_has_scalar(duet_variant variant) {
    return duet_steps_g(variant) && !duet_has_two_fluids(variant);
}

/* Its scalar has TRT, whose limiter comes after the rest of the collision, and seldom. */
DUET_SHAPE bool duet_limits_apart(duet_variant variant) {
    return duet_has_scalar(variant) && !duet_may_regularize(variant);
}

/* How many cells out a step reads. A pass has this many levels for each step. */
DUET_SHAPE int duet_stencil_radius(duet_variant variant) { return 1 + duet_has_two_fluids(variant); }

/* Of f0..f8, g0..g8 and the third set, a variant stores and steps one unbroken range. */
DUET_SHAPE int duet_first_stepped(duet_variant variant) { return duet_steps_f(variant) ? 0 : DUET_Q; }
DUET_SHAPE int duet_stepped_count(duet_variant variant) {
    return DUET_Q * (duet_steps_f(variant) + duet_set_count(variant));
}
DUET_SHAPE int duet_streamed_count(duet_variant variant) {
    return DUET_Q * (duet_steps_f(variant) + duet_steps_g(variant));
}

/* The length of a cell's `population`, which has room for f and g in any case. */
DUET_SHAPE int duet_cell_length(duet_variant variant) {
    return DUET_POPULATIONS + DUET_Q * duet_has_solute(variant);
}

#endif

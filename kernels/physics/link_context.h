/* What the rule for a link can read: the 3 x 3 cells around its own, after collision, and the boundary
 * values. */
#ifndef DUET_PHYSICS_LINK_CONTEXT_H
#define DUET_PHYSICS_LINK_CONTEXT_H

#include "kernels/numbers/real.h"
#include "kernels/params.h"

/* The stepped populations of a neighbourhood, wherever a traversal holds them. */
typedef struct {
    const duet_real *row[3]; /* below, own, above */
    int column[3];           /* left, own, right */
    int plane;
} duet_neighbourhood;

/* A halo cell is also updated by its owner, and only the owner meters. */
typedef enum { DUET_HALO, DUET_OWNER, DUET_RECORDER } duet_duty;

typedef struct {
    const duet_params *params;
    duet_variant variant;
    duet_neighbourhood view;
    const double *boundary_values; /* this frame's row */
    ptrdiff_t cell;                /* in the fields */
    uint64_t frame;
} duet_link_context;

DUET_KERNEL_INLINE const duet_real *duet_neighbour(const duet_neighbourhood *view, int stepped, int dx,
                                                   int dy) {
    return view->row[dy + 1] + (stepped * view->plane + view->column[dx + 1]);
}

DUET_KERNEL_INLINE duet_real duet_f_at(const duet_link_context *at, int i, int dx, int dy) {
    return *duet_neighbour(&at->view, i, dx, dy);
}

DUET_KERNEL_INLINE duet_real duet_g_at(const duet_link_context *at, int i, int dx, int dy) {
    return *duet_neighbour(&at->view, DUET_Q - duet_first_stepped(at->variant) + i, dx, dy);
}

DUET_KERNEL_INLINE duet_real duet_sum_at(const duet_neighbourhood *view, int first, int dx, int dy) {
    duet_real sum = 0;
    DUET_UNROLL_LEAN
    for (int i = 0; i < DUET_Q; i++) sum += *duet_neighbour(view, first + i, dx, dy);
    return sum;
}

DUET_KERNEL_INLINE duet_real duet_term_now(const duet_link_context *at, duet_term term) {
    return (duet_real)(term.factor * at->boundary_values[term.channel]);
}

/* Summed before they are rounded, since the two parts of a velocity along a surface cancel across it. */
DUET_KERNEL_INLINE duet_real duet_terms_now(const duet_link_context *at, const duet_term *terms) {
    return (duet_real)(terms[0].factor * at->boundary_values[terms[0].channel] +
                       terms[1].factor * at->boundary_values[terms[1].channel]);
}

DUET_KERNEL_INLINE duet_real duet_flux_from(const duet_link_context *at, int dx, int dy, int i) {
    return duet_f_at(at, i, dx, dy) - duet_f_at(at, duet_opposite(i), dx + duet_ex(i), dy + duet_ey(i));
}

DUET_KERNEL_INLINE duet_real duet_half_frozen_inflow(const duet_link *link, const double *boundary_values) {
    return (duet_real)((link->inflow_channel ? boundary_values[link->inflow_channel] : link->frozen_inflow) /
                       2);
}

/* One of the coefficients that may vary from cell to cell. */
DUET_KERNEL_INLINE duet_real duet_property_at(const duet_params *p, int coefficient, ptrdiff_t cell) {
    const duet_real *values = (const duet_real *)p->fields[DUET_PROPERTY + coefficient - DUET_RETARDATION];
    return values ? values[cell] : DUET_COEFFICIENTS(p)[coefficient];
}

#endif

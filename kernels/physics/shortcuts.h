/* What a flow on its way to a steady state undergoes between passes. For a model that steps f alone, and
 * whose rows hold each population for `group` cells at a time. */
#ifndef DUET_PHYSICS_SHORTCUTS_H
#define DUET_PHYSICS_SHORTCUTS_H

#include "kernels/params.h"
#include "kernels/physics/real.h"

DUET_KERNEL_INLINE duet_real *duet_f0_of(const duet_params *p, int copy, int group, int x, int y) {
    return (duet_real *)p->populations[copy][0] + (ptrdiff_t)y * DUET_Q * p->plane +
           (x / group * DUET_Q * group + x % group);
}

DUET_KERNEL_INLINE void duet_blend_cell(const duet_params *p, int copy, int group, int x, int y) {
    duet_real *f = duet_f0_of(p, copy, group, x, y);
    const duet_real *other = duet_f0_of(p, !copy, group, x, y);
    for (int at = 0; at < DUET_Q * group; at += group) f[at] = (duet_real)0.5 * (f[at] + other[at]);
}

/* Adds the pore's value to each cell's density, and leaves the pore's mass in its place. One thread takes a
 * whole pore, so the sum has one order. It is of what was stored, since rounding may swallow a small rise. */
DUET_KERNEL_INLINE void duet_raise_pore(const duet_params *p, int copy, int group, size_t pore) {
    const double rise = p->pore_values[pore];
    double mass = 0;
    for (size_t s = p->first_spans[pore]; s < p->first_spans[pore + 1]; s++) {
        const duet_span span = p->spans[s];
        for (int x = span.x; x < span.x + span.width; x++) {
            duet_real *f = duet_f0_of(p, copy, group, x, span.y);
            DUET_UNROLL
            for (int i = 0; i < DUET_Q; i++, f += group) {
                if (rise != 0) *f += (duet_real)(duet_weight(i) * rise);
                mass += *f;
            }
        }
    }
    p->pore_values[pore] = mass;
}

#endif

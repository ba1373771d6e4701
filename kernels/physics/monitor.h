/* Sums over a row of the recorded fields. Every back end forms the same DUET_MONITOR_LANES partial sums and
 * merges them in order, so the results have the same bits. */
#ifndef DUET_PHYSICS_MONITOR_H
#define DUET_PHYSICS_MONITOR_H

#include "kernels/params.h"
#include "kernels/physics/real.h"

enum { DUET_MONITOR_LANES = 32 };

DUET_KERNEL_INLINE double duet_field_value(const duet_params *p, duet_field field, ptrdiff_t cell) {
    return p->fields[field] ? ((const duet_real *)p->fields[field])[cell] : 0;
}

/* The squared change since the last call, which this one then stands for. */
DUET_KERNEL_INLINE double duet_renew(const duet_params *p, duet_field earlier, ptrdiff_t cell, double now) {
    if (!p->fields[earlier]) return 0;
    const double change = now - duet_field_value(p, earlier, cell);
    ((duet_real *)p->fields[earlier])[cell] = (duet_real)now;
    return change * change;
}

/* A cell counts as bulk by the 16th power of its distance from the middle of the interface. */
DUET_KERNEL_INLINE void duet_monitor_fluids(const duet_params *p, ptrdiff_t cell, duet_row_sums *sums) {
    /* The phase field's make-up is its phase without any compression. */
    const double phase = duet_field_value(p, p->fields[DUET_MAKE_UP + 1] ? DUET_SCALAR : DUET_MAKE_UP, cell);
    const double side = 2 * phase - 1;
    double bulk = side * side < 1 ? side * side : 1;
    for (int i = 0; i < 3; i++) bulk *= bulk;
    for (int fluid = 0; fluid < DUET_FLUIDS; fluid++) {
        const double weight = (side > 0) == (fluid == 1) ? bulk : 0;
        sums->fluids[DUET_SUM_MAKE_UP + fluid] =
            duet_field_value(p, (duet_field)(DUET_MAKE_UP + fluid), cell);
        sums->fluids[DUET_SUM_BULK + fluid] = weight;
        sums->fluids[DUET_SUM_BULK_DENSITY + fluid] = weight * sums->density;
    }
    sums->fluids[DUET_SUM_PHASE_UX] = phase * sums->ux;
    sums->fluids[DUET_SUM_PHASE_UY] = phase * sums->uy;
}

DUET_KERNEL_INLINE duet_row_sums duet_monitor_cell(const duet_params *p, int x, ptrdiff_t cell) {
    const double density = duet_field_value(p, DUET_DENSITY, cell),
                 c = duet_field_value(p, DUET_SCALAR, cell);
    const double ux = duet_field_value(p, DUET_UX, cell), uy = duet_field_value(p, DUET_UY, cell);
    const double capacity = p->fields[DUET_POROSITY]
                                ? duet_field_value(p, DUET_POROSITY, cell) * DUET_RATES(p)[DUET_RETARDATION]
                                : 1;
    const double speed_squared = ux * ux + uy * uy;
    const bool finite = density * density + speed_squared + c * c <= DBL_MAX;
    duet_row_sums sums = {density,
                          ux,
                          uy,
                          capacity * c,
                          capacity,
                          density * density,
                          speed_squared,
                          c * c,
                          0,
                          0,
                          {0},
                          speed_squared,
                          c,
                          c,
                          x,
                          finite ? INT32_MAX : x};
    if (p->fields[DUET_MAKE_UP]) duet_monitor_fluids(p, cell, &sums);
    if (p->measure_change) {
        sums.velocity_change =
            duet_renew(p, DUET_EARLIER_UX, cell, ux) + duet_renew(p, DUET_EARLIER_UY, cell, uy);
        sums.scalar_change = duet_renew(p, DUET_EARLIER_SCALAR, cell, c);
    }
    return sums;
}

DUET_KERNEL_INLINE duet_row_sums duet_monitor_lane(const duet_params *p, int lane, int y) {
    duet_row_sums sums = duet_no_sums();
    for (int x = lane; x < p->nx; x += DUET_MONITOR_LANES) {
        const ptrdiff_t cell = (ptrdiff_t)y * p->plane + x;
        if (p->roles[cell] == DUET_ROLE_SOLID) continue;
        const duet_row_sums one = duet_monitor_cell(p, x, cell);
        duet_merge_sums(&sums, &one);
    }
    return sums;
}

#endif

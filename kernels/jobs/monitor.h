/* Sums and extremes of the recorded fields, and their change since the last test for steadiness. */
#ifndef DUET_JOBS_MONITOR_H
#define DUET_JOBS_MONITOR_H

#include "kernels/numbers/real.h"
#include "kernels/params.h"

DUET_KERNEL_INLINE double duet_cell_value(const duet_params *p, duet_cell_array field, ptrdiff_t cell) {
    return p->fields[field] ? ((const duet_real *)p->fields[field])[cell] : 0;
}

/* Returns the squared change since the last call, and keeps `now` for the next. */
DUET_KERNEL_INLINE double duet_squared_change(const duet_params *p, duet_cell_array earlier, ptrdiff_t cell,
                                              double now) {
    if (!p->fields[earlier]) return 0;
    const double change = now - duet_cell_value(p, earlier, cell);
    ((duet_real *)p->fields[earlier])[cell] = (duet_real)now;
    return change * change;
}

/* A cell counts as bulk by the 16th power of its distance from the middle of the interface. */
DUET_KERNEL_INLINE void duet_monitor_fluids(const duet_params *p, ptrdiff_t cell, duet_row_sums *sums) {
    /* With one component, the composition is the phase, free of any compression. */
    const double phase =
        duet_cell_value(p, p->fields[DUET_COMPOSITION + 1] ? DUET_SCALAR : DUET_COMPOSITION, cell);
    const double side = 2 * phase - 1;
    double bulk = side * side < 1 ? side * side : 1;
    for (int i = 0; i < 3; i++) bulk *= bulk;
    for (int fluid = 0; fluid < DUET_FLUIDS; fluid++) {
        const double weight = (side > 0) == (fluid == 1) ? bulk : 0;
        sums->fluids[DUET_SUM_COMPOSITION + fluid] =
            duet_cell_value(p, (duet_cell_array)(DUET_COMPOSITION + fluid), cell);
        sums->fluids[DUET_SUM_BULK + fluid] = weight;
        sums->fluids[DUET_SUM_BULK_DENSITY + fluid] = weight * sums->density;
    }
    sums->fluids[DUET_SUM_PHASE_UX] = phase * sums->ux;
    sums->fluids[DUET_SUM_PHASE_UY] = phase * sums->uy;
    const double ramp = (1 + DUET_SIDE_STEEPNESS * side) / 2, share = ramp < 0 ? 0 : ramp < 1 ? ramp : 1;
    sums->fluids[DUET_SUM_SIDE] = share;
    sums->fluids[DUET_SUM_SIDE_UX] = share * sums->ux;
    sums->fluids[DUET_SUM_SIDE_UY] = share * sums->uy;
    sums->fluids[DUET_SUM_SOLUTE] = duet_cell_value(p, DUET_SOLUTE_AMOUNT, cell);
}

/* A reaction has its share of the part of the flux that grows with the cell's value. */
DUET_KERNEL_INLINE void duet_monitor_walls(const duet_params *p, ptrdiff_t cell, duet_row_sums *sums) {
    const double fixed_part =
        duet_cell_value(p, DUET_WALL_LOSS, cell) / (1 - duet_cell_value(p, DUET_WALL_RATE, cell));
    sums->wall_flux = duet_cell_value(p, DUET_WALL_FLUX, cell);
    sums->wall_uptake = duet_cell_value(p, DUET_WALL_REACTION_SHARE, cell) * (sums->wall_flux - fixed_part);
}

DUET_KERNEL_INLINE duet_row_sums duet_monitor_solid(const duet_params *p, int x, ptrdiff_t cell) {
    const double c = duet_cell_value(p, DUET_SCALAR, cell);
    duet_row_sums sums = duet_no_sums();
    sums.capacity = duet_cell_value(p, DUET_SOLID_CAPACITY, cell);
    sums.scalar = sums.capacity * c;
    sums.scalar_squared = c * c;
    sums.scalar_min = sums.scalar_max = c;
    sums.broken_x = c * c <= DBL_MAX ? INT32_MAX : x;
    return sums;
}

DUET_KERNEL_INLINE duet_row_sums duet_monitor_cell(const duet_params *p, int x, ptrdiff_t cell) {
    if (duet_cell_value(p, DUET_SOLID_CAPACITY, cell) > 0) return duet_monitor_solid(p, x, cell);
    const double density = duet_cell_value(p, DUET_DENSITY, cell), c = duet_cell_value(p, DUET_SCALAR, cell);
    const double ux = duet_cell_value(p, DUET_UX, cell), uy = duet_cell_value(p, DUET_UY, cell);
    const double capacity = p->fields[DUET_POROSITY] ? duet_cell_value(p, DUET_POROSITY, cell) *
                                                           duet_property_at(p, DUET_RETARDATION, cell)
                                                     : 1;
    const double speed_squared = ux * ux + uy * uy,
                 mass = density + duet_cell_value(p, DUET_HELD_DENSITY, cell);
    const double solute = duet_cell_value(p, DUET_SOLUTE, cell);
    const bool finite = density * density + speed_squared + c * c + solute * solute <= DBL_MAX;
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
                          0,
                          0,
                          mass,
                          mass * x,
                          mass * x * x,
                          p->fields[DUET_HELD_DENSITY] ? mass * c : 0,
                          speed_squared,
                          c,
                          c,
                          x,
                          finite ? INT32_MAX : x,
                          solute,
                          solute,
                          0};
    if (p->fields[DUET_WALL_FLUX] && p->walls[cell]) duet_monitor_walls(p, cell, &sums);
    sums.wall_flux += duet_cell_value(p, DUET_SURFACE_UPTAKE, cell);
    sums.wall_uptake += duet_cell_value(p, DUET_SURFACE_UPTAKE, cell);
    if (p->fields[DUET_COMPOSITION]) duet_monitor_fluids(p, cell, &sums);
    return sums;
}

DUET_KERNEL_INLINE duet_row_sums duet_monitor_change(const duet_params *p, int x, ptrdiff_t cell) {
    duet_row_sums sums = duet_monitor_cell(p, x, cell);
    sums.velocity_change = duet_squared_change(p, DUET_EARLIER_UX, cell, sums.ux) +
                           duet_squared_change(p, DUET_EARLIER_UY, cell, sums.uy);
    const double earlier = duet_cell_value(p, DUET_EARLIER_SCALAR, cell);
    sums.scalar_growth = sums.scalar_squared - earlier * earlier;
    sums.scalar_change =
        duet_squared_change(p, DUET_EARLIER_SCALAR, cell, duet_cell_value(p, DUET_SCALAR, cell));
    return sums;
}

#endif

/* After a special cell's collision: enters what its wall numbers did in its links' tallies. */
#ifndef DUET_PHYSICS_WALL_METERS_H
#define DUET_PHYSICS_WALL_METERS_H

#include "kernels/physics/links.h"

/* A duet_wall_state, for one cell. */
typedef struct {
    duet_real stress[2], flux, enhancement;
} duet_wall_reading;

DUET_KERNEL_INLINE bool duet_meters_walls(const duet_params *p, duet_variant variant, int role,
                                          duet_duty duty) {
    const unsigned kinds = duet_wall_kinds(variant) & (duty == DUET_RECORDER ? DUET_ANY_WALLS
                                                       : duty == DUET_OWNER  ? DUET_EXCHANGING_WALLS
                                                                             : 0);
    return kinds && !duet_has_two_fluids(variant) && role >= 0 && p->special_cells[role].meters_walls;
}

DUET_KERNEL_INLINE void duet_meter_walls(const duet_params *p, int role, uint64_t frame, duet_duty duty,
                                         duet_wall_reading wall) {
    const double *values = duet_boundary_values_at(p, frame);
    const duet_special_cell cell = p->special_cells[role];
    const duet_link *first = p->links + cell.first_link, *end = first + cell.link_count;
    double supply = 0, conductance = 0;
    for (const duet_link *link = first; link != end; link++) {
        if (!link->is_in_numbers) continue;
        supply += link->supply.factor * values[link->supply.channel];
        conductance += link->conductance;
    }
    /* The value that gives the very flux that the cell lost, rounding and all. */
    const double c = conductance > 0 ? (supply + wall.flux / wall.enhancement) / conductance : 0;
    for (const duet_link *link = first; link != end; link++) {
        if (link->tally == DUET_NO_TALLY) continue;
        duet_tally *tally = p->tallies + link->tally;
        const double gain = link->is_in_numbers
                                ? wall.enhancement * (link->supply.factor * values[link->supply.channel] -
                                                      link->conductance * c)
                                : 0;
        tally->scalar_passed += gain;
        if (duty != DUET_RECORDER) continue;
        tally->scalar += gain;
        if (duet_steps_f(p->variant))
            tally->momentum += link->wall_force * wall.stress[!duet_is_axis(link->direction)];
    }
}

#endif

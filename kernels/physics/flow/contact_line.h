/* After a special cell's collision in the phase field: enters in its links' tallies the forces on its walls
 * that bounce-back does not carry. */
#ifndef DUET_PHYSICS_FLOW_CONTACT_LINE_H
#define DUET_PHYSICS_FLOW_CONTACT_LINE_H

#include "kernels/numbers/real.h"
#include "kernels/params.h"

/* A duet_wall_state, for one cell. */
typedef struct {
    duet_real stress[2], rise[2];
} duet_contact_reading;

/* The gradient of c that fits the open links best. */
DUET_KERNEL_INLINE void duet_fit_gradient(unsigned walls, const duet_real *rise, double *gradient) {
    double xx = 1e-3, yy = 1e-3, xy = 0; /* a cell in a slit has no links across it */
    for (int i = 1; i < DUET_Q; i++) {
        const int weight = duet_bounces(walls, i) ? 0 : duet_is_axis(i) ? 4 : 1;
        xx += weight * duet_ex(i) * duet_ex(i);
        yy += weight * duet_ey(i) * duet_ey(i);
        xy += weight * duet_ex(i) * duet_ey(i);
    }
    gradient[0] = (yy * rise[0] - xy * rise[1]) / (xx * yy - xy * xy);
    gradient[1] = (xx * rise[1] - xy * rise[0]) / (xx * yy - xy * xy);
}

/* Each stretch of wall has as much of a contact line as c changes along it. */
DUET_KERNEL_RARE void duet_meter_contact(const duet_params *p, ptrdiff_t cell, duet_contact_reading wall) {
    double gradient[2];
    duet_fit_gradient(p->walls[cell], wall.rise, gradient);
    const duet_special_cell special = p->special_cells[p->roles[cell]];
    const duet_link *first = p->links + special.first_link, *end = first + special.link_count;
    for (const duet_link *link = first; link != end; link++) {
        if (link->tally == DUET_NO_TALLY) continue;
        const double change = link->tangent[0] * gradient[0] + link->tangent[1] * gradient[1];
        p->tallies[link->tally].momentum += link->wall_force * wall.stress[!duet_is_axis(link->direction)] +
                                            (link->pull[0] * fabs(change) + link->pull[1] * change);
    }
}

#endif

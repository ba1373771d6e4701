/* Bounce-back stops the fluid half-way along a cut link. If the wall cuts link i at a fraction q instead, the
 * population that returns lacks (2 q - 1) 3 w_i e_i.grad(u).e_i, which is exact in any linear flow: Ginzburg
 * & d'Humieres (2003), Phys. Rev. E 68, 066614. Adding that as it stands would make mass, and diverge at a
 * low viscosity. So it is split between the population that arrives and the one that leaves, in the one ratio
 * that leaves their even part alone. The steady flow is the same, and only a force remains. Before the
 * collision the link gains (1 - 2 q_i) (+-S) / (4 - sum(1 - 2 q_j)), and after it 1 - omega times as much. S
 * is the stretch and j runs over the cut axes, or S is the shear and j runs over the cut diagonals; the sum
 * undoes what the missing populations do to the S that the cell measures. */
#include "lattice/wall_force.h"

#include "lattice/tight_links.h"

#include <math.h>

/* A wall through a cell's centre has a nearness of 1, at which the momentum that flips each step is on the
 * verge of growing; in a throat that happens much sooner. With these, and 5% more, no mode of that momentum
 * grew in 6,000 geometries like those of tests/lattice/test_wall_noise.c. */
static const double MOST_NEARNESS = 0.9, MOST_NEARNESS_IN_THROAT = 0.5;

/* Between two walls a cell cannot measure its stress, and would be unstable. */
static bool is_hemmed_in(unsigned walls) {
    for (int k = 0; k < DUET_PAIRS; k++)
        if (duet_bounces(walls, duet_forward(k)) && duet_bounces(walls, duet_opposite(duet_forward(k))))
            return true;
    return false;
}

static int hemmed_in_neighbours(const duet_geometry *geometry, const uint8_t *walls, size_t x, size_t y) {
    int count = 0;
    for (int i = 1; i < DUET_Q; i++)
        count += !duet_bounces(walls[y * geometry->nx + x], i) &&
                 is_hemmed_in(
                     walls[duet_geometry_index(geometry, (int64_t)x - duet_ex(i), (int64_t)y - duet_ey(i))]);
    return count;
}

duet_wall_force duet_wall_force_at(const duet_geometry *geometry, const uint8_t *all_walls, size_t x,
                                   size_t y) {
    const unsigned walls = all_walls[y * geometry->nx + x];
    const int throats = hemmed_in_neighbours(geometry, all_walls, x, y);
    duet_wall_force force = {0};
    if (is_hemmed_in(walls) || throats > 1) return force;
    double divisors[2] = {4, 4};
    for (int i = 1; i < DUET_Q; i++) {
        const duet_link_place place = {(int)x, (int)y, i};
        if (!duet_bounces(walls, i) || duet_is_tight_corner(geometry, all_walls, place)) continue;
        const duet_wall_link link = duet_way_to_wall(place);
        force.of_link[i] = fmin(1 - 2 * duet_wall_crossing(geometry, link).fraction,
                                throats ? MOST_NEARNESS_IN_THROAT : MOST_NEARNESS);
        divisors[duet_is_axis(i)] -= force.of_link[i];
    }
    for (int i = 1; i < DUET_Q; i++) force.of_link[i] *= (i % 2 ? 1 : -1) / divisors[duet_is_axis(i)];
    return force;
}

bool duet_needs_wall_force(const duet_geometry *geometry, const uint8_t *walls) {
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++) {
        if (!walls[cell] || geometry->solid[cell]) continue;
        const duet_wall_force force =
            duet_wall_force_at(geometry, walls, cell % geometry->nx, cell / geometry->nx);
        for (int i = 1; i < DUET_Q; i++)
            if (force.of_link[i] != 0) return true;
    }
    return false;
}

#include "problem/meniscus.h"

#include "base/memory.h"
#include "geometry/surface.h"
#include "kernels/d2q9.h"
#include "problem/cells.h"
#include "problem/sides.h"

#include <math.h>
#include <stdlib.h>

/* In cells. No meniscus is resolved in a narrower crevice. */
static const double NARROWEST_GAP = 4;

/* In depths. The corners of any wider duct hold as much. */
static const double WIDEST_GAP = 64;

double duet_corner_area(double cosine, double other_cosine) {
    const double a = acos(fabs(cosine)), b = acos(fabs(other_cosine)), arc = M_PI_2 - a - b;
    if (cosine * other_cosine <= 0 || arc <= 0) return 0;
    return cosine * other_cosine - (sin(2 * a) + sin(2 * b)) / 4 - arc / 2;
}

/* The work of entering balances the surfaces gained: Mason & Morrow (1984), J. Colloid Interface Sci. 100,
 * 519. */
double duet_entry_curvature(double across, double down, double corner_share) {
    const double both = across + down;
    return both + sqrt(both * both - 4 * corner_share);
}

double duet_depth_pressure(const duet_displacement *fluids) {
    return fluids->depth > 0 ? -2 * fluids->surface_tension * fluids->floor_cosine / fluids->depth : 0;
}

/* Whether the cell is past a side that is no wall. */
static bool is_past_free_side(const duet_problem *problem, int64_t x, int64_t y) {
    const duet_geometry *geometry = &problem->geometry;
    const int64_t at[2] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        if (geometry->periodic[axis] || (size_t)at[axis] < duet_cells_along(geometry, axis)) continue;
        const double last = (double)duet_cells_along(geometry, !axis) - 1;
        return !duet_side_is_wall(problem->spec, 2 * axis + (at[axis] > 0),
                                  (size_t)fmin(fmax((double)at[!axis], 0), last));
    }
    return false;
}

/* From a cell's centre to the next wall in a direction, in cells. Negative if a free side comes first. */
static double reach(const duet_problem *problem, duet_wall_link face, const double way[2], double farthest) {
    for (int cells = 1; cells < farthest; cells++) {
        const int64_t x = face.x + lround(cells * way[0]), y = face.y + lround(cells * way[1]);
        if (duet_is_blocked(&problem->geometry, x, y))
            return (is_past_free_side(problem, x, y) ? -1 : 1) * (cells - 0.5);
    }
    return farthest;
}

/* In cells, along the wall's normal. Where that leaves by a free side, the wall opposite is taken to be
 * parallel and sought along the nearest axis. If there is none, the side is a mirror. */
static double gap_from(const duet_problem *problem, duet_wall_link face, double widest) {
    const duet_crossing wall = duet_wall_crossing(&problem->geometry, face);
    const double *normal = wall.normal,
                 behind = wall.fraction * fabs(face.ex * normal[0] + face.ey * normal[1]),
                 along_normal = reach(problem, face, normal, widest);
    if (along_normal > 0) return behind + along_normal;
    const int axis = fabs(normal[1]) > fabs(normal[0]);
    double way[2] = {0, 0};
    way[axis] = copysign(1, normal[axis]);
    const double along_axis = reach(problem, face, way, widest);
    return along_axis > 0 ? behind + along_axis * fabs(normal[axis]) : 2 * (behind - along_normal);
}

/* The width of the duct whose wall a cell lies on, in depths; infinite if it lies on none. */
static double duct_width(const duet_problem *problem, size_t cell) {
    const duet_geometry *geometry = &problem->geometry;
    const double depth = problem->physics.displacement.depth / geometry->dx,
                 widest = fmin(WIDEST_GAP * depth, (double)(geometry->nx + geometry->ny));
    const int64_t x = (int64_t)(cell % geometry->nx), y = (int64_t)(cell / geometry->nx);
    double gap = INFINITY;
    for (int i = 1; duet_is_axis(i) && !geometry->solid[cell]; i++) {
        const duet_wall_link face = {x, y, duet_ex(i), duet_ey(i)};
        if (duet_is_blocked(geometry, x + face.ex, y + face.ey) &&
            !is_past_free_side(problem, x + face.ex, y + face.ey))
            gap = fmin(gap, gap_from(problem, face, widest));
    }
    return fmax(gap, NARROWEST_GAP) / depth;
}

/* A wall's cosine, less what the fluid that stays in its two corners takes off. The width is in depths. */
static double adhesion(double cosine, double floor_cosine, double width) {
    const double corner = duet_corner_area(cosine, floor_cosine), down = fabs(floor_cosine);
    if (corner == 0) return cosine;
    const double whole = duet_entry_curvature(fabs(cosine) / width, down, corner / width);
    return copysign((whole / 2 - down) * width, cosine);
}

/* A length of meniscus has the energy of its arc from floor to roof, less that of the walls it leaves wet.
 * With complete wetting this is the pi / 4 of Park & Homsy (1984), J. Fluid Mech. 139, 291. */
static double share_of_arc(double floor_cosine) {
    if (floor_cosine == 0) return 1;
    return (sqrt(1 - floor_cosine * floor_cosine) + asin(floor_cosine) / floor_cosine) / 2;
}

/* The tension is raised where an angle in the plane would otherwise become too flat for the lattice. */
duet_status duet_find_plane_wetting(const duet_problem *problem, duet_plane_wetting *out, duet_error *err) {
    const duet_displacement *fluids = &problem->physics.displacement;
    out->tension_share = 1;
    DUET_TRY(fluids->contact_cosines(problem, &out->cosines, &out->angles, err));
    if (fluids->depth == 0 || fluids->floor_cosine == 0) return DUET_OK;

    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    double *values = duet_allocate(cells, sizeof *values, "the contact angles", err), strongest = 0;
    if (!values) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells; cell++) {
        const double width = duct_width(problem, cell);
        if (isinf(width)) continue;
        values[cell] = adhesion(duet_cells_at(out->cosines, cell), fluids->floor_cosine, width);
        strongest = fmax(strongest, fabs(values[cell]));
    }
    out->tension_share = fmin(
        fmax(share_of_arc(fluids->floor_cosine), strongest / cos(DUET_FLATTEST_GOOD_ANGLE * M_PI / 180)), 1);
    for (size_t cell = 0; cell < cells; cell++) values[cell] /= out->tension_share;
    free(out->cosines.values);
    out->cosines = (duet_cells){.values = values};
    return DUET_OK;
}

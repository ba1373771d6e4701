#include "lattice/contact_pull.h"

#include "lattice/solid_links.h"
#include "problem/meniscus.h"

#include <math.h>

/* A cell that only touches a solid's corner takes the angles of that corner's faces. */
double duet_cosine_along(const duet_problem *problem, duet_cells cosines, duet_wall_link link) {
    const duet_geometry *geometry = &problem->geometry;
    const double sign = duet_carried_fluid(problem) ? 1 : -1;
    if (duet_is_blocked(geometry, link.x + link.ex, link.y) ||
        duet_is_blocked(geometry, link.x, link.y + link.ey))
        return sign * duet_cells_at(cosines, duet_geometry_index(geometry, link.x, link.y));
    return sign *
           (duet_cells_at(cosines, duet_geometry_index(geometry, link.x + link.ex, link.y)) +
            duet_cells_at(cosines, duet_geometry_index(geometry, link.x, link.y + link.ey))) /
           2;
}

static bool may_pull(const duet_link_setting *setting) {
    return setting->has_scalar && setting->problem->physics.has_surface_tension &&
           !duet_solids_are_plain(setting->problem);
}

duet_status duet_cosines_for_pull(const duet_link_setting *setting, duet_cells *out, duet_error *err) {
    duet_plane_wetting wetting = {0};
    const duet_status status =
        may_pull(setting) ? duet_find_plane_wetting(setting->problem, &wetting, err) : DUET_OK;
    *out = wetting.cosines;
    return status;
}

/* The tension acts along the interface: sin(angle) of it away from the wall, and cos(angle) along the wall
 * towards the heavier fluid. Links carry the first as they would a suction, and the second as a shear stress.
 */
void duet_set_contact_pull(const duet_link_setting *setting, duet_wall_link way, duet_link *link) {
    const duet_problem *problem = setting->problem;
    if (!setting->has_scalar || !problem->physics.has_surface_tension) return;
    const duet_crossing wall = duet_wall_crossing(&problem->geometry, way);
    const double *n = wall.normal, cosine = duet_cosine_along(problem, setting->contact_cosines, way);
    const double share = 6 * duet_weight(link->direction) * duet_lattice_tension(problem);
    link->tangent[0] = -n[1];
    link->tangent[1] = n[0];
    link->pull[0] = -share * sqrt(1 - cosine * cosine);
    link->pull[1] = -3 * share * cosine * (way.ex * n[0] + way.ey * n[1]) * (way.ey * n[0] - way.ex * n[1]);
}

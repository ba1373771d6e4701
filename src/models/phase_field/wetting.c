/* The two numbers of kernels/physics/flow/wetting.h, with which a contact angle holds on a staircase as on
 * the true wall. */
#include "models/phase_field/phase_field.h"

#include "lattice/contact_pull.h"
#include "lattice/wall_numbers.h"
#include "problem/meniscus.h"
#include "problem/sides.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const duet_problem *problem;
    duet_cells cosines; /* of the contact angles */
    double scale;       /* see duet_interface_profile */
} wetting;

typedef struct {
    double normal[2], fraction;
    double cosine; /* of the angle through the heavier fluid */
} wall_point;

static bool is_blocked(unsigned walls, int ex, int ey) {
    return duet_bounces(walls, duet_direction(-ex, -ey));
}

/* False at a side that is no wall. A link through a corner of the domain goes with the side that is one. */
static bool find_wall(const wetting *setting, duet_wall_link link, wall_point *out) {
    const duet_problem *problem = setting->problem;
    const duet_geometry *geometry = &problem->geometry;
    *out = (wall_point){.fraction = 0.5, .cosine = duet_cosine_along(problem, setting->cosines, link)};
    if (duet_geometry_index(geometry, link.x + link.ex, link.y + link.ey) != SIZE_MAX) {
        const duet_crossing wall = duet_wall_crossing(geometry, link);
        out->normal[0] = wall.normal[0];
        out->normal[1] = wall.normal[1];
        out->fraction = wall.fraction;
        return true;
    }
    for (int axis = 0; axis < 2; axis++) {
        const int e = axis ? link.ey : link.ex;
        if (duet_geometry_index(geometry, link.x + (axis ? 0 : e), link.y + (axis ? e : 0)) != SIZE_MAX ||
            !duet_side_is_wall(problem->spec, 2 * axis + (e > 0), (size_t)(axis ? link.x : link.y)))
            continue;
        out->normal[axis] = 1;
        return true;
    }
    return false;
}

/* The mean square of the interface's unit normal along a vector, over its two ways of meeting the wall. */
static double squared_slope(const wall_point *wall, int x, int y) {
    const double across = x * wall->normal[0] + y * wall->normal[1],
                 cosine_squared = wall->cosine * wall->cosine;
    return cosine_squared * across * across + (1 - cosine_squared) * (x * x + y * y - across * across);
}

/* A cut link stands for the area 6 w |e.n|. For an interface at the contact angle, the first number restores
 * the energy of the sliver between the staircase and the true wall, and of the link itself less its mirror
 * image. */
static duet_status find_wetting(const void *context, size_t x, size_t y, unsigned walls, double *parts,
                                duet_error *err) {
    (void)err;
    const wetting *setting = context;
    for (int i = 1; i < DUET_Q; i++) {
        const int ex = duet_ex(i), ey = duet_ey(i);
        wall_point wall;
        if (!is_blocked(walls, ex, ey) ||
            !find_wall(setting, (duet_wall_link){(int64_t)x, (int64_t)y, ex, ey}, &wall))
            continue;
        const double across = fabs(ex * wall.normal[0] + ey * wall.normal[1]), weight = duet_weight(i),
                     cosine_squared = wall.cosine * wall.cosine;
        const bool blocked[2] = {is_blocked(walls, ex, 0), is_blocked(walls, 0, ey)};
        const double mirrored =
            ex && ey && blocked[0] != blocked[1] ? squared_slope(&wall, !blocked[0], !blocked[1]) : 0;
        const double sliver = (1 - cosine_squared) * (4 * wall.fraction - 2) - 2 * cosine_squared;
        parts[0] += 3 * weight * (squared_slope(&wall, ex, ey) - mirrored + sliver * across * across);
        parts[1] += 6 * weight * across * wall.cosine * setting->scale;
    }
    return DUET_OK;
}

duet_status duet_write_wetting(duet_solver *solver, duet_error *err) {
    wetting setting = {.problem = solver->problem,
                       .scale = duet_flat_profile(duet_phase_field_of(solver->problem->spec)->width).wetting};
    duet_plane_wetting in_plane;
    duet_status status = duet_find_plane_wetting(solver->problem, &in_plane, err);
    setting.cosines = in_plane.cosines;
    if (status == DUET_OK)
        status = duet_solver_write_walls(solver,
                                         &(duet_wall_arrays){DUET_WETTING, DUET_WETTING_PARTS, find_wetting,
                                                             &setting, .is_thread_safe = true},
                                         err);
    free(setting.cosines.values);
    return status;
}

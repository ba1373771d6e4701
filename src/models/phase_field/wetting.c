/* Which way each cell's wall truly faces, so that a contact angle holds on a staircase as on a straight wall.
 */
#include "models/phase_field/phase_field.h"

#include "kernels/physics/flow/phase_field_coefficients.h"
#include "lattice/wall_numbers.h"

#include <math.h>
#include <stdlib.h>

/* The faces around a cell are one wall if their unit normals have a mean this long. */
static const double ONE_WALL = 0.9;

/* Normals point into the solid, and are 0 on a side that is no wall. */
typedef struct {
    double normal[2];         /* the sum over all faces */
    double area[2], count[2]; /* of those that look along each axis */
    double cosine, walls;     /* the mean over those that are walls, and their number */
} faces;

typedef struct {
    const duet_problem *problem;
    duet_cells cosines; /* of the contact angles */
} wetting;

/* Adds the face of a fluid cell that looks along (ex, ey), if it is blocked. */
static void add_face(const wetting *setting, size_t cell, int ex, int ey, faces *sum) {
    const duet_problem *problem = setting->problem;
    const duet_geometry *geometry = &problem->geometry;
    const size_t x = cell % geometry->nx, y = cell / geometry->nx;
    const int beyond = duet_geometry_cell(geometry, (int64_t)x + ex, (int64_t)y + ey), axis = ey != 0;
    double normal[2] = {ex, ey};
    if (beyond == DUET_CELL_FLUID) return;
    if (beyond == DUET_CELL_BEYOND) {
        if (!duet_side_is_wall(problem->spec, 2 * axis + (ex + ey > 0), axis ? x : y)) normal[axis] = 0;
    } else {
        const duet_crossing wall =
            duet_wall_crossing(geometry, (duet_wall_link){(int64_t)x, (int64_t)y, ex, ey});
        for (int i = 0; i < 2; i++) normal[i] = -wall.normal[i];
    }
    sum->normal[0] += normal[0];
    sum->normal[1] += normal[1];
    sum->area[axis] += fabs(normal[axis]);
    sum->count[axis]++;
    if (normal[0] != 0 || normal[1] != 0)
        sum->cosine += (duet_cells_at(setting->cosines, cell) - sum->cosine) / ++sum->walls;
}

static bool is_blocked(unsigned walls, int ex, int ey) {
    return duet_bounces(walls, duet_direction(-ex, -ey));
}

/* A cell that only touches a solid's corner takes that corner's faces. */
static faces faces_around(const wetting *setting, size_t x, size_t y, unsigned walls) {
    const duet_geometry *geometry = &setting->problem->geometry;
    faces sum = {0};
    for (int i = 1; i < DUET_Q; i++) {
        const int ex = duet_ex(i), ey = duet_ey(i);
        if (duet_is_axis(i)) {
            add_face(setting, y * geometry->nx + x, ex, ey, &sum);
        } else if (!is_blocked(walls, ex, 0) && !is_blocked(walls, 0, ey)) {
            add_face(setting, duet_geometry_index(geometry, (int64_t)x + ex, (int64_t)y), 0, ey, &sum);
            add_face(setting, duet_geometry_index(geometry, (int64_t)x, (int64_t)y + ey), ex, 0, &sum);
        }
    }
    return sum;
}

/* The matrix that turns a field's true slope into the one that duet_wet finds with mirrored values. False if
 * some blocked direction points away from the wall. */
static bool mirrored_slope(unsigned walls, const double normal[2], double matrix[2][2]) {
    matrix[0][0] = matrix[1][1] = 12;
    matrix[0][1] = matrix[1][0] = 0;
    for (int i = 1; i < DUET_Q; i++) {
        const int e[2] = {duet_ex(i), duet_ey(i)};
        if (!is_blocked(walls, e[0], e[1])) continue;
        const bool blocked[2] = {is_blocked(walls, e[0], 0), is_blocked(walls, 0, e[1])};
        for (int axis = 0; axis < 2; axis++) {
            const int offset = blocked[axis] || !blocked[!axis] ? e[axis] : 0; /* from the mirrored cell */
            if (offset != 0 && offset * normal[axis] <= 0) return false;
            for (int row = 0; row < 2; row++)
                matrix[row][axis] -= (duet_is_axis(i) ? 4 : 1) * e[row] * offset;
        }
    }
    return true;
}

/* The share of a wall's energy, the integral of 6 c (1 - c), that lies between the neutral phases. */
static double wetting_share(void) {
    const double c = DUET_NEUTRAL_PHASE;
    return 1 - 2 * c * c * (3 - 2 * c);
}

/* Of the heavier fluid's share, a cell into a wall. */
static double logit_gradient(const duet_problem *problem, double cosine) {
    return (duet_carried_fluid(problem) ? 4 : -4) / duet_phase_field_of(problem->spec)->width * cosine /
           wetting_share();
}

static duet_status find_wetting(const void *context, size_t x, size_t y, unsigned walls, double *parts,
                                duet_error *err) {
    (void)err;
    const wetting *setting = context;
    const faces sum = faces_around(setting, x, y, walls);
    parts[4] = logit_gradient(setting->problem, sum.cosine);
    const double length = sqrt(sum.normal[0] * sum.normal[0] + sum.normal[1] * sum.normal[1]);
    const double n[2] = {sum.normal[0] / length, sum.normal[1] / length};
    double m[2][2];
    const bool one_wall = length > ONE_WALL * (sum.count[0] + sum.count[1]) && mirrored_slope(walls, n, m);
    for (int axis = 0; axis < 2; axis++)
        parts[axis] = one_wall ? fabs(n[axis]) : sum.area[axis] / fmax(sum.count[axis], 1);
    if (!one_wall) return DUET_OK;
    const double scale = (n[0] * n[1] > 0 ? 1 : -1) / (m[0][0] * m[1][1] - m[0][1] * m[1][0]);
    parts[2] = scale * (n[1] * m[1][1] + n[0] * m[1][0]);
    parts[3] = -scale * (n[1] * m[0][1] + n[0] * m[0][0]);
    return DUET_OK;
}

duet_status duet_write_wetting(duet_solver *solver, duet_error *err) {
    wetting setting = {.problem = solver->problem};
    duet_range angles;
    duet_status status = duet_contact_cosines(solver->problem, &setting.cosines, &angles, err);
    if (status == DUET_OK)
        status = duet_solver_write_walls(
            solver, &(duet_wall_arrays){DUET_WETTING, DUET_WETTING_PARTS, find_wetting, &setting, true}, err);
    free(setting.cosines.values);
    return status;
}

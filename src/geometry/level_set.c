#include "geometry/level_set.h"

#include "base/memory.h"
#include "geometry/contour.h"
#include "geometry/owners.h"
#include "geometry/surface.h"

#include <math.h>
#include <stdlib.h>

static const char PURPOSE[] = "the moving walls";
static const int STEPS[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

/* Keeps a cell on its side of a wall that passes through its centre. */
static const double LEAST_LEVEL = 1e-3;

enum { NO_OWNER = DUET_IMAGE_OWNER - 1 };

/* From a point that lies `along` a link beyond its crossing, to the circle that touches the wall there. */
static double distance_to(const duet_crossing *wall, double facing, double along) {
    const double height = -along * facing, aside = along * along - height * height;
    return height + wall->curvature * aside / 2;
}

/* The links that meet a wall most squarely count most. */
static void add_crossings(const duet_geometry *geometry, size_t cell, double *levels, double *weights) {
    for (int i = 0; i < 4; i++) {
        const int *e = STEPS[i];
        const size_t beyond = duet_geometry_neighbour(geometry, cell, e[0], e[1]);
        if (beyond == SIZE_MAX || !geometry->solid[beyond]) continue;
        const duet_crossing wall =
            duet_wall_crossing(geometry, (duet_wall_link){(int64_t)(cell % geometry->nx),
                                                          (int64_t)(cell / geometry->nx), e[0], e[1]});
        const double facing = fabs(wall.normal[0] * e[0] + wall.normal[1] * e[1]),
                     weight = facing * facing + 1e-6;
        const size_t ends[2] = {cell, beyond};
        for (int end = 0; end < 2; end++) {
            levels[ends[end]] += weight * distance_to(&wall, facing, end - wall.fraction);
            weights[ends[end]] += weight;
        }
    }
}

static duet_status spread_owners(const duet_geometry *geometry, uint32_t *owners, duet_error *err) {
    const size_t cells = geometry->nx * geometry->ny;
    size_t *queue = duet_allocate(cells, sizeof *queue, PURPOSE, err), count = 0;
    if (!queue) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells; cell++)
        if (owners[cell] != NO_OWNER) queue[count++] = cell;
    for (size_t done = 0; done < count; done++) {
        for (int i = 0; i < 4; i++) {
            const size_t next = duet_geometry_neighbour(geometry, queue[done], STEPS[i][0], STEPS[i][1]);
            if (next == SIZE_MAX || owners[next] != NO_OWNER) continue;
            owners[next] = owners[queue[done]];
            queue[count++] = next;
        }
    }
    free(queue);
    return DUET_OK;
}

duet_status duet_renew_owners(const duet_geometry *geometry, uint32_t *owners, duet_error *err) {
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        if (!geometry->solid[cell]) owners[cell] = NO_OWNER;
    return spread_owners(geometry, owners, err);
}

duet_status duet_find_levels(const duet_geometry *geometry, double *levels, uint32_t *owners,
                             duet_error *err) {
    const size_t cells = geometry->nx * geometry->ny;
    double *weights = duet_allocate(cells, sizeof *weights, PURPOSE, err);
    if (!weights) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells; cell++) levels[cell] = 0;
    for (size_t cell = 0; cell < cells; cell++)
        if (!geometry->solid[cell]) add_crossings(geometry, cell, levels, weights);
    for (size_t cell = 0; cell < cells; cell++) {
        const double sign = geometry->solid[cell] ? -1 : 1;
        levels[cell] =
            sign * (weights[cell] > 0 ? fmax(sign * levels[cell] / weights[cell], LEAST_LEVEL) : 1);
    }
    free(weights);
    DUET_TRY(duet_find_owners(geometry, owners, NULL, err));
    return duet_renew_owners(geometry, owners, err);
}

static bool is_beside_wall(const duet_geometry *geometry, const double *levels, size_t cell) {
    for (int i = 0; i < 4; i++) {
        const size_t next = duet_geometry_neighbour(geometry, cell, STEPS[i][0], STEPS[i][1]);
        if (next != SIZE_MAX && (levels[next] > 0) != (levels[cell] > 0)) return true;
    }
    return false;
}

/* Its ends are measured from the centre of the cell at (x, y). */
typedef struct {
    int64_t x, y;
    double from[2], to[2];
} segment;

static void measure_from(const duet_geometry *geometry, segment s, float *distances) {
    enum { REACH = (int)DUET_FARTHEST_LEVEL };
    const double along[2] = {s.to[0] - s.from[0], s.to[1] - s.from[1]},
                 per_length = 1 / fmax(along[0] * along[0] + along[1] * along[1], 1e-18);
    for (int j = 1 - REACH; j <= REACH; j++) {
        for (int i = 1 - REACH; i <= REACH; i++) {
            const size_t cell = duet_geometry_index(geometry, s.x + i, s.y + j);
            if (cell == SIZE_MAX) continue;
            const double x = i - s.from[0], y = j - s.from[1],
                         share = fmin(fmax((x * along[0] + y * along[1]) * per_length, 0), 1),
                         away[2] = {x - share * along[0], y - share * along[1]};
            distances[cell] = fminf(distances[cell], (float)sqrt(away[0] * away[0] + away[1] * away[1]));
        }
    }
}

/* In the square between four centres, a segment cuts off each run of fluid corners, as in contour_segments.c.
 * Returns their length. A square that straddles a side counts by half. */
static double trace_square(const duet_geometry *geometry, const double *levels, int64_t x, int64_t y,
                           float *distances) {
    static const int corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    double at[4], cuts[4][2], length = 0, share = 1;
    for (int k = 0; k < 4; k++) {
        at[k] = levels[duet_nearest_pixel(geometry, x + corners[k][0], y + corners[k][1])];
        if (duet_geometry_index(geometry, x + corners[k][0], y + corners[k][1]) == SIZE_MAX) share = 0.5;
    }
    for (int k = 0; k < 4; k++) {
        const int next = (k + 1) % 4;
        for (int axis = 0; axis < 2 && (at[k] > 0) != (at[next] > 0); axis++)
            cuts[k][axis] =
                corners[k][axis] + at[k] / (at[k] - at[next]) * (corners[next][axis] - corners[k][axis]);
    }
    for (int k = 0; k < 4; k++) {
        if (at[k] > 0 || at[(k + 1) % 4] <= 0) continue;
        int last = (k + 1) % 4;
        while (at[(last + 1) % 4] > 0) last = (last + 1) % 4;
        measure_from(geometry, (segment){x, y, {cuts[k][0], cuts[k][1]}, {cuts[last][0], cuts[last][1]}},
                     distances);
        length += share * hypot(cuts[k][0] - cuts[last][0], cuts[k][1] - cuts[last][1]);
    }
    return length;
}

duet_status duet_renew_levels(const duet_geometry *geometry, double *levels, double *length,
                              duet_error *err) {
    const size_t cells = geometry->nx * geometry->ny;
    float *distances = duet_allocate(cells, sizeof *distances, PURPOSE, err);
    if (!distances) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells; cell++) distances[cell] = (float)DUET_FARTHEST_LEVEL;
    *length = 0;
    for (int64_t y = geometry->periodic[1] ? 0 : -1; y < (int64_t)geometry->ny; y++)
        for (int64_t x = geometry->periodic[0] ? 0 : -1; x < (int64_t)geometry->nx; x++)
            *length += trace_square(geometry, levels, x, y, distances);
    for (size_t cell = 0; cell < cells; cell++)
        if (distances[cell] > 1 || !is_beside_wall(geometry, levels, cell))
            levels[cell] = levels[cell] > 0 ? distances[cell] : -distances[cell];
    free(distances);
    return DUET_OK;
}

static void cut_links(const double *levels, duet_contour *contour) {
    const duet_geometry *cells = &contour->pixels;
    for (size_t cell = 0; cell < cells->nx * cells->ny; cell++) {
        cells->solid[cell] = levels[cell] <= 0;
        for (int axis = 0; axis < 2 && fabs(levels[cell]) < DUET_FARTHEST_LEVEL; axis++) {
            const size_t next = duet_geometry_neighbour(cells, cell, !axis, axis);
            if (next == SIZE_MAX || (levels[next] > 0) == (levels[cell] > 0)) continue;
            const double past_half = levels[cell] / (levels[cell] - levels[next]) - 0.5;
            contour->cuts[cell][axis] =
                (int16_t)lround(DUET_CUT_STEPS * fmin(fmax(past_half, -0.499), 0.499));
        }
    }
}

duet_status duet_geometry_of_levels(const duet_geometry *frame, const double *levels, const uint32_t *owners,
                                    duet_geometry *out, duet_error *err) {
    const size_t cells = frame->nx * frame->ny;
    *out = *frame;
    out->shape_index = NULL;
    out->owners = owners;
    out->solid = duet_allocate(cells, sizeof *out->solid, PURPOSE, err);
    duet_contour *contour = out->contour = duet_allocate(1, sizeof *contour, PURPOSE, err);
    if (!out->solid || !contour) return DUET_E_MEMORY;
    contour->pixels = (duet_geometry){
        .nx = frame->nx, .ny = frame->ny, .periodic = {frame->periodic[0], frame->periodic[1]}};
    contour->grey_share = 1;
    contour->pixels.solid = duet_allocate(cells, sizeof *out->solid, PURPOSE, err);
    contour->cuts = duet_allocate(cells, sizeof *contour->cuts, PURPOSE, err);
    contour->corners = duet_allocate(cells, sizeof *contour->corners, PURPOSE, err);
    if (!contour->pixels.solid || !contour->cuts || !contour->corners) return DUET_E_MEMORY;
    cut_links(levels, contour);
    for (size_t cell = 0; cell < cells; cell++)
        out->solid[cell] = levels[cell] > 0 ? DUET_CELL_FLUID : DUET_CELL_IMAGE_SOLID;
    duet_measure_fluid(out);
    return DUET_OK;
}

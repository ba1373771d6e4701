/* Each profile is a mixture of the error functions that diffusion makes of a step as time goes on. */
#include "models/common/smoothing.h"

#include "base/memory.h"
#include "kernels/d2q9.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double EXCHANGE = 0.2; /* with each neighbour in a pass, which adds twice this to the variance */
static const double LAST_VARIANCE = 1; /* in widths squared; all but 0.07% of the mixture is narrower */

typedef struct {
    const duet_geometry *geometry;
    size_t side, count[2]; /* of the square blocks, in cells; and how many there are along each axis */
    bool *near_edge;
} blocks;

/* The share of the mixture that is wider than the variance half-way through a pass. For a logistic profile,
 * that is Kolmogorov's distribution. */
static double share_beyond(size_t pass, duet_edge_profile profile) {
    if (profile.variance > 0) return fmin(fmax(profile.variance / (2 * EXCHANGE) - (double)pass, 0), 1);
    const double variance = EXCHANGE * (double)(2 * pass + 1), width = profile.width;
    double sum = 0;
    for (int k = 100; k > 0; k--) sum = 2 * exp(-8 * k * k * variance / (width * width)) - sum;
    return sum;
}

static inline size_t neighbour_of(const duet_geometry *geometry, size_t x, size_t y, int i) {
    const size_t next = duet_geometry_index(geometry, (int64_t)x + duet_ex(i), (int64_t)y + duet_ey(i));
    return next == SIZE_MAX || geometry->solid[next] ? y * geometry->nx + x : next;
}

/* The last block along an axis takes what is left over too, so that none is narrower than the profile. */
static size_t block_of(const blocks *grid, int axis, size_t cell) {
    return duet_size_min(cell / grid->side, grid->count[axis] - 1);
}

static void mark_around(const blocks *grid, size_t x, size_t y) {
    for (int i = 0; i < DUET_Q; i++) {
        const int column = duet_wrap((int)block_of(grid, 0, x) + duet_ex(i), (int)grid->count[0]),
                  row = duet_wrap((int)block_of(grid, 1, y) + duet_ey(i), (int)grid->count[1]);
        grid->near_edge[(size_t)row * grid->count[0] + (size_t)column] = true;
    }
}

static void find_edges(const blocks *grid, const double *values) {
    const duet_geometry *geometry = grid->geometry;
    for (size_t y = 0, cell = 0; y < geometry->ny; y++)
        for (size_t x = 0; x < geometry->nx; x++, cell++)
            if (!geometry->solid[cell] && (values[neighbour_of(geometry, x, y, 1)] != values[cell] ||
                                           values[neighbour_of(geometry, x, y, 2)] != values[cell]))
                mark_around(grid, x, y);
}

/* One pass of diffusion, whose change counts in the mixture by `share`. */
static void diffuse_row(const blocks *grid, size_t y, const double *from, double *to, double share,
                        double *mixture) {
    const duet_geometry *geometry = grid->geometry;
    const bool *near_edge = grid->near_edge + block_of(grid, 1, y) * grid->count[0];
    for (size_t column = 0; column < grid->count[0]; column++) {
        const size_t end = column + 1 == grid->count[0] ? geometry->nx : (column + 1) * grid->side;
        for (size_t x = column * grid->side; x < end && near_edge[column]; x++) {
            const size_t cell = y * geometry->nx + x;
            if (geometry->solid[cell]) continue;
            double change = 0;
            DUET_UNROLL
            for (int i = 1; duet_is_axis(i); i++)
                change += from[neighbour_of(geometry, x, y, i)] - from[cell];
            to[cell] = from[cell] + EXCHANGE * change;
            mixture[cell] += share * EXCHANGE * change;
        }
    }
}

duet_status duet_smooth_edges(const duet_geometry *geometry, duet_edge_profile profile, double *values,
                              duet_error *err) {
    const double last_variance =
        profile.variance > 0 ? profile.variance : LAST_VARIANCE * profile.width * profile.width;
    const size_t cells = geometry->nx * geometry->ny, side = (size_t)ceil(6 * profile.width);
    blocks grid = {
        geometry, side, {duet_size_max(geometry->nx / side, 1), duet_size_max(geometry->ny / side, 1)}, NULL};
    grid.near_edge = duet_allocate(grid.count[0], grid.count[1], "the first interfaces", err);
    double *states = duet_allocate(cells, 2 * sizeof *states, "the first interfaces", err);
    const duet_status status = grid.near_edge && states ? DUET_OK : DUET_E_MEMORY;
    if (status == DUET_OK) {
        find_edges(&grid, values);
        memcpy(states, values, cells * sizeof *states);
        memcpy(states + cells, values, cells * sizeof *states);
    }
    for (size_t pass = 0; status == DUET_OK && 2 * EXCHANGE * (double)pass < last_variance; pass++) {
        const double share = share_beyond(pass, profile);
#pragma omp parallel for schedule(dynamic, 16) if (cells > 1 << 18)
        for (size_t y = 0; y < geometry->ny; y++)
            diffuse_row(&grid, y, states + pass % 2 * cells, states + (1 - pass % 2) * cells, share, values);
    }
    free(states);
    free(grid.near_edge);
    return status;
}

#include "properties/pore_sizes.h"

#include "base/memory.h"
#include "geometry/contour.h"
#include "properties/wall_distance.h"

#include <math.h>
#include <stdlib.h>

/* The distance to the walls has a ridge where its slope falls by this much. */
static const double LEAST_KINK = 0.2;

/* The error of a diameter, in pixels; and the depth of each pore's rim that may go to another size. */
static const double TWO_LEVEL_DOUBT = 0.9, GREY_DOUBT = 0.6, RIM_DOUBT = 0.05;

enum { STEPS_PER_CELL = 32 };
static const double QUANTILES[DUET_SIZE_MEASURES] = {
    [DUET_SIZE_D10] = 0.1, [DUET_SIZE_D50] = 0.5, [DUET_SIZE_D90] = 0.9};

typedef struct {
    double centre[2], radius; /* cell (x, y) has its centre at (x, y) */
} disc;

/* The distance along a line through three cells. */
typedef struct {
    double kink;         /* by how much its slope falls */
    double lift, offset; /* from the middle cell to a crest within half a step; 0 if there is none */
} profile;

static profile profile_along(const duet_geometry *geometry, const float *distances, int64_t x, int64_t y,
                             int dx, int dy) {
    const size_t before = duet_geometry_index(geometry, x - dx, y - dy),
                 after = duet_geometry_index(geometry, x + dx, y + dy);
    if (before == SIZE_MAX || after == SIZE_MAX)
        return (profile){.kink = INFINITY}; /* a side cuts off the discs beyond it */
    const double own = distances[duet_geometry_index(geometry, x, y)], past_wall = own < 1 ? own - 1 : 0;
    const double low = geometry->solid[before] ? past_wall : distances[before],
                 high = geometry->solid[after] ? past_wall : distances[after];
    const double kink = 2 * own - low - high;
    if (kink < LEAST_KINK || fmax(low, high) > own + 1e-4) return (profile){.kink = kink};
    return (profile){kink, fabs(high - low) / 2, (high - low) / (2 * (own - fmin(low, high)))};
}

/* Whether the cell is on a ridge of the distance. If so, the disc moves to the crest between the centres:
 * across a ridge, or along both axes to a peak. */
static bool find_disc(const duet_geometry *geometry, const float *distances, int64_t x, int64_t y,
                      disc *out) {
    *out = (disc){{(double)x, (double)y}, distances[duet_geometry_index(geometry, x, y)]};
    const profile along[2] = {profile_along(geometry, distances, x, y, 1, 0),
                              profile_along(geometry, distances, x, y, 0, 1)};
    if (along[0].kink < LEAST_KINK && along[1].kink < LEAST_KINK) return false;
    const bool is_peak = profile_along(geometry, distances, x, y, 1, 1).kink >= LEAST_KINK &&
                         profile_along(geometry, distances, x, y, 1, -1).kink >= LEAST_KINK;
    const int steeper = along[1].lift > along[0].lift;
    out->radius += is_peak ? hypot(along[0].lift, along[1].lift) : along[steeper].lift;
    for (int axis = 0; axis < 2; axis++)
        if (is_peak || axis == steeper) out->centre[axis] += along[axis].offset;
    return true;
}

static void raise_to(float *radii, int64_t from, int64_t to, float radius) {
#pragma omp simd
    for (int64_t x = from; x < to; x++) radii[x] = radii[x] < radius ? radius : radii[x];
}

static void paint(const duet_geometry *geometry, disc d, float *radii) {
    const int64_t nx = (int64_t)geometry->nx, periods = geometry->periodic[0];
    for (int64_t y = (int64_t)ceil(d.centre[1] - d.radius); (double)y <= d.centre[1] + d.radius; y++) {
        const size_t row = duet_geometry_index(geometry, 0, y);
        if (row == SIZE_MAX) continue;
        const double height = (double)y - d.centre[1],
                     half = sqrt(fmax(d.radius * d.radius - height * height, 0));
        const int64_t from = (int64_t)ceil(d.centre[0] - half), to = (int64_t)floor(d.centre[0] + half) + 1;
        for (int64_t shift = -periods * nx; shift <= periods * nx; shift += nx)
            raise_to(radii + row, from + shift > 0 ? from + shift : 0, to + shift < nx ? to + shift : nx,
                     (float)d.radius);
    }
}

/* Returns the largest radius. */
static double paint_all(const duet_geometry *geometry, const float *distances, float *radii) {
    double largest = 0;
    for (int64_t y = 0, cell = 0; y < (int64_t)geometry->ny; y++) {
        for (int64_t x = 0; x < (int64_t)geometry->nx; x++, cell++) {
            if (geometry->solid[cell]) continue;
            disc d;
            if (find_disc(geometry, distances, x, y, &d)) paint(geometry, d, radii);
            raise_to(radii, cell, cell + 1, (float)d.radius);
            largest = d.radius > largest ? d.radius : largest;
        }
    }
    return largest;
}

/* The shares of the pore area, by diameter in steps. */
typedef struct {
    double *shares;
    size_t count;
} histogram;

static double quantile(histogram h, double share) {
    size_t step = 0, last = 0;
    for (double below = 0; step < h.count && (below < share || below == 0); below += h.shares[step++])
        if (h.shares[step] > 0) last = step;
    return (double)last / STEPS_PER_CELL;
}

static void summarise(const duet_geometry *geometry, histogram h, duet_pore_sizes *out) {
    const double pixel = (double)geometry->placement.refine, grey = geometry->contour->grey_share,
                 doubt = pixel * (grey * GREY_DOUBT + (1 - grey) * TWO_LEVEL_DOUBT);
    const double largest = (double)(h.count - 1) / STEPS_PER_CELL;
    out->class_width = pixel * fmax(ceil(largest / pixel / (DUET_SIZE_CLASSES - 1)), 1);
    double mean = 0;
    for (size_t step = 0; step < h.count; step++) {
        if (h.shares[step] == 0) continue;
        const double diameter = (double)step / STEPS_PER_CELL;
        mean += diameter * h.shares[step];
        out->class_count = (int)lround(diameter / out->class_width) + 1;
        out->shares[out->class_count - 1] += h.shares[step];
    }
    out->measures[DUET_SIZE_MEAN] = (duet_estimate){mean, doubt};
    const double rim = RIM_DOUBT * pixel / mean;
    for (int i = DUET_SIZE_D10; i < DUET_SIZE_MEASURES; i++) {
        const double value = quantile(h, QUANTILES[i]),
                     spread = fmax(quantile(h, QUANTILES[i] + rim) - value,
                                   value - quantile(h, QUANTILES[i] - rim));
        out->measures[i] = (duet_estimate){value, doubt + spread};
    }
}

static duet_status tally(const duet_geometry *geometry, const float *radii, double largest,
                         duet_pore_sizes *out, duet_error *err) {
    histogram h = {.count = (size_t)(2 * largest * STEPS_PER_CELL) + 2};
    if (!(h.shares = duet_allocate(h.count, sizeof *h.shares, "the pore sizes", err))) return DUET_E_MEMORY;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        if (!geometry->solid[cell]) h.shares[lroundf(2 * radii[cell] * STEPS_PER_CELL)]++;
    for (size_t step = 0; step < h.count; step++) h.shares[step] /= (double)geometry->fluid_cells;
    summarise(geometry, h, out);
    free(h.shares);
    return DUET_OK;
}

duet_status duet_pore_sizes_measure(const duet_pores *pores, duet_pore_sizes *out, duet_error *err) {
    const duet_geometry *geometry = pores->geometry;
    *out = (duet_pore_sizes){0};
    for (int i = 0; i < DUET_SIZE_MEASURES; i++) out->measures[i].value = INFINITY;
    if (!pores->wall_count) return DUET_OK;
    float *distances = duet_wall_distances(pores, err),
          *radii = duet_allocate(geometry->nx * geometry->ny, sizeof *radii, "the pore sizes", err);
    const duet_status status = distances && radii
                                   ? tally(geometry, radii, paint_all(geometry, distances, radii), out, err)
                                   : DUET_E_MEMORY;
    free(distances);
    free(radii);
    return status;
}

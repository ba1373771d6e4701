#include "measure/drops.h"

#include "base/memory.h"
#include "kernels/d2q9.h"

#include <math.h>
#include <stdlib.h>

/* A count costs as much as 100 to 200 steps on a GPU. */
enum { MOST_CELLS_FOR_EACH_ROW = 1 << 16, STEPS_BETWEEN_COUNTS = 2000, BLOCK_CELLS = 1 << 18 };

/* A tail is where the phase rises this much a cell towards a body. The widest interface's rises by 4%. */
static const float LEAST_RISE = 1.01F, LEAST_TAIL = 1e-4F;
static const double MOST_DISSOLVED = 0.25;

bool duet_row_counts_drops(const duet_geometry *geometry, uint64_t every, uint64_t step) {
    return geometry->nx * geometry->ny <= MOST_CELLS_FOR_EACH_ROW || step % STEPS_BETWEEN_COUNTS < every;
}

static bool is_inside(float phase) { return phase > 0.5F; }

/* `whole` takes the phase of every cell, unless it is NULL. */
static duet_status mark_outside(duet_solver *solver, uint8_t *outside, float *whole, duet_error *err) {
    const size_t nx = solver->problem->geometry.nx, ny = solver->problem->geometry.ny;
    const size_t height = duet_size_min(duet_divide_up(BLOCK_CELLS, nx), ny);
    float *block = whole ? NULL : duet_allocate(height * nx, sizeof *block, "the drops", err);
    duet_status status = whole || block ? DUET_OK : DUET_E_MEMORY;
    for (size_t y = 0; y < ny && status == DUET_OK; y += height) {
        const duet_interval rows = {y, duet_size_min(height, ny - y)};
        float *phase = whole ? whole + y * nx : block;
        status = duet_solver_output_rows(solver, duet_carried_field(&solver->problem->physics), rows, phase,
                                         sizeof *phase, err);
        for (size_t i = 0; i < rows.count * nx; i++) outside[y * nx + i] = !is_inside(phase[i]);
    }
    free(block);
    return status;
}

/* They are the regions of a geometry in which all else is solid. */
static duet_status find_bodies(duet_solver *solver, float *phase, duet_regions *bodies, duet_error *err) {
    const duet_geometry *geometry = &solver->problem->geometry;
    const duet_geometry second = {.nx = geometry->nx,
                                  .ny = geometry->ny,
                                  .periodic = {geometry->periodic[0], geometry->periodic[1]},
                                  .solid = duet_allocate(geometry->nx, geometry->ny, "the drops", err),
                                  .sample_to = {geometry->nx, geometry->ny}};
    *bodies = (duet_regions){0};
    duet_status status = second.solid ? mark_outside(solver, second.solid, phase, err) : DUET_E_MEMORY;
    if (status == DUET_OK) status = duet_regions_find(&second, bodies, err);
    free(second.solid);
    return status;
}

duet_status duet_count_drops(duet_solver *solver, size_t *count, duet_error *err) {
    duet_regions bodies;
    const duet_status status = find_bodies(solver, NULL, &bodies, err);
    *count = bodies.count;
    duet_regions_free(&bodies);
    return status;
}

typedef struct {
    const duet_geometry *geometry;
    float *phase; /* 0 in solids */
    duet_regions bodies;
    double dissolved; /* the share of each fluid in the other */
} emulsion;

static double dissolved_share(const duet_geometry *geometry, const float *phase) {
    double least = 1;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        if (!geometry->solid[cell] && phase[cell] < least) least = phase[cell];
    return least > 0 && least < MOST_DISSOLVED ? least : 0;
}

/* The body that the steepest way up from a cell leads to, or SIZE_MAX. */
static size_t body_above(const emulsion *of, size_t cell) {
    if (!(of->phase[cell] > LEAST_TAIL)) return SIZE_MAX;
    while (!is_inside(of->phase[cell])) {
        size_t highest = cell;
        for (int i = 1; duet_is_axis(i); i++) {
            const size_t next = duet_geometry_neighbour(of->geometry, cell, duet_ex(i), duet_ey(i));
            if (next != SIZE_MAX && of->phase[next] > of->phase[highest]) highest = next;
        }
        if (!(of->phase[highest] > LEAST_RISE * of->phase[cell])) return SIZE_MAX;
        cell = highest;
    }
    return duet_region_at(&of->bodies, cell % of->geometry->nx, cell / of->geometry->nx);
}

/* In cells. Across a periodic side, a cell counts where it is nearest to its body's middle. */
typedef struct {
    double circle[2][2], middle[2];
    double area, moment[2];
} body_sums;

static double period_of(const duet_geometry *geometry, int axis) {
    return (double)duet_cells_along(geometry, axis);
}

/* By the mean direction of their cells, with the period as a circle. */
static void find_middles(const emulsion *of, int axis, body_sums *sums) {
    const duet_geometry *geometry = of->geometry;
    const double per_cell = 2 * M_PI / period_of(geometry, axis);
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++, cell++) {
            if (!is_inside(of->phase[cell])) continue;
            double *circle = sums[duet_region_at(&of->bodies, x, y)].circle[axis];
            const double angle = per_cell * ((double)(axis ? y : x) + 0.5);
            circle[0] += cos(angle);
            circle[1] += sin(angle);
        }
    }
    for (body_sums *body = sums; body != sums + of->bodies.count; body++)
        body->middle[axis] = round(atan2(body->circle[axis][1], body->circle[axis][0]) / per_cell);
}

static void add_cell(const emulsion *of, size_t x, size_t y, body_sums *body) {
    const double share = (of->phase[y * of->geometry->nx + x] - of->dissolved) / (1 - 2 * of->dissolved);
    body->area += share;
    for (int axis = 0; axis < 2; axis++) {
        const double offset = (double)(axis ? y : x) + 0.5 - body->middle[axis];
        body->moment[axis] +=
            share *
            (of->geometry->periodic[axis] ? remainder(offset, period_of(of->geometry, axis)) : offset);
    }
}

static duet_drop drop_of(const duet_geometry *geometry, const duet_region *region, const body_sums *body) {
    duet_drop drop = {.area = body->area * geometry->dx * geometry->dx};
    for (int axis = 0; axis < 2; axis++) {
        double at = body->middle[axis] + body->moment[axis] / body->area;
        const double period = period_of(geometry, axis);
        if (geometry->periodic[axis]) at = region->spans[axis] ? NAN : at - period * floor(at / period);
        drop.centroid[axis] = at * geometry->dx;
    }
    return drop;
}

/* Ties are broken, since qsort may order them in any way. */
static int largest_first(const void *left, const void *right) {
    const duet_drop *a = left, *b = right;
    int order = (a->area < b->area) - (a->area > b->area);
    for (int axis = 0; axis < 2 && order == 0; axis++)
        order = (a->centroid[axis] > b->centroid[axis]) - (a->centroid[axis] < b->centroid[axis]);
    return order;
}

static duet_status size_bodies(const emulsion *of, duet_drops *out, duet_error *err) {
    const duet_geometry *geometry = of->geometry;
    if (!(out->items = duet_allocate(of->bodies.count, sizeof *out->items, "the drops", err)))
        return DUET_E_MEMORY;
    body_sums *sums = duet_allocate(of->bodies.count, sizeof *sums, "the drops", err);
    if (!sums) return DUET_E_MEMORY;
    for (int axis = 0; axis < 2; axis++)
        if (geometry->periodic[axis]) find_middles(of, axis, sums);
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++, cell++) {
            const size_t body = body_above(of, cell);
            if (body != SIZE_MAX) add_cell(of, x, y, &sums[body]);
        }
    }
    out->count = of->bodies.count;
    for (size_t i = 0; i < out->count; i++) out->items[i] = drop_of(geometry, &of->bodies.items[i], &sums[i]);
    qsort(out->items, out->count, sizeof *out->items, largest_first);
    free(sums);
    return DUET_OK;
}

duet_status duet_measure_drops(duet_solver *solver, duet_drops *out, duet_error *err) {
    const duet_geometry *geometry = &solver->problem->geometry;
    emulsion of = {geometry,
                   .phase = duet_allocate(geometry->nx * geometry->ny, sizeof(float), "the drops", err)};
    *out = (duet_drops){0};
    duet_status status = of.phase ? find_bodies(solver, of.phase, &of.bodies, err) : DUET_E_MEMORY;
    if (status == DUET_OK) {
        of.dissolved = dissolved_share(geometry, of.phase);
        status = size_bodies(&of, out, err);
    }
    duet_regions_free(&of.bodies);
    free(of.phase);
    return status;
}

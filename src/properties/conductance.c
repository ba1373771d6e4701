/* The errors need no second solve. The grid's follows from the solution's own derivatives. A wall that moves
 * changes the dissipation by its density there, times the area swept: Hadamard's formula, as in Pironneau
 * (1973), J. Fluid Mech. 59, 97. */
#include "properties/conductance.h"

#include "properties/narrows.h"
#include "properties/wall_doubt.h"

#include <math.h>
#include <stdlib.h>

/* The first grid has at least so many nodes, and so many lines each way. */
static const double FIRST_NODES = 30000, FEWEST_LINES = 16;

/* Between the modes, or from the axes to the modes. A mode that is missing has zeros. */
typedef struct {
    double at[2][2];
} square;

typedef struct {
    const duet_pores *pores;
    const duet_stream_grid *grid;
    const duet_transport *transport;
    duet_stream streams[2];
    square dissipation, doubt; /* the second is the grid's error */
} solution;

static double between(const square *form, const double a[2], const double b[2]) {
    double sum = 0;
    for (int i = 0; i < 4; i++) sum += a[i / 2] * form->at[i / 2][i % 2] * b[i % 2];
    return sum;
}

static square inverse_of(square m, int size) {
    if (size == 1) return (square){{{1 / m.at[0][0]}}};
    const double determinant = m.at[0][0] * m.at[1][1] - m.at[0][1] * m.at[1][0];
    return (square){{{m.at[1][1] / determinant, -m.at[0][1] / determinant},
                     {-m.at[1][0] / determinant, m.at[0][0] / determinant}}};
}

static void integrate(solution *s) {
    for (int a = 0; a < s->grid->mode_count; a++) {
        for (int b = 0; b <= a; b++) {
            const duet_product product = s->transport->product(&s->streams[a], &s->streams[b]);
            s->dissipation.at[a][b] = s->dissipation.at[b][a] = product.sum + product.shortfall;
            s->doubt.at[a][b] = s->doubt.at[b][a] =
                product.doubt + duet_narrow_dissipation(s->transport, &s->streams[a], &s->streams[b]);
        }
    }
}

static double error_from_walls(const solution *s, const double a[2], const double b[2]) {
    duet_sensitivity total = {0};
    for (const duet_stream_wall *wall = s->grid->walls; wall != s->grid->walls + s->grid->wall_count;
         wall++) {
        double first = 0, second = 0;
        for (int mode = 0; mode < s->grid->mode_count; mode++) {
            const double intensity = s->transport->intensity(&s->streams[mode], wall);
            first += a[mode] * intensity;
            second += b[mode] * intensity;
        }
        duet_sensitivity_add(&total, &wall->at, first * second * wall->at.facing,
                             duet_stream_breadth(s->grid, wall->cell, wall->at.way));
    }
    return duet_sensitivity_error(total);
}

/* Row i of `mixtures` holds how much of each mode answers a unit cause along axis i. Returns the largest
 * ratio of the grid's error to what is allowed: the walls', or one that is negligible. */
static double tensor_of(const solution *s, const square *mixtures, duet_estimate tensor[2][2]) {
    const double area = (double)s->pores->geometry->nx * (double)s->pores->geometry->ny;
    double ratio = 0;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j <= i; j++) {
            const double *a = mixtures->at[i], *b = mixtures->at[j];
            const double of_grid = sqrt(fabs(between(&s->doubt, a, a) * between(&s->doubt, b, b))),
                         of_walls = error_from_walls(s, a, b);
            tensor[i][j] = tensor[j][i] =
                (duet_estimate){between(&s->dissipation, a, b) / area, (of_grid + of_walls) / area};
            const double excess =
                of_grid / fmax(of_walls, s->transport->negligible * area * tensor[i][j].value);
            if (i == j && of_grid != 0) ratio = isnan(excess) ? INFINITY : fmax(ratio, excess);
        }
    }
    return ratio;
}

/* A force does as much work on each mode as that dissipates. Returns as tensor_of does. */
static double conclude(const solution *s, duet_conductance *out) {
    const double area = (double)s->pores->geometry->nx * (double)s->pores->geometry->ny;
    const square compliance = inverse_of(s->dissipation, s->grid->mode_count);
    square velocities = {0}, for_force = {0};
    for (int mode = 0; mode < s->grid->mode_count; mode++) {
        for (int axis = 0; axis < 2; axis++) {
            velocities.at[mode][axis] = s->grid->modes[mode].velocity[axis];
            for (int other = 0; other < 2; other++)
                for_force.at[axis][other] += area * velocities.at[mode][axis] * compliance.at[mode][other];
        }
    }
    if (s->grid->mode_count == 2) {
        const square for_flux = inverse_of(velocities, 2);
        tensor_of(s, &for_flux, out->inverse);
    }
    return tensor_of(s, &for_force, out->tensor);
}

/* Leaves `error_ratio` alone if the grid misses an island. */
static duet_status measure_on_grid(const duet_islands *islands, const duet_transport *transport, int spacing,
                                   duet_conductance *out, double *error_ratio, duet_error *err) {
    duet_stream_grid grid;
    double *unknowns[2] = {0};
    duet_status status = duet_stream_grid_build(islands, spacing, &grid, err);
    if (status == DUET_OK && grid.meets_every_island)
        status = duet_least_dissipation(&grid, transport, unknowns, err);
    if (status == DUET_OK && grid.meets_every_island) {
        solution s = {islands->pores, &grid, .transport = transport};
        for (int i = 0; i < grid.mode_count; i++)
            s.streams[i] = (duet_stream){&grid, &grid.modes[i], unknowns[i]};
        integrate(&s);
        *out = (duet_conductance){.mode_count = grid.mode_count, .spacing = spacing};
        *error_ratio = conclude(&s, out);
    }
    for (int i = 0; i < 2; i++) free(unknowns[i]);
    duet_stream_grid_free(&grid);
    return status;
}

/* The grid's error falls about as the square of its spacing. */
static int finer_spacing(int spacing, double error_ratio) {
    const double step = fmin(fmax(1 / sqrt(error_ratio), 0.25), 0.8);
    return isinf(error_ratio) ? spacing * 2 / 3 : (int)(step * spacing);
}

duet_status duet_conductance_measure(const duet_islands *islands, const duet_transport *transport,
                                     bool takes_every_cell, duet_conductance *out, duet_error *err) {
    const duet_geometry *geometry = islands->pores->geometry;
    const double narrower_side = fmin((double)geometry->nx, (double)geometry->ny),
                 widest =
                     fmin(sqrt((double)geometry->fluid_cells / FIRST_NODES), narrower_side / FEWEST_LINES);
    for (int spacing = takes_every_cell ? 1 : (int)widest; spacing > 1;) {
        double error_ratio = INFINITY;
        /* A grid that misses a throat may have singular equations, which a finer one mends. */
        const duet_status status = measure_on_grid(islands, transport, spacing, out, &error_ratio, err);
        if (status == DUET_OK && error_ratio <= 1) return DUET_OK;
        spacing = finer_spacing(spacing, error_ratio);
    }
    return measure_on_grid(islands, transport, 1, out, &(double){0}, err);
}

/* A link that a surface cuts has the two media in series. That alone would give a good conductor the
 * staircase's cross-section along its wall, so the links there get the true one. */
#include "lattice/conduction.h"

#include "base/memory.h"
#include "lattice/wall_numbers.h"
#include "problem/conductors.h"

#include <math.h>

/* Of a solid cell, for each unit that its links hold. */
static const double LEAST_CAPACITY = 1.125;

/* In units of d steps: a link's lag falls by e^2 in each. */
static const double FOLLOWING_TIME = 4;

/* In cells: the furthest that a link's cross-section reaches to one side. */
static const double MOST_REACH = 2;

void duet_set_port_coefficients(const duet_problem *problem, double *coefficient) {
    if (!problem->conductors) return;
    coefficient[DUET_SOLID_WEIGHT] = DUET_LINK_SHARE * problem->conductors->capacities.low;
    coefficient[DUET_CUT_WEIGHT] = fmin(coefficient[DUET_SOLID_WEIGHT], coefficient[DUET_SCALAR_WEIGHT]);
    coefficient[DUET_SCALAR_TIME] = 1 / coefficient[DUET_SCALAR_OMEGA_EVEN];
    coefficient[DUET_FIRST_PORT_LIMIT] =
        fmax(coefficient[DUET_MOLECULAR], 0.5) + DUET_PORT_RAMP * (double)problem->start.step;
}

double duet_steps_to_open_ports(const duet_solver *solver) {
    const double d = solver->slowest_port, first = solver->mesh.lattice.coefficients[DUET_FIRST_PORT_LIMIT];
    return fmax(fmax(d - first, 0) / DUET_PORT_RAMP + FOLLOWING_TIME * d,
                solver->next ? duet_steps_to_open_ports(solver->next) : 0);
}

static size_t towards(const duet_problem *problem, size_t cell, int i) {
    return duet_geometry_neighbour(&problem->geometry, cell, duet_ex(i), duet_ey(i));
}

/* Over the fluid's. */
static double conductivity_of(const duet_problem *problem, size_t cell) {
    return cell == SIZE_MAX ? 0 : problem->geometry.solid[cell] ? problem->conductors->conductivity[cell] : 1;
}

static bool is_cut(const duet_problem *problem, size_t cell, int i) {
    const size_t next = cell == SIZE_MAX ? cell : towards(problem, cell, i);
    return conductivity_of(problem, cell) > 0 && conductivity_of(problem, next) > 0 &&
           !problem->geometry.solid[cell] != !problem->geometry.solid[next];
}

/* Of a cut link. Its fraction is from this cell, be that fluid or solid. */
static duet_crossing crossing_from(const duet_problem *problem, size_t cell, int i) {
    const size_t nx = problem->geometry.nx;
    const bool is_solid = problem->geometry.solid[cell];
    const size_t fluid = is_solid ? towards(problem, cell, i) : cell;
    const int way = is_solid ? duet_opposite(i) : i;
    duet_crossing wall =
        duet_wall_crossing(&problem->geometry, (duet_wall_link){(int64_t)(fluid % nx), (int64_t)(fluid / nx),
                                                                duet_ex(way), duet_ey(way)});
    wall.fraction =
        fmin(fmax(is_solid ? 1 - wall.fraction : wall.fraction, DUET_NEAREST_WALL), 1 - DUET_NEAREST_WALL);
    return wall;
}

/* What a link of conductivity k gains on its flank in direction m, where a poorer conductor lies. Its
 * cross-section reaches the chord between two crossings. */
static double gain_on_flank(const duet_problem *problem, const size_t ends[2], int i, int m, double k) {
    double reach[2] = {0, 0}, poorer = 0;
    for (int end = 0; end < 2; end++) {
        const double other = conductivity_of(problem, towards(problem, ends[end], m));
        if (!is_cut(problem, ends[end], m) || other >= k) continue;
        reach[end] = crossing_from(problem, ends[end], m).fraction;
        poorer = fmax(poorer, other);
    }
    if (poorer == 0) return 0;
    double distance = (reach[0] + reach[1]) / 2;
    if (reach[0] == 0 || reach[1] == 0) {
        const int end = reach[0] == 0, along = end ? duet_opposite(i) : i;
        const size_t beside = towards(problem, ends[end], m);
        const double share =
            is_cut(problem, beside, along) ? crossing_from(problem, beside, along).fraction : 0.5;
        distance = reach[end] + (1 - reach[end]) / (2 * share);
    }
    return (fmin(distance, MOST_REACH) - 0.5) * (k - poorer) * (k - poorer) / (k + poorer);
}

/* Over an ordinary link's. Both ends work it out from the same one, so that they agree to the bit. */
static double conductance_of(const duet_problem *problem, size_t cell, int i) {
    const size_t ends[2] = {cell, towards(problem, cell, i)};
    const double own = conductivity_of(problem, cell), other = conductivity_of(problem, ends[1]);
    if (other == 0) return 0;
    if (duet_ex(i) + duet_ey(i) < 0) return conductance_of(problem, ends[1], duet_opposite(i));
    const double share = is_cut(problem, cell, i) ? crossing_from(problem, cell, i).fraction : 0.5,
                 series = 1 / (share / own + (1 - share) / other);
    if (is_cut(problem, cell, i)) return series;
    const int across = duet_direction(duet_ey(i), duet_ex(i));
    return series + gain_on_flank(problem, ends, i, across, series) +
           gain_on_flank(problem, ends, i, duet_opposite(across), series);
}

/* The true area that a solid cell stands for. */
static double area_of(const duet_problem *problem, size_t cell) {
    double area = 1;
    for (int i = 1; duet_is_axis(i); i++) {
        if (!is_cut(problem, cell, i)) continue;
        const duet_crossing wall = crossing_from(problem, cell, i);
        area += (wall.fraction - 0.5) * pow(wall.normal[duet_ey(i) != 0], 2);
    }
    return fmax(area, 0);
}

static duet_status find_ports(const void *context, size_t x, size_t y, unsigned walls, double *values,
                              duet_error *err) {
    (void)walls, (void)err;
    duet_solver *solver = *(duet_solver *const *)context;
    const duet_problem *problem = solver->problem;
    const double *coefficient = solver->mesh.lattice.coefficients,
                 diffusivity = coefficient[DUET_MOLECULAR] * coefficient[DUET_SCALAR_WEIGHT];
    const size_t cell = y * problem->geometry.nx + x;
    const bool is_solid = problem->geometry.solid[cell];
    bool is_ordinary = !is_solid;
    double weights = 0, slowest = 0;
    for (int k = 0; k < DUET_PORTS; k++) {
        const int way = duet_opposite(k + 1);
        const bool cut = is_cut(problem, cell, way);
        const double conductance = conductance_of(problem, cell, way),
                     weight = coefficient[cut        ? DUET_CUT_WEIGHT
                                          : is_solid ? DUET_SOLID_WEIGHT
                                                     : DUET_SCALAR_WEIGHT],
                     d = conductance * diffusivity / weight;
        values[k] = (cut ? -2 : 2) * d / (1 + d);
        weights += conductance > 0 ? weight : 0;
        slowest = fmax(slowest, d);
        is_ordinary &= !cut && (conductance == 0 || conductance == 1);
    }
    for (int k = 0; k < DUET_PORTS && is_ordinary; k++) values[k] = 0;
#pragma omp critical(slowest_port)
    solver->slowest_port = fmax(solver->slowest_port, slowest);
    if (!is_solid) return DUET_OK;
    /* A fluid cell holds a whole cell's heat, so a good conductor makes up the fluid's true area too. */
    const double area = area_of(problem, cell), capacity = problem->conductors->capacity[cell],
                 of_fluid = conductivity_of(problem, cell) >= 1 && capacity >= 0.5 ? 1 - area : 0;
    values[DUET_PORTS] =
        fmax(capacity * area + of_fluid, fmax(LEAST_CAPACITY * weights, DUET_LINK_SHARE * capacity));
    return DUET_OK;
}

duet_status duet_write_ports(duet_solver *solver, duet_error *err) {
    if (!solver->problem->conductors) return DUET_OK;
    const duet_wall_arrays ports = {DUET_PORT, DUET_PORTS + 1, find_ports,
                                    &solver,   true,           .has_conductors = true};
    return duet_solver_write_walls(solver, &ports, err);
}

duet_status duet_add_solid_sources(const duet_problem *problem, duet_cells *sources, duet_error *err) {
    if (!problem->conductors) return DUET_OK;
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    const duet_cells given = *sources;
    if (!given.values && !(sources->values = duet_allocate(cells, sizeof(double), "a field", err)))
        return DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells; cell++)
        sources->values[cell] = duet_is_conductor(problem, cell)
                                    ? problem->conductors->source[cell] * area_of(problem, cell)
                                    : duet_cells_at(given, cell);
    return DUET_OK;
}

#include "measure/wall_speeds.h"

#include "base/memory.h"
#include "geometry/level_set.h"
#include "lattice/link_rules.h"
#include "problem/wall_growth.h"

#include <math.h>
#include <stdlib.h>

static const char PURPOSE[] = "the walls' speeds";

/* What a cell has gathered from the faces around it, each by its nearness. */
typedef struct {
    float gain, area, nearest;
    bool reacts; /* the nearest does */
} gathered;

typedef struct {
    duet_wall_link link;
    duet_crossing wall;
    double area, conductance, surface; /* the last two: of a wall_reaction, and the area of any other */
} face;

typedef struct {
    const duet_solver *solver;
    duet_exchange_setting exchange;
    const double *wall_flux, *surface_uptake;
    double unit; /* from those to cells of solid in a unit of time */
    gathered *cells;
    duet_wall_speeds *out;
} gathering;

/* The staircase makes each face's own speed rough, so a cell takes the mean over a cell or so of wall. */
static void spread(const gathering *g, const face *f, double gain) {
    const duet_geometry *geometry = &g->solver->problem->geometry;
    const double at[2] = {f->wall.fraction * f->link.ex, f->wall.fraction * f->link.ey};
    for (int j = -3; j <= 3; j++) {
        for (int i = -3; i <= 3; i++) {
            const double squared = (i - at[0]) * (i - at[0]) + (j - at[1]) * (j - at[1]);
            const size_t cell = duet_geometry_index(geometry, f->link.x + i, f->link.y + j);
            if (squared > 6.25 || cell == SIZE_MAX) continue;
            gathered *own = &g->cells[cell];
            const float weight = (float)pow(1 + squared, -3);
            const bool reacts = f->conductance > 0 || f->surface > 0;
            if (weight > own->nearest) {
                own->nearest = weight;
                own->reacts = reacts;
            }
            own->gain += weight * (float)gain;
            own->area += reacts ? weight * (float)f->area : 0;
        }
    }
}

/* A cell's faces share what it gives up by their conductances. */
static duet_status gather_cell(const gathering *g, size_t cell, duet_error *err) {
    const duet_problem *problem = g->solver->problem;
    const duet_geometry *geometry = &problem->geometry;
    face faces[4];
    int count = 0;
    double conductance = 0, surface = 0;
    for (int i = 1; duet_is_axis(i); i++) {
        if (!duet_bounces(g->solver->mesh.lattice.walls[cell], i)) continue;
        face f = {.link = duet_way_to_wall(
                      (duet_link_place){(int)(cell % geometry->nx), (int)(cell / geometry->nx), i})};
        f.wall = duet_wall_crossing(geometry, f.link);
        if (f.wall.shape == DUET_ON_SIDE) continue;
        duet_face_exchange exchange;
        DUET_TRY(duet_exchange_through(&g->exchange, f.link, &exchange, err));
        f.area = duet_face_area(geometry, f.link);
        f.conductance = exchange.reacts ? exchange.conductance : 0;
        if (g->surface_uptake &&
            duet_condition_of_wall(problem->spec, f.wall.shape)->surface != DUET_INERT_SURFACE)
            f.surface = f.area;
        conductance += exchange.conductance;
        surface += f.surface;
        faces[count++] = f;
    }
    for (const face *f = faces; f != faces + count; f++) {
        const double gain =
            g->unit * ((f->conductance > 0 ? g->wall_flux[cell] * f->conductance / conductance : 0) +
                       (f->surface > 0 ? g->surface_uptake[cell] * f->surface / surface : 0));
        g->out->net += gain;
        g->out->gross += fabs(gain);
        spread(g, f, gain / g->unit);
    }
    return DUET_OK;
}

static bool moves(const gathered *cell) { return cell->reacts && cell->area > 0; }

static duet_status list_speeds(const gathering *g, duet_error *err) {
    const duet_problem *problem = g->solver->problem;
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    duet_wall_speeds *out = g->out;
    size_t count = 0;
    for (size_t cell = 0; cell < cells; cell++) count += moves(&g->cells[cell]);
    out->cells = duet_allocate(count, sizeof *out->cells, PURPOSE, err);
    out->speeds = duet_allocate(count, sizeof *out->speeds, PURPOSE, err);
    if (!out->cells || !out->speeds) return DUET_E_MEMORY;
    double sum = 0, squares = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        if (!moves(&g->cells[cell])) continue;
        const double speed = g->unit * g->cells[cell].gain / g->cells[cell].area;
        out->cells[out->count] = cell;
        out->speeds[out->count++] = speed;
        if (fabs(problem->growth->levels[cell]) > 1) continue;
        out->fastest = fmax(out->fastest, fabs(speed));
        sum += fabs(speed);
        squares += speed * speed;
    }
    out->typical = sum > 0 ? squares / sum : 0;
    return DUET_OK;
}

static duet_status read_if_there(duet_solver *solver, int field, double **values, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    if (!duet_lattice_has_array(lattice, DUET_FIRST_FIELD_ARRAY + field)) return DUET_OK;
    if (!(*values = duet_allocate(lattice->nx * lattice->ny, sizeof **values, PURPOSE, err)))
        return DUET_E_MEMORY;
    return duet_solver_read_rows(solver, DUET_FIRST_FIELD_ARRAY + field, (duet_interval){0, lattice->ny},
                                 *values, err);
}

duet_status duet_find_wall_speeds(duet_solver *solver, duet_wall_speeds *out, duet_error *err) {
    *out = (duet_wall_speeds){0};
    solver = duet_species_solver(solver, solver->problem->physics.growth.species);
    const duet_problem *problem = solver->problem;
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    double *wall_flux = NULL, *surface_uptake = NULL;
    gathering g = {solver,
                   .unit = problem->physics.growth.volume_gain / duet_units_of(problem, solver->stage).dt,
                   .out = out};
    duet_status status = duet_exchange_open(problem, solver->stage, &g.exchange, err);
    if (status == DUET_OK) status = read_if_there(solver, DUET_WALL_FLUX, &wall_flux, err);
    if (status == DUET_OK && problem->physics.scalar_reacts)
        status = read_if_there(solver, DUET_SURFACE_UPTAKE, &surface_uptake, err);
    if (status == DUET_OK && !(g.cells = duet_allocate(cells, sizeof *g.cells, PURPOSE, err)))
        status = DUET_E_MEMORY;
    g.wall_flux = wall_flux;
    g.surface_uptake = surface_uptake;
    for (size_t cell = 0; cell < cells && status == DUET_OK && g.unit != 0; cell++)
        if (solver->mesh.lattice.walls[cell] && !problem->geometry.solid[cell])
            status = gather_cell(&g, cell, err);
    if (status == DUET_OK) status = list_speeds(&g, err);
    duet_exchange_close(&g.exchange);
    free(wall_flux);
    free(surface_uptake);
    free(g.cells);
    return status;
}

void duet_wall_speeds_free(duet_wall_speeds *speeds) {
    free(speeds->cells);
    free(speeds->speeds);
    *speeds = (duet_wall_speeds){0};
}

/* An adjustment goes mostly to the walls that move most. */
static double advance_of(const duet_wall_speeds *speeds, size_t i, double time, double adjustment) {
    const double share = speeds->typical > 0 ? fabs(speeds->speeds[i]) / speeds->typical + 1e-6 : 1;
    return time * speeds->speeds[i] + adjustment * share;
}

static double gain_with(const duet_wall_speeds *speeds, double time, double adjustment,
                        const double *levels) {
    double gain = 0;
    for (size_t i = 0; i < speeds->count; i++) {
        const double level = levels[speeds->cells[i]];
        gain +=
            duet_solid_fraction(level - advance_of(speeds, i, time, adjustment)) - duet_solid_fraction(level);
    }
    return gain;
}

/* The gain rises with the adjustment, in straight pieces. No wall is adjusted by more than a tenth of a cell:
 * what remains is owed until the next time. */
static double adjustment_for(const duet_wall_speeds *speeds, double time, double gain, const double *levels) {
    const double most = speeds->typical > 0 ? 0.1 * speeds->typical / speeds->fastest : 0.1;
    double ends[2] = {-most, most}, excess[2];
    for (int end = 0; end < 2; end++) excess[end] = gain_with(speeds, time, ends[end], levels) - gain;
    if (excess[0] >= 0 || excess[1] <= 0) return excess[0] >= 0 ? -most : most;
    double guess = 0;
    for (int round = 0; round < 30; round++) {
        const double own = gain_with(speeds, time, guess, levels) - gain;
        if (fabs(own) <= 1e-9 * fabs(gain) + 1e-13) break;
        ends[own > 0] = guess;
        excess[own > 0] = own;
        guess = ends[0] + (ends[1] - ends[0]) * excess[0] / (excess[0] - excess[1]);
    }
    return guess;
}

void duet_move_walls(const duet_wall_speeds *speeds, double time, const double *gain, double *levels) {
    const double adjustment = gain ? adjustment_for(speeds, time, *gain, levels) : 0;
    for (size_t i = 0; i < speeds->count; i++)
        levels[speeds->cells[i]] -= advance_of(speeds, i, time, adjustment);
}

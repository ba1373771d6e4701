/* The splitting of Strang (1968), SIAM J. Numer. Anal. 5, 506: at the start of an interval, the species react
 * up to its middle. */
#include "lattice/coupling.h"

#include "lattice/wall_numbers.h"
#include "problem/reacting_walls.h"
#include "problem/species.h"

#include <math.h>

/* In margins of a species' range, which are 1e-4 of it. It is rounded, since the length of a run
 * moves the samples of a signal, and must not move the bits. */
static const double NEGLIGIBLE = 0.01;

/* In those. Only in a stiff reaction can so small a value decide what becomes of the others. */
static const double UNIMPORTANT = 1e4;

/* Sources come first. */
static void list_reactions(const duet_solver *solver, duet_units units, duet_coupling *coupling) {
    const duet_chemistry *chemistry = solver->problem->physics.chemistry;
    int count = 0;
    for (const duet_solver *each = solver; each; each = each->next)
        if (each->problem->physics.has_reacting_source)
            coupling->reactions[count++] =
                (duet_reaction){.term_count = 1,
                                .is_source = true,
                                .terms = {{(int32_t)each->problem->physics.species, .produced = 1}}};
    for (int kind = 1; kind <= DUET_REACTION_KINDS; kind++)
        coupling->first_reaction[kind] = count + chemistry->first_reaction[kind];
    for (int r = 0; r < chemistry->first_reaction[DUET_REACTION_KINDS]; r++) {
        const double unit = r < chemistry->first_reaction[DUET_ON_WALLS] ? units.dt : units.dt / units.dx;
        duet_reaction *reaction = &coupling->reactions[count + r];
        *reaction = chemistry->reactions[r];
        reaction->rate *= unit;
        reaction->reverse_rate *= unit;
    }
}

static duet_status run(duet_solver *solver, duet_coupling *coupling, duet_error *err) {
    const duet_chemistry *chemistry = solver->problem->physics.chemistry;
    const duet_units units = duet_units_of(solver->problem, solver->stage);
    if (chemistry) list_reactions(solver, units, coupling);
    coupling->job = DUET_JOB_COUPLE_SPECIES;
    coupling->is_stiff = duet_reacts_stiffly(solver->problem, units.dt);
    coupling->has_thin_fronts = chemistry && duet_has_thin_fronts(solver->problem);
    duet_backend *species[DUET_MOST_SPECIES];
    for (const duet_solver *each = solver; each; each = each->next) {
        const int k = coupling->species_count++;
        species[k] = each->backend;
        coupling->lifts[k] = each->problem->physics.lift;
        coupling->negligible[k] = each->problem->physics.scalar_reacts *
                                  exp2(round(log2(NEGLIGIBLE * each->problem->scales.scalar.margin)));
        coupling->unimportant[k] =
            fmax(coupling->negligible[k] * (coupling->is_stiff ? 1 : UNIMPORTANT), 1e-200);
    }
    return solver->backend->type->couple(species, coupling, err);
}

/* By how many steps the populations' reactions lag the present step. Rounding the times must not show. */
static double lag_of(const duet_solver *solver) {
    const double steps =
        (duet_solver_time(solver) - solver->reacted_until) / duet_units_of(solver->problem, solver->stage).dt;
    return round(1024 * steps) / 1024;
}

static int lead_of(const duet_solver *solver) { return solver->coupling_interval / 2; }

duet_status duet_start_coupling(duet_solver *solver, duet_error *err) {
    solver->reacted_until = duet_solver_time(solver);
    return solver->mesh.lattice.has_lift ? run(solver, &(duet_coupling){.task = DUET_START_LIFT}, err)
                                         : DUET_OK;
}

duet_status duet_couple_if_due(duet_solver *solver, duet_error *err) {
    const int interval = solver->coupling_interval;
    if (interval == 0 || solver->step % (uint64_t)interval != 0) return DUET_OK;
    const double steps = fmax(lag_of(solver) + lead_of(solver), 0);
    duet_coupling coupling = {.task = DUET_COUPLE,
                              .lag = steps,
                              .steps = steps,
                              .foresight = interval > 1 ? (interval + 1.0) / (2 * interval) : 0};
    if (coupling.steps > 0)
        solver->reacted_until =
            duet_solver_time(solver) + lead_of(solver) * duet_units_of(solver->problem, solver->stage).dt;
    return run(solver, &coupling, err);
}

duet_status duet_show_reactions(duet_solver *solver, duet_error *err) {
    if (!solver->problem->physics.chemistry || solver->coupling_interval == 0) return DUET_OK;
    const double lag = lag_of(solver), steps = fmax(lag, solver->coupling_interval - lead_of(solver));
    return run(solver, &(duet_coupling){.task = DUET_SHOW_REACTIONS, .lag = lag, .steps = steps}, err);
}

static duet_status find_reacting_wall(const void *context, size_t x, size_t y, unsigned walls, double *values,
                                      duet_error *err) {
    (void)err;
    const duet_problem *problem = context;
    const duet_geometry *geometry = &problem->geometry;
    for (int i = 1; duet_is_axis(i); i++) {
        if (!duet_bounces(walls, i)) continue;
        const duet_wall_link face = duet_way_to_wall((duet_link_place){(int)x, (int)y, i});
        const duet_crossing wall = duet_wall_crossing(geometry, face);
        const duet_condition *condition = duet_condition_of_wall(problem->spec, wall.shape);
        const int side = duet_ex(i)       ? (duet_ex(i) > 0 ? DUET_LEFT : DUET_RIGHT)
                         : duet_ey(i) > 0 ? DUET_BOTTOM
                                          : DUET_TOP;
        if (condition ? condition->surface == DUET_INERT_SURFACE
                      : !duet_side_reacts(problem->spec, side,
                                          duet_segment_at(problem->spec, side, duet_ex(i) ? y : x)))
            continue;
        values[0] += condition ? duet_face_area(geometry, face) : 1;
        values[1] += 1 / fmax(wall.fraction, DUET_NEAREST_WALL);
    }
    return DUET_OK;
}

duet_status duet_write_reacting_walls(duet_solver *solver, duet_error *err) {
    const duet_wall_arrays arrays = {DUET_REACTING_AREA, 2, find_reacting_wall, solver->problem,
                                     .is_thread_safe = true};
    return solver->mesh.lattice.has_surface_reactions ? duet_solver_write_walls(solver, &arrays, err)
                                                      : DUET_OK;
}

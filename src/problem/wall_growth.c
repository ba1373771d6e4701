#include "problem/wall_growth.h"

#include "base/memory.h"
#include "geometry/level_set.h"
#include "problem/species.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char PURPOSE[] = "the moving walls";

void duet_release_growth(duet_growth_state *state) {
    if (!state || --state->users > 0) return;
    free(state->first.solid);
    free(state->owners);
    free(state->levels);
    free(state->built);
    free(state->earlier);
    free(state);
}

void duet_add_up_solids(duet_growth_state *state) {
    const duet_geometry *g = &state->first;
    double all = 0, in_sample = 0;
    for (size_t y = 0; y < g->ny; y++) {
        const double *row = state->levels + y * g->nx;
        double sums[2] = {0, 0};
        for (size_t x = 0; x < g->nx; x++)
            sums[x >= g->sample_from[0] && x < g->sample_to[0]] += duet_solid_fraction(row[x]);
        all += sums[0] + sums[1];
        in_sample += y >= g->sample_from[1] && y < g->sample_to[1] ? sums[1] : 0;
    }
    state->memory.solid_cells = all;
    state->memory.sample_solid_cells = in_sample;
}

duet_status duet_follow_growth(duet_problem *problem, duet_growth_state *state, duet_error *err) {
    state->users += problem->growth != state;
    problem->growth = state;
    duet_geometry frame = state->first;
    frame.spec = problem->spec;
    return duet_geometry_of_levels(&frame, state->built, state->owners, &problem->geometry, err);
}

static duet_status make_state(duet_problem *problem, duet_error *err) {
    const duet_geometry *own = &problem->geometry;
    const size_t cells = own->nx * own->ny;
    duet_growth_state *state = problem->growth = duet_allocate(1, sizeof *state, PURPOSE, err);
    if (!state) return DUET_E_MEMORY;
    *state = (duet_growth_state){1, *own, .memory.permeability = NAN};
    state->first.shape_index = NULL;
    state->first.contour = NULL;
    state->first.solid = duet_allocate(cells, sizeof *own->solid, PURPOSE, err);
    state->owners = duet_allocate(cells, sizeof *state->owners, PURPOSE, err);
    state->levels = duet_allocate(cells, sizeof *state->levels, PURPOSE, err);
    state->built = duet_allocate(cells, sizeof *state->built, PURPOSE, err);
    if (!state->first.solid || !state->owners || !state->levels || !state->built) return DUET_E_MEMORY;
    memcpy(state->first.solid, own->solid, cells);
    DUET_TRY(duet_find_levels(own, state->levels, state->owners, err));
    DUET_TRY(duet_renew_levels(own, state->levels, &state->memory.wall_length, err));
    memcpy(state->built, state->levels, cells * sizeof *state->levels);
    duet_add_up_solids(state);
    return DUET_OK;
}

duet_status duet_begin_growth(duet_problem *problem, duet_growth_state *earlier, const double *built,
                              const double *owners, duet_error *err) {
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    const bool goes_on = earlier && earlier->first.nx * earlier->first.ny == cells &&
                         memcmp(earlier->first.solid, problem->geometry.solid, cells) == 0;
    if (!goes_on) DUET_TRY(make_state(problem, err));
    duet_growth_state *state = goes_on ? earlier : problem->growth;
    if (built) memcpy(state->built, built, cells * sizeof *built);
    for (size_t cell = 0; built && cell < cells; cell++) {
        const bool is_shape = owners[cell] >= 0 && owners[cell] < (double)problem->spec->geometry.shape_count;
        state->owners[cell] = is_shape ? (uint32_t)owners[cell] : DUET_IMAGE_OWNER;
    }
    duet_geometry_free(&problem->geometry);
    return duet_follow_growth(problem, state, err);
}

/* Until the next, no wall moves by more than this many cells, even beside fresh solute. */
uint64_t duet_look_spacing(const duet_problem *problem, double dt, uint64_t usual) {
    const double most_cells = 0.1, dx = problem->geometry.dx;
    const duet_problem *species = duet_species_problem(problem, problem->physics.growth.species);
    const double speed = fmin(species->survey.fastest_transfer + problem->scales.wall_reaction_speed * dx,
                              2 * species->survey.diffusivities.high / dx),
                 steps = most_cells * dx / (problem->growth->memory.reach * speed * dt);
    return steps < (double)usual ? 2 * (uint64_t)fmax(steps / 2, 1) : usual;
}

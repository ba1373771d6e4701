#include "sim/wall_budget.h"

#include "base/memory.h"
#include "problem/cells.h"
#include "problem/species.h"
#include "problem/wall_growth.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* By more than this share, no move of the walls dilutes a solute. */
static const double MOST_DILUTION = 0.2;

/* `side` is -1 for a column of the domain. The count of columns if there is none. */
static size_t column_of(const duet_sample *row, const duet_problem *species, int side, const char *ending) {
    char name[80];
    snprintf(name, sizeof name, "%s%s%s_%s", side < 0 ? "" : duet_side_names[side], side < 0 ? "" : ".",
             duet_own_species_name(species->spec), ending);
    size_t column = 0;
    while (column < row->count && strcmp(row->names[column], name) != 0) column++;
    return column;
}

static double value_of(const duet_sample *row, const duet_problem *species, int side, const char *ending) {
    const size_t column = column_of(row, species, side, ending);
    return column < row->count ? row->values[column] : 0;
}

static const duet_problem *solute_of(const duet_simulation *simulation) {
    return duet_species_problem(simulation->problem, simulation->problem->physics.growth.species);
}

static bool gives_or_takes(const duet_condition *condition) {
    return condition->scalar_kind != DUET_SCALAR_UNSET && condition->scalar_kind != DUET_SCALAR_REACTION;
}

static bool is_metered(const duet_problem *solute) {
    const duet_case *spec = solute->spec;
    const duet_chemistry *chemistry = solute->physics.chemistry;
    bool found = solute->survey.decays.high == 0 && !solute->physics.has_source &&
                 !gives_or_takes(&spec->geometry.condition) &&
                 !(solute->physics.scalar_reacts && chemistry->first_reaction[DUET_ON_WALLS] > 0);
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        found &= !gives_or_takes(&spec->geometry.shapes[i].condition);
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++)
            found &= side->segments[i].condition.surface != DUET_REACTIVE_SURFACE;
    return found && solute->physics.growth.volume_gain != 0;
}

/* Solute for each cell of solid. */
static double solute_per_cell(const duet_problem *problem) {
    return problem->geometry.dx * problem->geometry.dx / problem->physics.growth.volume_gain;
}

double duet_owed_solid(const duet_simulation *simulation) {
    const duet_problem *solute = solute_of(simulation);
    duet_growth_memory *memory = &simulation->problem->growth->memory;
    if (!is_metered(solute)) return NAN;
    double account =
        value_of(&simulation->row, solute, -1, "total") + memory->solid_cells * solute_per_cell(solute);
    for (int side = 0; side < DUET_SIDES; side++)
        account += value_of(&simulation->row, solute, side, "passed");
    if (memory->has_account == 0) memory->account = account;
    memory->has_account = 1;
    return (memory->account - account) / solute_per_cell(solute);
}

double *duet_foresee_totals(const duet_simulation *simulation, double time, duet_error *err) {
    const duet_sample *row = &simulation->row;
    double *totals = duet_allocate(row->count, sizeof *totals, "the totals", err);
    for (size_t i = 0; totals && i < row->count; i++) {
        if (!row->accumulates[i]) continue;
        char rate[128];
        snprintf(rate, sizeof rate, "%.*sflux", (int)(strlen(row->names[i]) - strlen("passed")),
                 row->names[i]);
        totals[i] = row->values[i] + time * duet_sample_value(row, rate);
    }
    return totals;
}

/* What is fed is known, so the sides that fluid leaves by take it; or else those that the solute diffuses
 * through. */
static void blame_sides(duet_simulation *simulation, double amount) {
    const duet_problem *solute = solute_of(simulation);
    const duet_sample *row = &simulation->row;
    double weights[DUET_SIDES] = {0}, all = 0;
    for (int by_flux = 0; by_flux < 2 && all == 0; by_flux++) {
        for (int side = 0; side < DUET_SIDES; side++) {
            char name[32];
            snprintf(name, sizeof name, "%s.flow_rate", duet_side_names[side]);
            const double flux = fabs(value_of(row, solute, side, "flux"));
            all += weights[side] = by_flux || duet_sample_value(row, name) > 0 ? flux : 0;
        }
    }
    for (int side = 0; side < DUET_SIDES; side++) {
        /* A side that hardly passes any cannot have passed it, so the solid makes it up at its next move. */
        if (weights[side] == 0 ||
            all < 0.1 * fabs(simulation->problem->growth->memory.last_uptake * solute_per_cell(solute)))
            continue;
        simulation->problem->growth->earlier[column_of(row, solute, side, "passed")] +=
            amount * weights[side] / all;
    }
}

static duet_status take_row_again(duet_simulation *simulation, duet_error *err) {
    simulation->row_is_current = false;
    return duet_update_row(simulation, err);
}

duet_status duet_carry_totals(duet_simulation *simulation, const double *totals, bool has_leapt,
                              duet_error *err) {
    duet_growth_state *state = simulation->problem->growth;
    const duet_sample *row = &simulation->row;
    state->earlier_count = 0;
    DUET_TRY(take_row_again(simulation, err));
    free(state->earlier);
    if (!(state->earlier = duet_allocate(row->count, sizeof *state->earlier, "the totals", err)))
        return DUET_E_MEMORY;
    state->earlier_count = row->count;
    for (size_t i = 0; i < row->count; i++)
        state->earlier[i] = row->accumulates[i] ? totals[i] - row->values[i] : 0;
    DUET_TRY(take_row_again(simulation, err));
    const double owed = duet_owed_solid(simulation);
    if (!has_leapt || isnan(owed)) return DUET_OK;
    blame_sides(simulation, owed * solute_per_cell(simulation->problem));
    return take_row_again(simulation, err);
}

duet_status duet_keep_amounts(const duet_simulation *simulation, const duet_problem *next, duet_error *err) {
    const size_t cells = next->geometry.nx * next->geometry.ny;
    for (const duet_problem *each = next; each; each = each->next) {
        const bool is_solute = each->physics.species == each->physics.growth.species;
        if (!is_solute && !each->physics.scalar_reacts) continue;
        double *values = duet_given_values(&next->given, duet_own_species_name(each->spec)), amount = 0;
        duet_cells capacity;
        const duet_status status = duet_capacity_cells(each, &capacity, err);
        for (size_t cell = 0; status == DUET_OK && cell < cells; cell++)
            amount += next->geometry.solid[cell] ? 0 : duet_cells_at(capacity, cell) * values[cell];
        free(capacity.values);
        DUET_TRY(status);
        const double owed = is_solute ? duet_owed_solid(simulation) * solute_per_cell(next) : 0,
                     factor = (value_of(&simulation->row, each, -1, "total") + (isnan(owed) ? 0 : owed)) /
                              (amount * next->geometry.dx * next->geometry.dx);
        for (size_t cell = 0; cell < cells && fabs(factor - 1) < MOST_DILUTION; cell++)
            values[cell] *= factor;
    }
    return DUET_OK;
}

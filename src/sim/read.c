/* What can be read of a simulation. */
#include "sim/simulation.h"

#include "base/c_locale.h"
#include "case/density.h"
#include "darcy/seepage.h"
#include "measure/drops.h"
#include "problem/conductors.h"
#include "problem/estimate.h"
#include "problem/wall_growth.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

duet_field_info duet_simulation_field(const duet_simulation *simulation, size_t index) {
    const duet_problem *problem = simulation->problem;
    if (index >= problem->physics.field_count) return (duet_field_info){0};
    const duet_field *field = &problem->physics.fields[index];
    const char *units = problem->spec->flow.per_density ? duet_units_per_density(field->si_units) : NULL;
    if (units)
        return (duet_field_info){field->name, units,
                                 field->name_per_density ? field->name_per_density : field->long_name};
    return (duet_field_info){field->name, problem->spec->si ? field->si_units : "1", field->long_name};
}

duet_status duet_make_readable(duet_simulation *simulation, duet_error *err) {
    if (!simulation->is_running) DUET_TRY(duet_check_idle(simulation, err));
    if (simulation->is_examined && !duet_is_preliminary(simulation)) return DUET_OK;
    if (simulation->is_running)
        return duet_fail(err, DUET_E_INPUT,
                         "an observer can read only the steps of the last stage that it is shown.");
    return duet_simulation_advance(simulation, 0, NULL, err);
}

static duet_status check_count(const duet_geometry *geometry, const char *name, size_t count,
                               duet_error *err) {
    if (count == geometry->nx * geometry->ny) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT, "%s has %zu x %zu values, not %zu.", name, geometry->nx, geometry->ny,
                     count);
}

duet_status duet_find_stored(const duet_simulation *simulation, const char *name, size_t count,
                             const duet_field **field, duet_error *err) {
    const duet_physics *physics = &simulation->problem->physics;
    if ((*field = duet_field_named(physics, name)))
        return check_count(&simulation->problem->geometry, name, count, err);
    duet_text names = {0};
    for (size_t i = 0; i < physics->field_count; i++)
        duet_text_add(&names, "%s%s", i ? ", " : "", physics->fields[i].name);
    duet_error_set(err, "there is no field \"%.200s\" to read or write. This case has %s.", name,
                   names.data ? names.data : "others");
    free(names.data);
    return DUET_E_INPUT;
}

duet_status duet_simulation_read(duet_simulation *simulation, const char *field, double *values, size_t count,
                                 duet_error *err) {
    const duet_geometry *geometry = &simulation->problem->geometry;
    if (strcmp(field, "solid") == 0) {
        DUET_TRY(check_count(geometry, field, count, err));
        for (size_t cell = 0; cell < count; cell++) values[cell] = geometry->solid[cell] != DUET_CELL_FLUID;
        return DUET_OK;
    }
    const duet_field *row;
    DUET_TRY(duet_find_stored(simulation, field, count, &row, err));
    DUET_TRY(duet_make_readable(simulation, err));
    DUET_TRY(duet_solver_output_rows(simulation->solver, row, (duet_interval){0, geometry->ny}, values,
                                     sizeof *values, err));
    const uint8_t *is_empty = duet_geometry_of_field(simulation->problem, row)->solid;
    for (size_t cell = 0; cell < count && !row->on_host; cell++)
        if (is_empty[cell]) values[cell] = NAN;
    return DUET_OK;
}

/* A rebuilt lattice counts from 0 again. Its columns are mostly where they were. */
static void add_earlier_totals(duet_sample *row, const duet_sample *before) {
    for (size_t i = 0; i < row->count && before->count > 0; i++) {
        if (!row->accumulates[i]) continue;
        const bool in_place = i < before->count && strcmp(before->names[i], row->names[i]) == 0;
        const double total = in_place ? before->values[i] : duet_sample_value(before, row->names[i]);
        if (!isnan(total)) row->values[i] += total;
    }
}

static duet_status take_row(duet_simulation *simulation, bool skips_drops, duet_error *err) {
    if (simulation->row_is_current && (skips_drops || !simulation->row.skips_drops)) return DUET_OK;
    simulation->row.skips_drops = skips_drops;
    simulation->row_is_current = false;
    DUET_TRY(duet_sample_take(&simulation->row, simulation->solver, &simulation->totals, err));
    add_earlier_totals(&simulation->row, &simulation->row_before_rebuild);
    const duet_growth_state *growth = simulation->problem->growth;
    for (size_t i = 0; growth && growth->earlier_count == simulation->row.count && i < growth->earlier_count;
         i++)
        simulation->row.values[i] += growth->earlier[i];
    simulation->has_row = simulation->row_is_current = true;
    return DUET_OK;
}

duet_status duet_update_row(duet_simulation *simulation, duet_error *err) {
    const duet_solver *solver = simulation->solver;
    const duet_schedule *schedule = &simulation->schedule;
    const bool skips_drops = duet_has_drops(solver) && duet_is_row(schedule, solver->step) &&
                             !duet_row_counts_drops(&solver->problem->geometry, schedule->series_every,
                                                    schedule->steps_before + solver->step);
    return take_row(simulation, skips_drops, err);
}

duet_status duet_complete_row(duet_simulation *simulation, duet_error *err) {
    return take_row(simulation, false, err);
}

duet_status duet_simulation_row(duet_simulation *simulation, duet_series_row *row, duet_error *err) {
    DUET_TRY(duet_make_readable(simulation, err));
    DUET_TRY(duet_update_row(simulation, err));
    *row = (duet_series_row){simulation->row.count, (const char *const *)simulation->row.names,
                             simulation->row.values};
    return DUET_OK;
}

/* The fluxes themselves give it exactly, where the sample is the whole domain. */
static duet_status darcy_permeability(duet_solver *solver, duet_permeability *out, duet_error *err) {
    const duet_problem *problem = solver->problem;
    const duet_geometry *geometry = &problem->geometry;
    if (problem->spec->well_count > 0 || problem->physics.aquifer.recharge || duet_stores_fluid(problem))
        return DUET_OK;
    DUET_TRY(duet_solver_permeability(solver, out, err));
    const bool is_whole = geometry->sample_to[0] - geometry->sample_from[0] == geometry->nx &&
                          geometry->sample_to[1] - geometry->sample_from[1] == geometry->ny;
    if (!is_whole || !(out->value > 0)) return DUET_OK;
    double exact;
    DUET_TRY(duet_seepage_permeability(solver, duet_is_driven(problem, 1), &exact, err));
    if (exact > 0) out->value = exact;
    return DUET_OK;
}

duet_status duet_simulation_permeability(duet_simulation *simulation, duet_permeability *out,
                                         duet_error *err) {
    *out = (duet_permeability){.value = NAN};
    DUET_EACH_MODEL (model, &simulation->problem->physics)
        if (model->permeability && isnan(out->value)) out->value = model->permeability(simulation->problem);
    if (!isnan(out->value) || simulation->totals.diverged || duet_is_preliminary(simulation)) return DUET_OK;
    return simulation->solver->stage->solves_flow ? darcy_permeability(simulation->solver, out, err)
                                                  : duet_solver_permeability(simulation->solver, out, err);
}

static duet_status permeability_or_warning(duet_simulation *simulation, double *value, duet_error *err) {
    duet_permeability found;
    DUET_TRY(duet_simulation_permeability(simulation, &found, err));
    if (found.withheld)
        duet_note(simulation->notes, DUET_WARNING, "there is no permeability: %s", found.withheld);
    *value = found.value;
    return DUET_OK;
}

duet_status duet_simulation_quantity(duet_simulation *simulation, const char *name, double *value,
                                     duet_error *err) {
    DUET_IN_C_LOCALE;
    if (strcmp(name, "porosity") == 0 && !simulation->problem->growth) {
        *value = simulation->problem->survey.porosity;
        return DUET_OK;
    }
    duet_series_row row;
    DUET_TRY(duet_simulation_row(simulation, &row, err));
    if (strcmp(name, "drops") == 0) DUET_TRY(duet_complete_row(simulation, err));
    if (strcmp(name, "permeability") == 0) return permeability_or_warning(simulation, value, err);
    const char *nearest = duet_edit_distance(name, "permeability") < duet_edit_distance(name, "porosity")
                              ? "permeability"
                              : "porosity";
    for (size_t i = 0; i < row.count; i++) {
        if (strcmp(row.names[i], name) != 0) continue;
        *value = row.values[i];
        return DUET_OK;
    }
    for (size_t i = 0; i < row.count; i++)
        if (duet_edit_distance(name, row.names[i]) < duet_edit_distance(name, nearest))
            nearest = row.names[i];
    return duet_fail(err, DUET_E_INPUT, "this case has no quantity \"%.200s\". The nearest is %s.", name,
                     nearest);
}

#include "sim/rebuild.h"

#include "base/c_locale.h"
#include "base/memory.h"
#include "problem/conductors.h"
#include "problem/wall_growth.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The new lattice is made beside the old one, so a failure changes nothing. Ranks hold one lattice at a time,
 * and so cannot do this. Destroy *next whatever the status. */
static duet_status make_next(const duet_simulation *simulation, const duet_case *spec,
                             duet_initial_state *initial, duet_simulation **next, duet_error *err) {
    DUET_IN_C_LOCALE;
    DUET_TRY(duet_simulation_plan(spec, &simulation->engine, initial, simulation->notes, next, err));
    (*next)->is_settling = true;
    return duet_simulation_begin(*next, err);
}

static void swap(duet_simulation *simulation, duet_simulation *next, duet_sample *totals) {
    next->row_before_rebuild = *totals;
    next->row_is_current = false;
    if (next->problem->growth) duet_forget_looks(next->problem->growth, duet_solver_time(next->solver));
    *totals = (duet_sample){0};
    next->is_settling = false;
    const duet_simulation old = *simulation;
    *simulation = *next;
    *next = old;
}

/* Gives each solid cell the values of the nearest fluid one, in case the new geometry opens it. */
static duet_status extend_into_solids(const duet_problem *problem, const duet_given_fields *given,
                                      duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    const uint8_t *is_empty[DUET_MAX_FIELDS];
    for (size_t k = 0; k < given->count; k++)
        is_empty[k] =
            duet_geometry_of_field(problem, duet_field_named(&problem->physics, given->items[k].name))->solid;
    const size_t cells = geometry->nx * geometry->ny;
    size_t *queue = duet_allocate(cells, sizeof *queue, "a rebuild", err), count = 0;
    bool *is_set = duet_allocate(cells, sizeof *is_set, "a rebuild", err);
    const duet_status status = queue && is_set ? DUET_OK : DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells && status == DUET_OK; cell++)
        if ((is_set[cell] = !geometry->solid[cell])) queue[count++] = cell;
    for (size_t done = 0; done < count && count < cells; done++) {
        const size_t cell = queue[done];
        for (int i = 1; duet_is_axis(i); i++) {
            const size_t next = duet_geometry_neighbour(geometry, cell, duet_ex(i), duet_ey(i));
            if (next == SIZE_MAX || is_set[next]) continue;
            is_set[next] = true;
            queue[count++] = next;
            for (size_t k = 0; k < given->count; k++)
                if (is_empty[k][next]) given->items[k].values[next] = given->items[k].values[cell];
        }
    }
    free(queue);
    free(is_set);
    return status;
}

duet_status duet_take_present_state(duet_simulation *simulation, duet_initial_state *out, duet_error *err) {
    const duet_problem *problem = simulation->problem;
    out->growth = problem->growth;
    const duet_physics *physics = &problem->physics;
    const duet_state state = duet_simulation_state(simulation);
    const bool has_reference = duet_carried_field(physics) && physics->fluid_count == 1;
    out->start = (duet_start_point){true, state.step, .time = state.time};
    for (size_t i = 0; i < DUET_MOST_SPECIES; i++) out->start.scalar_references[i] = NAN;
    for (const duet_problem *each = problem; each && has_reference; each = each->next)
        out->start.scalar_references[each->physics.species] = each->scales.scalar_reference;
    out->given = (duet_given_fields){state.nx, state.ny, .count = 0};
    for (const duet_field *field = physics->fields; field != physics->fields + physics->field_count;
         field++) {
        if (!field->initial) continue;
        double *values = duet_give_field(&out->given, field->name, err);
        if (!values) return DUET_E_MEMORY;
        DUET_TRY(duet_solver_output_rows(simulation->solver, field, (duet_interval){0, state.ny}, values,
                                         sizeof *values, err));
    }
    return extend_into_solids(problem, &out->given, err);
}

static duet_status take_initial_state(const duet_problem *problem, duet_initial_state *out, duet_error *err) {
    const duet_given_fields *given = &problem->given;
    out->start = problem->start;
    out->given = (duet_given_fields){problem->geometry.nx, problem->geometry.ny, .count = 0};
    for (size_t i = 0; i < given->count; i++) {
        double *values = duet_give_field(&out->given, given->items[i].name, err);
        if (!values) return DUET_E_MEMORY;
        memcpy(values, given->items[i].values, given->nx * given->ny * sizeof *values);
    }
    return DUET_OK;
}

static duet_status give(const duet_problem *problem, const duet_field *field, const double *values,
                        duet_given_fields *given, duet_error *err) {
    double *copy = duet_give_field(given, field->name, err);
    for (size_t cell = 0; copy && cell < given->nx * given->ny; cell++)
        copy[cell] = duet_geometry_of_field(problem, field)->solid[cell] ? 0 : values[cell];
    return copy ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_start_again_with(duet_simulation *simulation, const duet_field *field, const double *values,
                                  duet_error *err) {
    duet_initial_state initial = {0};
    duet_simulation *next = NULL;
    duet_status status = take_initial_state(simulation->problem, &initial, err);
    if (status == DUET_OK) status = give(simulation->problem, field, values, &initial.given, err);
    if (status == DUET_OK) status = make_next(simulation, simulation->problem->spec, &initial, &next, err);
    if (status == DUET_OK) swap(simulation, next, &simulation->row_before_rebuild);
    duet_simulation_destroy(next);
    duet_given_fields_free(&initial.given);
    return status;
}

/* A scalar that has only had one value, far from all that it now gets, never had a reference that meant
 * anything. */
static bool outdates_reference(const duet_problem *problem, const duet_field_change *change) {
    if (!change->field->is_carried || duet_range_width(problem->survey.scalars) > 0) return false;
    const duet_range range =
        duet_cells_range(&problem->geometry, (duet_cells){.values = (double *)change->after}, NULL);
    const double width = duet_range_width(range), reference = problem->scales.scalar_reference;
    return reference < range.low - width || reference > range.high + width;
}

static duet_status go_on_in(duet_simulation *simulation, duet_simulation *next,
                            const duet_field_change *change, const duet_observer *observer, duet_error *err) {
    simulation->is_running = true;
    const duet_status status = duet_simulation_advance(next, 0, observer, err);
    simulation->is_running = false;
    DUET_TRY(status);
    simulation->failure = duet_solver_inherit(next->solver, simulation->solver, change, &simulation->cause);
    DUET_TRY(duet_check_idle(simulation, err));
    DUET_TRY(duet_set_compressed_scalar(
        next->solver, duet_compression_of(simulation->solver, duet_counted_compression), err));
    swap(simulation, next, &simulation->row);
    return DUET_OK;
}

static duet_status rebuild(duet_simulation *simulation, const duet_case *spec,
                           const duet_field_change *change, const duet_observer *observer, duet_error *err) {
    duet_initial_state initial = {0};
    duet_simulation *next = NULL;
    DUET_TRY(duet_simulation_advance(simulation, 0, NULL, err)); /* which refuses one that has diverged */
    DUET_TRY(duet_update_row(simulation, err));
    duet_status status = duet_take_present_state(simulation, &initial, err);
    if (status == DUET_OK && change) {
        if (outdates_reference(duet_species_solver(simulation->solver, change->field->species)->problem,
                               change))
            initial.start.scalar_references[change->field->species] = NAN;
        status = give(simulation->problem, change->field, change->after, &initial.given, err);
    }
    if (status == DUET_OK) status = make_next(simulation, spec, &initial, &next, err);
    if (status == DUET_OK) status = go_on_in(simulation, next, change, observer, err);
    duet_simulation_destroy(next);
    duet_given_fields_free(&initial.given);
    return status;
}

duet_status duet_rebuild_with(duet_simulation *simulation, const duet_field_change *change, duet_error *err) {
    return rebuild(simulation, simulation->problem->spec, change, NULL, err);
}

duet_status duet_simulation_rebuild(duet_simulation *simulation, const duet_case *spec,
                                    const duet_observer *observer, duet_error *err) {
    DUET_TRY(duet_check_reads_no_result(spec, err));
    if (spec->si != simulation->problem->spec->si)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: a rebuild keeps the system of units. Give lattice.dx in both cases, or in neither.",
            spec->path);
    if (spec->flow.per_density != simulation->problem->spec->flow.per_density)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: a rebuild keeps the units of the pressure. Give flow.density in both cases, or in neither.",
            spec->path);
    return rebuild(simulation, spec, NULL, observer, err);
}

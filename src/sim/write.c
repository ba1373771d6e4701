/* Writing a field of a simulation. */
#include "sim/rebuild.h"

#include "base/c_locale.h"
#include "base/memory.h"
#include "case/density.h"
#include "problem/conductors.h"
#include "sim/scalar_control.h"
#include "sim/shocks.h"
#include "sim/watch.h"

#include <math.h>
#include <stdlib.h>

static const double LARGEST_VALUE = 1e30; /* single precision holds it, and sums of it */
static const double TOLERATED_EXCESS = 1.5;

static duet_status find_range(const duet_geometry *geometry, const duet_field *field, const double *values,
                              duet_range *range, duet_error *err) {
    const bool is_bounded = duet_range_width(field->allowed) > 0;
    *range = duet_empty_range();
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++) {
        if (geometry->solid[cell]) continue;
        const double value = values[cell];
        if (!(fabs(value) <= LARGEST_VALUE) ||
            (is_bounded && (value < field->allowed.low || value > field->allowed.high)))
            return duet_fail(err, DUET_E_INPUT,
                             "%s cannot be %g, as it is in the fluid cell (%zu, %zu): it is the %s.",
                             field->name, value, cell % geometry->nx, cell / geometry->nx, field->long_name);
        duet_range_add(range, value);
    }
    return DUET_OK;
}

/* Whether the time step and the offsets, which were chosen for what the case leads to, suit these values too.
 */
static bool was_planned_for(const duet_simulation *simulation, const duet_field *field, duet_range range) {
    const duet_problem *problem = simulation->problem;
    const double offset = field->conversion(problem, field).offset;
    const duet_range scalars = simulation->planned_scalars;
    const double planned = field->is_carried              ? fmax(scalars.high - offset, offset - scalars.low)
                           : field->array == DUET_DENSITY ? problem->survey.pressure_spread
                                                          : problem->survey.peak_speed;
    return fmax(range.high - offset, offset - range.low) <= TOLERATED_EXCESS * planned;
}

/* What was found of the step and of the way to it no longer holds. */
static void forget_step(duet_simulation *simulation) {
    simulation->is_examined = false;
    duet_forget_changes(&simulation->steadiness);
    for (size_t i = 0; i < DUET_MOST_MODELS; i++) simulation->memories[i].has_mark = false;
    simulation->has_row = false;
    duet_forget_the_way(simulation);
}

static duet_status change_in_place(duet_simulation *simulation, const duet_field_change *change,
                                   duet_range range, duet_error *err) {
    const duet_compression compressed = duet_compression_of(simulation->solver, duet_compressed_scalar);
    if (change->field->is_carried) DUET_TRY(duet_make_room_for(simulation, range, err));
    DUET_TRY(duet_solver_change(simulation->solver, change, err));
    return duet_set_compressed_scalar(simulation->solver, compressed, err);
}

static duet_status change_field(duet_simulation *simulation, const duet_field_change *change,
                                duet_range range, duet_error *err) {
    const duet_field *field = change->field;
    const duet_geometry *geometry = duet_geometry_of_field(simulation->problem, field);
    bool differs = false;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny && !differs; cell++)
        differs = !geometry->solid[cell] && change->after[cell] != change->before[cell];
    if (!differs) return DUET_OK;
    const bool was_foreseen =
        simulation->solver->stage->solves_flow && simulation->problem->physics.is_buoyant;
    if (field->shapes_interface || field->is_dissolved || was_foreseen ||
        simulation->solver->mesh.lattice.leads_species || !duet_solver_steps(simulation->solver, field) ||
        !was_planned_for(simulation, field, range))
        return duet_rebuild_with(simulation, change, err);

    simulation->failure = change_in_place(simulation, change, range, &simulation->cause);
    forget_step(simulation);
    if (field->is_carried) duet_range_join(&simulation->problem->survey.scalars, range);

    return duet_check_idle(simulation, err);
}

duet_status duet_simulation_write(duet_simulation *simulation, const char *field, const double *values,
                                  size_t count, duet_error *err) {
    DUET_IN_C_LOCALE;
    const duet_field *row;
    duet_range range;
    DUET_TRY(duet_check_idle(simulation, err));
    DUET_TRY(duet_find_stored(simulation, field, count, &row, err));
    if (!row->initial)
        return duet_fail(err, DUET_E_INPUT, "%s follows from this case's other fields. Write those.", field);
    const duet_problem *problem = simulation->problem;
    if (duet_is_darcy_flow(problem) && !row->is_carried &&
        (row->array != DUET_DENSITY || !duet_stores_fluid(problem)))
        return duet_fail(err, DUET_E_INPUT,
                         "%s follows from Darcy's law. Only the scalar can be written, and the pressure "
                         "where there is storage.",
                         field);
    DUET_TRY(find_range(duet_geometry_of_field(simulation->problem, row), row, values, &range, err));
    if (simulation->problem->spec->flow.per_density && duet_units_per_density(row->si_units) &&
        (range.low != 0 || range.high != 0))
        return duet_ask_for_density("a written pressure other than 0", err);
    if (!duet_has_stepped(simulation)) return duet_start_again_with(simulation, row, values, err);

    DUET_TRY(duet_simulation_advance(simulation, 0, NULL, err)); /* which refuses one that has diverged */
    if (!duet_solver_steps(simulation->solver, row) && problem->physics.freezing != DUET_FREEZES &&
        !duet_is_darcy_flow(problem))
        return duet_fail(err, DUET_E_INPUT,
                         "%s cannot be written, since the flow is frozen. A rebuild lets it settle again.",
                         field);
    double *before = duet_allocate(count, sizeof *before, "a field", err);
    duet_status status = before ? duet_simulation_read(simulation, field, before, count, err) : DUET_E_MEMORY;
    if (status == DUET_OK)
        status = change_field(simulation, &(duet_field_change){row, before, values}, range, err);
    free(before);
    return status;
}

#include "measure/sample.h"

#include "base/memory.h"
#include "measure/drops.h"
#include "measure/fluids.h"
#include "measure/probes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    duet_sample *sample;
    size_t next;
    duet_error *err;
} writer;

static duet_status add_column(duet_sample *sample, const char *owner, const char *name, duet_error *err) {
    char **names = duet_grow(sample->names, sample->count, &sample->capacities[0], sizeof *names, err);
    if (!names) return DUET_E_MEMORY;
    sample->names = names;
    double *values = duet_grow(sample->values, sample->count, &sample->capacities[1], sizeof *values, err);
    if (!values) return DUET_E_MEMORY;
    sample->values = values;
    bool *flags = duet_grow(sample->accumulates, sample->count, &sample->capacities[2], sizeof *flags, err);
    if (!flags) return DUET_E_MEMORY;
    sample->accumulates = flags;
    names[sample->count] = duet_format(err, "%s%s%s", owner ? owner : "", owner ? "." : "", name);
    if (!names[sample->count]) return DUET_E_MEMORY;
    sample->count++;
    return DUET_OK;
}

static duet_status put(writer *w, const char *owner, const char *name, double value) {
    if (w->next == w->sample->count) DUET_TRY(add_column(w->sample, owner, name, w->err));
    w->sample->values[w->next++] = value + 0.0; /* never -0 */
    return DUET_OK;
}

static duet_status put_table(writer *w, const duet_column *table, unsigned of, const char *owner,
                             const duet_gauge *gauge) {
    for (const duet_column *column = table; column->name; column++) {
        if (!(column->of & of) || (column->applies && !column->applies(gauge))) continue;
        DUET_TRY(put(w, owner, column->name, column->value(gauge, column->index)));
        w->sample->accumulates[w->next - 1] = column->accumulates;
    }
    return DUET_OK;
}

static duet_status put_columns(writer *w, unsigned of, const char *owner, duet_gauge gauge,
                               const duet_reading *reading) {
    gauge.reading = reading;
    DUET_EACH_MODEL (model, &gauge.problem->physics)
        if (model->columns && duet_takes_part(model, gauge.solver->stage))
            DUET_TRY(put_table(w, model->columns, of, owner, &gauge));
    return DUET_OK;
}

static duet_status put_point(writer *w, duet_solver *solver, const duet_probe *probe) {
    const duet_physics *physics = &solver->problem->physics;
    for (const duet_field *field = physics->fields; field != physics->fields + physics->field_count;
         field++) {
        if (!field->at_probes || (field->is_carried && !solver->stage->steps_g)) continue;
        double value;
        DUET_TRY(duet_probe_value(solver, probe, field, &value, w->err));
        DUET_TRY(put(w, probe->name, field->name, value));
    }
    return DUET_OK;
}

static duet_status put_all(writer *w, duet_solver *solver, duet_gauge gauge, const duet_reading *readings) {
    const duet_case *spec = solver->problem->spec;
    DUET_TRY(put_columns(w, DUET_OF_DOMAIN, NULL, gauge, &readings[duet_reaction_meter(spec)]));
    for (int side = 0; side < DUET_SIDES; side++)
        if (!spec->sides[side].periodic)
            DUET_TRY(put_columns(w, DUET_OF_PASSAGE, duet_side_names[side], gauge, &readings[side]));
    for (size_t i = 0; i < spec->geometry.shape_count; i++) {
        duet_gauge of_shape = gauge;
        of_shape.shape = &spec->geometry.shapes[i];
        if (of_shape.shape->name)
            DUET_TRY(put_columns(w, DUET_OF_SHAPE, of_shape.shape->name, of_shape,
                                 &readings[duet_shape_meter(spec, i)]));
    }
    for (size_t i = 0; i < spec->probe_count; i++) {
        const duet_probe *probe = &spec->probes[i];
        DUET_TRY(probe->kind == DUET_POINT
                     ? put_point(w, solver, probe)
                     : put_columns(w, DUET_OF_PASSAGE, probe->name, gauge, &readings[duet_probe_meter(i)]));
    }
    for (size_t i = 0; i < spec->well_count; i++) {
        const duet_reading *reading = &readings[duet_well_meter(spec, i)];
        double head;
        DUET_TRY(solver->work.well_head(solver, i, &head, w->err));
        DUET_TRY(put(w, spec->wells[i].name, "head", head));
        DUET_TRY(put_columns(w, DUET_OF_WELL, spec->wells[i].name, gauge, reading));
    }
    return DUET_OK;
}

/* The lattice fluid is slightly compressible. What it has stored, a real fluid would have passed on through
 * the pressure sides, and the scalar's offset with it; crediting them with that closes the scalar's budget.
 */
static void credit_pressure_sides(const duet_gauge *gauge, duet_reading *readings) {
    const duet_problem *problem = gauge->problem;
    const duet_range *pressures = problem->survey.pressures;
    const double stored = duet_stored_volume(problem, gauge->sums);
    const int sides = duet_count_pressure_sides(problem);
    for (int side = 0; side < DUET_SIDES; side++)
        if (!duet_range_is_empty(pressures[side]))
            readings[side].scalar_passed +=
                (problem->scales.scalar_offset * stored - problem->scales.first_compressed) / sides;
}

/* A frozen flow keeps the slight imbalance that it had when it settled. A real one would have passed that on,
 * with the scalar's offset, through its outlets. */
static void credit_outlets(const duet_gauge *gauge, duet_reading *readings) {
    const duet_scales *scales = &gauge->problem->scales;
    double net = 0, outflow = 0;
    for (int side = 0; side < DUET_SIDES; side++) {
        net += readings[side].volume;
        outflow += fmax(readings[side].volume, 0);
    }
    if (outflow == 0 || gauge->problem->survey.has_permeable_shape) return;
    const double steps =
        (double)gauge->solver->step + scales->skipped_steps - scales->freezing.time / gauge->units.dt;
    for (int side = 0; side < DUET_SIDES; side++)
        readings[side].scalar_passed -=
            scales->scalar_offset * net * steps * fmax(readings[side].volume, 0) / outflow;
}

static double imbalance_of(const duet_reading *sides) {
    double net = 0, gross = 0;
    for (int side = 0; side < DUET_SIDES; side++) {
        net += sides[side].volume;
        gross += sides[side].gross_volume;
    }
    return gross > 0 ? 2 * fabs(net) / (gross + fabs(net)) : 0;
}

static void balance_scalar(duet_sample *sample, const duet_gauge *gauge, const duet_reading *readings) {
    const duet_row_sums *sums = gauge->sums;
    sample->scalar_account = sums->scalar + duet_counted_compression(gauge->problem, sums);
    sample->scalar_turnover =
        fmax(fabs(sums->scalar), sqrt((double)gauge->problem->geometry.fluid_cells * sums->scalar_squared));
    const duet_case *spec = gauge->problem->spec;
    for (size_t i = 0; i < DUET_SIDES + spec->well_count; i++) {
        const double passed =
            readings[i < DUET_SIDES ? i : duet_well_meter(spec, i - DUET_SIDES)].scalar_passed;
        sample->scalar_account += passed;
        sample->scalar_turnover = fmax(sample->scalar_turnover, fabs(passed));
    }
}

duet_status duet_sample_take(duet_sample *sample, duet_solver *solver, const duet_totals *totals,
                             duet_error *err) {
    const duet_problem *problem = solver->problem;
    duet_gauge gauge = {solver, problem, duet_units_of(problem, solver->stage), .sums = &totals->sums};
    if (duet_has_drops(solver)) DUET_TRY(duet_gauge_fluids(solver, !sample->skips_drops, &gauge, err));
    DUET_TRY(solver->backend->type->move_tallies(solver->backend, solver->tallies, DUET_TO_HOST, err));
    duet_reading *readings =
        duet_allocate(duet_meter_count(problem->spec), sizeof *readings, "the meters", err);
    if (!readings) return DUET_E_MEMORY;
    duet_meters_read(&solver->mesh.meters, problem->spec, solver->tallies,
                     problem->scales.pressure_offset / gauge.units.pressure, readings);
    const bool was_on_lattice = solver->stage->steps_g && !solver->stage->solves_flow;
    if (was_on_lattice && duet_flow_stage(&problem->physics)->steps_g && solver->step > 0)
        credit_pressure_sides(&gauge, readings);
    if (was_on_lattice && !solver->stage->steps_f) credit_outlets(&gauge, readings);
    sample->imbalance = imbalance_of(readings);
    sample->step = duet_solver_step(solver);
    balance_scalar(sample, &gauge, readings);
    const duet_status status = put_all(&(writer){sample, 0, err}, solver, gauge, readings);
    free(readings);
    return status;
}

void duet_sample_free(duet_sample *sample) {
    for (size_t i = 0; i < sample->count; i++) free(sample->names[i]);
    free(sample->names);
    free(sample->values);
    free(sample->accumulates);
    *sample = (duet_sample){0};
}

double duet_sample_value(const duet_sample *sample, const char *name) {
    for (size_t i = 0; i < sample->count; i++)
        if (strcmp(sample->names[i], name) == 0) return sample->values[i];
    return NAN;
}

#include "measure/sample.h"

#include "base/memory.h"
#include "measure/drops.h"
#include "measure/fluids.h"
#include "measure/probes.h"
#include "problem/species.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    duet_sample *sample;
    size_t next;
    duet_error *err;
    size_t species_count;
    duet_gauge gauges[DUET_MOST_SPECIES];
    duet_reading *readings; /* of each species in turn */
} writer;

/* What a group of columns is of. */
typedef struct {
    unsigned of;
    const char *name;
    size_t meter;
    const duet_shape *shape;
} owner;

static duet_status add_column(duet_sample *sample, const char *prefix, const char *name, duet_error *err) {
    char **names = duet_grow(sample->names, sample->count, &sample->capacities[0], sizeof *names, err);
    if (!names) return DUET_E_MEMORY;
    sample->names = names;
    double *values = duet_grow(sample->values, sample->count, &sample->capacities[1], sizeof *values, err);
    if (!values) return DUET_E_MEMORY;
    sample->values = values;
    bool *flags = duet_grow(sample->accumulates, sample->count, &sample->capacities[2], sizeof *flags, err);
    if (!flags) return DUET_E_MEMORY;
    sample->accumulates = flags;
    names[sample->count] = duet_format(err, "%s%s%s", prefix ? prefix : "", prefix ? "." : "", name);
    if (!names[sample->count]) return DUET_E_MEMORY;
    sample->count++;
    return DUET_OK;
}

static duet_status put(writer *w, const char *prefix, const char *name, double value) {
    if (w->next == w->sample->count) DUET_TRY(add_column(w->sample, prefix, name, w->err));
    w->sample->values[w->next++] = value + 0.0; /* never -0 */
    return DUET_OK;
}

static duet_status put_table(writer *w, const duet_model *model, owner whose, size_t species) {
    duet_gauge gauge = w->gauges[species];
    const duet_case *spec = gauge.problem->spec;
    gauge.reading = &w->readings[species * duet_meter_count(spec) + whose.meter];
    gauge.shape = whose.shape
                      ? spec->geometry.shapes + (whose.shape - w->gauges->problem->spec->geometry.shapes)
                      : NULL;
    for (const duet_column *column = model->columns; column->name; column++) {
        if (!(column->of & whose.of) || (column->applies && !column->applies(&gauge))) continue;
        char named[64];
        const bool is_named = model->is_of_species && strcmp(duet_own_species_name(spec), "scalar") != 0;
        if (is_named)
            snprintf(named, sizeof named, "%s_%s", duet_own_species_name(spec), duet_column_ending(column));
        DUET_TRY(put(w, whose.name, is_named ? named : column->name, column->value(&gauge, column->index)));
        w->sample->accumulates[w->next - 1] = column->accumulates;
    }
    return DUET_OK;
}

static duet_status put_columns(writer *w, owner whose) {
    DUET_EACH_MODEL (model, &w->gauges->problem->physics) {
        if (!model->columns || !duet_takes_part(model, w->gauges->solver->stage)) continue;
        for (size_t species = 0; species < (model->is_of_species ? w->species_count : 1); species++)
            DUET_TRY(put_table(w, model, whose, species));
    }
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

static duet_status put_all(writer *w, duet_solver *solver) {
    const duet_case *spec = solver->problem->spec;
    DUET_TRY(put_columns(w, (owner){DUET_OF_DOMAIN, .meter = duet_reaction_meter(spec)}));
    for (size_t side = 0; side < DUET_SIDES; side++)
        if (!spec->sides[side].periodic)
            DUET_TRY(put_columns(w, (owner){DUET_OF_PASSAGE, duet_side_names[side], .meter = side}));
    for (size_t i = 0; i < spec->geometry.shape_count; i++) {
        const duet_shape *shape = &spec->geometry.shapes[i];
        if (shape->name)
            DUET_TRY(put_columns(w, (owner){DUET_OF_SHAPE, shape->name, duet_shape_meter(spec, i), shape}));
    }
    for (size_t i = 0; i < spec->probe_count; i++) {
        const duet_probe *probe = &spec->probes[i];
        DUET_TRY(probe->kind == DUET_POINT
                     ? put_point(w, solver, probe)
                     : put_columns(w, (owner){DUET_OF_PASSAGE, probe->name, .meter = duet_probe_meter(i)}));
    }
    for (size_t i = 0; i < spec->well_count; i++) {
        double head;
        DUET_TRY(solver->work.well_head(solver, i, &head, w->err));
        DUET_TRY(put(w, spec->wells[i].name, "head", head));
        DUET_TRY(
            put_columns(w, (owner){DUET_OF_WELL, spec->wells[i].name, .meter = duet_well_meter(spec, i)}));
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

static duet_status read_meters(duet_solver *solver, const duet_gauge *gauge, duet_reading *readings,
                               duet_error *err) {
    const duet_problem *problem = solver->problem;
    DUET_TRY(solver->backend->type->move_tallies(solver->backend, solver->tallies, DUET_TO_HOST, err));
    duet_meters_read(&solver->mesh.meters, problem->spec, solver->tallies,
                     problem->scales.pressure_offset / gauge->units.pressure, readings);
    const bool was_on_lattice = solver->stage->steps_g && !solver->stage->solves_flow;
    if (was_on_lattice && duet_flow_stage(&problem->physics)->steps_g && solver->step > 0)
        credit_pressure_sides(gauge, readings);
    if (was_on_lattice && !solver->stage->steps_f) credit_outlets(gauge, readings);
    return DUET_OK;
}

static duet_status write_sample(writer *w, duet_solver *solver, const duet_totals *totals) {
    const size_t meters = duet_meter_count(solver->problem->spec);
    duet_sample *sample = w->sample;
    duet_update_species(solver->problem);
    for (duet_solver *each = solver; each; each = each->next, w->species_count++) {
        duet_gauge *gauge = &w->gauges[w->species_count];
        *gauge = (duet_gauge){each, each->problem, duet_units_of(each->problem, each->stage),
                              .sums = each == solver ? &totals->sums : &each->sums};
        DUET_TRY(read_meters(each, gauge, w->readings + w->species_count * meters, w->err));
    }
    if (duet_has_drops(solver)) DUET_TRY(duet_gauge_fluids(solver, !sample->skips_drops, w->gauges, w->err));
    sample->imbalance = imbalance_of(w->readings);
    sample->step = duet_solver_step(solver);
    balance_scalar(sample, w->gauges, w->readings);
    return put_all(w, solver);
}

duet_status duet_sample_take(duet_sample *sample, duet_solver *solver, const duet_totals *totals,
                             duet_error *err) {
    const duet_case *spec = solver->problem->spec;
    writer w = {sample, .err = err};
    w.readings = duet_allocate(duet_meter_count(spec), duet_species_count(spec) * sizeof *w.readings,
                               "the meters", err);
    const duet_status status = w.readings ? write_sample(&w, solver, totals) : DUET_E_MEMORY;
    free(w.readings);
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

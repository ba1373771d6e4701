#include "run/earlier.h"

#include "case/density.h"
#include "models/registry.h"
#include "store/result.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* A run without the model of a scalar has none to give, which needs no remark. */
static bool is_new(const duet_physics *physics, const duet_field *field, const duet_result *result) {
    if (physics->fluid_count > 1 ? !field->is_dissolved : !field->is_carried) return false;
    if (strcmp(field->name, "scalar") != 0 && !field->is_dissolved)
        return !strstr(result->layout.identity, "\nspecies[");
    char line[64] = "";
    DUET_EACH_MODEL (model, physics)
        if (model->fields && strcmp(model->fields->name, field->name) == 0)
            snprintf(line, sizeof line, "\n%s.", model->keys.keys->name);
    return !strstr(result->layout.identity,
                   line); /* the first line is always the flow's, or sorts before it */
}

/* output.fields may have left out any field. */
static duet_status check_coverage(const duet_case *spec, const duet_physics *physics,
                                  const duet_result *result, duet_notes *notes, duet_error *err) {
    int count = 0, lacking = 0;
    char names[256] = "";
    for (const duet_field *field = physics->fields; field != physics->fields + physics->field_count;
         field++) {
        if (!field->initial || is_new(physics, field, result)) continue;
        count++;
        if (!duet_result_has(result, field->name))
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", lacking++ ? ", " : "",
                     field->name);
    }
    if (lacking == count)
        return duet_fail(err, DUET_E_INPUT,
                         "%s holds none of %s. Start from a result whose output.fields has them.",
                         spec->run.from, names);
    if (lacking > 0)
        duet_note(notes, DUET_WARNING,
                  "%s: run.from: %s does not hold %s, so this case's own initial values stand in.",
                  duet_case_where(spec, "run.from"), spec->run.from, names);
    return DUET_OK;
}

/* A pressure per density suits any case, but one in Pa only a case with a density. */
static duet_status match_density(const duet_case *spec, const duet_field *field, const duet_result *result,
                                 double *values, duet_error *err) {
    const char *per_density = spec->si ? duet_units_per_density(field->si_units) : NULL;
    if (!per_density) return DUET_OK;
    if (strcmp(duet_result_label(result, field->name)->units, per_density) != 0)
        return spec->flow.per_density ? duet_ask_for_density("its pressure in Pa", err) : DUET_OK;
    for (size_t cell = 0; cell < result->layout.grid.nx * result->layout.grid.ny; cell++)
        values[cell] *= spec->flow.density;
    return DUET_OK;
}

static duet_status read_last_frame(const duet_case *spec, const duet_physics *physics,
                                   const duet_result *result, duet_given_fields *out, duet_error *err) {
    if (result->layout.si != spec->si)
        return duet_fail(err, DUET_E_INPUT,
                         "%s is in %s units, and this case is not. Start from a result in the same units.",
                         spec->run.from, result->layout.si ? "SI" : "lattice");
    out->nx = result->layout.grid.nx;
    out->ny = result->layout.grid.ny;
    for (const duet_field *field = physics->fields; field != physics->fields + physics->field_count;
         field++) {
        if (!field->initial || !duet_result_has(result, field->name)) continue;
        double *values = duet_give_field(out, field->name, err);
        if (!values) return DUET_E_MEMORY;
        DUET_TRY(duet_result_read(result, result->frame_count - 1, field->name, 0, out->ny, values, err));
        DUET_TRY(match_density(spec, field, result, values, err));
    }
    return DUET_OK;
}

duet_status duet_earlier_read(const duet_case *spec, duet_given_fields *out, duet_notes *notes,
                              duet_error *err) {
    *out = (duet_given_fields){0};
    const duet_physics physics = duet_physics_of(spec);
    duet_result result;
    duet_status status = duet_result_open(spec->run.from, &result, err);
    if (status == DUET_OK) {
        status = read_last_frame(spec, &physics, &result, out, err);
        if (status == DUET_OK) status = check_coverage(spec, &physics, &result, notes, err);
        duet_result_close(&result);
    }
    if (status != DUET_OK) duet_error_prefix(err, "%s: run.from: ", duet_case_where(spec, "run.from"));
    return status;
}

uint64_t duet_earlier_hash(const duet_given_fields *state) {
    uint64_t hash = 0;
    for (size_t i = 0; i < state->count; i++)
        hash = XXH3_64bits_withSeed(state->items[i].values, state->nx * state->ny * sizeof(double), hash);
    return hash;
}

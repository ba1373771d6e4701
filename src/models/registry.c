#include "models/registry.h"

#include "case/density.h"
#include "case/reader.h"

#include <string.h>

/* A row for each folder. The order is that of their keys, fields, columns and hooks, which results depend on:
 * add at the end. */
#define MODELS(ROW)                                                                                          \
    ROW(duet_flow_model)                                                                                     \
    ROW(duet_scalar_model)                                                                                   \
    ROW(duet_medium_model)                                                                                   \
    ROW(duet_phase_field_model)                                                                              \
    ROW(duet_shan_chen_model)                                                                                \
    ROW(duet_protocol_model)                                                                                 \
    ROW(duet_reactions_model)                                                                                \
    ROW(duet_mineral_model)

#define DECLARE(model) extern const duet_model model;
#define LIST(model) &(model),
MODELS(DECLARE)
const duet_model *const duet_models[] = {MODELS(LIST) NULL};
_Static_assert(DUET_COUNT(duet_models) - 1 <= DUET_MOST_MODELS, "a case has room for every model");

#define EACH_KNOWN_MODEL() for (const duet_model *const *each = duet_models, *model; (model = *each); each++)

static const char *group_of(const duet_model *model) { return model->keys.keys->name; }

static void add_field(const duet_case *spec, const duet_model *model, duet_field field,
                      duet_physics *physics) {
    const bool is_named = model->is_of_species && spec->species.count > 0;
    for (field.species = 0; field.species < (is_named ? spec->species.count : 1); field.species++) {
        if (is_named) field.name = field.long_name = spec->species.names[field.species];
        physics->fields[physics->field_count++] = field;
    }
}

static duet_physics declare(const duet_case *spec, bool flow_alone) {
    duet_physics physics = {duet_physics_of, spec->species.own, .stages = {&duet_coupled_stage},
                            .stage_count = 1};
    size_t count = 0;
    EACH_KNOWN_MODEL () {
        if (!duet_case_uses(spec, group_of(model))) continue;
        if (flow_alone && count > 0 && !model->has_subgrid_pores) continue;
        if (model->other_form && model->other_form(spec)) model = model->other_form(spec);
        physics.models[count++] = model;
        physics.has_subgrid_pores |= model->has_subgrid_pores;
        for (const duet_field *field = model->fields; field && field->name; field++)
            if (field->conversion && (!field->applies || field->applies(spec)))
                add_field(spec, model, *field, &physics);
        model->declare(spec, &physics);
    }
    return physics;
}

duet_physics duet_physics_of(const duet_case *spec) { return declare(spec, false); }
duet_physics duet_flow_physics_of(const duet_case *spec) { return declare(spec, true); }

const duet_field *duet_find_field(const char *name) {
    EACH_KNOWN_MODEL ()
        for (const duet_field *field = model->fields; field && field->name; field++)
            if (strcmp(field->name, name) == 0) return field;
    return NULL;
}

const duet_field *duet_find_stored_field(const char *name) {
    const duet_field *field = duet_find_field(name);
    return field || strcmp(name, "solid") == 0 ? field : duet_find_field("scalar");
}

const duet_column *duet_find_column(const char *name) {
    EACH_KNOWN_MODEL ()
        for (const duet_column *column = model->columns; column && column->name; column++)
            if (strcmp(column->name, name) == 0) return column;
    const duet_column *found = NULL;
    const size_t length = strlen(name);
    EACH_KNOWN_MODEL () {
        for (const duet_column *column = model->columns; model->is_of_species && column && column->name;
             column++) {
            const char *ending = duet_column_ending(column);
            if (length > strlen(ending) + 1 && name[length - strlen(ending) - 1] == '_' &&
                strcmp(name + length - strlen(ending), ending) == 0 &&
                (!found || strlen(ending) > strlen(duet_column_ending(found))))
                found = column;
        }
    }
    return found;
}

static duet_status check_together(const duet_reader *reader, const duet_model *model,
                                  const duet_model *other) {
    const duet_node *node = duet_node_given(reader->root, group_of(other));
    if (model->needs_resolved_pores && other->has_subgrid_pores)
        return duet_refuse(reader, node, "%s needs the pores resolved; remove %s", group_of(model),
                           group_of(other));
    if (!model->carries || !other->carries) return DUET_OK;
    if (strcmp(model->carries, other->carries) == 0)
        return duet_refuse(reader, node, "a case has one model of %s; keep one of %s and %s", model->carries,
                           group_of(other), group_of(model));
    return duet_refuse(reader, node, "the second population is either %s or %s; keep one of %s and %s",
                       other->carries, model->carries, group_of(other), group_of(model));
}

static const char *second_fluid_of(const duet_physics *physics) {
    DUET_EACH_MODEL (model, physics)
        if (physics->fluid_count > 1 && model->carries) return group_of(model);
    return NULL;
}

static duet_status check_keys(const duet_reader *reader) {
    const duet_physics physics = duet_physics_of(reader->spec);
    const bool uses_lattice = physics.displacement.row_spacing == 0; /* curves have rules of their own */
    for (const duet_model *const *model = physics.models; *model && uses_lattice; model++) {
        for (const duet_model *const *other = physics.models; other != model; other++) {
            DUET_TRY(check_together(reader, *model, *other));
            DUET_TRY(check_together(reader, *other, *model));
        }
    }
    DUET_EACH_MODEL (model, &physics)
        if (model->check_keys) DUET_TRY(model->check_keys(reader));
    return duet_check_density(reader, second_fluid_of(&physics));
}

static duet_schema schema_of_models(void) {
    duet_schema schema = {.check = check_keys};
    EACH_KNOWN_MODEL () {
        schema.groups[schema.group_count++] = model->keys;
        for (const duet_field *field = model->fields; field && field->name; field++)
            schema.fields[schema.field_count++] = (duet_field_word){
                field->name, group_of(model), field->conversion != NULL, field->applies, field->needs};
    }
    return schema;
}

duet_status duet_case_load(const duet_case_source *source, duet_notes *notes, duet_case **out,
                           duet_error *err) {
    const duet_schema schema = schema_of_models();
    return duet_case_load_with(&schema, source, notes, out, err);
}

duet_status duet_case_vary(const duet_case *original, duet_case_source changes, duet_case **out,
                           duet_error *err) {
    const duet_schema schema = schema_of_models();
    return duet_case_vary_with(&schema, original, changes, out, err);
}

char *duet_key_reference(bool markdown, duet_error *err) {
    const duet_schema schema = schema_of_models();
    return duet_key_reference_of(&schema, markdown, err);
}

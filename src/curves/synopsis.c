#include "curves/synopsis.h"

#include "base/json.h"
#include "run/run.h"
#include "sim/describe.h"
#include "store/atomic.h"
#include "store/names.h"

#include <stdlib.h>

static void add_row(duet_json *json, const char *name, const duet_curve_row *row) {
    json_object *object = duet_json_add(json, json->root, name, json_object_new_object());
    for (int i = 0; i < DUET_CURVE_COLUMNS; i++)
        duet_json_add_number(json, object, duet_curve_columns[i], row->values[i]);
}

static void add_results(duet_json *json, const duet_specimen *specimen,
                        const duet_experiment_outcome *outcome) {
    json_object *root = json->root;
    const char *divergence = outcome->divergence.message;
    const duet_ending ending = *divergence           ? DUET_DIVERGED
                               : outcome->stopped_by ? DUET_INTERRUPTED
                                                     : DUET_DONE;
    duet_json_add_text(json, root, "status", duet_ending_names[ending]);
    if (ending != DUET_DONE)
        duet_json_add_text(json, root, "reason", *divergence ? divergence : outcome->stopped_by);
    if (specimen->displacement.capillary_number > 0)
        duet_json_add_number(json, root, "capillary_number", specimen->displacement.capillary_number);
    duet_json_add_number(json, root, "rows", (double)outcome->row_count);
    duet_json_add_text(json, root, "units", specimen->spec.si ? "SI" : "lattice");
    duet_json_add_number(json, root, "porosity", specimen->geometry.porosity);
    duet_json_add_number(json, root, "permeability", outcome->permeability);
    if (specimen->spec.si)
        duet_json_add_number(json, root, "permeability_darcy", outcome->permeability / DUET_DARCY);
    for (int branch = 0; branch <= outcome->last_branch; branch++)
        add_row(json, duet_branch_names[branch], &outcome->last_rows[branch]);
    if (outcome->last_branch >= 0) add_row(json, "final", &outcome->last_rows[outcome->last_branch]);
}

static void add_circumstances(duet_json *json, const duet_specimen *specimen, double seconds,
                              const duet_notes *notes) {
    json_object *root = json->root;
    duet_json_add_number(json, root, "seconds", seconds);
    duet_json_add_text(json, root, "version", DUET_VERSION);
    duet_json_add_number(json, root, "format_version", DUET_FORMAT_VERSION);
    duet_text text = {0};
    duet_describe_specimen(specimen, &text);
    duet_json_add(json, root, "description", text.failed ? NULL : json_object_new_string(text.data));
    free(text.data);
    json_object *list = duet_json_add(json, root, "warnings", json_object_new_array());
    for (size_t i = 0; i < notes->count; i++)
        if (notes->items[i].severity == DUET_WARNING)
            duet_json_add_text(json, list, NULL, notes->items[i].text);
}

duet_status duet_write_synopsis(const duet_specimen *specimen, const duet_experiment_outcome *outcome,
                                const duet_notes *notes, const char *folder, duet_error *err) {
    duet_json json = duet_json_start(json_object_new_object());
    add_results(&json, specimen, outcome);
    add_circumstances(&json, specimen, outcome->seconds, notes);
    return duet_write_text_and_free(folder, DUET_SUMMARY_NAME, duet_json_finish(&json, err), err);
}

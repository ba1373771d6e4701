#include "cli/inventory.h"

#include "base/path.h"
#include "post/measure.h"
#include "post/run_summary.h"
#include "run/resume.h"
#include "store/identity.h"
#include "store/names.h"
#include "store/series_table.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PROBLEMS = 20 };

typedef struct {
    duet_json json;
    json_object *problems;
} inventory;

static void add_text(inventory *out, const char *name, const char *text) {
    duet_json_add_text(&out->json, out->json.root, name, text);
}

static void add_number(inventory *out, const char *name, double value) {
    duet_json_add_number(&out->json, out->json.root, name, value);
}

static json_object *add(inventory *out, const char *name, json_object *value) {
    return duet_json_add(&out->json, out->json.root, name, value);
}

static bool is_sound(inventory *out, duet_status status, const duet_error *err) {
    if (status != DUET_OK && duet_json_length(out->problems) < MOST_PROBLEMS)
        duet_json_add_text(&out->json, out->problems, NULL, err->message);
    return status == DUET_OK;
}

static void add_lattice(inventory *out, const char *kind, const char *path, const duet_file_header *header,
                        const char *identity) {
    const double dx = duet_identity_dx(identity);
    add_text(out, "kind", kind);
    add_text(out, "path", path);
    add_number(out, "format_version", (double)header->version);
    add_text(out, "duet_version", header->release);
    add_number(out, "nx", (double)header->grid.nx);
    add_number(out, "ny", (double)header->grid.ny);
    add_number(out, "dx", dx > 0 ? dx : 1);
    add_text(out, "units", dx > 0 ? "SI" : "lattice");
    add_text(out, "precision", header->grid.value_size == sizeof(float) ? "single" : "double");
    json_object *periodic = add(out, "periodic", json_object_new_array());
    for (int axis = 0; axis < 2; axis++)
        if (duet_identity_is_periodic(identity, axis))
            duet_json_add_text(&out->json, periodic, NULL, axis ? "y" : "x");
}

static duet_status add_checkpoint(inventory *out, const char *path, const duet_file_header *header,
                                  duet_error *err) {
    duet_checkpoint checkpoint;
    DUET_TRY(duet_checkpoint_open_file(path, &checkpoint, err));
    const double dt = duet_checkpoint_dt(&checkpoint);
    add_lattice(out, "checkpoint", path, header, checkpoint.identity);
    add_text(out, "stage", checkpoint.stage);
    add_number(out, "step", (double)checkpoint.step);
    add_number(out, "time", (double)checkpoint.step * dt);
    add_number(out, "dt", dt);
    json_object *arrays = add(out, "arrays", json_object_new_array());
    for (size_t i = 0; i < checkpoint.array_count; i++)
        duet_json_add_text(&out->json, arrays, NULL, checkpoint.arrays[i]);
    add_text(out, "case", checkpoint.case_text);
    duet_checkpoint_close(&checkpoint);
    return DUET_OK;
}

/* Reading no rows still finds a file that is missing or cut short. */
static duet_status read_frame(const duet_result *result, size_t frame, bool values, duet_extremes *extremes,
                              duet_error *err) {
    duet_status status = DUET_OK;
    for (size_t i = 0; i < result->layout.field_count && status == DUET_OK; i++) {
        duet_field_reader field;
        status = duet_field_reader_open(result, result->layout.fields[i].name, &field, err);
        if (status == DUET_OK)
            status = values ? duet_measure_extremes(&field, frame, &extremes[i], err)
                            : duet_field_reader_rows(&field, frame, 0, 0, NULL, err);
        duet_field_reader_close(&field);
    }
    return status;
}

/* `extremes` is NULL if the last frame is damaged. */
static void add_fields(inventory *out, const duet_result *result, const duet_extremes *extremes) {
    json_object *fields = add(out, "fields", json_object_new_object());
    for (size_t i = 0; i < result->layout.field_count; i++) {
        const duet_field_label *label = &result->layout.fields[i];
        json_object *field = duet_json_add(&out->json, fields, label->name, json_object_new_object());
        duet_json_add_text(&out->json, field, "units", label->units);
        duet_json_add_text(&out->json, field, "long_name", label->long_name);
        duet_json_add_number(&out->json, field, "min", extremes ? extremes[i].low : NAN);
        duet_json_add_number(&out->json, field, "max", extremes ? extremes[i].high : NAN);
        duet_json_add_number(&out->json, field, "not_finite",
                             extremes ? (double)extremes[i].not_finite : NAN);
    }
    json_object *derived = add(out, "derived", json_object_new_array());
    const char *name;
    for (size_t i = 0; (name = duet_derived_name(i)); i++)
        if (duet_result_offers(result, name) && !duet_result_has(result, name))
            duet_json_add_text(&out->json, derived, NULL, name);
}

static void add_frames(inventory *out, const duet_result *result, bool verify) {
    add_number(out, "frames", (double)result->frame_count);
    json_object *steps = add(out, "steps", json_object_new_array()),
                *times = add(out, "times", json_object_new_array()),
                *damaged = add(out, "damaged_steps", json_object_new_array());
    duet_extremes extremes[DUET_MAX_FIELDS] = {{0}};
    bool sound = false;
    for (size_t frame = 0; frame < result->frame_count; frame++) {
        duet_json_add_number(&out->json, steps, NULL, (double)result->steps[frame]);
        duet_json_add_number(&out->json, times, NULL, result->times[frame]);
        duet_error err;
        sound = is_sound(
            out, read_frame(result, frame, verify || frame + 1 == result->frame_count, extremes, &err), &err);
        if (!sound) duet_json_add_number(&out->json, damaged, NULL, (double)result->steps[frame]);
    }
    add_fields(out, result, sound ? extremes : NULL);
}

static void add_series(inventory *out, const duet_result *result) {
    duet_series_table table;
    duet_error err;
    if (is_sound(out, duet_series_table_read(result, &table, &err), &err) && table.column_count > 0) {
        json_object *series = add(out, "series", json_object_new_object());
        duet_json_add_number(&out->json, series, "rows", (double)table.row_count);
        json_object *columns = duet_json_add(&out->json, series, "columns", json_object_new_array());
        for (size_t i = 0; i < table.column_count; i++)
            duet_json_add_text(&out->json, columns, NULL, table.names[i]);
    }
    duet_series_table_free(&table);
}

static void add_summary(inventory *out, const duet_result *result) {
    json_object *summary;
    duet_error err;
    const bool sound = is_sound(out, duet_summary_read(result, &summary, &err), &err);
    add_text(out, "status", duet_json_text(summary, "status", sound ? "unfinished" : "unknown"));
    if (summary) add(out, "summary", summary);
}

static void add_checkpoint_step(inventory *out, const duet_result *result, bool verify) {
    duet_error err;
    char *path = duet_path_join(result->folder, DUET_CHECKPOINT_NAME, &err);
    out->json.failed |= !path;
    if (path && duet_path_exists(path)) {
        duet_file_header header;
        duet_checkpoint checkpoint = {0};
        uint64_t step;
        duet_status status = duet_checkpoint_peek(path, &header, &step, &err);
        if (status == DUET_OK && verify) status = duet_checkpoint_open_file(path, &checkpoint, &err);
        if (is_sound(out, status, &err)) add_number(out, "checkpoint_step", (double)step);
        duet_checkpoint_close(&checkpoint);
    }
    free(path);
}

static duet_status add_result(inventory *out, const char *path, bool verify, duet_error *err) {
    duet_result result;
    DUET_TRY(duet_result_open(path, &result, err));
    add_lattice(out, "result", path, &result.header, result.layout.identity);
    add(out, "self_contained", json_object_new_boolean(result.self_contained));
    add_frames(out, &result, verify);
    add_series(out, &result);
    add_summary(out, &result);
    if (!result.self_contained) add_checkpoint_step(out, &result, verify);
    if (duet_result_is_per_density(&result)) add(out, "per_density", json_object_new_boolean(true));
    add_text(out, "case", result.layout.case_text);
    duet_result_close(&result);
    return DUET_OK;
}

/* A run whose flow has not settled yet has a checkpoint, but no result. */
static duet_status add_contents(inventory *out, const char *path, bool verify, duet_error *err) {
    char *index = duet_path_join(path, DUET_RESULT_NAME, err),
         *saved = duet_path_join(path, DUET_CHECKPOINT_NAME, err);
    duet_status status = DUET_E_MEMORY;
    if (index && saved) {
        const char *file = !duet_path_exists(index) && duet_path_exists(saved) ? saved : path;
        duet_file_header header;
        uint64_t step;
        const bool is_checkpoint = duet_checkpoint_peek(file, &header, &step, err) == DUET_OK;
        status = is_checkpoint ? add_checkpoint(out, file, &header, err) : add_result(out, file, verify, err);
    }
    free(saved);
    free(index);
    return status;
}

duet_status duet_take_inventory(const char *path, bool verify, json_object **out, duet_error *err) {
    inventory taken = {duet_json_start(*out = json_object_new_object()), json_object_new_array()};
    const duet_status status = add_contents(&taken, path, verify, err);
    add(&taken, "problems", taken.problems);
    return status == DUET_OK && taken.json.failed
               ? duet_fail(err, DUET_E_MEMORY, "no memory for a JSON document")
               : status;
}

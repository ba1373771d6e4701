#include "cli/inventory.h"

#include "base/path.h"
#include "post/measure.h"
#include "post/run_summary.h"
#include "run/describe.h"
#include "store/identity.h"
#include "store/names.h"
#include "store/series_table.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PROBLEMS = 20 };

/* Remembers a lack of memory, so that the document is a plain list of calls. */
typedef struct {
    cJSON *root, *problems;
    bool failed;
} inventory;

/* `name` is NULL in an array. */
static cJSON *add(inventory *out, cJSON *parent, const char *name, cJSON *item) {
    if (name ? cJSON_AddItemToObject(parent, name, item) : cJSON_AddItemToArray(parent, item)) return item;
    cJSON_Delete(item);
    out->failed = true;
    return NULL;
}

static void add_text(inventory *out, cJSON *parent, const char *name, const char *text) {
    add(out, parent, name, cJSON_CreateString(text));
}

/* cJSON rounds numbers, so each is given the text to print. It keeps its value. */
static void make_exact(inventory *out, cJSON *item) {
    if (!item) return;
    for (cJSON *child = item->child; child; child = child->next) make_exact(out, child);
    if (!cJSON_IsNumber(item)) return;
    duet_error ignored;
    item->type = cJSON_Raw;
    item->valuestring = duet_format(
        &ignored, "%s", isfinite(item->valuedouble) ? duet_exact_number(item->valuedouble).text : "null");
    out->failed |= !item->valuestring;
}

static void add_number(inventory *out, cJSON *parent, const char *name, double value) {
    add(out, parent, name, cJSON_CreateNumber(value));
}

static bool is_sound(inventory *out, duet_status status, const duet_error *err) {
    if (status != DUET_OK && cJSON_GetArraySize(out->problems) < MOST_PROBLEMS)
        add_text(out, out->problems, NULL, err->message);
    return status == DUET_OK;
}

static void add_lattice(inventory *out, const char *kind, const char *path, const duet_file_header *header,
                        const char *identity) {
    const char *dx = duet_identity_value(identity, "lattice.dx");
    add_text(out, out->root, "kind", kind);
    add_text(out, out->root, "path", path);
    add_number(out, out->root, "format_version", (double)header->version);
    add_text(out, out->root, "duet_version", header->release);
    add_number(out, out->root, "nx", (double)header->grid.nx);
    add_number(out, out->root, "ny", (double)header->grid.ny);
    add_number(out, out->root, "dx", dx ? strtod(dx, NULL) : 1);
    add_text(out, out->root, "units", dx ? "SI" : "lattice");
    add_text(out, out->root, "precision", header->grid.value_size == sizeof(float) ? "single" : "double");
    cJSON *periodic = add(out, out->root, "periodic", cJSON_CreateArray());
    for (int axis = 0; axis < 2; axis++)
        if (duet_identity_is_periodic(identity, axis)) add_text(out, periodic, NULL, axis ? "y" : "x");
}

static duet_status add_checkpoint(inventory *out, const char *path, const duet_file_header *header,
                                  duet_error *err) {
    duet_checkpoint checkpoint;
    DUET_TRY(duet_checkpoint_open_file(path, &checkpoint, err));
    const double dt = duet_checkpoint_dt(&checkpoint);
    add_lattice(out, "checkpoint", path, header, checkpoint.identity);
    add_text(out, out->root, "stage", checkpoint.stage);
    add_number(out, out->root, "step", (double)checkpoint.step);
    add_number(out, out->root, "time", (double)checkpoint.step * dt);
    add_number(out, out->root, "dt", dt);
    cJSON *arrays = add(out, out->root, "arrays", cJSON_CreateArray());
    for (size_t i = 0; i < checkpoint.array_count; i++) add_text(out, arrays, NULL, checkpoint.arrays[i]);
    add_text(out, out->root, "case", checkpoint.case_text);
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
    cJSON *fields = add(out, out->root, "fields", cJSON_CreateObject());
    for (size_t i = 0; i < result->layout.field_count; i++) {
        const duet_field_label *label = &result->layout.fields[i];
        cJSON *field = add(out, fields, label->name, cJSON_CreateObject());
        add_text(out, field, "units", label->units);
        add_text(out, field, "long_name", label->long_name);
        add_number(out, field, "min", extremes ? extremes[i].low : NAN);
        add_number(out, field, "max", extremes ? extremes[i].high : NAN);
        add_number(out, field, "not_finite", extremes ? (double)extremes[i].not_finite : NAN);
    }
    cJSON *derived = add(out, out->root, "derived", cJSON_CreateArray());
    const char *name;
    for (size_t i = 0; (name = duet_derived_name(i)); i++)
        if (duet_result_offers(result, name) && !duet_result_has(result, name))
            add_text(out, derived, NULL, name);
}

static void add_frames(inventory *out, const duet_result *result, bool verify) {
    add_number(out, out->root, "frames", (double)result->frame_count);
    cJSON *steps = add(out, out->root, "steps", cJSON_CreateArray()),
          *times = add(out, out->root, "times", cJSON_CreateArray()),
          *damaged = add(out, out->root, "damaged_steps", cJSON_CreateArray());
    duet_extremes extremes[DUET_MAX_FIELDS] = {{0}};
    bool sound = false;
    for (size_t frame = 0; frame < result->frame_count; frame++) {
        add_number(out, steps, NULL, (double)result->steps[frame]);
        add_number(out, times, NULL, result->times[frame]);
        duet_error err;
        sound = is_sound(
            out, read_frame(result, frame, verify || frame + 1 == result->frame_count, extremes, &err), &err);
        if (!sound) add_number(out, damaged, NULL, (double)result->steps[frame]);
    }
    add_fields(out, result, sound ? extremes : NULL);
}

static void add_series(inventory *out, const duet_result *result) {
    duet_series_table table;
    duet_error err;
    if (is_sound(out, duet_series_table_read(result, &table, &err), &err) && table.column_count > 0) {
        cJSON *series = add(out, out->root, "series", cJSON_CreateObject());
        add_number(out, series, "rows", (double)table.row_count);
        cJSON *columns = add(out, series, "columns", cJSON_CreateArray());
        for (size_t i = 0; i < table.column_count; i++) add_text(out, columns, NULL, table.names[i]);
    }
    duet_series_table_free(&table);
}

static void add_summary(inventory *out, const duet_result *result) {
    cJSON *summary;
    duet_error err;
    const bool sound = is_sound(out, duet_summary_read(result, &summary, &err), &err);
    add_text(out, out->root, "status",
             duet_summary_text(summary, "status", sound ? "unfinished" : "unknown"));
    if (summary) add(out, out->root, "summary", summary);
}

static void add_checkpoint_step(inventory *out, const duet_result *result, bool verify) {
    duet_error err;
    char *path = duet_path_join(result->folder, DUET_CHECKPOINT_NAME, &err);
    out->failed |= !path;
    if (path && duet_path_exists(path)) {
        duet_file_header header;
        duet_checkpoint checkpoint = {0};
        uint64_t step;
        duet_status status = duet_checkpoint_peek(path, &header, &step, &err);
        if (status == DUET_OK && verify) status = duet_checkpoint_open_file(path, &checkpoint, &err);
        if (is_sound(out, status, &err)) add_number(out, out->root, "checkpoint_step", (double)step);
        duet_checkpoint_close(&checkpoint);
    }
    free(path);
}

static duet_status add_result(inventory *out, const char *path, bool verify, duet_error *err) {
    duet_result result;
    DUET_TRY(duet_result_open(path, &result, err));
    add_lattice(out, "result", path, &result.header, result.layout.identity);
    add(out, out->root, "self_contained", cJSON_CreateBool(result.self_contained));
    add_frames(out, &result, verify);
    add_series(out, &result);
    add_summary(out, &result);
    if (!result.self_contained) add_checkpoint_step(out, &result, verify);
    add_text(out, out->root, "case", result.layout.case_text);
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

duet_status duet_take_inventory(const char *path, bool verify, cJSON **out, duet_error *err) {
    inventory taken = { *out = cJSON_CreateObject(), cJSON_CreateArray(), false};
    const duet_status status = add_contents(&taken, path, verify, err);
    add(&taken, taken.root, "problems", taken.problems);
    make_exact(&taken, taken.root);
    return status == DUET_OK && taken.failed ? duet_fail(err, DUET_E_MEMORY, "no memory for a JSON document")
                                             : status;
}

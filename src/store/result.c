/* result.h5 says which frames there are, but values come straight from the frame files: through a virtual
 * dataset a missing file would read as NaN, and a run that is still going merges files at any moment. */
#include "store/result.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "store/disk.h"
#include "store/format.h"
#include "store/frame_file.h"
#include "store/h5_data.h"
#include "store/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OPEN_ATTEMPTS = 3 };

typedef struct duet_result_source {
    char *path, *folder, *name, *case_text, *identity;
    uint8_t *solid;
    /* What was read last stays open, so that reading row by row decodes each chunk once. */
    duet_h5 file;
    duet_frame_file entry;
    uint64_t step;
    hid_t datasets[DUET_MAX_FIELDS];
} result_source;

static void read_fields(duet_h5 *index, duet_result_layout *layout) {
    char names[DUET_MAX_FIELDS * sizeof layout->fields[0].name], *rest;
    duet_h5_get_label(index, "/", "fields", names, sizeof names);
    for (const char *name = strtok_r(names, " ", &rest); name && layout->field_count < DUET_MAX_FIELDS;
         name = strtok_r(NULL, " ", &rest)) {
        duet_field_label *field = &layout->fields[layout->field_count++];
        snprintf(field->name, sizeof field->name, "%s", name);
        duet_h5_get_label(index, name, "units", field->units, sizeof field->units);
        duet_h5_get_label(index, name, "long_name", field->long_name, sizeof field->long_name);
    }
}

static uint8_t *read_solid(duet_h5 *index, const duet_grid *grid) {
    const duet_grid flags = {grid->nx, grid->ny, 1};
    const hid_t dataset = duet_h5_open_array(index, "solid", &flags);
    uint8_t *solid = duet_h5_allocate(index, flags.ny, flags.nx, "the solid cells");
    duet_h5_get_rows(index, dataset, &flags, 0, flags.ny, solid);
    duet_h5_release(index, dataset);
    return solid;
}

static duet_status read_index(const char *path, duet_result *result, duet_error *err) {
    duet_result_layout *layout = &result->layout;
    result_source *source = result->source;
    duet_h5 index;
    layout->grid = duet_open_with_header(&index, NULL, path, DUET_CONTENT_RESULT).grid;
    layout->dx = duet_h5_get_real(&index, "/", "dx");
    char length_units[32];
    duet_h5_get_label(&index, "x", "units", length_units, sizeof length_units);
    layout->si = strcmp(length_units, DUET_SI_LENGTH) == 0;
    layout->solid = source->solid = read_solid(&index, &layout->grid);
    layout->case_text = source->case_text = duet_h5_get_text(&index, "case");
    layout->identity = source->identity = duet_h5_get_text(&index, "identity");
    read_fields(&index, layout);

    size_t time_count;
    result->steps = duet_h5_get_list(&index, "step", H5T_NATIVE_UINT64, &result->frame_count);
    result->times = duet_h5_get_list(&index, "time", H5T_NATIVE_DOUBLE, &time_count);
    if (time_count != result->frame_count)
        duet_h5_reject(&index, DUET_E_IO, "its steps and times do not pair");
    if (time_count == 0) duet_h5_reject(&index, DUET_E_INPUT, "the run has not written a frame yet");
    return duet_h5_close(&index, err);
}

/* The frames lie beside the index itself, not beside a link to it. */
static duet_status locate(const char *path, const char *index, duet_result *result, duet_error *err) {
    result_source *source = result->source;
    char *real = realpath(index, NULL);
    if (!real) return duet_disk_failure("read", index, err);
    struct stat info;
    const bool is_link = lstat(index, &info) == 0 && S_ISLNK(info.st_mode);
    result->path = source->path = duet_format(err, "%s", path);
    result->folder = source->folder = duet_path_beside(is_link ? real : index, "", err);
    *strrchr(real, '/') = '\0';
    result->name = source->name = duet_format(err, "%s", *real ? strrchr(real, '/') + 1 : "/");
    free(real);
    return source->path && source->folder && source->name ? DUET_OK : DUET_E_MEMORY;
}

duet_status duet_result_open(const char *path, duet_result *out, duet_error *err) {
    *out = (duet_result){0};
    struct stat info;
    const bool is_folder = stat(path, &info) == 0 && S_ISDIR(info.st_mode);
    char *index = is_folder ? duet_path_join(path, DUET_RESULT_NAME, err) : duet_format(err, "%s", path);
    if (!index) return DUET_E_MEMORY;

    duet_status status = DUET_E_MEMORY;
    if (!duet_path_exists(index))
        status = duet_fail(err, DUET_E_INPUT, "%s is not a result: %s. Name a run's output folder", path,
                           is_folder ? "it has no " DUET_RESULT_NAME : "there is no such file or folder");
    else if ((out->source = duet_allocate(1, sizeof *out->source, "the result reader", err)))
        status = locate(path, index, out, err);
    if (status == DUET_OK) status = read_index(index, out, err);
    free(index);
    if (status != DUET_OK) duet_result_close(out);
    return status;
}

static void close_datasets(result_source *source) {
    for (size_t i = 0; i < DUET_MAX_FIELDS; i++) {
        duet_h5_release(&source->file, source->datasets[i]);
        source->datasets[i] = 0;
    }
}

void duet_result_close(duet_result *result) {
    result_source *source = result->source;
    if (source) {
        close_datasets(source);
        duet_h5_close(&source->file, NULL);
        free(source->path);
        free(source->name);
        free(source->folder);
        free(source->case_text);
        free(source->identity);
        free(source->solid);
    }
    free(source);
    free(result->steps);
    free(result->times);
    *result = (duet_result){0};
}

/* field_count if there is no such field. */
static size_t find_field(const duet_result_layout *layout, const char *name) {
    size_t i = 0;
    while (i < layout->field_count && strcmp(layout->fields[i].name, name) != 0) i++;
    return i;
}

const duet_field_label *duet_result_label(const duet_result *result, const char *field) {
    const size_t number = find_field(&result->layout, field);
    return number < result->layout.field_count ? &result->layout.fields[number] : NULL;
}

bool duet_result_has(const duet_result *result, const char *field) {
    return duet_result_label(result, field);
}

/* Periodic is the default, and the identity has a line only for what differs from that. */
bool duet_result_is_periodic(const duet_result *result, int axis) {
    const char *identity = result->layout.identity, *key = axis ? "boundaries.bottom" : "boundaries.left";
    for (const char *at = identity; (at = strstr(at, key)); at++)
        if (at == identity || at[-1] == '\n') return false;
    return true;
}

static duet_status open_listed_file(const duet_result *result, uint64_t step, duet_error *err) {
    result_source *source = result->source;
    duet_catalog catalog = {0};
    duet_status status = duet_catalog_list_files(&catalog, source->folder, err);
    const duet_frame_file *entry = duet_catalog_find(&catalog, step);
    if (status == DUET_OK && entry) {
        source->entry = *entry;
        duet_frame_file_open(&source->file, source->folder, entry, &result->layout);
        if (!duet_h5_ok(&source->file)) status = duet_h5_close(&source->file, err);
    } else if (status == DUET_OK) {
        status = duet_fail(err, DUET_E_IO,
                           "the frame of step %" PRIu64 " is missing from %s" DUET_FIELDS_FOLDER
                           "/. " DUET_RESULT_NAME " holds no values itself: copy a result as a whole folder",
                           step, source->folder);
    }
    duet_catalog_free(&catalog);
    return status;
}

static duet_status go_to_frame(const duet_result *result, uint64_t step, duet_error *err) {
    result_source *source = result->source;
    if (step != source->step) close_datasets(source);
    source->step = step;
    if (source->file.id > 0 && source->entry.first_step <= step && step <= source->entry.last_step)
        return DUET_OK;
    duet_h5_close(&source->file, NULL);
    /* A merge may take the file away between listing and opening it. */
    duet_status status = DUET_E_IO;
    for (int attempt = 0; attempt < OPEN_ATTEMPTS && status == DUET_E_IO; attempt++)
        status = open_listed_file(result, step, err);
    return status;
}

duet_status duet_result_read(const duet_result *result, size_t frame, const char *field, size_t first_row,
                             size_t rows, double *values, duet_error *err) {
    const duet_grid grid = {result->layout.grid.nx, result->layout.grid.ny, sizeof *values};
    const size_t number = find_field(&result->layout, field);
    if (number == result->layout.field_count)
        return duet_fail(err, DUET_E_INPUT, "the result has no field \"%s\"", field);
    if (frame >= result->frame_count || first_row > grid.ny || rows > grid.ny - first_row)
        return duet_fail(
            err, DUET_E_INPUT,
            "cannot read %zu rows from row %zu of frame %zu: the result has %zu frames of %zu rows", rows,
            first_row, frame, result->frame_count, grid.ny);
    const uint64_t step = result->steps[frame];
    DUET_TRY(go_to_frame(result, step, err));

    duet_h5 *file = &result->source->file;
    hid_t *dataset = &result->source->datasets[number];
    if (*dataset <= 0) *dataset = duet_h5_open_array(file, duet_frame_path(step, field).text, &grid);
    if (rows > 0) duet_h5_get_rows(file, *dataset, &grid, first_row, rows, values);
    return duet_h5_take_status(file, err);
}

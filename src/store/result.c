#include "store/result_source.h"

#include "base/memory.h"
#include "base/path.h"
#include "store/disk.h"
#include "store/frame_file.h"
#include "store/h5_data.h"
#include "store/identity.h"
#include "store/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LISTED_IN_FULL = 16, LISTED_TOGETHER = 3, LARGEST_SUMMARY = 64 << 20 };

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
    duet_h5_get_rows(index, (duet_h5_plane){dataset, 0}, &flags, 0, flags.ny, solid);
    duet_h5_release(index, dataset);
    return solid;
}

static uint8_t *find_insulating(duet_h5 *index, const duet_result_layout *layout) {
    const size_t cells = layout->grid.nx * layout->grid.ny;
    if (!layout->solid || !memchr(layout->solid, DUET_CONDUCTING_SOLID, cells)) return NULL;
    uint8_t *insulating = duet_h5_allocate(index, cells, 1, "the solid cells");
    for (size_t cell = 0; insulating && cell < cells; cell++) insulating[cell] = layout->solid[cell] == 1;
    return insulating;
}

const uint8_t *duet_result_empty_cells(const duet_result *result, const char *field) {
    const duet_field_label *label = duet_result_label(result, field);
    return result->layout.insulating && label && strstr(label->long_name, DUET_IN_SOLIDS_TOO)
               ? result->layout.insulating
               : result->layout.solid;
}

static duet_status read_index(const char *path, duet_result *result, duet_error *err) {
    duet_result_layout *layout = &result->layout;
    duet_result_source *source = result->source;
    duet_h5 *index = &source->file;
    result->header = duet_open_with_header(index, NULL, path, DUET_CONTENT_RESULT);
    layout->grid = result->header.grid;
    result->self_contained = duet_h5_has_attribute(index, DUET_SELF_CONTAINED);
    layout->dx = duet_h5_get_real(index, "/", "dx");
    char length_units[32];
    duet_h5_get_label(index, "x", "units", length_units, sizeof length_units);
    layout->si = strcmp(length_units, DUET_SI_LENGTH) == 0;
    layout->solid = source->solid = read_solid(index, &layout->grid);
    layout->insulating = source->insulating = find_insulating(index, layout);
    layout->case_text = source->case_text = duet_h5_get_text(index, "case");
    layout->identity = source->identity = duet_h5_get_text(index, "identity");
    read_fields(index, layout);

    size_t time_count;
    result->steps = duet_h5_get_list(index, "step", H5T_NATIVE_UINT64, &result->frame_count);
    result->times = duet_h5_get_list(index, "time", H5T_NATIVE_DOUBLE, &time_count);
    if (time_count != result->frame_count)
        duet_h5_reject(index, DUET_E_IO, "its steps and times do not pair");
    if (time_count == 0) duet_h5_reject(index, DUET_E_INPUT, "the run has not written a frame yet");
    return result->self_contained ? duet_h5_take_status(index, err) : duet_h5_close(index, err);
}

/* The frames lie beside the index itself, not beside a link to it. */
static duet_status locate(const char *path, const char *index, duet_result *result, duet_error *err) {
    duet_result_source *source = result->source;
    char *real = realpath(index, NULL);
    if (!real) return duet_disk_failure("read", index, err);
    struct stat info;
    const bool is_link = lstat(index, &info) == 0 && S_ISLNK(info.st_mode);
    result->path = source->path = duet_format(err, "%s", path);
    result->folder = source->folder = duet_path_beside(is_link ? real : index, "", err);
    char *slash = strrchr(real, '/');
    if (!result->self_contained && slash != real) *slash = '\0';
    result->name = source->name =
        result->self_contained ? duet_path_stem(path, err) : duet_format(err, "%s", strrchr(real, '/') + 1);
    free(real);
    return source->path && source->folder && source->name ? DUET_OK : DUET_E_MEMORY;
}

static duet_status open_index(const char *path, const char *index, duet_result *result, duet_error *err) {
    if (!duet_path_exists(index)) return duet_refuse_result_path(path, NULL, err);
    if (!(result->source = duet_allocate(1, sizeof *result->source, "the result reader", err)))
        return DUET_E_MEMORY;
    const duet_status status = read_index(index, result, err);
    if (status == DUET_E_INPUT && result->header.grid.nx == 0 &&
        result->header.version <= DUET_FORMAT_VERSION)
        return duet_refuse_result_path(path, err->message, err);
    if (status == DUET_E_IO && duet_is_folder(path)) {
        const duet_error cause = *err;
        duet_error_set(err, "%s. If it is damaged, resuming the run writes it again.", cause.message);
    }
    return status == DUET_OK ? locate(path, index, result, err) : status;
}

duet_status duet_result_open(const char *path, duet_result *out, duet_error *err) {
    *out = (duet_result){0};
    char *index =
        duet_is_folder(path) ? duet_path_join(path, DUET_RESULT_NAME, err) : duet_format(err, "%s", path);
    const duet_status status = index ? open_index(path, index, out, err) : DUET_E_MEMORY;
    free(index);
    if (status != DUET_OK) duet_result_close(out);
    return status;
}

duet_status duet_result_of_rows(const duet_result_layout *layout, duet_frame frame, duet_row_mover rows,
                                duet_result *out, duet_error *err) {
    *out = (duet_result){.path = "the frame", .folder = "", .name = "", .layout = *layout, .frame_count = 1};
    out->steps = duet_allocate(1, sizeof *out->steps, "the result reader", err);
    out->times = duet_allocate(1, sizeof *out->times, "the result reader", err);
    out->source = duet_allocate(1, sizeof *out->source, "the result reader", err);
    if (!out->steps || !out->times || !out->source) {
        duet_result_close(out);
        return DUET_E_MEMORY;
    }
    *out->steps = frame.step;
    *out->times = frame.time;
    out->source->rows = rows;
    if (!duet_result_has(out, DUET_SOLID_FRACTION)) return DUET_OK;
    out->source->solid_frame = SIZE_MAX;
    out->layout.solid = out->source->solid =
        duet_allocate(layout->grid.nx, layout->grid.ny, "the solid cells", err);
    const duet_status status = out->source->solid ? duet_result_follow_walls(out, 0, err) : DUET_E_MEMORY;
    if (status != DUET_OK) duet_result_close(out);
    return status;
    return DUET_OK;
}

void duet_result_close(duet_result *result) {
    duet_result_source *source = result->source;
    if (source) {
        duet_result_close_datasets(source);
        duet_h5_close(&source->file, NULL);
        free(source->path);
        free(source->name);
        free(source->folder);
        free(source->case_text);
        free(source->identity);
        free(source->solid);
        free(source->insulating);
    }
    free(source);
    free(result->steps);
    free(result->times);
    *result = (duet_result){0};
}

const duet_field_label *duet_result_label(const duet_result *result, const char *field) {
    for (size_t i = 0; i < result->layout.field_count; i++)
        if (strcmp(result->layout.fields[i].name, field) == 0) return &result->layout.fields[i];
    return NULL;
}

bool duet_result_has(const duet_result *result, const char *field) {
    return duet_result_label(result, field);
}

bool duet_result_is_per_density(const duet_result *result) {
    const duet_result_layout *layout = &result->layout;
    return layout->si && layout->case_text && !duet_recorded_flow_line(layout->case_text, "density");
}

bool duet_result_is_periodic(const duet_result *result, int axis) {
    return duet_identity_is_periodic(result->layout.identity, axis);
}

void duet_list_steps(const duet_result *result, size_t near, duet_text *text) {
    const size_t count = result->frame_count;
    bool skipping = false;
    for (size_t i = 0; i < count; i++) {
        const bool listed = count <= LISTED_IN_FULL || i < LISTED_TOGETHER || i + LISTED_TOGETHER >= count ||
                            (i + LISTED_TOGETHER > near && i + 1 < near + LISTED_TOGETHER);
        if (listed)
            duet_text_add(text, "%s%" PRIu64, i ? ", " : "", result->steps[i]);
        else if (!skipping)
            duet_text_add(text, ", ...");
        skipping = !listed;
    }
}

duet_status duet_result_summary_text(const duet_result *result, char **text, duet_error *err) {
    *text = NULL;
    if (result->self_contained) {
        duet_h5 *file = &result->source->file;
        if (duet_h5_has(file, DUET_SUMMARY_TEXT)) *text = duet_h5_get_text(file, DUET_SUMMARY_TEXT);
        return duet_h5_take_status(file, err);
    }
    char *path = duet_path_join(result->folder, DUET_SUMMARY_NAME, err);
    size_t size;
    duet_status status = path ? DUET_OK : DUET_E_MEMORY;
    if (path && duet_path_exists(path)) status = duet_read_file(path, LARGEST_SUMMARY, text, &size, err);
    free(path);
    return status;
}

/* result.h5 says which frames there are, but values come straight from the frame files: through a virtual
 * dataset a missing file would read as NaN, and a run that is still going merges files at any moment. */
#include "store/result_source.h"

#include "base/memory.h"
#include "store/frame_file.h"
#include "store/h5_data.h"
#include "store/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_ATTEMPTS = 3 };

void duet_result_close_datasets(duet_result_source *source) {
    for (size_t i = 0; i < DUET_MAX_FIELDS; i++) {
        duet_h5_release(&source->file, source->datasets[i]);
        source->datasets[i] = 0;
    }
}

static duet_status open_listed_file(const duet_result *result, uint64_t step, duet_error *err) {
    duet_result_source *source = result->source;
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
    duet_result_source *source = result->source;
    if (step != source->step) duet_result_close_datasets(source);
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

static duet_status read_stored(const duet_result *result, size_t frame, size_t field, size_t first_row,
                               size_t rows, double *values, duet_error *err) {
    const duet_grid grid = {result->layout.grid.nx, result->layout.grid.ny, sizeof *values};
    const char *name = result->layout.fields[field].name;
    const bool stacked = result->self_contained;
    if (!stacked) DUET_TRY(go_to_frame(result, result->steps[frame], err));
    duet_h5 *file = &result->source->file;
    hid_t *dataset = &result->source->datasets[field];
    if (*dataset <= 0)
        *dataset = stacked
                       ? duet_h5_open_stack(file, name, &grid, result->frame_count)
                       : duet_h5_open_array(file, duet_frame_path(result->steps[frame], name).text, &grid);
    if (rows > 0)
        duet_h5_get_rows(file, (duet_h5_plane){*dataset, stacked ? frame : 0}, &grid, first_row, rows,
                         values);
    return duet_h5_take_status(file, err);
}

/* Single precision is widened in place, from the end. */
static duet_status read_from_memory(const duet_result *result, size_t field, size_t first_row, size_t rows,
                                    double *values, duet_error *err) {
    const duet_row_mover mover = result->source->rows;
    const duet_grid *grid = &result->layout.grid;
    if (rows > 0) DUET_TRY(mover.move(mover.context, field, first_row, rows, values, err));
    for (size_t i = rows * grid->nx; grid->value_size == sizeof(float) && i-- > 0;) {
        float narrow;
        memcpy(&narrow, (char *)values + i * sizeof narrow, sizeof narrow);
        values[i] = narrow;
    }
    return DUET_OK;
}

static void name_the_frame(const duet_result *result, size_t frame, const char *field, duet_error *err) {
    const duet_error cause = *err;
    duet_text steps = {0};
    duet_list_steps(result, frame, &steps);
    if (!steps.failed)
        duet_error_set(err, "%s at step %" PRIu64 ": %s. The result's steps are: %s.", field,
                       result->steps[frame], cause.message, steps.data);
    free(steps.data);
}

static duet_status read_field(const duet_result *result, size_t frame, const char *field, size_t first_row,
                              size_t rows, double *values, duet_error *err) {
    const size_t ny = result->layout.grid.ny;
    const duet_field_label *label = duet_result_label(result, field);
    if (!label) return duet_fail(err, DUET_E_INPUT, "the result has no field \"%s\"", field);
    if (frame >= result->frame_count || first_row > ny || rows > ny - first_row)
        return duet_fail(
            err, DUET_E_INPUT,
            "cannot read %zu rows from row %zu of frame %zu: the result has %zu frames of %zu rows", rows,
            first_row, frame, result->frame_count, ny);
    const size_t number = (size_t)(label - result->layout.fields);
    if (result->source->rows.move) return read_from_memory(result, number, first_row, rows, values, err);
    const duet_status status = read_stored(result, frame, number, first_row, rows, values, err);
    if (status != DUET_OK) name_the_frame(result, frame, field, err);
    return status == DUET_E_INPUT ? DUET_E_IO : status; /* a frame's file that is no frame is damage */
}

duet_status duet_result_follow_walls(const duet_result *result, size_t frame, duet_error *err) {
    duet_result_source *source = result->source;
    if (source->solid_frame == frame || !duet_result_has(result, DUET_SOLID_FRACTION)) return DUET_OK;
    const size_t nx = result->layout.grid.nx;
    double *row = duet_allocate(nx, sizeof *row, "the solid cells", err);
    duet_status status = row ? DUET_OK : DUET_E_MEMORY;
    source->solid_frame = SIZE_MAX;
    for (size_t y = 0; y < result->layout.grid.ny && status == DUET_OK; y++) {
        status = read_field(result, frame, DUET_SOLID_FRACTION, y, 1, row, err);
        for (size_t x = 0; x < nx; x++) source->solid[y * nx + x] = row[x] >= 0.5;
    }
    if (status == DUET_OK) source->solid_frame = frame;
    free(row);
    return status;
}

duet_status duet_result_read(const duet_result *result, size_t frame, const char *field, size_t first_row,
                             size_t rows, double *values, duet_error *err) {
    DUET_TRY(read_field(result, frame, field, first_row, rows, values, err));
    return duet_result_follow_walls(result, frame, err);
}

#include "post/export.h"

#include "base/escape.h"
#include "base/memory.h"
#include "store/atomic.h"
#include "store/protect.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    duet_selection *selection;
    const duet_profile *profile;
    double *values; /* `stride` of each field in turn, `solid` last */
    size_t stride;
} table;

static duet_status put_header(FILE *stream, const table *out, duet_error *err) {
    duet_text text = {0};
    duet_text_add(&text, "%s%sx,y", out->selection->all_frames ? "step,time," : "",
                  out->profile ? "distance," : "");
    for (size_t i = 0; i <= out->selection->field_count; i++) {
        duet_text_add(&text, ",");
        duet_text_add_csv_cell(&text, out->selection->fields[i].label.name);
    }
    char *header = duet_text_finish(&text, err);
    if (!header) return DUET_E_MEMORY;
    fprintf(stream, "%s\n", header);
    free(header);
    return DUET_OK;
}

static void put_time(FILE *stream, const duet_selection *selection, size_t frame) {
    const duet_result *result = selection->result;
    if (selection->all_frames)
        fprintf(stream, "%" PRIu64 ",%.15g,", result->steps[frame], result->times[frame]);
}

/* With the digits that give back the stored bits. */
static void put_values(FILE *stream, const table *out, size_t index) {
    const bool single = out->selection->result->layout.grid.value_size == sizeof(float);
    for (size_t i = 0; i <= out->selection->field_count; i++) {
        const double value = out->values[i * out->stride + index];
        if (isnan(value))
            fputs(",NaN", stream);
        else
            fprintf(stream, ",%.*g", single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, value);
    }
    fputc('\n', stream);
}

static duet_status put_cells(FILE *stream, const table *out, size_t frame, duet_error *err) {
    duet_selection *selection = out->selection;
    const duet_result_layout *layout = &selection->result->layout;
    const size_t nx = layout->grid.nx, height = out->stride / nx;
    for (size_t first = 0; first < layout->grid.ny && !ferror(stream); first += height) {
        const size_t rows = duet_size_min(height, layout->grid.ny - first);
        for (size_t i = 0; i <= selection->field_count; i++)
            DUET_TRY(duet_field_reader_rows(&selection->fields[i], frame, first, rows,
                                            out->values + i * out->stride, err));
        for (size_t j = 0; j < rows; j++)
            for (size_t i = 0; i < nx; i++) {
                put_time(stream, selection, frame);
                fprintf(stream, "%.12g,%.12g", ((double)i + 0.5) * layout->dx,
                        ((double)(first + j) + 0.5) * layout->dx);
                put_values(stream, out, j * nx + i);
            }
    }
    return DUET_OK;
}

static duet_status put_points(FILE *stream, const table *out, size_t frame, duet_error *err) {
    duet_selection *selection = out->selection;
    for (size_t i = 0; i <= selection->field_count; i++)
        DUET_TRY(duet_profile_sample(out->profile, &selection->fields[i], frame,
                                     out->values + i * out->stride, err));
    for (size_t n = 0; n < out->profile->count; n++) {
        const duet_profile_point *point = &out->profile->points[n];
        put_time(stream, selection, frame);
        fprintf(stream, "%.12g,%.12g,%.12g", point->distance, point->at[0], point->at[1]);
        put_values(stream, out, n);
    }
    return DUET_OK;
}

static duet_status fill_table(FILE *stream, void *context, duet_error *err) {
    const table *out = context;
    DUET_TRY(put_header(stream, out, err));
    for (size_t i = 0; i < out->selection->frame_count; i++)
        DUET_TRY((out->profile ? put_points : put_cells)(stream, out, out->selection->first_frame + i, err));
    return DUET_OK;
}

duet_status duet_export_csv(duet_selection *selection, const duet_profile *profile, const char *path,
                            duet_error *err) {
    const duet_result *result = selection->result;
    DUET_TRY(duet_check_output_path(result, path, err));
    table out = {selection, profile, NULL,
                 profile ? profile->count : duet_block_rows(result) * result->layout.grid.nx};
    out.values = duet_allocate(out.stride, (selection->field_count + 1) * sizeof *out.values,
                               "rows of the fields", err);
    const duet_status status =
        out.values ? duet_write_stream_atomically(path, fill_table, &out, err) : DUET_E_MEMORY;
    free(out.values);
    return status;
}

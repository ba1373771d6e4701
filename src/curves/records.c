#include "curves/records.h"

#include "models/registry.h"
#include "store/atomic.h"
#include "store/names.h"
#include "store/series_table.h"

#include <stdio.h>
#include <string.h>

/* The series has the step and the time before the curves' columns. */
enum { FIRST_COLUMN = 2 };

static bool take_row(const duet_series_table *table, size_t number, duet_curve_row *row) {
    if (number >= table->row_count || table->column_count != FIRST_COLUMN + DUET_CURVE_COLUMNS) return false;
    const double *held = &table->values[number * table->column_count + FIRST_COLUMN];
    for (int i = 0; i < DUET_CURVE_COLUMNS; i++)
        if (i < DUET_CURVE_PERMEABILITY ? held[i] != row->values[i] : isnan(held[i])) return false;
    memcpy(row->values, held, sizeof row->values);
    return true;
}

/* What cannot be read is made again. */
static size_t take_rows(const char *folder, duet_course *course, size_t most) {
    duet_result result;
    duet_series_table table;
    duet_error ignored;
    if (most == 0 || duet_result_open(folder, &result, &ignored) != DUET_OK) return 0;
    size_t count = 0;
    if (duet_series_table_read(&result, &table, &ignored) == DUET_OK)
        while (count < most && count < course->count && take_row(&table, count, &course->rows[count]))
            count++;
    duet_series_table_free(&table);
    duet_result_close(&result);
    return count;
}

duet_status duet_records_open(duet_records *records, const char *folder, const char *identity,
                              duet_course *course, size_t most_kept, duet_error *err) {
    const duet_geometry *geometry = course->geometry;
    records->layout = (duet_result_layout){.grid = {geometry->nx, geometry->ny, sizeof(float)},
                                           .dx = geometry->dx,
                                           .si = geometry->spec->si,
                                           .solid = geometry->solid,
                                           .case_text = geometry->spec->text,
                                           .identity = identity,
                                           .field_count = 1,
                                           .compression = (unsigned)geometry->spec->output.compression};
    const duet_field *phase = duet_find_field("phase");
    duet_field_label *label = records->layout.fields;
    snprintf(label->name, sizeof label->name, "%s", phase->name);
    snprintf(label->units, sizeof label->units, "%s", phase->si_units);
    snprintf(label->long_name, sizeof label->long_name, "%s", phase->long_name);
    const char *columns[1 + DUET_CURVE_COLUMNS] = {"time"};
    memcpy(columns + 1, duet_curve_columns, sizeof duet_curve_columns);
    records->count = course->phase ? course->count : take_rows(folder, course, most_kept);
    DUET_TRY(duet_frames_open(folder, &records->layout, records->count, &records->frames, err));
    return duet_series_open(folder, columns, DUET_COUNT(columns), records->count, &records->series, err);
}

typedef struct {
    const duet_course *course;
    const duet_curve_row *row;
} frame_source;

static duet_status fill_phase(void *context, size_t array, size_t first_row, size_t rows, void *values,
                              duet_error *err) {
    (void)array;
    (void)err;
    const frame_source *source = context;
    const duet_course *course = source->course;
    const duet_geometry *geometry = course->geometry;
    float *phase = values;
    for (size_t i = 0, cell = first_row * geometry->nx; i < rows * geometry->nx; i++, cell++)
        phase[i] = geometry->solid[cell] ? 0
                                         : (float)(course->phase ? course->phase[cell]
                                                                 : duet_fluid_in(course, source->row, cell));
    return DUET_OK;
}

duet_status duet_records_add(duet_records *records, const duet_course *course, duet_error *err) {
    frame_source source = {course, &course->rows[records->count]};
    double values[1 + DUET_CURVE_COLUMNS] = {(double)records->count};
    memcpy(values + 1, source.row->values, sizeof source.row->values);
    DUET_TRY(duet_frames_append(records->frames, records->count, values[0],
                                (duet_row_mover){fill_phase, &source}, err));
    DUET_TRY(duet_series_append(records->series, records->count, values, err));
    records->count++;
    return DUET_OK;
}

void duet_records_close(duet_records *records) {
    duet_series_close(records->series);
    duet_frames_close(records->frames);
}

duet_status duet_write_curves(const duet_course *course, size_t count, const char *folder, duet_error *err) {
    duet_text text = {0};
    for (int i = 0; i < DUET_CURVE_COLUMNS; i++) duet_text_add(&text, "%s,", duet_curve_columns[i]);
    duet_text_add(&text, "branch\n");
    for (const duet_curve_row *row = course->rows; row != course->rows + count; row++) {
        for (int i = 0; i < DUET_CURVE_COLUMNS; i++)
            duet_text_add(&text, "%s,", duet_exact_number(row->values[i]).text);
        duet_text_add(&text, "%s\n", duet_branch_names[row->branch]);
    }
    return duet_write_text_and_free(folder, DUET_CURVES_NAME, duet_text_finish(&text, err), err);
}

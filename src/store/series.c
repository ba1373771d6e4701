#include "store/series.h"

#include "base/escape.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "store/atomic.h"
#include "store/disk.h"
#include "store/migrate.h"
#include "store/names.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct duet_series {
    char *path;
    int descriptor;
    off_t length; /* of the header and the whole rows */
    size_t column_count;
};

static char *make_header(const char *const *columns, size_t count, duet_error *err) {
    duet_text text = {0};
    duet_text_add(&text, "step");
    for (size_t i = 0; i < count; i++) {
        duet_text_add(&text, ",");
        duet_text_add_csv_cell(&text, columns[i]);
    }
    duet_text_add(&text, "\n");
    return duet_text_finish(&text, err);
}

/* A kill tears the last line; a power cut can also leave zero bytes in it. */
static bool is_whole_row(const char *line, size_t length, size_t column_count) {
    size_t commas = 0;
    for (const char *c = line; *c; c++) commas += *c == ',';
    return isdigit((unsigned char)line[0]) && strlen(line) == length && line[length - 1] == '\n' &&
           commas == column_count;
}

/* Sets the length to the end of the last whole row before `keep_before`. */
static duet_status measure_kept_rows(duet_series *series, const char *header, uint64_t keep_before,
                                     duet_error *err) {
    DUET_TRY(duet_migrate_series(series->path, header, err));
    FILE *file = fopen(series->path, "rb");
    if (!file) return duet_disk_failure("read", series->path, err);
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, file);
    const bool same_columns = length > 0 && strcmp(line, header) == 0;
    if (same_columns) series->length = length;
    for (off_t end = series->length; same_columns && (length = getline(&line, &capacity, file)) > 0;) {
        end += length;
        if (!is_whole_row(line, (size_t)length, series->column_count)) continue;
        if (strtoull(line, NULL, 10) >= keep_before) break;
        series->length = end;
    }
    duet_status status = DUET_OK;
    if (length < 0 && !feof(file))
        status = duet_disk_failure("read", series->path, err);
    else if (!same_columns)
        status =
            duet_fail(err, DUET_E_INPUT,
                      "cannot continue %s: its header is not this run's. Move it away to resume with a new "
                      "series. The header should be: %.*s",
                      series->path, (int)strlen(header) - 1, header);
    free(line);
    fclose(file);
    return status;
}

static duet_status start(duet_series *series, const char *header, uint64_t keep_before, duet_error *err) {
    series->length = (off_t)strlen(header);
    if (keep_before > 0 && duet_path_exists(series->path))
        DUET_TRY(measure_kept_rows(series, header, keep_before, err));
    else
        DUET_TRY(duet_write_atomically(series->path, header, strlen(header), err));
    series->descriptor = open(series->path, O_WRONLY | O_CLOEXEC);
    if (series->descriptor < 0 || ftruncate(series->descriptor, series->length) != 0)
        return duet_disk_failure("write", series->path, err);
    return DUET_OK;
}

duet_status duet_series_open(const char *folder, const char *const *columns, size_t column_count,
                             uint64_t keep_before, duet_series **out, duet_error *err) {
    duet_series *series = duet_allocate(1, sizeof *series, "the series writer", err);
    if (!series) return DUET_E_MEMORY;
    *series = (duet_series){duet_path_join(folder, DUET_SERIES_NAME, err), -1, 0, column_count};
    char *header = make_header(columns, column_count, err);
    const duet_status status =
        series->path && header ? start(series, header, keep_before, err) : DUET_E_MEMORY;
    free(header);
    if (status == DUET_OK)
        *out = series;
    else
        duet_series_close(series);
    return status;
}

duet_status duet_series_append(duet_series *series, uint64_t step, const double *values, duet_error *err) {
    duet_text text = {0};
    duet_text_add(&text, "%" PRIu64, step);
    for (size_t i = 0; i < series->column_count; i++)
        duet_text_add(&text, ",%s", isnan(values[i]) ? "" : duet_exact_number(values[i]).text);
    duet_text_add(&text, "\n");
    const size_t length = text.length;
    char *row = duet_text_finish(&text, err);
    if (!row) return DUET_E_MEMORY;

    duet_status status = DUET_OK;
    if (duet_write_at(series->descriptor, series->length, row, length)) {
        series->length += (off_t)length;
    } else {
        status = duet_disk_failure("write", series->path, err);
        if (ftruncate(series->descriptor, series->length) != 0)
            duet_error_prefix(err, "a row is left torn: ");
    }
    free(row);
    return status;
}

duet_status duet_series_sync(duet_series *series, duet_error *err) {
    return fsync(series->descriptor) == 0 ? DUET_OK : duet_disk_failure("write", series->path, err);
}

void duet_series_close(duet_series *series) {
    if (!series) return;
    if (series->descriptor >= 0) close(series->descriptor);
    free(series->path);
    free(series);
}

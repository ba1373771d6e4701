#include "store/migrate.h"

#include "base/escape.h"
#include "base/memory.h"
#include "store/atomic.h"
#include "store/disk.h"
#include "store/identity.h"
#include "store/names.h"

#include <stdlib.h>
#include <string.h>

/* format_1/coupled and format_1/frozen took no shortcuts to a steady flow, and knew of no second fluid. In
 * format_1/leaking, as in all of its time, shapes let some of a frozen flow through. None of them had its
 * time step controlled. For the phase's fluxes, see run/resume_interface.h. */
const duet_number_list *duet_migrated_list(const char *name) {
    static const double no_shortcuts[] = {1, 0, 0}, no_single_fluid[] = {0, 0}, yes[] = {1}, no[] = {0},
                        no_control[DUET_CONTROL_NUMBERS];
    static const duet_number_list added[] = {{"shortcut", no_shortcuts, DUET_COUNT(no_shortcuts)},
                                             {"one_fluid", no_single_fluid, DUET_COUNT(no_single_fluid)},
                                             {"leaking_shapes", yes, 1},
                                             {"phase_fluxes", no, 1},

                                             {"control", no_control, DUET_CONTROL_NUMBERS},
                                             {"good_links", no_control, 0}};
    for (size_t i = 0; i < DUET_COUNT(added); i++)
        if (strcmp(added[i].name, name) == 0) return &added[i];
    return NULL;
}

/* format_1/two_layers lacks the last of its single fluid's. */
bool duet_has_all_findings(const duet_number_list *list, size_t count) {
    return list->count == count || (strcmp(list->name, "one_fluid") == 0 && list->count + 1 == count);
}

/* format_1/leaking. */
bool duet_is_later_array(const char *name) {
    return strcmp(name, "wall_flux") == 0 || strcmp(name, "held_density") == 0;
}

static size_t cell_length(const char *cell) { return strcspn(cell, ",\n"); }

/* format_1/coupled has no torque, format_1/two_layers neither of the last two, and format_1/leaking none of
 * the others. */
static bool is_later_column(const char *cell) {
    static const char *const endings[] = {".torque",   ".flow_rate",  ".scalar_flux",      ".scalar_passed",
                                          "wall_flux", "wall_uptake", "sample_saturation", "drops"};
    for (size_t i = 0; i < DUET_COUNT(endings); i++) {
        const size_t length = strlen(endings[i]);
        if (cell_length(cell) >= length &&
            strncmp(cell + cell_length(cell) - length, endings[i], length) == 0)
            return true;
    }
    return false;
}

/* Whether the earlier header goes on with this cell of today's, which it then passes. format_1/minus_probe
 * did not mark names as text. */
static bool take_column(const char **earlier, const char *cell) {
    cell += *cell == DUET_TEXT_MARK && **earlier != DUET_TEXT_MARK;
    const size_t length = cell_length(cell);
    if (cell_length(*earlier) != length || strncmp(*earlier, cell, length) != 0) return false;
    *earlier += length + ((*earlier)[length] != '\0');
    return true;
}

static const char *next_cell(const char *cell) {
    return cell + cell_length(cell) + (cell[cell_length(cell)] != '\0');
}

static bool is_earlier_header(const char *earlier, const char *header) {
    if (strcmp(earlier, header) == 0) return false;
    for (const char *cell = header; *cell; cell = next_cell(cell))
        if (!take_column(&earlier, cell) && !is_later_column(cell)) return false;
    return *earlier == '\0';
}

typedef struct {
    FILE *rows;
    const char *earlier_header, *header;
} earlier_series;

/* A row that is torn, or longer than its header, stays so. */
static void widen_row(const earlier_series *series, const char *row, FILE *stream) {
    const char *earlier = series->earlier_header;
    for (const char *cell = series->header; *cell; cell = next_cell(cell)) {
        const bool is_kept = take_column(&earlier, cell);
        if (cell != series->header && is_kept && *row++ != ',') return;
        const size_t length = is_kept ? cell_length(row) : 0;
        fprintf(stream, "%s%.*s", cell == series->header ? "" : ",", (int)length, row);
        row += length;
    }
    fputs(row, stream);
}

static duet_status widen_rows(FILE *stream, void *context, duet_error *err) {
    const earlier_series *series = context;
    char *row = NULL;
    size_t capacity = 0;
    fputs(series->header, stream);
    while (getline(&row, &capacity, series->rows) > 0) widen_row(series, row, stream);
    free(row);
    return feof(series->rows) ? DUET_OK : duet_disk_failure("read", DUET_SERIES_NAME, err);
}

duet_status duet_migrate_series(const char *path, const char *header, duet_error *err) {
    FILE *file = fopen(path, "rb");
    if (!file) return duet_disk_failure("read", path, err);
    char *found = NULL;
    size_t capacity = 0;
    duet_status status = DUET_OK;
    if (getline(&found, &capacity, file) > 0 && is_earlier_header(found, header))
        status = duet_write_stream_atomically(path, widen_rows, &(earlier_series){file, found, header}, err);
    free(found);
    fclose(file);
    return status;
}

/* format_1/image. */
bool duet_predates_smooth_walls(const char *identity, const char *case_text) {
    return duet_identity_value(identity, "geometry.image") &&
           !duet_identity_value(identity, DUET_WALLS_KEY) && !strstr(case_text, DUET_SMOOTH_LINE);
}

/* In a text that is owned. `line` is the break before the one to replace, or NULL for none. */
static duet_status replace_line(const char **text, const char *line, const char *with, duet_error *err) {
    if (!line) return DUET_OK;
    char *changed =
        duet_format(err, "%.*s%s%s", (int)(line - *text), *text, with, line + 1 + strcspn(line + 1, "\n"));
    if (!changed) return DUET_E_MEMORY;
    free((char *)*text);
    *text = changed;
    return DUET_OK;
}

/* Of an identity that is owned, and may lack it. */
static void drop_line(const char *identity, const char *line) {
    char *found = strstr((char *)identity, line);
    if (found) memmove(found, found + strlen(line), strlen(found + strlen(line)) + 1);
}

duet_status duet_keep_square_pixels(duet_case *copy, duet_error *err) {
    char *identity = duet_identity_with(copy->identity, DUET_WALLS_KEY, "pixels", err);
    if (!identity) return DUET_E_MEMORY;
    free((char *)copy->identity);
    copy->identity = identity;
    copy->geometry.walls = DUET_PIXEL_WALLS;
    return replace_line(&copy->text, strstr(copy->text, DUET_SMOOTH_LINE), "\n  walls = \"pixels\";", err);
}

#define TRT_LINE "\n  collision = \"trt\";"

/* In all of format_1, "trt" and a magic parameter of 3/16 were defaults: in the text, but not in the
 * identity. That 3/16 meant what leaving the key out does now. The new text keeps one of those two marks, for
 * the next resume. */
duet_status duet_keep_earlier_collision(duet_case *copy, const char *identity, const char *case_text,
                                        duet_error *err) {
    const bool had_trt = strstr(case_text, TRT_LINE) && !duet_identity_value(identity, "flow.collision");
    const bool had_magic = (had_trt || duet_recorded_flow_line(case_text, "magic")) &&
                           !duet_identity_value(identity, "flow.magic");
    if (had_magic && copy->flow.magic == 3.0 / 16) {
        copy->flow.magic = 0;
        drop_line(copy->identity, "flow.magic = 0.1875\n");
        if (had_trt)
            DUET_TRY(replace_line(&copy->text, duet_recorded_flow_line(copy->text, "magic"), "", err));
    }
    if (!had_trt || !duet_case_takes_trt(copy)) return DUET_OK;
    copy->flow.collision = DUET_TRT;
    drop_line(copy->identity, "flow.collision = trt\n");
    return replace_line(&copy->text, duet_recorded_flow_line(copy->text, "collision"), TRT_LINE, err);
}

/* format_1/second_fluid has a mobility in its text alone, and most results a width too: the defaults of their
 * time. A case may still spell those out. */
void duet_keep_earlier_interface(duet_case *copy, const char *identity, const char *case_text) {
    if (strstr(case_text, "\n  width = 6;") && !duet_identity_value(identity, "second_fluid.width"))
        drop_line(copy->identity, "second_fluid.width = 6\n");
    if (strstr(case_text, "\n  mobility = 0.05;") && !duet_identity_value(identity, "second_fluid.mobility"))
        drop_line(copy->identity, "second_fluid.mobility = 0.05\n");
}

/* format_1/second_fluid has a width in its identity that is the default now. format_1/continued has run.from
 * in its case, but not in its identity. */
char *duet_migrated_identity(const char *identity, const char *case_text, duet_error *err) {
    char *source = NULL;
    if (duet_recorded_source(case_text, &source, err) != DUET_OK) return NULL;
    const bool lacks_source = source && !duet_identity_value(identity, DUET_SOURCE_KEY);
    free(source);
    char *with_source = lacks_source ? duet_identity_with(identity, DUET_SOURCE_KEY, DUET_UNKNOWN_SOURCE, err)
                                     : duet_format(err, "%s", identity);
    if (with_source) drop_line(with_source, "second_fluid.width = 4\n");
    if (!with_source || !duet_predates_smooth_walls(identity, case_text)) return with_source;
    char *with_walls = duet_identity_with(with_source, DUET_WALLS_KEY, "pixels", err);
    free(with_source);
    return with_walls;
}

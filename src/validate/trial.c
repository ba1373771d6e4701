#include "validate/trial.h"

#include "base/path.h"
#include "base/text.h"
#include "models/registry.h"
#include "post/pictures.h"
#include "store/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 1024 };

static void forget_run(duet_trial *trial) {
    duet_case_free(trial->spec);
    trial->spec = NULL;
    duet_sample_free(&trial->outcome.final);
    duet_csv_free(&trial->series);
    for (size_t i = 0; i < DUET_COUNT(trial->last); i++) free(trial->last[i].values.values);
    memset(trial->last, 0, sizeof trial->last);
}

static duet_status read_case(duet_trial *trial, char *text, duet_notes *notes, duet_error *err) {
    const char *overrides[LONGEST_TEXT / 2 + 2] = {"checkpoint.enabled=false"};
    size_t count = 1;
    if (trial->full && trial->benchmark->double_in_full) overrides[count++] = "lattice.precision=double";

    while (text) {
        const char *override = strsep(&text, ";");
        override += strspn(override, " ");
        if (*override) overrides[count++] = override;
    }
    char *path = duet_format(err, "%s/config/%s.cfg", trial->shipped, trial->benchmark->name);
    const duet_case_source source = {path, .overrides = overrides, .override_count = count,
                                     .arrays = &trial->array, .array_count = trial->array.values ? 1 : 0};
    const duet_status status = path ? duet_case_load(&source, notes, &trial->spec, err) : DUET_E_MEMORY;
    free(path);
    return status;
}

/* Takes over `path`, which is NULL if memory ran out. */
static duet_status read_table(char *path, duet_csv *out, duet_error *err) {
    const duet_status status = path ? duet_csv_read(path, out, err) : DUET_E_MEMORY;
    free(path);
    return status;
}

static duet_status read_last_frame(duet_trial *trial, const char *folder, duet_error *err) {
    duet_result result;
    DUET_TRY(duet_result_open(folder, &result, err));
    duet_status status = DUET_OK;
    for (size_t i = 0; i < result.layout.field_count && status == DUET_OK; i++) {
        snprintf(trial->last[i].name, sizeof trial->last[i].name, "%s", result.layout.fields[i].name);
        status = duet_snapshot_read(&result, result.frame_count - 1, trial->last[i].name,
                                    &trial->last[i].values, err);
    }
    duet_result_close(&result);
    return status;
}

static duet_status run_into(duet_trial *trial, const char *folder, char *overrides, duet_error *err) {
    const duet_validation *validation = trial->validation;
    /* An earlier result is never resumed: it would vouch for the build that made it, not for this one. */
    const duet_run_options options = {.engine = validation->engine,
                                      .folder = folder,
                                      .overwrite = true,
                                      .listener = validation->run_listener};
    duet_notes notes = {0};
    DUET_TRY(read_case(trial, overrides, &notes, err));
    DUET_TRY(duet_run_case(trial->spec, &options, &notes, &trial->outcome, err));
    if (validation->folder && trial->outcome.has_frames)
        DUET_TRY(duet_draw_final(folder, trial->spec->name, err));
    if (trial->outcome.ending != DUET_DONE && trial->outcome.ending != DUET_STEADY)
        return duet_fail(err, DUET_E_INPUT, "%s", trial->outcome.reason);
    DUET_TRY(read_table(duet_path_join(folder, DUET_SERIES_NAME, err), &trial->series, err));
    return read_last_frame(trial, folder, err);
}

duet_status duet_trial_run(duet_trial *trial, duet_error *err, const char *overrides, ...) {
    char text[LONGEST_TEXT], pieces[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, overrides);
    vsnprintf(text, sizeof text, overrides, arguments);
    va_end(arguments);
    memcpy(pieces, text, strlen(text) + 1);

    forget_run(trial);
    char *folder = duet_format(err, "%s/%s/%u", trial->folder, trial->benchmark->name, trial->runs++);
    const duet_status status = folder ? run_into(trial, folder, pieces, err) : DUET_E_MEMORY;
    if (status != DUET_OK) duet_error_prefix(err, "with %s: ", text);
    free(folder);
    return status;
}

const duet_snapshot *duet_trial_last(const duet_trial *trial, const char *field) {
    size_t i = 0;
    while (strcmp(trial->last[i].name, field) != 0) i++;
    return &trial->last[i].values;
}

double duet_trial_final(const duet_trial *trial, const char *column) {
    return duet_sample_value(&trial->outcome.final, column);
}

void duet_trial_check(duet_trial *trial, duet_check check, const char *quantity, ...) {
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, quantity);
    vsnprintf(text, sizeof text, quantity, arguments);
    va_end(arguments);

    if (duet_check_passes(&check))
        trial->score->passed++;
    else
        trial->score->missed++;
    const duet_validation_listener *listener = &trial->validation->listener;
    listener->checked(listener->context, text, &check);
}

duet_check duet_trial_against(const duet_trial *trial, size_t row, const char *column, double measured,
                              double tolerance) {
    return (duet_check){.measured = measured,
                        .reference = duet_csv_number(&trial->reference, row, column),
                        .tolerance = tolerance,
                        .source = duet_csv_text(&trial->reference, row, "source")};
}

void duet_trial_compare(duet_trial *trial, const char *quantity, double measured, double tolerance) {
    const size_t row = duet_csv_find(&trial->reference, "quantity", quantity);
    duet_trial_check(trial, duet_trial_against(trial, row, "value", measured, tolerance), "%s", quantity);
}

duet_status duet_trial_perform(duet_trial *trial, duet_error *err) {
    const char *table = trial->benchmark->reference;
    duet_status status = DUET_OK;
    trial->full = trial->validation->full;
    if (table)
        status = read_table(duet_format(err, "%s/data/reference/%s", trial->shipped, table),
                            &trial->reference, err);
    if (status == DUET_OK) status = trial->benchmark->measure(trial, err);
    forget_run(trial);
    duet_csv_free(&trial->reference);
    return status;
}

#include "validate/validate.h"

#include "base/text.h"
#include "run/interrupt.h"
#include "store/disk.h"
#include "validate/shipped.h"
#include "validate/trial.h"

#include <stdlib.h>
#include <string.h>

static duet_status refuse_name(const char *name, duet_error *err) {
    duet_text list = {0};
    for (size_t i = 0; i < duet_benchmark_count; i++)
        duet_text_add(&list, "\n  %-20s %s", duet_benchmarks[i].name, duet_benchmarks[i].title);
    char *text = duet_text_finish(&list, err);
    if (!text) return DUET_E_MEMORY;
    duet_error_set(err, "there is no benchmark \"%.60s\". Name any of these, or none for all:%s", name, text);
    free(text);
    return DUET_E_INPUT;
}

static duet_status check_names(const duet_validation *validation, duet_error *err) {
    for (size_t i = 0; i < validation->name_count; i++) {
        const char *name = validation->names[i];
        size_t j = 0;
        while (j < duet_benchmark_count && strcmp(name, duet_benchmarks[j].name) != 0) j++;
        if (j == duet_benchmark_count) return refuse_name(name, err);
        if (duet_benchmarks[j].only_full && !validation->full)
            return duet_fail(err, DUET_E_INPUT, "%s has only sizes that are meant for a GPU. Add --full.",
                             name);
    }
    return DUET_OK;
}

static bool is_wanted(const duet_validation *validation, const duet_benchmark *benchmark) {
    for (size_t i = 0; i < validation->name_count; i++)
        if (strcmp(validation->names[i], benchmark->name) == 0) return true;
    return validation->name_count == 0 && (validation->full || !benchmark->only_full);
}

static void perform_all(const duet_validation *validation, const char *shipped, const char *folder,
                        duet_score *score) {
    const duet_validation_listener *listener = &validation->listener;
    for (size_t i = 0; i < duet_benchmark_count && !score->interrupted; i++) {
        const duet_benchmark *benchmark = &duet_benchmarks[i];
        if (!is_wanted(validation, benchmark)) continue;
        listener->begins(listener->context, benchmark);
        duet_trial trial = {.validation = validation,
                            .benchmark = benchmark,
                            .shipped = shipped,
                            .folder = folder,
                            .score = score};
        duet_error cause;
        const duet_status status = duet_trial_perform(&trial, &cause);
        score->interrupted = duet_interruption() != NULL;
        if (status == DUET_OK || score->interrupted) continue;
        score->failed++;
        listener->failed(listener->context, cause.message);
    }
}

static duet_status perform_in_temporary_folder(const duet_validation *validation, const char *shipped,
                                               duet_score *score, duet_error *err) {
    char *folder;
    DUET_TRY(duet_make_temporary_folder("duet-validate", &folder, err));
    perform_all(validation, shipped, folder, score);
    const duet_status status = duet_remove_tree(folder, err);
    free(folder);
    return status;
}

duet_status duet_validate(const duet_validation *validation, duet_score *score, duet_error *err) {
    *score = (duet_score){0};
    char *shipped;
    DUET_TRY(check_names(validation, err));
    DUET_TRY(duet_shipped_folder(&shipped, err));
    duet_catch_interrupts();
    const duet_status status = validation->folder
                                   ? duet_make_folder(validation->folder, err)
                                   : perform_in_temporary_folder(validation, shipped, score, err);
    if (validation->folder && status == DUET_OK) perform_all(validation, shipped, validation->folder, score);
    free(shipped);
    return status;
}

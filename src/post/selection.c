#include "post/selection.h"

#include "post/frame_choice.h"

#include <stdlib.h>
#include <string.h>

duet_field_reader *duet_selection_find(duet_selection *selection, const char *name) {
    for (size_t i = 0; i < selection->field_count; i++)
        if (strcmp(selection->fields[i].label.name, name) == 0) return &selection->fields[i];
    return NULL;
}

static duet_status add_field(duet_selection *selection, const char *name, duet_error *err) {
    if (duet_selection_find(selection, name) || strcmp(name, "solid") == 0) return DUET_OK;
    if (selection->field_count == DUET_MAX_FIELDS)
        return duet_fail(err, DUET_E_INPUT, "%s is one field too many: choose up to %d.", name,
                         DUET_MAX_FIELDS);
    return duet_field_reader_open(selection->result, name, &selection->fields[selection->field_count++], err);
}

static duet_status add_stored(duet_selection *selection, duet_error *err) {
    const duet_result_layout *layout = &selection->result->layout;
    for (size_t i = 0; i < layout->field_count; i++)
        DUET_TRY(add_field(selection, layout->fields[i].name, err));
    return DUET_OK;
}

static duet_status add_all(duet_selection *selection, duet_error *err) {
    DUET_TRY(add_stored(selection, err));
    const char *name;
    for (size_t i = 0; (name = duet_derived_name(i)); i++)
        if (duet_result_offers(selection->result, name)) DUET_TRY(add_field(selection, name, err));
    return DUET_OK;
}

static duet_status add_list(duet_selection *selection, const char *list, duet_error *err) {
    char *names = duet_format(err, "%s", list), *rest = names;
    duet_status status = names ? DUET_OK : DUET_E_MEMORY;
    while (rest && status == DUET_OK) {
        rest += strspn(rest, " ");
        const char *name = strsep(&rest, ",");
        status = strcmp(name, "all") == 0 ? add_all(selection, err) : add_field(selection, name, err);
    }
    free(names);
    return status;
}

duet_status duet_selection_open(const duet_result *result, const char *const *lists, size_t list_count,
                                const char *step, duet_selection *out, duet_error *err) {
    const bool all = step && strcmp(step, "all") == 0;
    *out =
        (duet_selection){.result = result, .frame_count = all ? result->frame_count : 1, .all_frames = all};
    if (!all) DUET_TRY(duet_choose_frame(result, step, &out->first_frame, err));
    if (list_count == 0) DUET_TRY(add_stored(out, err));
    for (size_t i = 0; i < list_count; i++) DUET_TRY(add_list(out, lists[i], err));
    return duet_field_reader_open(result, "solid", &out->fields[out->field_count], err);
}

void duet_selection_close(duet_selection *selection) {
    for (size_t i = 0; i < DUET_COUNT(selection->fields); i++) duet_field_reader_close(&selection->fields[i]);
}

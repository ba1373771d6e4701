/* Says what is at a path that is no result. */
#include "store/result_source.h"

#include "base/path.h"
#include "store/names.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>

enum { MOST_LISTED = 12 };

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static bool holds(const char *folder, const char *subfolder, const char *name) {
    duet_error ignored;
    char *path = duet_format(&ignored, "%s/%s/%s", folder, subfolder, name);
    const bool found = path && duet_path_exists(path);
    free(path);
    return found;
}

/* Adds a sentence that lists the folder's results or all its names, and returns whether there were any. */
static bool list_folder(const char *folder, bool only_results, duet_text *text) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    size_t listed = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!only_results || holds(folder, name, DUET_RESULT_NAME)) {
            if (listed == 0)
                duet_text_add(text, only_results ? " The results in %s are: " : " %s holds: ", folder);
            if (listed < MOST_LISTED) duet_text_add(text, "%s%s", listed ? ", " : "", name);
            listed++;
        }
        free(entries[i]);
    }
    free(entries);
    if (listed > MOST_LISTED) duet_text_add(text, " and %zu more", listed - MOST_LISTED);
    if (listed > 0) duet_text_add(text, ".");
    return listed > 0;
}

/* What a run has before its first frame. */
static bool may_await_frames(const char *folder) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return count == 0 || holds(folder, ".", DUET_CHECKPOINT_NAME);
}

static void describe_folder(const char *folder, duet_text *text) {
    if (may_await_frames(folder))
        duet_text_add(text,
                      " A run writes " DUET_RESULT_NAME " with its first frame, which may have to wait for "
                      "the flow to settle, and again when it resumes.");
    if (!list_folder(folder, true, text)) list_folder(folder, false, text);
}

/* The user may have named a part of a result, a misspelt result, or the case. */
static void describe_surroundings(const char *parent, duet_text *text) {
    if (holds(parent, ".", DUET_RESULT_NAME))
        duet_text_add(text, " The folder %s is one.", parent);
    else if (!list_folder(parent, true, text))
        list_folder("out", true, text);
}

duet_status duet_refuse_result_path(const char *path, const char *flaw, duet_error *err) {
    const bool is_folder = duet_is_folder(path);
    if (!flaw) flaw = is_folder ? "it has no " DUET_RESULT_NAME : "there is no such file or folder";
    duet_text text = {0};
    duet_text_add(&text, "%s is not a result: %s. Name a run's output folder, or an exported .h5.", path,
                  flaw);
    char *copy = duet_format(err, "%s", path);
    if (is_folder)
        describe_folder(path, &text);
    else if (copy)
        describe_surroundings(dirname(copy), &text);
    free(copy);
    char *message = duet_text_finish(&text, err);
    if (message) duet_error_set(err, "%s", message);
    free(message);
    return DUET_E_INPUT;
}

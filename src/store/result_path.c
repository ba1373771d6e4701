/* Says what is at a path that is no result. */
#include "store/result_source.h"

#include "base/path.h"
#include "store/names.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>

enum { MOST_LISTED = 12 };

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static bool holds_result(const char *folder, const char *name) {
    duet_error ignored;
    char *index = duet_format(&ignored, "%s/%s/" DUET_RESULT_NAME, folder, name);
    const bool found = index && duet_path_exists(index);
    free(index);
    return found;
}

/* Adds a sentence that lists the folder's results or all its names, and returns whether there were any. */
static bool list_folder(const char *folder, bool only_results, duet_text *text) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    size_t listed = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!only_results || holds_result(folder, name)) {
            if (listed == 0)
                duet_text_add(text, only_results ? " The results in %s are: " : " %s holds: ", folder);
            if (listed <= MOST_LISTED)
                duet_text_add(text, "%s%s", listed ? ", " : "", listed < MOST_LISTED ? name : "...");
            listed++;
        }
        free(entries[i]);
    }
    free(entries);
    if (listed > 0) duet_text_add(text, ".");
    return listed > 0;
}

duet_status duet_refuse_result_path(const char *path, duet_error *err) {
    const bool is_folder = duet_is_folder(path);
    duet_text text = {0};
    duet_text_add(&text, "%s is not a result: %s. Name a run's output folder.", path,
                  is_folder ? "it has no " DUET_RESULT_NAME : "there is no such file or folder");
    if (is_folder && !list_folder(path, true, &text)) list_folder(path, false, &text);
    char *copy = duet_format(err, "%s", path);
    if (copy && !is_folder && !list_folder(dirname(copy), true, &text)) list_folder("out", true, &text);
    free(copy);
    char *message = duet_text_finish(&text, err);
    if (message) duet_error_set(err, "%s", message);
    free(message);
    return DUET_E_INPUT;
}

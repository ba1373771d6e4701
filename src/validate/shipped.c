#include "validate/shipped.h"

#include "base/path.h"

#include <limits.h>
#include <stdlib.h>

static bool holds_cases(const char *folder) {
    duet_error ignored;
    char *config = duet_path_join(folder, "config", &ignored);
    const bool holds = config && duet_path_exists(config);
    free(config);
    return holds;
}

duet_status duet_shipped_folder(char **out, duet_error *err) {
    char program[PATH_MAX];
    char *installed =
        duet_path_beside(realpath("/proc/self/exe", program) ? program : "", DUET_SHARE_FROM_BIN, err);
    if (!installed) return DUET_E_MEMORY;
    *out = holds_cases(installed)          ? realpath(installed, NULL)
           : holds_cases(DUET_SOURCE_TREE) ? realpath(DUET_SOURCE_TREE, NULL)
                                           : NULL;
    const duet_status status =
        *out
            ? DUET_OK
            : duet_fail(err, DUET_E_IO,
                        "the shipped cases are neither in %s nor in %s. Install them with `cmake --install`.",
                        installed, DUET_SOURCE_TREE);
    free(installed);
    return status;
}

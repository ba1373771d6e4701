#include "post/run_summary.h"

#include "base/path.h"
#include "store/names.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_SUMMARY = 64 << 20 };

duet_status duet_summary_read(const duet_result *result, cJSON **out, duet_error *err) {
    *out = NULL;
    char *path = duet_path_join(result->folder, DUET_SUMMARY_NAME, err), *text = NULL;
    size_t size;
    duet_status status = path ? DUET_OK : DUET_E_MEMORY;
    if (path && duet_path_exists(path)) status = duet_read_file(path, LARGEST_SUMMARY, &text, &size, err);
    if (text && !(*out = cJSON_Parse(text)))
        status = duet_fail(err, DUET_E_IO, "cannot read %s: it is damaged: it is not JSON", path);
    free(text);
    free(path);
    return status;
}

double duet_summary_number(const cJSON *summary, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(summary, key);
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

const char *duet_summary_text(const cJSON *summary, const char *key, const char *fallback) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(summary, key));
    return text ? text : fallback;
}

#include "post/run_summary.h"

#include "store/names.h"

#include <math.h>
#include <stdlib.h>

duet_status duet_summary_read(const duet_result *result, cJSON **out, duet_error *err) {
    *out = NULL;
    char *text;
    duet_status status = duet_result_summary_text(result, &text, err);
    if (text && !(*out = cJSON_Parse(text)))
        status = duet_fail(err, DUET_E_IO, "the " DUET_SUMMARY_NAME " of %s is damaged: it is not JSON",
                           result->path);
    free(text);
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

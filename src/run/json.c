#include "run/json.h"

#include "base/text.h"

#include <math.h>

bool duet_json_add_number(cJSON *object, const char *name, double value) {
    return cJSON_AddRawToObject(object, name, isfinite(value) ? duet_exact_number(value).text : "null") !=
           NULL;
}

char *duet_json_finish(cJSON *document, bool whole, duet_error *err) {
    char *printed = whole ? cJSON_Print(document) : NULL;
    char *text = printed ? duet_format(err, "%s\n", printed) : NULL;
    if (!printed) duet_error_set(err, "no memory for a JSON document");
    cJSON_free(printed);
    cJSON_Delete(document);
    return text;
}

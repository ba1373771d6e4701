#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void duet_error_set(duet_error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void duet_error_prefix(duet_error *err, const char *format, ...) {
    const duet_error cause = *err;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(err->message), room = sizeof err->message - used;
    snprintf(err->message + used, room, "%.*s", (int)room - 1, cause.message);
}

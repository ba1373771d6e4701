#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void duet_note(duet_notes *notes, duet_severity severity, const char *format, ...) {
    if (notes->count == DUET_MAX_NOTES) return;
    char *text = notes->items[notes->count].text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof notes->items[0].text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i].text, text) == 0) return;
    notes->items[notes->count++].severity = severity;
}

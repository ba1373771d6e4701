/* Properties as text for people, as CSV and as JSON. Each text is for free(), and NULL if memory ran out. */
#ifndef DUET_PROPERTIES_REPORT_H
#define DUET_PROPERTIES_REPORT_H

#include "properties/properties.h"

typedef struct {
    const char *image;
    char *failure; /* why it has no properties, or NULL */
    duet_properties properties;
} duet_properties_row;

char *duet_properties_text(const duet_properties_row *row, duet_error *err);
char *duet_properties_table(const duet_properties_row *rows, size_t count, duet_error *err);
char *duet_properties_csv(const duet_properties_row *rows, size_t count, duet_error *err);

/* A list of objects, or else the first row's object. */
char *duet_properties_json(const duet_properties_row *rows, size_t count, bool as_list, duet_error *err);

#endif

/* How each field is named and coloured in pictures. */
#ifndef DUET_POST_QUANTITY_H
#define DUET_POST_QUANTITY_H

#include "post/colour.h"
#include "store/result.h"

typedef struct {
    const char *field, *heading, *symbol;
    duet_colour_map map;
    bool singular; /* may spike at corners, so that its extremes are a poor guide to its range */
} duet_quantity;

/* The strings may point into the label. */
duet_quantity duet_quantity_of(const duet_field_label *label);

/* As they are printed. Lattice units go unnamed: a picture's title says once that they are in use. */
const char *duet_shown_units(const duet_result_layout *layout, const char *units);

/* The stored field that the flow carries, or NULL. */
const char *duet_carried_name(const duet_result *result);

/* The fields that show a frame at a glance: those stored, with speed for ux and uy. Returns how many. */
size_t duet_main_fields(const duet_result *result, const char *names[DUET_MAX_FIELDS]);

/* Whether another stored field tells the same better, as the head does for the pressure. */
bool duet_is_outdone(const duet_result *result, const char *name);

#endif

#include "post/quantity.h"

#include "post/field_reader.h"

#include <string.h>

static const duet_quantity quantities[] = {
    {"speed", "Speed", "|u|", DUET_MAP_LAGOON, false},
    {"ux", "Velocity along x", "ux", DUET_MAP_DIVERGING, false},
    {"uy", "Velocity along y", "uy", DUET_MAP_DIVERGING, false},
    {"pressure", "Pressure", "p", DUET_MAP_ICE, true},
    {"scalar", "Scalar", "c", DUET_MAP_DYE, false},
    {"phase", "Second fluid", "\u03c6", DUET_MAP_DYE, false},
    {"density0", "Density of the first fluid", "\u03c1\u2080", DUET_MAP_ICE, false},
    {"density1", "Density of the second fluid", "\u03c1\u2081", DUET_MAP_DYE, false},
    {"vorticity", "Vorticity", "\u03c9", DUET_MAP_DIVERGING, true},
    {"stream_function", "Stream function", "\u03c8", DUET_MAP_DIVERGING, false},
    {"solid", "Solids", "", DUET_MAP_ICE, false},
};

duet_quantity duet_quantity_of(const duet_field_label *label) {
    for (size_t i = 0; i < DUET_COUNT(quantities); i++)
        if (strcmp(quantities[i].field, label->name) == 0) return quantities[i];
    return (duet_quantity){label->name, label->long_name, label->name, DUET_MAP_LAGOON, false};
}

const char *duet_shown_units(const duet_result_layout *layout, const char *units) {
    if (!layout->si) return "";
    if (strcmp(units, "1/s") == 0) return "s\u207b\u00b9";
    return strcmp(units, "m^2/s") == 0 ? "m\u00b2/s" : units;
}

size_t duet_main_fields(const duet_result *result, const char *names[DUET_MAX_FIELDS]) {
    const bool has_speed = duet_result_offers(result, "speed");
    size_t count = 0;
    for (size_t i = 0; i < result->layout.field_count; i++) {
        const char *name = result->layout.fields[i].name;
        if (has_speed && strcmp(name, "uy") == 0) continue;
        if (strncmp(name, "density", strlen("density")) == 0 && duet_result_has(result, "phase")) continue;
        names[count++] = has_speed && strcmp(name, "ux") == 0 ? "speed" : name;
    }
    return count;
}

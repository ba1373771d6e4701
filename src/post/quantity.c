#include "post/quantity.h"

#include "case/density.h"
#include "models/registry.h"
#include "post/field_reader.h"

#include <string.h>

duet_quantity duet_quantity_of(const duet_field_label *label) {
    const duet_field *field = duet_find_field(label->name);
    if (field && strcmp(label->units, DUET_PRESSURE_PER_DENSITY) == 0)
        return (duet_quantity){field->name, "Pressure per density", "p/\u03c1", field->map, field->singular};
    if (field)
        return (duet_quantity){field->name, field->heading, field->symbol, field->map, field->singular};
    if (strcmp(label->name, "solid") == 0) return (duet_quantity){"solid", "Solids", "", DUET_MAP_ICE, false};
    return (duet_quantity){label->name, label->long_name, label->name,
                           duet_find_stored_field(label->name)->map, false};
}

const char *duet_carried_name(const duet_result *result) {
    for (size_t i = 0; i < result->layout.field_count; i++) {
        const duet_field *field = duet_find_stored_field(result->layout.fields[i].name);
        if (field && field->is_carried) return result->layout.fields[i].name;
    }
    return NULL;
}

const char *duet_shown_units(const duet_result_layout *layout, const char *units) {
    static const char *const typeset[][2] = {{"1/s", "s\u207b\u00b9"},       {"m^2", "m\u00b2"},
                                             {"m^2/s", "m\u00b2/s"},         {"m^2/s^2", "m\u00b2/s\u00b2"},
                                             {"m^3/s^2", "m\u00b3/s\u00b2"}, {"m^4/s^2", "m\u2074/s\u00b2"},
                                             {"m^4/s^3", "m\u2074/s\u00b3"}};
    if (!layout->si) return "";
    for (size_t i = 0; i < DUET_COUNT(typeset); i++)
        if (strcmp(units, typeset[i][0]) == 0) return typeset[i][1];
    return units;
}

bool duet_is_outdone(const duet_result *result, const char *name) {
    return strcmp(name, "pressure") == 0 && duet_result_has(result, "head");
}

size_t duet_main_fields(const duet_result *result, const char *names[DUET_MAX_FIELDS]) {
    const bool has_speed = duet_result_offers(result, "speed");
    size_t count = 0;
    for (size_t i = 0; i < result->layout.field_count; i++) {
        const char *name = result->layout.fields[i].name;
        if (has_speed && strcmp(name, "uy") == 0) continue;
        if (duet_is_outdone(result, name)) continue;
        if (duet_find_field(name) && duet_find_field(name)->is_detail && duet_carried_name(result)) continue;
        names[count++] = has_speed && strcmp(name, "ux") == 0 ? "speed" : name;
    }
    return count;
}

#include "properties/report.h"

#include "base/json.h"

#include <math.h>

/* Writes the values of some properties, or their errors, in the same shape. */
typedef struct {
    duet_json *json;
    bool writes_errors;
} writer;

/* JSON has no infinity, and null stands for what was not measured. */
static void add_estimate(writer w, json_object *parent, const char *name, duet_estimate estimate) {
    const double number = w.writes_errors ? estimate.error : estimate.value;
    if (isinf(number))
        duet_json_add_text(w.json, parent, name, number > 0 ? "inf" : "-inf");
    else
        duet_json_add_number(w.json, parent, name, number);
}

static void add_pair(writer w, json_object *parent, const char *name, const duet_estimate pair[2]) {
    json_object *list = duet_json_add(w.json, parent, name, json_object_new_array());
    for (int i = 0; i < 2; i++) add_estimate(w, list, NULL, pair[i]);
}

static void add_tensor(writer w, json_object *parent, const char *name, const duet_estimate tensor[2][2]) {
    json_object *rows = duet_json_add(w.json, parent, name, json_object_new_array());
    for (int i = 0; i < 2; i++) add_pair(w, rows, NULL, tensor[i]);
}

static void add_pore_sizes(writer w, json_object *parent, const duet_pore_sizes *sizes) {
    static const char *const NAMES[DUET_SIZE_MEASURES] = {"mean", "d10", "d50", "d90"};
    json_object *group = duet_json_add(w.json, parent, "pore_sizes", json_object_new_object());
    for (int i = 0; i < DUET_SIZE_MEASURES; i++) add_estimate(w, group, NAMES[i], sizes->measures[i]);
    if (w.writes_errors) return;
    json_object *diameters = duet_json_add(w.json, group, "diameters", json_object_new_array()),
                *shares = duet_json_add(w.json, group, "shares", json_object_new_array());
    for (int i = 0; i < sizes->class_count; i++) {
        duet_json_add_number(w.json, diameters, NULL, i * sizes->class_width);
        duet_json_add_number(w.json, shares, NULL, sizes->shares[i]);
    }
}

static void add_properties(writer w, json_object *parent, const duet_properties *p) {
    add_estimate(w, parent, "porosity", p->porosity);
    add_estimate(w, parent, "connected_porosity", p->connected_porosity);
    add_estimate(w, parent, "specific_surface", p->specific_surface);
    add_tensor(w, parent, "permeability", p->permeability);
    add_tensor(w, parent, "formation_factor", p->formation_factor);
    add_tensor(w, parent, "relative_diffusivity", p->relative_diffusivity);
    add_pair(w, parent, "tortuosity", p->tortuosity);
    add_pore_sizes(w, parent, &p->pore_sizes);
}

static void add_row(duet_json *json, json_object *parent, const duet_properties_row *row) {
    const duet_properties *p = &row->properties;
    duet_json_add_text(json, parent, "image", row->image);
    if (row->failure) {
        duet_json_add_text(json, parent, "failure", row->failure);
        return;
    }
    json_object *size = duet_json_add(json, parent, "size", json_object_new_array());
    for (int axis = 0; axis < 2; axis++) duet_json_add_number(json, size, NULL, (double)p->pixels[axis]);
    duet_json_add_number(json, parent, "pixel", p->pixel);
    duet_json_add(json, parent, "periodic", json_object_new_boolean(p->is_periodic));
    duet_json_add_number(json, parent, "spacing", p->spacing);
    add_properties((writer){json, false}, parent, p);
    add_properties((writer){json, true}, duet_json_add(json, parent, "errors", json_object_new_object()), p);
    if (p->reason) duet_json_add_text(json, parent, "reason", p->reason);
}

char *duet_properties_json(const duet_properties_row *rows, size_t count, bool as_list, duet_error *err) {
    duet_json json = duet_json_start(as_list ? json_object_new_array() : json_object_new_object());
    for (size_t i = 0; i < count; i++)
        add_row(&json, as_list ? duet_json_add(&json, json.root, NULL, json_object_new_object()) : json.root,
                &rows[i]);
    return duet_json_finish(&json, err);
}

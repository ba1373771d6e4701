#include "run/summary.h"

#include "base/json.h"
#include "base/path.h"
#include "measure/drops.h"
#include "sim/describe.h"
#include "store/atomic.h"
#include "store/names.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const duet_ending_names[] = {"done", "steady", "not-steady", "diverged", "interrupted"};

static void add_if_known(duet_json *json, const char *name, double value) {
    if (!isnan(value)) duet_json_add_number(json, json->root, name, value);
}

static void add_results(duet_json *json, const duet_run *run) {
    const duet_outcome *outcome = run->outcome;
    json_object *root = json->root;
    duet_json_add_text(json, root, "status", duet_ending_names[outcome->ending]);
    if (outcome->reason[0]) duet_json_add_text(json, root, "reason", outcome->reason);
    duet_json_add_number(json, root, "steps", (double)outcome->steps);
    duet_json_add_number(json, root, "time", outcome->time);
    duet_json_add_number(json, root, "dt", duet_simulation_state(run->simulation).dt);
    duet_json_add_text(json, root, "units", run->spec->si ? "SI" : "lattice");
    if (run->spec->flow.per_density) duet_json_add(json, root, "per_density", json_object_new_boolean(true));
    duet_json_add_number(json, root, "porosity", outcome->porosity);
    add_if_known(json, "permeability", outcome->permeability);
    if (run->spec->si) add_if_known(json, "permeability_darcy", outcome->permeability / DUET_DARCY);
    if (outcome->why_no_permeability)
        duet_json_add_text(json, root, "why_no_permeability", outcome->why_no_permeability);
    add_if_known(json, "steady_distance", outcome->steady_distance);
}

static void add_settled_flow(duet_json *json, const duet_simulation *simulation) {
    const duet_physics *physics = &simulation->problem->physics;
    if (!duet_flow_stage(physics)->is_preliminary && !physics->starts_steady) return;
    json_object *flow = duet_json_add(json, json->root, "steady_flow", json_object_new_object());
    duet_json_add(json, flow, "frozen", json_object_new_boolean(!duet_is_preliminary(simulation)));
    duet_json_add_number(json, flow, "steps", (double)simulation->settled.steps);
    duet_json_add_number(json, flow, "dt", simulation->problem->scales.dt);
    duet_json_add_number(json, flow, "distance", simulation->settled.distance);
    duet_json_add_number(json, flow, "seconds", simulation->settled.seconds);
}

static void add_machine(duet_json *json, const duet_run *run) {
    const duet_backend *backend = run->simulation->solver->backend;
    json_object *root = json->root;
    duet_json_add_text(json, root, "backend", backend->type->name);
    duet_json_add_text(json, root, "hardware", backend->hardware);
    duet_json_add_number(json, root, "steps_per_pass", backend->depth);
    duet_json_add_number(json, root, "mlups", run->outcome->mlups);
    duet_json_add_number(json, root, "seconds", run->outcome->seconds);
    duet_json_add_text(json, root, "version", DUET_VERSION);
    duet_json_add_number(json, root, "format_version", DUET_FORMAT_VERSION);
}

static void add_description(duet_json *json, const duet_run *run) {
    duet_text text = {0};
    duet_describe_problem(run->simulation->problem, &text);
    duet_describe_stage(run->simulation->problem, run->simulation->solver->stage, &text);
    duet_json_add(json, json->root, "description", text.failed ? NULL : json_object_new_string(text.data));
    free(text.data);
}

static void add_final_row(duet_json *json, const duet_sample *sample) {
    json_object *row = duet_json_add(json, json->root, "final", json_object_new_object());
    if (sample->count > 0) duet_json_add_number(json, row, "step", (double)sample->step);
    for (size_t i = 0; i < sample->count; i++)
        duet_json_add_number(json, row, sample->names[i], sample->values[i]);
}

static void add_drops(duet_json *json, const duet_drops *drops) {
    json_object *list = duet_json_add(json, json->root, "drops", json_object_new_array());
    for (size_t i = 0; i < drops->count; i++) {
        const duet_drop *drop = &drops->items[i];
        json_object *item = duet_json_add(json, list, NULL, json_object_new_object());
        duet_json_add_number(json, item, "area", drop->area);
        duet_json_add_number(json, item, "diameter", 2 * sqrt(drop->area / M_PI));
        duet_json_add_number(json, item, "x", drop->centroid[0]);
        duet_json_add_number(json, item, "y", drop->centroid[1]);
    }
}

static void add_warnings(duet_json *json, const duet_notes *notes) {
    json_object *list = duet_json_add(json, json->root, "warnings", json_object_new_array());
    for (size_t i = 0; i < notes->count; i++)
        if (notes->items[i].severity == DUET_WARNING)
            duet_json_add_text(json, list, NULL, notes->items[i].text);
}

/* `drops` is NULL if the run has none to tell of. */
static duet_status write_summary(const duet_run *run, const duet_drops *drops, duet_error *err) {
    duet_json json = duet_json_start(json_object_new_object());
    add_results(&json, run);
    add_settled_flow(&json, run->simulation);
    add_machine(&json, run);
    add_description(&json, run);
    add_final_row(&json, &run->outcome->final);
    if (drops) add_drops(&json, drops);
    add_warnings(&json, run->notes);
    return duet_write_text_and_free(run->options->folder, DUET_SUMMARY_NAME, duet_json_finish(&json, err),
                                    err);
}

duet_status duet_summary_write(const duet_run *run, duet_error *err) {
    duet_solver *solver = run->simulation->solver;
    if (!duet_has_drops(solver) || run->outcome->ending == DUET_DIVERGED)
        return write_summary(run, NULL, err);
    duet_drops drops;
    duet_status status = duet_measure_drops(solver, &drops, err);
    if (status == DUET_OK) status = write_summary(run, &drops, err);
    free(drops.items);
    return status;
}

/* A damaged summary counts as finished, which protects the frames. */
duet_status duet_summary_says_finished(const char *folder, bool *finished, duet_error *err) {
    char *path = duet_path_join(folder, DUET_SUMMARY_NAME, err);
    if (!path) return DUET_E_MEMORY;
    json_object *summary = json_object_from_file(path);
    const char *status = duet_json_text(summary, "status", "");
    *finished = duet_path_exists(path) && strcmp(status, duet_ending_names[DUET_INTERRUPTED]) != 0 &&
                strcmp(status, duet_ending_names[DUET_DIVERGED]) != 0;
    json_object_put(summary);
    free(path);
    return DUET_OK;
}

duet_status duet_summary_withdraw(const duet_run *run, duet_error *err) {
    char *path = duet_path_join(run->options->folder, DUET_SUMMARY_NAME, err);
    duet_status status = path ? DUET_OK : DUET_E_MEMORY;
    if (path && remove(path) != 0 && errno != ENOENT)
        status = duet_fail(err, DUET_E_IO, "cannot remove %s: %s", path, strerror(errno));
    free(path);
    return status;
}

#include "run/summary.h"

#include "base/path.h"
#include "run/describe.h"
#include "run/json.h"
#include "store/atomic.h"
#include "store/names.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const duet_ending_names[] = {"done", "steady", "not-steady", "diverged", "interrupted"};

static bool add_if_known(cJSON *object, const char *name, double value) {
    return isnan(value) || duet_json_add_number(object, name, value);
}

static bool add_results(cJSON *root, const duet_run *run) {
    const duet_outcome *outcome = run->outcome;
    return cJSON_AddStringToObject(root, "status", duet_ending_names[outcome->ending]) &&
           (!outcome->reason[0] || cJSON_AddStringToObject(root, "reason", outcome->reason)) &&
           duet_json_add_number(root, "steps", (double)outcome->steps) &&
           duet_json_add_number(root, "time", outcome->time) &&
           duet_json_add_number(root, "dt", duet_units_of(&run->problem, run->solver.stage).dt) &&
           cJSON_AddStringToObject(root, "units", run->spec->si ? "SI" : "lattice") &&
           duet_json_add_number(root, "porosity", outcome->porosity) &&
           add_if_known(root, "permeability", outcome->permeability) &&
           add_if_known(root, "permeability_darcy",
                        run->spec->si ? outcome->permeability / DUET_DARCY : NAN) &&
           add_if_known(root, "steady_distance", outcome->steady_distance);
}

static bool add_settled_flow(cJSON *root, const duet_run *run) {
    if (duet_first_stage(run->spec) != DUET_STAGE_SETTLING) return true;
    const bool frozen = run->solver.stage == DUET_STAGE_FROZEN;
    cJSON *flow = cJSON_AddObjectToObject(root, "steady_flow");
    return flow && cJSON_AddBoolToObject(flow, "frozen", frozen) &&
           duet_json_add_number(flow, "steps", (double)(frozen ? run->settled.steps : run->solver.step)) &&
           duet_json_add_number(flow, "dt", run->problem.scales.dt) &&
           duet_json_add_number(flow, "distance", frozen ? run->settled.distance : run->verdict.distance) &&
           duet_json_add_number(flow, "seconds", run->outcome->settling_seconds);
}

static bool add_machine(cJSON *root, const duet_run *run) {
    const duet_backend *backend = run->solver.backend;
    return cJSON_AddStringToObject(root, "backend", backend->type->name) &&
           cJSON_AddStringToObject(root, "hardware", backend->hardware) &&
           duet_json_add_number(root, "steps_per_pass", backend->depth) &&
           duet_json_add_number(root, "mlups", run->outcome->mlups) &&
           duet_json_add_number(root, "seconds", run->outcome->seconds) &&
           cJSON_AddStringToObject(root, "version", DUET_VERSION) &&
           duet_json_add_number(root, "format_version", DUET_FORMAT_VERSION);
}

static bool add_description(cJSON *root, const duet_run *run) {
    duet_text text = {0};
    duet_describe_problem(&run->problem, &text);
    if (run->spec->has_scalar && run->solver.stage != DUET_STAGE_SETTLING)
        duet_describe_scalar(&run->problem, run->solver.stage, &text);
    const bool whole = !text.failed && cJSON_AddStringToObject(root, "description", text.data);
    free(text.data);
    return whole;
}

static bool add_final_row(cJSON *root, const duet_sample *sample) {
    cJSON *row = cJSON_AddObjectToObject(root, "final");
    bool whole = row && (sample->count == 0 || duet_json_add_number(row, "step", (double)sample->step));
    for (size_t i = 0; i < sample->count && whole; i++)
        whole = duet_json_add_number(row, sample->names[i], sample->values[i]);
    return whole;
}

static bool add_warnings(cJSON *root, const duet_notes *notes) {
    cJSON *list = cJSON_AddArrayToObject(root, "warnings");
    bool whole = list != NULL;
    for (size_t i = 0; i < notes->count && whole; i++)
        if (notes->items[i].severity == DUET_WARNING)
            whole = cJSON_AddItemToArray(list, cJSON_CreateString(notes->items[i].text));
    return whole;
}

duet_status duet_summary_write(const duet_run *run, duet_error *err) {
    cJSON *root = cJSON_CreateObject();
    const bool whole = root && add_results(root, run) && add_settled_flow(root, run) &&
                       add_machine(root, run) && add_description(root, run) &&
                       add_final_row(root, &run->outcome->final) && add_warnings(root, run->notes);
    char *text = duet_json_finish(root, whole, err),
         *path = duet_path_join(run->options->folder, DUET_SUMMARY_NAME, err);
    const duet_status status =
        text && path ? duet_write_atomically(path, text, strlen(text), err) : DUET_E_MEMORY;
    free(text);
    free(path);
    return status;
}

duet_status duet_summary_withdraw(const duet_run *run, duet_error *err) {
    char *path = duet_path_join(run->options->folder, DUET_SUMMARY_NAME, err);
    duet_status status = path ? DUET_OK : DUET_E_MEMORY;
    if (path && remove(path) != 0 && errno != ENOENT)
        status = duet_fail(err, DUET_E_IO, "cannot remove %s: %s", path, strerror(errno));
    free(path);
    return status;
}

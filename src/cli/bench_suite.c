#include "cli/bench_suite.h"

#include "base/clock.h"
#include "base/json.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "post/pictures.h"
#include "run/interrupt.h"
#include "store/disk.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    duet_engine engine;
    double bandwidth;
    duet_json *json; /* NULL for a table */
    bool has_heading;
} report;

typedef struct {
    const duet_suite_case *workload;
    duet_outcome outcome;
    double seconds; /* from reading the case to the last file */
} timing;

static double whole_run_mlups(const timing *t) {
    return 1e-6 * (double)t->outcome.nx * (double)t->outcome.ny * (double)t->outcome.steps / t->seconds;
}

static double roofline_of(const report *r, const timing *t) {
    return 1e-6 * r->bandwidth / t->workload->bytes_per_update;
}

static void add_json_row(const report *r, const timing *t) {
    duet_json *json = r->json;
    json_object *row = duet_json_add(json, json->root, NULL, json_object_new_object());
    duet_json_add_text(json, row, "workload", t->workload->name);
    duet_json_add_number(json, row, "nx", (double)t->outcome.nx);
    duet_json_add_number(json, row, "ny", (double)t->outcome.ny);
    duet_json_add_number(json, row, "steps", (double)t->outcome.steps);
    duet_json_add_text(json, row, "backend", r->engine.type->name);
    duet_json_add_text(json, row, "hardware", t->outcome.hardware);
    duet_json_add_number(json, row, "steps_per_pass", t->outcome.steps_per_pass);
    duet_json_add_number(json, row, "seconds", t->seconds);
    duet_json_add_number(json, row, "whole_run_mlups", whole_run_mlups(t));
    duet_json_add_number(json, row, "whole_run_rooflines", whole_run_mlups(t) / roofline_of(r, t));
    duet_json_add_number(json, row, "mlups", t->outcome.mlups);
    duet_json_add_number(json, row, "rooflines", t->outcome.mlups / roofline_of(r, t));
    duet_json_add_number(json, row, "copy_gb_per_s", 1e-9 * r->bandwidth);
    duet_json_add_number(json, row, "roofline_mlups", roofline_of(r, t));
}

static void print_row(report *r, const timing *t) {
    const duet_outcome *outcome = &t->outcome;
    if (!r->has_heading)
        printf("%s (%s): copy %.1f GB/s\n\n%-18s %13s %7s %7s %8s %18s %18s\n%47s %8s %7s %10s %7s %10s\n",
               r->engine.type->name, outcome->hardware, 1e-9 * r->bandwidth, "workload", "lattice   ",
               "steps", "steps a", "seconds", "whole run    ", "while stepping  ", "pass", "", "MLUPS",
               "x roofline", "MLUPS", "x roofline");
    r->has_heading = true;
    printf("%-18s %5zu x %-5zu %7llu %7d %8.2f %7.0f %10.2f %7.0f %10.2f\n", t->workload->name, outcome->nx,
           outcome->ny, (unsigned long long)outcome->steps, outcome->steps_per_pass, t->seconds,
           whole_run_mlups(t), whole_run_mlups(t) / roofline_of(r, t), outcome->mlups,
           outcome->mlups / roofline_of(r, t));
    fflush(stdout);
}

static duet_status time_run(const report *r, const char *path, const char *output, timing *t,
                            duet_error *err) {
    duet_display display;
    const duet_run_options options = {.engine = r->engine,
                                      .folder = output,
                                      .listener = r->json ? duet_display_start(&display, true, false)
                                                          : duet_display_start_bar(&display),
                                      .draw = duet_draw_frame,
                                      .draw_final = duet_draw_final};
    duet_notes notes = {0};
    duet_case *spec = NULL;
    const double start = duet_seconds();
    duet_status status = duet_case_load(&(duet_case_source){.path = path}, &notes, &spec, err);
    if (status == DUET_OK) status = duet_run_case(spec, &options, &notes, &t->outcome, err);
    t->seconds = duet_seconds() - start;
    duet_display_clear(&display);
    duet_sample_free(&t->outcome.final);
    duet_case_free(spec);
    if (status != DUET_OK || t->outcome.ending == DUET_DONE) return status;
    if (t->outcome.ending == DUET_INTERRUPTED)
        return duet_fail(err, DUET_E_STOPPED, "%s stopped %s.", duet_interruption(), t->workload->name);
    return duet_fail(err, DUET_E_DIVERGED, "%s: %s", t->workload->name, t->outcome.reason);
}

/* Each result goes at once, so that the disk need hold only one. */
static duet_status time_workload(report *r, const duet_suite_case *workload, const char *folder,
                                 duet_error *err) {
    timing t = {.workload = workload};
    char *path = duet_format(err, "%s/%s.cfg", folder, workload->name),
         *output = duet_format(err, "%s/out", folder);
    duet_status status = path && output ? time_run(r, path, output, &t, err) : DUET_E_MEMORY;
    if (status == DUET_OK) status = duet_remove_tree(output, err);
    free(path);
    free(output);
    DUET_TRY(status);
    if (r->json)
        add_json_row(r, &t);
    else
        print_row(r, &t);
    return DUET_OK;
}

static duet_status time_all(report *r, const duet_suite *suite, duet_error *err) {
    /* Neither Ctrl-C nor a closed pager may leave the folder behind. */
    duet_catch_interrupts();
    signal(SIGPIPE, SIG_IGN);
    char *folder;
    DUET_TRY(duet_make_temporary_folder("duet-bench", &folder, err));
    duet_status status = duet_suite_write(suite, folder, err);
    for (size_t i = 0; i < DUET_WORKLOAD_COUNT && status == DUET_OK; i++)
        if (suite->chosen[i]) status = time_workload(r, &duet_workloads[i], folder, err);
    duet_error later;
    const duet_status removed = duet_remove_tree(folder, status == DUET_OK ? err : &later);
    free(folder);
    return status == DUET_OK ? removed : status;
}

duet_status duet_time_suite(const duet_suite *suite, const duet_options *options, bool as_json,
                            duet_error *err) {
    report r = {0};
    duet_notes notes = {0};
    DUET_TRY(duet_engine_choose_split(options->backend, options->backend_options, &r.engine, &notes, err));
    duet_print_notes(&notes);
    DUET_TRY(r.engine.type->copy_bandwidth(&r.engine.options, &r.bandwidth, err));
    if (!as_json) return time_all(&r, suite, err);
    duet_json json = duet_json_start(json_object_new_array());
    r.json = &json;
    const duet_status status = time_all(&r, suite, err);
    if (status == DUET_OK) return duet_print_and_free(duet_json_finish(&json, err));
    json_object_put(json.root);
    return status;
}

#include "run/bench.h"

#include "cli/commands.h"
#include "cli/messages.h"
#include "run/json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_side(const char **text, size_t *side) {
    if (!isdigit((unsigned char)**text)) return false;
    char *end;
    *side = strtoull(*text, &end, 10);
    *text = end;
    return *side > 0 && *side <= DUET_MAX_NY;
}

/* Reads "N" or "NXxNY", and the comma after it. */
static bool read_size(const char **text, duet_bench_case *bench) {
    if (!read_side(text, &bench->nx)) return false;
    bench->ny = bench->nx;
    if (**text == 'x' && (++*text, !read_side(text, &bench->ny))) return false;
    return **text == '\0' || (*(*text)++ == ',' && **text != '\0');
}

static duet_status read_settings(const duet_options *options, const char *sizes, duet_bench_case *bench,
                                 duet_error *err) {
    *bench =
        (duet_bench_case){.has_scalar = strcmp(options->model, "scalar") == 0,
                          .precision = strcmp(options->precision, "double") == 0 ? DUET_DOUBLE : DUET_SINGLE,
                          .solid = options->solid,
                          .seconds = options->seconds};
    if (!bench->has_scalar && strcmp(options->model, "flow") != 0)
        return duet_fail(err, DUET_E_INPUT, "--model %s: this version has the models flow and scalar.",
                         options->model);
    if (bench->precision == DUET_SINGLE && strcmp(options->precision, "single") != 0)
        return duet_fail(err, DUET_E_INPUT, "--precision %s: choose single or double.", options->precision);
    for (const char *next = sizes; *next;)
        if (!read_size(&next, bench))
            return duet_fail(err, DUET_E_INPUT, "--sizes %s: give sizes such as 81,1024,4096x512.", sizes);
    return DUET_OK;
}

typedef struct {
    const duet_options *options;
    duet_engine engine;
    double bandwidth;
    cJSON *list;
    bool has_rows;
} report;

static bool add_json_row(const report *r, duet_bench_case bench, const duet_bench_result *result,
                         double roofline) {
    cJSON *row = cJSON_CreateObject();
    return cJSON_AddItemToArray(r->list, row) && duet_json_add_number(row, "nx", (double)bench.nx) &&
           duet_json_add_number(row, "ny", (double)bench.ny) &&
           cJSON_AddStringToObject(row, "backend", r->engine.type->name) &&
           cJSON_AddStringToObject(row, "hardware", result->hardware) &&
           cJSON_AddStringToObject(row, "model", r->options->model) &&
           cJSON_AddStringToObject(row, "precision", r->options->precision) &&
           duet_json_add_number(row, "steps_per_pass", result->steps_per_pass) &&
           duet_json_add_number(row, "mlups", result->mlups) &&
           duet_json_add_number(row, "fluid_mlups", result->fluid_mlups) &&
           duet_json_add_number(row, "copy_gb_per_s", 1e-9 * r->bandwidth) &&
           duet_json_add_number(row, "roofline_mlups", roofline) &&
           duet_json_add_number(row, "bytes_per_cell", result->bytes_per_cell);
}

static void print_row(report *r, duet_bench_case bench, const duet_bench_result *result, double roofline) {
    if (!r->has_rows)
        printf("%s (%s): %s, %s precision, %g%% solid\ncopy %.1f GB/s; at %.0f B an update, the one-step "
               "roofline is %.0f MLUPS\n\n"
               "%17s %13s %10s %12s %11s %8s\n",
               r->engine.type->name, result->hardware, bench.has_scalar ? "flow and scalar" : "flow",
               r->options->precision, 100 * bench.solid, 1e-9 * r->bandwidth, result->bytes_per_update,
               roofline, "lattice", "steps a pass", "MLUPS", "fluid MLUPS", "x roofline", "B a cell");
    r->has_rows = true;
    printf("%8zu x %-6zu %13d %10.0f %12.0f %11.2f %8.1f\n", bench.nx, bench.ny, result->steps_per_pass,
           result->mlups, result->fluid_mlups, result->mlups / roofline, result->bytes_per_cell);
    fflush(stdout);
}

static duet_status measure_all(report *r, duet_error *err) {
    const duet_options *options = r->options;
    duet_notes notes = {0};
    DUET_TRY(duet_engine_choose(options->backend, options->backend_options, &r->engine, &notes, err));
    const char *sizes = options->sizes                        ? options->sizes
                        : r->engine.type == &duet_cpu_backend ? "81,256,1024,4096"
                                                              : "81,256,1024,4096,8192";
    duet_bench_case bench;
    DUET_TRY(read_settings(options, sizes, &bench, err));
    duet_print_notes(&notes);
    DUET_TRY(r->engine.type->copy_bandwidth(&r->engine.options, &r->bandwidth, err));
    while (*sizes && read_size(&sizes, &bench)) {
        duet_bench_result result;
        DUET_TRY(duet_bench(&r->engine, bench, &result, err));
        const double roofline = 1e-6 * r->bandwidth / result.bytes_per_update;
        if (!options->json)
            print_row(r, bench, &result, roofline);
        else if (!add_json_row(r, bench, &result, roofline))
            return duet_fail(err, DUET_E_MEMORY, "no memory for the JSON list");
    }
    return DUET_OK;
}

int duet_command_bench(const duet_options *options) {
    duet_error err;
    report r = {.options = options, .list = cJSON_CreateArray()};
    duet_status status = measure_all(&r, &err);
    if (status == DUET_OK && options->json)
        status = duet_print_and_free(duet_json_finish(r.list, true, &err));
    else
        cJSON_Delete(r.list);
    return duet_report(status, &err);
}

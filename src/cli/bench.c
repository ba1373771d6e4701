#include "run/bench.h"

#include "base/json.h"
#include "base/memory.h"
#include "cli/bench_suite.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "post/canvas.h"
#include "post/speed_picture.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *sizes, *model, *precision, *picture, *workloads, *cases;
    double solid, seconds, scale;
    int steps;
    bool json, suite;
} settings;

#define AT(member) offsetof(settings, member)

static const settings defaults = {.model = "scalar", .precision = "single", .solid = 0.25, .seconds = 3};
static const duet_flag flags[] = {
    {"--sizes", "N,NXxNY,...", DUET_TEXT, AT(sizes), 0, 0,
     "lattice sizes (81,256,1024,4096, and 8192 on a GPU)"},
    {"--model", "NAME", DUET_TEXT, AT(model), 0, 0, "what is stepped (scalar, which has the flow too)"},
    {"--precision", "single|double", DUET_TEXT, AT(precision), 0, 0, "(single)"},
    {"--solid", "FRACTION", DUET_REAL, AT(solid), 0, 0.99, "the share of solid cells (0.25)"},
    {"--seconds", "S", DUET_REAL, AT(seconds), 1e-3, 3600, "time to measure each size for (3)"},
    {"--json", NULL, DUET_SWITCH, AT(json), 0, 0, "print JSON instead of a table"},
    {"--picture", "F.png", DUET_TEXT, AT(picture), 0, 0,
     "also plot speed against size, as .png, .pdf or .svg"},
    {"--suite", NULL, DUET_SWITCH, AT(suite), 0, 0,
     "time whole runs of ten workloads instead; the next four flags imply it"},
    {"--workload", "NAME,...", DUET_TEXT, AT(workloads), 0, 0, "only these, as the suite's table names them"},
    {"--scale", "FACTOR", DUET_REAL, AT(scale), 0.1, 4, "times each side of their lattices (1)"},
    {"--steps", "N", DUET_WHOLE, AT(steps), 1, 1e9, "of each workload (20000)"},
    {"--write-cases", "DIR", DUET_TEXT, AT(cases), 0, 0,
     "write their cases for `duet run`, and time nothing"},
};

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

static duet_status find_model(const char *name, const duet_bench_model **model, duet_error *err) {
    char names[256] = "";
    for (size_t i = 0; (*model = duet_bench_model_at(i)); i++) {
        if (strcmp((*model)->name, name) == 0) return DUET_OK;
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? "|" : "", (*model)->name);
    }
    return duet_fail(err, DUET_E_INPUT, "--model %s: choose %s.", name, names);
}

static duet_status read_settings(const settings *options, const char *sizes, duet_bench_case *bench,
                                 duet_error *err) {
    *bench =
        (duet_bench_case){.precision = strcmp(options->precision, "double") == 0 ? DUET_DOUBLE : DUET_SINGLE,
                          .solid = options->solid,
                          .seconds = options->seconds};
    DUET_TRY(find_model(options->model, &bench->model, err));
    if (bench->precision == DUET_SINGLE && strcmp(options->precision, "single") != 0)
        return duet_fail(err, DUET_E_INPUT, "--precision %s: choose single or double.", options->precision);
    if (options->picture && duet_picture_format_of(options->picture) > DUET_SVG)
        return duet_fail(err, DUET_E_INPUT, "--picture %s: the name must end in .png, .pdf or .svg.",
                         options->picture);
    if (!*sizes)
        return duet_fail(err, DUET_E_INPUT, "--sizes is empty. Give sizes such as 81,1024,4096x512.");
    for (const char *next = sizes; *next;)
        if (!read_size(&next, bench))
            return duet_fail(err, DUET_E_INPUT, "--sizes %s: give sizes such as 81,1024,4096x512.", sizes);
    return DUET_OK;
}

typedef struct {
    const settings *given;
    const duet_bench_model *model;
    duet_engine engine;
    double bandwidth;
    duet_bench_result *results;
    size_t count, capacity;
} report;

static double roofline_of(const report *r) { return 1e-6 * r->bandwidth / r->results[0].bytes_per_update; }

static void add_json_row(duet_json *json, const report *r, const duet_bench_result *result) {
    json_object *row = duet_json_add(json, json->root, NULL, json_object_new_object());
    duet_json_add_number(json, row, "nx", (double)result->nx);
    duet_json_add_number(json, row, "ny", (double)result->ny);
    duet_json_add_text(json, row, "backend", r->engine.type->name);
    duet_json_add_text(json, row, "hardware", result->hardware);
    duet_json_add_text(json, row, "model", r->given->model);
    duet_json_add_text(json, row, "precision", r->given->precision);
    duet_json_add_number(json, row, "steps_per_pass", result->steps_per_pass);
    duet_json_add_number(json, row, "mlups", result->mlups);
    duet_json_add_number(json, row, "fluid_mlups", result->fluid_mlups);
    duet_json_add_number(json, row, "copy_gb_per_s", 1e-9 * r->bandwidth);
    duet_json_add_number(json, row, "roofline_mlups", roofline_of(r));
    if (result->halo_seconds != 0) duet_json_add_number(json, row, "halo_seconds", result->halo_seconds);
    duet_json_add_number(json, row, "bytes_per_cell", result->bytes_per_cell);
}

static duet_status print_json(const report *r, duet_error *err) {
    duet_json json = duet_json_start(json_object_new_array());
    for (size_t i = 0; i < r->count; i++) add_json_row(&json, r, &r->results[i]);
    return duet_print_and_free(duet_json_finish(&json, err));
}

typedef struct {
    char text[512];
} heading;

static heading heading_of(const report *r) {
    heading line;
    snprintf(line.text, sizeof line.text, "%s (%s): %s, %s precision, %g%% solid", r->engine.type->name,
             r->results[r->count - 1].hardware, r->model->description, r->given->precision,
             100 * r->given->solid);
    return line;
}

static void print_last_row(const report *r) {
    const duet_bench_result *result = &r->results[r->count - 1];
    if (r->count == 1)
        printf("%s\ncopy %.1f GB/s; at %.0f B an update, the one-step roofline is %.0f MLUPS\n\n"
               "%17s %13s %10s %12s %11s %8s\n",
               heading_of(r).text, 1e-9 * r->bandwidth, result->bytes_per_update, roofline_of(r), "lattice",
               "steps a pass", "MLUPS", "fluid MLUPS", "x roofline", "B a cell");
    printf("%8zu x %-6zu %13d %10.0f %12.0f %11.2f %8.1f\n", result->nx, result->ny, result->steps_per_pass,
           result->mlups, result->fluid_mlups, result->mlups / roofline_of(r), result->bytes_per_cell);
    fflush(stdout);
}

static duet_status measure_all(report *r, const duet_options *options, duet_error *err) {
    duet_notes notes = {0};
    DUET_TRY(duet_engine_choose_split(options->backend, options->backend_options, &r->engine, &notes, err));
    const char *sizes = r->given->sizes                  ? r->given->sizes
                        : duet_engine_is_cpu(&r->engine) ? "81,256,1024,4096"
                                                         : "81,256,1024,4096,8192";
    duet_bench_case bench;
    DUET_TRY(read_settings(r->given, sizes, &bench, err));
    r->model = bench.model;
    duet_print_notes(&notes);
    DUET_TRY(r->engine.type->copy_bandwidth(&r->engine.options, &r->bandwidth, err));
    do {
        read_size(&sizes, &bench);
        duet_bench_result *results = duet_grow(r->results, r->count, &r->capacity, sizeof *results, err);
        if (!results) return DUET_E_MEMORY;
        r->results = results;
        DUET_TRY(duet_bench(&r->engine, bench, &results[r->count++], err));
        if (!r->given->json) print_last_row(r);
    } while (*sizes);
    if (r->given->json) DUET_TRY(print_json(r, err));
    if (!r->given->picture) return DUET_OK;
    return duet_draw_speed(r->results, r->count, roofline_of(r), heading_of(r).text, r->given->picture, err);
}

static duet_status perform_suite(const settings *given, const duet_options *options, duet_error *err) {
    if (given->sizes || given->picture || given->model != defaults.model ||
        given->precision != defaults.precision || given->solid != defaults.solid ||
        given->seconds != defaults.seconds)
        return duet_fail(
            err, DUET_E_INPUT,
            "the suite takes none of --sizes, --model, --precision, --solid, --seconds and --picture. "
            "Shape it with --workload, --scale and --steps.");
    duet_suite suite = {.scale = given->scale > 0 ? given->scale : 1,
                        .steps = given->steps ? given->steps : 20000};
    DUET_TRY(duet_suite_choose(&suite, given->workloads, err));
    return given->cases ? duet_suite_write(&suite, given->cases, err)
                        : duet_time_suite(&suite, options, given->json, err);
}

static int perform(const duet_options *options) {
    duet_error err;
    const settings *given = options->own;
    if (given->suite || given->workloads || given->scale > 0 || given->steps || given->cases) {
        const duet_status status = perform_suite(given, options, &err);
        const int exit_status = duet_report(status, &err);
        return status == DUET_E_STOPPED ? DUET_EXIT_STOPPED : exit_status;
    }
    report r = {.given = given};
    const duet_status status = measure_all(&r, options, &err);
    free(r.results);
    return duet_report(status, &err);
}

const duet_command duet_bench_command = {
    .name = "bench",
    .operands = "",
    .perform = perform,
    .summary = "Measure the speed for each lattice size, or of whole runs, beside the memory roofline.",
    .id = DUET_CMD_BENCH,
    .flags = DUET_OWN_FLAGS(flags, defaults),
};

#include "base/text.h"
#include "cli/commands.h"
#include "cli/inventory.h"
#include "cli/messages.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    bool json, verify, case_text;
} settings;

static const settings defaults = {0};
static const duet_flag flags[] = {
    {"--json", NULL, DUET_SWITCH, offsetof(settings, json), 0, 0, "print JSON, with every step and the case"},
    {"--case", NULL, DUET_SWITCH, offsetof(settings, case_text), 0, 0,
     "print only the case, as it was resolved"},
    {"--verify", NULL, DUET_SWITCH, offsetof(settings, verify), 0, 0,
     "read every frame and the checkpoint, to test their checksums"},
};

enum { PAGE_WIDTH = 100, LISTED_AT_EACH_END = 6 };

static const char *text(const json_object *object, const char *name) {
    return duet_json_text(object, name, "");
}

static bool is_si(const json_object *root) { return strcmp(text(root, "units"), "SI") == 0; }

/* Wraps a list of names or steps under its label. A long list of steps keeps only its ends. */
static void print_list(const char *label, const json_object *list) {
    const size_t count = duet_json_length(list);
    if (count == 0) return;
    int column = printf(DUET_LABEL, label);
    for (size_t index = 0; index < count; index++) {
        json_object *item = json_object_array_get_idx(list, index);
        const char *name = duet_json_as_text(item, NULL);
        const duet_short_text step = duet_exact_number(duet_json_as_number(item));
        const char *words = name ? name : step.text;
        const bool skipped = !name && index >= LISTED_AT_EACH_END && index + LISTED_AT_EACH_END < count;
        if (skipped && index > LISTED_AT_EACH_END) continue;
        if (index > 0) column += printf(",");
        if (column + (int)strlen(words) >= PAGE_WIDTH)
            column = printf("\n" DUET_LABEL, "");
        else if (index > 0)
            column += printf(" ");
        column += printf("%s", skipped ? "..." : words);
    }
    puts("");
}

static void print_lattice(const json_object *root) {
    const double nx = duet_json_number(root, "nx"), ny = duet_json_number(root, "ny"),
                 dx = duet_json_number(root, "dx");
    printf("%s: a %s%s of Duet %s, format %.0f\n", text(root, "path"),
           json_object_get_boolean(json_object_object_get(root, "self_contained")) ? "self-contained " : "",
           text(root, "kind"), text(root, "duet_version"), duet_json_number(root, "format_version"));
    printf(DUET_LABEL "%.0f x %.0f cells", "lattice", nx, ny);
    if (is_si(root)) printf(" of %g m, %g x %g m", dx, nx * dx, ny * dx);
    printf("%s, %s precision\n", is_si(root) ? "" : ", lattice units", text(root, "precision"));
    if (json_object_object_get(root, "per_density"))
        printf(DUET_LABEL "not given, so pressures, forces, torques and the mass are per density\n",
               "density");
    print_list("periodic", json_object_object_get(root, "periodic"));
}

static void print_checkpoint(const json_object *root) {
    printf(DUET_LABEL "%.0f", "step", duet_json_number(root, "step"));
    if (is_si(root))
        printf(", t = %g s, dt = %g s", duet_json_number(root, "time"), duet_json_number(root, "dt"));
    printf("\n" DUET_LABEL "%s\n", "stage", text(root, "stage"));
    print_list("arrays", json_object_object_get(root, "arrays"));
    printf(DUET_LABEL "all hold\n", "checksums");
}

static void print_outcome(const json_object *root) {
    const json_object *summary = json_object_object_get(root, "summary"),
                      *warnings = json_object_object_get(summary, "warnings");
    printf(DUET_LABEL "%s", "status", text(root, "status"));
    if (!summary) {
        puts(strcmp(text(root, "status"), "unfinished") == 0 ? ": the run is still going, or was killed"
                                                             : "");
        return;
    }
    if (json_object_object_get(summary, "reason"))
        printf(": %s\n", text(summary, "reason"));
    else if (json_object_object_get(summary, "rows"))
        printf(" with %.0f rows\n", duet_json_number(summary, "rows"));
    else
        printf(" after %.0f steps\n", duet_json_number(summary, "steps"));
    printf(DUET_LABEL "%.4f\n", "porosity", duet_json_number(summary, "porosity"));
    if (json_object_object_get(summary, "permeability"))
        duet_print_permeability(duet_json_number(summary, "permeability"), is_si(root), "");
    duet_print_why_no_permeability(duet_json_text(summary, "why_no_permeability", NULL));
    for (size_t i = 0; i < duet_json_length(warnings); i++) {
        const char *warning = duet_json_as_text(json_object_array_get_idx(warnings, i), NULL);
        if (warning) printf(DUET_LABEL "%s\n", "warning", warning);
    }
}

static void print_field(const char *name, const json_object *field, const char *label, bool si) {
    const char *units = text(field, "units");
    printf(DUET_LABEL "%-16s%s", label, name, text(field, "long_name"));
    if (!isnan(duet_json_number(field, "min")))
        printf(", %.6g to %.6g", duet_json_number(field, "min"), duet_json_number(field, "max"));
    if (si && strcmp(units, "1") != 0) printf(" %s", units);
    if (duet_json_number(field, "not_finite") > 0)
        printf("; not finite in %.0f cells", duet_json_number(field, "not_finite"));
    puts("");
}

static void print_result(const json_object *root) {
    const json_object *times = json_object_object_get(root, "times"),
                      *series = json_object_object_get(root, "series");
    print_outcome(root);
    printf(DUET_LABEL "%.0f", "frames", duet_json_number(root, "frames"));
    if (is_si(root))
        printf(", from t = %g to %g s", duet_json_as_number(json_object_array_get_idx(times, 0)),
               duet_json_as_number(json_object_array_get_idx(times, duet_json_length(times) - 1)));
    puts("");
    print_list("steps", json_object_object_get(root, "steps"));
    print_list("damaged steps", json_object_object_get(root, "damaged_steps"));
    const char *label = "last frame";
    DUET_JSON_EACH (field, json_object_object_get(root, "fields")) {
        print_field(field.name, field.value, label, is_si(root));
        label = "";
    }
    print_list("also offers", json_object_object_get(root, "derived"));
    if (series) printf(DUET_LABEL "%.0f rows of\n", "series", duet_json_number(series, "rows"));
    print_list("", json_object_object_get(series, "columns"));
    if (json_object_object_get(root, "checkpoint_step"))
        printf(DUET_LABEL "at step %.0f\n", "checkpoint", duet_json_number(root, "checkpoint_step"));
}

static duet_status print(json_object *root, const settings *given, duet_error *err) {
    if (given->json) {
        duet_json shared = duet_json_start(json_object_get(root));
        return duet_print_and_free(duet_json_finish(&shared, err));
    }
    if (given->case_text) {
        fputs(text(root, "case"), stdout);
    } else {
        print_lattice(root);
        (strcmp(text(root, "kind"), "checkpoint") == 0 ? print_checkpoint : print_result)(root);
    }
    return DUET_OK;
}

static int perform(const duet_options *options) {
    const settings *given = options->own;
    duet_error err;
    json_object *root;
    duet_status status = duet_take_inventory(options->operands.items[0], given->verify, &root, &err);
    if (status == DUET_OK) status = print(root, given, &err);
    int exit_status = duet_report(status, &err);
    const json_object *problems = json_object_object_get(root, "problems");
    for (size_t i = 0; i < duet_json_length(problems); i++) {
        const char *problem = json_object_get_string(json_object_array_get_idx(problems, i));
        exit_status = duet_report(duet_fail(&err, DUET_E_IO, "%s", problem), &err);
    }
    json_object_put(root);
    return exit_status;
}

const duet_command duet_info_command = {
    .name = "info",
    .operands = " RESULT",
    .least_operands = 1,
    .missing = "a result or a checkpoint",
    .most_operands = 1,
    .perform = perform,
    .summary = "Show what a result or a checkpoint holds.",
    .flags = DUET_OWN_FLAGS(flags, defaults),
};

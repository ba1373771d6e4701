#include "cli/commands.h"
#include "cli/inventory.h"
#include "cli/messages.h"
#include "post/run_summary.h"
#include "run/describe.h"
#include "run/json.h"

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

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static double number(const cJSON *object, const char *name) {
    const cJSON *item = member(object, name);
    return item ? item->valuedouble : NAN;
}

static const char *text(const cJSON *object, const char *name) { return duet_summary_text(object, name, ""); }

static bool is_si(const cJSON *root) { return strcmp(text(root, "units"), "SI") == 0; }

/* Wraps a list of names or steps under its label. A long list of steps keeps only its ends. */
static void print_list(const char *label, const cJSON *list) {
    const int count = cJSON_GetArraySize(list);
    if (count == 0) return;
    int column = printf(DUET_LABEL, label), index = 0;
    for (const cJSON *item = list->child; item; item = item->next, index++) {
        const bool skipped =
            cJSON_IsRaw(item) && index >= LISTED_AT_EACH_END && index < count - LISTED_AT_EACH_END;
        if (skipped && index > LISTED_AT_EACH_END) continue;
        if (index > 0) column += printf(",");
        if (column + (int)strlen(item->valuestring) >= PAGE_WIDTH)
            column = printf("\n" DUET_LABEL, "");
        else if (index > 0)
            column += printf(" ");
        column += printf("%s", skipped ? "..." : item->valuestring);
    }
    puts("");
}

static void print_lattice(const cJSON *root) {
    const double nx = number(root, "nx"), ny = number(root, "ny"), dx = number(root, "dx");
    printf("%s: a %s%s of Duet %s, format %.0f\n", text(root, "path"),
           cJSON_IsTrue(member(root, "self_contained")) ? "self-contained " : "", text(root, "kind"),
           text(root, "duet_version"), number(root, "format_version"));
    printf(DUET_LABEL "%.0f x %.0f cells", "lattice", nx, ny);
    if (is_si(root)) printf(" of %g m, %g x %g m", dx, nx * dx, ny * dx);
    printf("%s, %s precision\n", is_si(root) ? "" : ", lattice units", text(root, "precision"));
    print_list("periodic", member(root, "periodic"));
}

static void print_checkpoint(const cJSON *root) {
    printf(DUET_LABEL "%.0f", "step", number(root, "step"));
    if (is_si(root)) printf(", t = %g s, dt = %g s", number(root, "time"), number(root, "dt"));
    printf("\n" DUET_LABEL "%s\n", "stage", text(root, "stage"));
    print_list("arrays", member(root, "arrays"));
    printf(DUET_LABEL "all hold\n", "checksums");
}

static void print_outcome(const cJSON *root) {
    const cJSON *summary = member(root, "summary"), *warning;
    printf(DUET_LABEL "%s", "status", text(root, "status"));
    if (!summary) {
        puts(strcmp(text(root, "status"), "unfinished") == 0 ? ": the run is still going, or was killed"
                                                             : "");
        return;
    }
    if (member(summary, "reason"))
        printf(": %s\n", text(summary, "reason"));
    else
        printf(" after %.0f steps\n", number(summary, "steps"));
    printf(DUET_LABEL "%.4f\n", "porosity", number(summary, "porosity"));
    if (member(summary, "permeability"))
        duet_print_permeability(number(summary, "permeability"), is_si(root), "");
    cJSON_ArrayForEach(warning, member(summary, "warnings")) if (cJSON_IsString(warning))
        printf(DUET_LABEL "%s\n", "warning", warning->valuestring);
}

static void print_field(const cJSON *field, const char *label, bool si) {
    const char *units = text(field, "units");
    printf(DUET_LABEL "%-16s%s", label, field->string, text(field, "long_name"));
    if (!isnan(number(field, "min"))) printf(", %.6g to %.6g", number(field, "min"), number(field, "max"));
    if (si && strcmp(units, "1") != 0) printf(" %s", units);
    if (number(field, "not_finite") > 0) printf("; not finite in %.0f cells", number(field, "not_finite"));
    puts("");
}

static void print_result(const cJSON *root) {
    const cJSON *times = member(root, "times"), *fields = member(root, "fields"),
                *series = member(root, "series"), *field;
    print_outcome(root);
    printf(DUET_LABEL "%.0f", "frames", number(root, "frames"));
    if (is_si(root))
        printf(", from t = %g to %g s", times->child->valuedouble,
               cJSON_GetArrayItem(times, cJSON_GetArraySize(times) - 1)->valuedouble);
    puts("");
    print_list("steps", member(root, "steps"));
    print_list("damaged steps", member(root, "damaged_steps"));
    cJSON_ArrayForEach(field, fields)
        print_field(field, field == fields->child ? "last frame" : "", is_si(root));
    print_list("also offers", member(root, "derived"));
    if (series) printf(DUET_LABEL "%.0f rows of\n", "series", number(series, "rows"));
    print_list("", member(series, "columns"));
    if (member(root, "checkpoint_step"))
        printf(DUET_LABEL "at step %.0f\n", "checkpoint", number(root, "checkpoint_step"));
}

static duet_status print(const cJSON *root, const settings *given, duet_error *err) {
    if (given->json) {
        cJSON *copy = cJSON_Duplicate(root, true);
        return duet_print_and_free(duet_json_finish(copy, copy != NULL, err));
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
    cJSON *root;
    duet_status status = duet_take_inventory(options->operands.items[0], given->verify, &root, &err);
    if (status == DUET_OK) status = print(root, given, &err);
    int exit_status = duet_report(status, &err);
    const cJSON *problem;
    cJSON_ArrayForEach(problem, member(root, "problems")) exit_status =
        duet_report(duet_fail(&err, DUET_E_IO, "%s", problem->valuestring), &err);
    cJSON_Delete(root);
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

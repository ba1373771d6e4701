#include "cli/commands.h"
#include "cli/messages.h"
#include "post/measure.h"
#include "post/selection.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    double tolerance;
    bool relative;
    const char *step;
    duet_words fields;
} settings;

#define AT(member) offsetof(settings, member)

static const settings defaults = {0};
static const duet_flag flags[] = {
    {"--tolerance", "T", DUET_REAL, AT(tolerance), 0, DBL_MAX,
     "the largest difference to accept in a cell, in the field's units (0)"},
    {"--relative", NULL, DUET_SWITCH, AT(relative), 0, 0,
     "take the tolerance as a share of the field's largest magnitude in A"},
    {"--step", "N", DUET_TEXT, AT(step), 0, 0,
     "compare the frames of this step, or first (the last of each)"},
    {"--fields", "F,G,...", DUET_REPEATED, AT(fields), 0, 0,
     "compare only these, which may be derived (those stored)"},
    {"--field", "F", DUET_REPEATED, AT(fields), 0, 0, "the same as --fields"},
};

typedef struct {
    const settings *given;
    duet_result results[2];
    duet_selection chosen[2];
    bool differs;
} comparison;

static void print_operand(const char *letter, const duet_selection *chosen) {
    const duet_result *result = chosen->result;
    const duet_result_layout *layout = &result->layout;
    printf("%s: %s, step %" PRIu64, letter, result->path, result->steps[chosen->first_frame]);
    if (layout->si) printf(", t = %g s", result->times[chosen->first_frame]);
    printf("; %zu x %zu cells", layout->grid.nx, layout->grid.ny);
    printf(layout->si ? " of %.12g m\n" : "\n", layout->dx);
}

static bool same_lattice(const duet_result_layout *a, const duet_result_layout *b) {
    return a->grid.nx == b->grid.nx && a->grid.ny == b->grid.ny && a->si == b->si &&
           fabs(a->dx - b->dx) <= 4 * DBL_EPSILON * a->dx;
}

/* A component is measured against the speed: across a channel it is only rounding. */
static duet_status magnitude_of(const duet_selection *chosen, const char *name, double *magnitude,
                                duet_error *err) {
    const bool is_component =
        (strcmp(name, "ux") == 0 || strcmp(name, "uy") == 0) && duet_result_offers(chosen->result, "speed");
    duet_field_reader field;
    duet_extremes extremes = {0};
    duet_status status = duet_field_reader_open(chosen->result, is_component ? "speed" : name, &field, err);
    if (status == DUET_OK) status = duet_measure_extremes(&field, chosen->first_frame, &extremes, err);
    duet_field_reader_close(&field);
    *magnitude = fmax(0, fmax(-extremes.low, extremes.high));
    return status;
}

static void print_difference(const duet_field_reader *field, const duet_difference *difference) {
    const duet_result_layout *layout = &field->result->layout;
    printf("  %-16s", field->label.name);
    if (difference->largest == 0) {
        puts("identical");
        return;
    }
    if (difference->beyond)
        printf("%zu of %zu cells differ", difference->beyond, layout->grid.nx * layout->grid.ny);
    else
        printf("within the tolerance");
    const bool has_units = strcmp(field->label.units, "1") != 0;
    if (isinf(difference->largest))
        printf("; not finite");
    else
        printf("; largest difference %.3g%s%s", difference->largest, has_units ? " " : "",
               has_units ? field->label.units : "");
    const size_t *cell = difference->cell;
    const int digits = layout->grid.value_size == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    printf(" at x = %g, y = %g (cell %zu, %zu): %.*g against %.*g\n", ((double)cell[0] + 0.5) * layout->dx,
           ((double)cell[1] + 0.5) * layout->dx, cell[0], cell[1], digits, difference->values[0], digits,
           difference->values[1]);
}

static duet_status compare_field(comparison *both, const char *name, double tolerance, duet_error *err) {
    const bool offered[] = {duet_result_offers(&both->results[0], name),
                            duet_result_offers(&both->results[1], name)};
    if (!offered[0] || !offered[1]) {
        printf("  %-16sonly in %s\n", name, offered[0] ? "A" : "B");
        both->differs = true;
        return DUET_OK;
    }
    const size_t frames[] = {both->chosen[0].first_frame, both->chosen[1].first_frame};
    duet_field_reader fields[2] = {0};
    duet_difference difference = {0};
    double scale = 1;
    duet_status status = both->given->relative ? magnitude_of(&both->chosen[0], name, &scale, err) : DUET_OK;
    for (size_t i = 0; i < 2 && status == DUET_OK; i++)
        status = duet_field_reader_open(&both->results[i], name, &fields[i], err);
    const bool comparable = status == DUET_OK && strcmp(fields[0].label.units, fields[1].label.units) == 0;
    if (comparable)
        status = duet_measure_difference(fields, frames, fmin(tolerance * scale, DBL_MAX), &difference, err);
    if (status == DUET_OK && comparable) print_difference(&fields[0], &difference);
    if (status == DUET_OK && !comparable)
        printf("  %-16sin %s in A, but in %s in B\n", name, fields[0].label.units, fields[1].label.units);
    both->differs |= !comparable || difference.beyond > 0;
    for (size_t i = 0; i < 2; i++) duet_field_reader_close(&fields[i]);
    return status;
}

static duet_status compare_fields(comparison *both, duet_error *err) {
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < both->chosen[side].field_count; i++) {
            const char *name = both->chosen[side].fields[i].label.name;
            if (side == 0 || !duet_selection_find(&both->chosen[0], name))
                DUET_TRY(compare_field(both, name, both->given->tolerance, err));
        }
    return compare_field(both, "solid", 0, err);
}

static duet_status compare(comparison *both, const char *const *paths, duet_error *err) {
    const settings *given = both->given;
    if (given->step && strcmp(given->step, "all") == 0)
        return duet_fail(err, DUET_E_INPUT,
                         "--step all: `duet diff` compares one frame. Give a step, first or last.");
    for (size_t i = 0; i < 2; i++) {
        DUET_TRY(duet_result_open(paths[i], &both->results[i], err));
        DUET_TRY(duet_selection_open(&both->results[i], given->fields.items, given->fields.count, given->step,
                                     &both->chosen[i], err));
    }
    print_operand("A", &both->chosen[0]);
    print_operand("B", &both->chosen[1]);
    if (!same_lattice(&both->results[0].layout, &both->results[1].layout)) {
        both->differs = true;
        puts("The results differ in their lattices or units, so no cells can be compared.");
        return DUET_OK;
    }
    DUET_TRY(compare_fields(both, err));
    printf("The results %s", both->differs ? "differ" : given->tolerance > 0 ? "agree" : "are identical");
    if (given->tolerance > 0)
        printf(" at the %s tolerance %g", given->relative ? "relative" : "absolute", given->tolerance);
    puts(".");
    return DUET_OK;
}

static int perform(const duet_options *options) {
    duet_error err;
    comparison both = {.given = options->own};
    const duet_status status = compare(&both, options->operands.items, &err);
    for (size_t i = 0; i < 2; i++) {
        duet_selection_close(&both.chosen[i]);
        duet_result_close(&both.results[i]);
    }
    return status == DUET_OK && both.differs ? DUET_EXIT_FAILURE : duet_report(status, &err);
}

const duet_command duet_diff_command = {
    .name = "diff",
    .operands = " A B",
    .least_operands = 2,
    .missing = "a result",
    .most_operands = 2,
    .perform = perform,
    .summary = "Compare the last frames of two results. The exit status is 1 if they differ.",
    .flags = DUET_OWN_FLAGS(flags, defaults),
};

#include "properties/report.h"

#include "base/escape.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *unit;
    size_t offset;
    const char *heading; /* in the table for people, which leaves out those with none */
    bool is_off_diagonal;
} quantity;

#define AT(member) .offset = offsetof(duet_properties, member)
static const quantity QUANTITIES[] = {
    {"porosity", "", AT(porosity), "porosity"},
    {"connected_porosity", "", AT(connected_porosity), "connected"},
    {"specific_surface", "1/m", AT(specific_surface), "surface"},
    {"pore_size_mean", "m", AT(pore_sizes.measures[DUET_SIZE_MEAN])},
    {"pore_size_d10", "m", AT(pore_sizes.measures[DUET_SIZE_D10])},
    {"pore_size_d50", "m", AT(pore_sizes.measures[DUET_SIZE_D50]), "d50"},
    {"pore_size_d90", "m", AT(pore_sizes.measures[DUET_SIZE_D90])},
    {"permeability_xx", "m^2", AT(permeability[0][0]), "k_xx"},
    {"permeability_xy", "m^2", AT(permeability[0][1]), "k_xy", true},
    {"permeability_yy", "m^2", AT(permeability[1][1]), "k_yy"},
    {"formation_factor_xx", "", AT(formation_factor[0][0]), "F_xx"},
    {"formation_factor_xy", "", AT(formation_factor[0][1]), "F_xy", true},
    {"formation_factor_yy", "", AT(formation_factor[1][1]), "F_yy"},
    {"relative_diffusivity_xx", "", AT(relative_diffusivity[0][0])},
    {"relative_diffusivity_xy", "", AT(relative_diffusivity[0][1]), NULL, true},
    {"relative_diffusivity_yy", "", AT(relative_diffusivity[1][1])},
    {"tortuosity_x", "", AT(tortuosity[0]), "tortuosity_x"},
    {"tortuosity_y", "", AT(tortuosity[1]), "tortuosity_y"},
};
#define EACH_QUANTITY(q)                                                                                     \
    for (const quantity *(q) = QUANTITIES; (q) != QUANTITIES + DUET_COUNT(QUANTITIES); (q)++)

static duet_estimate estimate_of(const duet_properties_row *row, const quantity *q) {
    return *(const duet_estimate *)((const char *)&row->properties + q->offset);
}

static const char *remark_of(const duet_properties_row *row) {
    return row->failure ? row->failure : row->properties.reason ? row->properties.reason : "";
}

static void add_line(duet_text *text, const quantity *q, duet_estimate e) {
    duet_text_add(text, "  %-25s%.5g", q->name, e.value);
    if (e.error > 0) duet_text_add(text, " +- %.2g", e.error);
    if (*q->unit) duet_text_add(text, " %s", q->unit);
    if (strcmp(q->unit, "m^2") == 0 && isnormal(e.value))
        duet_text_add(text, " (%.5g darcy)", e.value / DUET_DARCY);
    duet_text_add(text, "\n");
}

char *duet_properties_text(const duet_properties_row *row, duet_error *err) {
    const duet_properties *p = &row->properties;
    duet_text text = {0};
    duet_text_add(&text, "%s: %zu x %zu pixels of %g m, %s\n", row->image, p->pixels[0], p->pixels[1],
                  p->pixel, p->is_periodic ? "as one period" : "between sealed sides");
    EACH_QUANTITY(q)
    if (p->is_periodic || !q->is_off_diagonal) add_line(&text, q, estimate_of(row, q));
    if (p->reason) duet_text_add(&text, "  %-25s%s\n", "reason for 0 or inf", p->reason);
    return duet_text_finish(&text, err);
}

/* The heading if there is no row. */
static duet_short_text table_cell(const duet_properties_row *row, const quantity *q) {
    duet_short_text cell = {""};
    if (!row) {
        snprintf(cell.text, sizeof cell.text, "%s%s%s", q->heading, *q->unit ? ", " : "", q->unit);
    } else if (!row->failure) {
        const duet_estimate e = estimate_of(row, q);
        const int length = snprintf(cell.text, sizeof cell.text, "%.4g", e.value);
        if (e.error > 0) snprintf(cell.text + length, sizeof cell.text - (size_t)length, " +- %.2g", e.error);
    }
    return cell;
}

/* A width of 0 hides a column. */
static void add_table_row(duet_text *text, const duet_properties_row *row, size_t name_width,
                          const size_t *widths) {
    duet_text_add(text, "%-*s", (int)name_width, row ? row->image : "image");
    EACH_QUANTITY(q)
    if (widths[q - QUANTITIES])
        duet_text_add(text, "  %*s", (int)widths[q - QUANTITIES], table_cell(row, q).text);
    const char *remark = row ? remark_of(row) : "reason";
    duet_text_add(text, "%s%s\n", *remark ? "  " : "", remark);
}

char *duet_properties_table(const duet_properties_row *rows, size_t count, duet_error *err) {
    size_t name_width = strlen("image"), widths[DUET_COUNT(QUANTITIES)] = {0};
    for (const duet_properties_row *row = rows; row != rows + count; row++) {
        name_width = duet_size_max(name_width, strlen(row->image));
        EACH_QUANTITY(q) {
            if (!q->heading || (q->is_off_diagonal && !row->properties.is_periodic)) continue;
            const size_t width =
                duet_size_max(strlen(table_cell(row, q).text), strlen(table_cell(NULL, q).text));
            widths[q - QUANTITIES] = duet_size_max(widths[q - QUANTITIES], width);
        }
    }
    duet_text text = {0};
    add_table_row(&text, NULL, name_width, widths);
    for (size_t i = 0; i < count; i++) add_table_row(&text, &rows[i], name_width, widths);
    return duet_text_finish(&text, err);
}

static void add_csv_number(duet_text *text, const duet_properties_row *row, double number) {
    duet_text_add(text, ",%s", row->failure || isnan(number) ? "" : duet_exact_number(number).text);
}

char *duet_properties_csv(const duet_properties_row *rows, size_t count, duet_error *err) {
    duet_text text = {0};
    duet_text_add(&text, "image");
    EACH_QUANTITY(q) duet_text_add(&text, ",%s,%s_error", q->name, q->name);
    duet_text_add(&text, ",reason\n");
    for (const duet_properties_row *row = rows; row != rows + count; row++) {
        duet_text_add_csv_cell(&text, row->image);
        EACH_QUANTITY(q) {
            add_csv_number(&text, row, estimate_of(row, q).value);
            add_csv_number(&text, row, estimate_of(row, q).error);
        }
        duet_text_add(&text, ",");
        duet_text_add_csv_cell(&text, remark_of(row));
        duet_text_add(&text, "\n");
    }
    return duet_text_finish(&text, err);
}

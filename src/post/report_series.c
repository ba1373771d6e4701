/* The parts of a report that come from the series: convergence, the monitors and their last values. */
#include "case/density.h"
#include "models/registry.h"
#include "post/quantity.h"
#include "post/report_parts.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CHARTS = 128 };

/* NULL if no model knows the column. */
static const duet_column_kind *kind_of(const char *name) {
    const duet_column *column = duet_find_column(duet_column_quantity(name));
    if (column) return column->kind;
    const duet_field *field =
        (strchr(name, '.') ? duet_find_stored_field : duet_find_field)(duet_column_quantity(name));
    return field ? field->at_probes : NULL;
}

duet_species_label duet_species_of_column(const char *name) {
    const char *quantity = duet_column_quantity(name);
    const duet_column *column = duet_find_column(quantity);
    size_t length = strlen(quantity);
    if (column) length = strcmp(column->name, quantity) ? length - strlen(duet_column_ending(column)) - 1 : 0;
    if (!column && (quantity == name || duet_find_field(quantity))) length = 0;
    duet_species_label species;
    snprintf(species.name, sizeof species.name, "%.*s", (int)length, quantity);
    return species;
}

/* Species may differ in their units, so each has its own charts. */
static bool share_chart(const char *a, const char *b) {
    return kind_of(a) == kind_of(b) &&
           strcmp(duet_species_of_column(a).name, duet_species_of_column(b).name) == 0;
}

static bool is_per_density(const duet_report_page *page, const duet_column_kind *kind) {
    return page->per_density && duet_units_per_density(kind->si_units);
}

static const char *units_of(const duet_report_page *page, const duet_column_kind *kind) {
    if (!is_per_density(page, kind)) return duet_page_units(page, kind->si_units);
    return duet_shown_units(&(duet_result_layout){.si = true}, duet_units_per_density(kind->si_units));
}

/* By more than single precision's rounding. */
static bool varies(const duet_history *history) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < history->count; i++) {
        low = fmin(low, history->values[i]);
        high = fmax(high, history->values[i]);
    }
    return high - low > 10 * FLT_EPSILON * fmax(fabs(low), fabs(high));
}

static bool is_ever_positive(const duet_history *history) {
    for (size_t i = 0; i < history->count; i++)
        if (history->values[i] > 0) return true;
    return false;
}

/* A running scale, so that a run that blows up does not make its start look steady. */
static void turn_into_changes(duet_history *history, const duet_series_table *series,
                              const char *scale_column) {
    double scale = fabs(duet_series_value(series, 0, scale_column)), before = history->values[0];
    history->values[0] = NAN;
    for (size_t row = 1; row < history->count; row++) {
        const double now = history->values[row];
        const double steps =
            duet_series_value(series, row, "step") - duet_series_value(series, row - 1, "step");
        scale = fmax(scale, fabs(duet_series_value(series, row, scale_column)));
        const double change = fabs(now - before) / scale;
        history->values[row] = change > DBL_EPSILON ? change / steps : NAN;
        before = now;
    }
}

static duet_status gather_changes(const duet_series_table *series, duet_histories *changes, duet_error *err) {
    for (size_t column = 0; column < series->column_count && series->row_count > 1; column++) {
        const duet_column *row = duet_find_column(series->names[column]);
        if (!row || !row->convergence_scale) continue;
        duet_history *history;
        DUET_TRY(duet_histories_add(changes, series, column, &history, err));
        turn_into_changes(history, series,
                          *duet_species_of_column(series->names[column]).name ? series->names[column]
                                                                              : row->convergence_scale);
        if (!is_ever_positive(history)) duet_histories_drop_last(changes);
    }
    return DUET_OK;
}

duet_status duet_add_convergence(duet_report_page *page, duet_error *err) {
    duet_histories changes = {0};
    duet_status status = gather_changes(&page->series, &changes, err);
    if (changes.count > 0) duet_html_element(&page->html, "h2", "Convergence");
    if (status == DUET_OK)
        status = duet_add_histories(page, &changes, "Change per step",
                                    "relative to the largest speed, or value, so far",
                                    (duet_chart_axis){"relative change", .logarithmic = true}, err);
    duet_histories_free(&changes);
    return status;
}

/* Walls, whose columns are all 0, are left out; and so is a chart in which nothing happens. */
static duet_status gather_monitor(const duet_series_table *series, const char *first,
                                  duet_histories *histories, duet_error *err) {
    bool any_varies = false;
    for (size_t column = 0; column < series->column_count; column++) {
        if (!share_chart(series->names[column], first) || duet_series_peak(series, column) == 0) continue;
        duet_history *history;
        DUET_TRY(duet_histories_add(histories, series, column, &history, err));
        if (kind_of(first)->is_rate) history->values[0] = NAN;
        any_varies |= varies(history);
    }
    if (!any_varies) duet_histories_free(histories);
    return DUET_OK;
}

duet_status duet_add_monitors(duet_report_page *page, duet_error *err) {
    if (page->series.row_count == 0) return DUET_OK;
    duet_text_add(&page->html,
                  "<h2>Monitors</h2>\n<p>Per unit depth. Rates are out of the domain, or along the axis "
                  "of a cross-section.</p>\n");
    duet_status status = DUET_OK;
    const char *charted[MOST_CHARTS];
    for (size_t column = 0, count = 0;
         column < page->series.column_count && count < MOST_CHARTS && status == DUET_OK; column++) {
        const char *name = page->series.names[column];
        const duet_column_kind *kind = kind_of(name);
        size_t earlier = 0;
        while (earlier < count && !share_chart(charted[earlier], name)) earlier++;
        if (!kind || !kind->title || earlier < count) continue;
        charted[count++] = name;
        if (duet_is_outdone(page->result, duet_column_quantity(name))) continue;
        duet_histories histories = {0};
        const duet_chart_axis y = {kind->symbol, .units = units_of(page, kind)};
        char title[96];
        const duet_species_label species = duet_species_of_column(name);
        snprintf(title, sizeof title, "%s%s%s%s", kind->title, *species.name ? ": " : "", species.name,
                 is_per_density(page, kind) ? ", per density" : "");
        status = gather_monitor(&page->series, name, &histories, err);
        if (status == DUET_OK) status = duet_add_histories(page, &histories, title, NULL, y, err);
        duet_histories_free(&histories);
    }
    return status;
}

void duet_add_last_row(duet_report_page *page) {
    const duet_series_table *series = &page->series;
    if (series->row_count == 0) return;
    const duet_long_table table = {&page->html, "final", (const char *const[]){"Column", "Last value", NULL},
                                   series->column_count};
    for (size_t column = 0; column < series->column_count; column++) {
        const duet_column_kind *kind = kind_of(series->names[column]);
        duet_long_table_row(&table, column, series->names[column]);
        duet_html_number(&page->html, duet_series_table_at(series, series->row_count - 1, column),
                         kind ? units_of(page, kind) : "");
    }
    duet_long_table_end(&table);
}

duet_status duet_add_permeability_curve(duet_report_page *page, duet_error *err) {
    const duet_series_table *series = &page->series;
    const size_t columns[] = {duet_series_table_find(series, "porosity"),
                              duet_series_table_find(series, "permeability")};
    if (columns[0] == series->column_count || !(duet_series_peak(series, columns[1]) > 0)) return DUET_OK;
    duet_histories both = {0};
    duet_history *added;
    duet_status status = duet_histories_add(&both, series, columns[0], &added, err);
    if (status == DUET_OK) status = duet_histories_add(&both, series, columns[1], &added, err);
    if (status == DUET_OK) {
        const duet_curve curve = {NULL, both.items[0].values, both.items[1].values,
                                  .count = series->row_count};
        const duet_chart chart = {"Permeability against porosity",
                                  NULL,
                                  {.label = "porosity"},
                                  {"k", duet_page_units(page, "m\u00b2"), .logarithmic = true},
                                  &curve,
                                  .curve_count = 1};
        duet_html_element(&page->html, "h2", "Mineral");
        status = duet_html_chart(&page->html, &chart, err);
    }
    duet_histories_free(&both);
    return status;
}

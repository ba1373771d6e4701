/* A report's breakthrough curves, at outlets, cross-sections and wells, and their moments. */
#include "post/report_parts.h"

#include "models/registry.h"
#include "post/moments.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A change below this share of the scalar's size may be rounding. */
static const double faintest = 1e-6;

/* The name of the side, cross-section or well that a column belongs to, and then `suffix`. For free(). */
static char *owner_with(const char *column, const char *suffix, duet_error *err) {
    return duet_format(err, "%.*s%s", (int)strcspn(column, "."), column, suffix);
}

typedef struct {
    char text[48];
} column_part;

/* The species of a column of means, between two texts. */
static column_part of_same_species(const char *before, const char *column, const char *after) {
    const char *quantity = duet_column_quantity(column);
    column_part part;
    snprintf(part.text, sizeof part.text, "%s%.*s%s", before, (int)(strlen(quantity) - strlen("_mean")),
             quantity, after);
    return part;
}

/* The index of the same owner's column with that suffix; the count of columns if there is none. */
static duet_status find_sibling(const duet_series_table *series, const char *column, const char *suffix,
                                size_t *index, duet_error *err) {
    char *name = owner_with(column, suffix, err);
    if (!name) return DUET_E_MEMORY;
    *index = duet_series_table_find(series, name);
    free(name);
    return DUET_OK;
}

/* Empty cells add nothing. */
static double column_sum(const duet_series_table *series, size_t column) {
    double sum = 0;
    for (size_t row = 0; row < series->row_count && column < series->column_count; row++)
        if (!isnan(duet_series_table_at(series, row, column)))
            sum += duet_series_table_at(series, row, column);
    return sum;
}

static duet_status find_whether_inlet(const duet_series_table *series, size_t column, bool *is_inlet,
                                      duet_error *err) {
    const char *name = series->names[column];
    size_t rates, passed;
    DUET_TRY(find_sibling(series, name, ".flow_rate", &rates, err));
    DUET_TRY(find_sibling(series, name, of_same_species(".", name, "_passed").text, &passed, err));
    /* A well has no flow rate in the series. If it injects, what has passed it is opposite to what it
     * carries. */
    const bool is_well = rates == series->column_count;
    *is_inlet = duet_is_column_of_side(name)
                    ? !(column_sum(series, rates) > 0)
                    : is_well && column_sum(series, passed) * column_sum(series, column) < 0;
    return DUET_OK;
}

/* No flux has been measured at step 0, so the curve starts from the initial scalar, if that is uniform and
 * water passes from the start. */
static void set_first_point(duet_history *curve, const duet_series_table *series) {
    const double low = duet_series_value(series, 0, of_same_species("", curve->name, "_min").text),
                 high = duet_series_value(series, 0, of_same_species("", curve->name, "_max").text);
    curve->values[0] = low == high && curve->count > 1 && isfinite(curve->values[1]) ? low : NAN;
}

static size_t count_measured_points(const duet_history *curve) {
    size_t count = 0;
    for (size_t i = 0; i < curve->count; i++) count += isfinite(curve->values[i]) != 0;
    return count;
}

static void keep_measured_points(duet_history *curve) {
    size_t kept = 0;
    for (size_t i = 0; i < curve->count; i++) {
        if (!isfinite(curve->values[i])) continue;
        curve->times[kept] = curve->times[i];
        curve->values[kept++] = curve->values[i];
    }
    curve->count = kept;
}

static duet_status gather_curves(const duet_series_table *series, duet_histories *curves, duet_error *err) {
    for (size_t column = 0; column < series->column_count && series->row_count > 0; column++) {
        const char *name = series->names[column];
        if (!strchr(name, '.') ||
            duet_find_column(duet_column_quantity(name)) != duet_find_column("scalar_mean"))
            continue;
        bool is_inlet;
        DUET_TRY(find_whether_inlet(series, column, &is_inlet, err));
        if (is_inlet) continue;
        duet_history *curve;
        DUET_TRY(duet_histories_add(curves, series, column, &curve, err));
        set_first_point(curve, series);
        if (count_measured_points(curve) < 2) duet_histories_drop_last(curves);
    }
    return DUET_OK;
}

static const char *shape_of(duet_moments moments) {
    if (moments.is_complete) return moments.is_step ? "step" : "pulse";
    return moments.is_step ? "front, cut short" : "pulse, cut short";
}

static double size_of_scalar(const duet_series_table *series, const char *column) {
    return fmax(
        duet_series_peak(series, duet_series_table_find(series, of_same_species("", column, "_min").text)),
        duet_series_peak(series, duet_series_table_find(series, of_same_species("", column, "_max").text)));
}

/* Returns whether the curve is cut short. `size` is the scalar's. */
static bool add_moments(duet_report_page *page, const duet_history *curve, double size) {
    duet_text *html = &page->html;
    const duet_moments moments = duet_moments_of(curve->times, curve->values, curve->count);
    const char *obstacle = moments.peak <= faintest * size ? "nothing has broken through"
                           : moments.oscillates            ? "it oscillates, so it has no moments"
                                                           : NULL;
    if (obstacle) {
        duet_text_add(html, "<td colspan=\"6\">%s</td>\n", obstacle);
        return false;
    }
    const char *seconds = duet_page_units(page, "s");
    duet_html_element(html, "td", shape_of(moments));
    duet_html_number(html, moments.size, moments.is_step ? "" : seconds);
    duet_html_number(html, moments.mean, seconds);
    duet_html_number(html, moments.variance, duet_page_units(page, "s\u00b2"));
    duet_html_number(html, sqrt(moments.variance), seconds);
    duet_html_number(html, moments.skewness, "");
    return !moments.is_complete;
}

static duet_status add_table(duet_report_page *page, const duet_histories *curves, duet_error *err) {
    static const char *const headings[] = {
        "At", "Shape", "Area or rise", "Mean time", "Variance", "Standard deviation", "Skewness", NULL};
    duet_text *html = &page->html;
    const duet_long_table table = {html, "moments", headings, curves->count};
    bool cut_short = false;
    for (size_t i = 0; i < curves->count; i++) {
        const char *column = curves->items[i].name;
        char *name = owner_with(
            column, *duet_species_of_column(column).name ? of_same_species(": ", column, "").text : "", err);
        if (!name) return DUET_E_MEMORY;
        duet_long_table_row(&table, i, name);
        cut_short |= add_moments(page, &curves->items[i], size_of_scalar(&page->series, column));
        free(name);
    }
    duet_long_table_end(&table);
    if (cut_short)
        duet_text_add(
            html, "<p class=\"doubtful\">A curve that is cut short has not come to rest, so its moments "
                  "leave out its tail. Raise run.time or run.steps and run again: the run resumes.</p>\n");
    duet_html_element(
        html, "p",
        "The moments are those of a pulse, or of a step's slope, with time counted from 0. They include "
        "the inlet's own: a pulse of length T adds T/2 to the mean and T\u00b2/12 to the variance.");
    return DUET_OK;
}

duet_status duet_add_breakthrough(duet_report_page *page, duet_error *err) {
    duet_histories curves = {0};
    duet_status status = gather_curves(&page->series, &curves, err);
    if (status == DUET_OK && curves.count > 0) {
        duet_html_element(&page->html, "h2", "Breakthrough");
        status =
            duet_add_histories(page, &curves, "Breakthrough curves", "the scalar's flux over the flow rate",
                               (duet_chart_axis){.label = "c"}, err);
        /* The chart has gaps where no water passed, which the moments must do without. */
        for (size_t i = 0; i < curves.count; i++) keep_measured_points(&curves.items[i]);
        if (status == DUET_OK) status = add_table(page, &curves, err);
    }
    duet_histories_free(&curves);
    return status;
}

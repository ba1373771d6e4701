/* The sections of a report, and what they share. */
#ifndef DUET_POST_REPORT_PARTS_H
#define DUET_POST_REPORT_PARTS_H

#include "base/notes.h"
#include "post/history.h"
#include "post/html.h"
#include "post/run_summary.h"

typedef struct {
    const duet_result *result;
    json_object *summary; /* NULL if the run has not ended, or if it is damaged */
    bool summary_is_damaged;
    duet_notes *damage;
    duet_series_table series;
    bool si, per_density;
    duet_text html;
} duet_report_page;

static inline const char *duet_page_units(const duet_report_page *page, const char *si_units) {
    return page->si ? si_units : "";
}

/* Charts the histories against time, unless there are none. Their times are rows of the page's series. */
duet_status duet_add_histories(duet_report_page *page, const duet_histories *histories, const char *title,
                               const char *details, duet_chart_axis y, duet_error *err);

void duet_add_outcome(duet_report_page *page);
void duet_add_numbers(duet_report_page *page);
duet_status duet_add_breakthrough(duet_report_page *page, duet_error *err);
duet_status duet_add_convergence(duet_report_page *page, duet_error *err);
duet_status duet_add_monitors(duet_report_page *page, duet_error *err);
void duet_add_last_row(duet_report_page *page);

duet_status duet_add_permeability_curve(duet_report_page *page, duet_error *err); /* as walls move */

typedef struct {
    char name[32];
} duet_species_label;

/* Empty, unless the column is named for one. */
duet_species_label duet_species_of_column(const char *name);

#endif

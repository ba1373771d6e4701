/* The parts of a report that come from summary.json: the outcome, the warnings and the numbers. */
#include "post/report_parts.h"

#include "base/escape.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The first is for a run with no summary. */
static const struct {
    const char *status, *style, *words;
} outcomes[] = {
    {"unfinished", "doubtful",
     "The run is still going, or was killed. Its warnings and some numbers come when it ends."},
    {"done", "good", "The run reached its end."},
    {"steady", "good", "The run reached a steady state."},
    {"not-steady", "doubtful", "The run did not reach a steady state."},
    {"interrupted", "doubtful", "The run was stopped before its end."},
    {"diverged", "bad", "The run diverged, so do not trust what follows."},
};

void duet_add_outcome(duet_report_page *page) {
    duet_text *html = &page->html;
    const char *status = duet_json_text(page->summary, "status", "");
    size_t kind = DUET_COUNT(outcomes) - 1;
    while (kind > 0 && strcmp(outcomes[kind].status, status) != 0) kind--;
    duet_text_add(html, "<p id=\"outcome\" class=\"%s\"><b>%s</b>\n", outcomes[kind].style,
                  page->summary_is_damaged ? "How the run ended is unknown." : outcomes[kind].words);
    const char *reason = duet_json_text(page->summary, "reason", NULL);
    if (reason) duet_text_add(html, "<br>Reason: ");
    if (reason) duet_text_add_markup_safe(html, reason);
    duet_text_add(html, "</p>\n");
    for (size_t i = 0; i < page->damage->count; i++) {
        duet_text_add(html, "<p class=\"bad\">Warning: ");
        duet_text_add_markup_safe(html, page->damage->items[i].text);
        duet_text_add(html, "</p>\n");
    }
    if (!page->summary) return;

    const json_object *warnings = json_object_object_get(page->summary, "warnings");
    duet_html_element(html, "h2", "Warnings");
    if (duet_json_length(warnings) == 0) {
        duet_html_element(html, "p", "None.");
        return;
    }
    duet_text_add(html, "<ul id=\"warnings\">\n");
    for (size_t i = 0; i < duet_json_length(warnings); i++) {
        const char *warning = duet_json_as_text(json_object_array_get_idx(warnings, i), NULL);
        if (warning) duet_html_element(html, "li", warning);
    }
    duet_text_add(html, "</ul>\n");
}

static void add_number(duet_report_page *page, const char *label, double value, const char *units) {
    if (isnan(value)) return;
    duet_html_start_row(&page->html, label);
    duet_html_number(&page->html, value, units);
}

static void add_words(duet_report_page *page, const char *label, const char *words) {
    if (!words) return;
    duet_html_start_row(&page->html, label);
    duet_html_element(&page->html, "td", words);
}

/* Its lines are "  label  text". */
static void add_description(duet_report_page *page, const char *description) {
    char label[32], words[512];
    for (int length; sscanf(description, " %31s %511[^\n]%n", label, words, &length) == 2;
         description += length)
        add_words(page, label, words);
}

/* What a result without a description still tells. */
static void add_layout(duet_report_page *page) {
    const duet_result_layout *layout = &page->result->layout;
    char words[160];
    snprintf(words, sizeof words, "%zu x %zu cells%s%s, %s precision", layout->grid.nx, layout->grid.ny,
             page->si ? " of " : "", page->si ? duet_quantity_text(layout->dx, "m").text : "",
             layout->grid.value_size == sizeof(float) ? "single" : "double");
    if (page->result->frame_count > 0) add_words(page, "lattice", words);
    add_number(page, "porosity", duet_json_number(page->summary, "porosity"), "");
}

/* From the summary, or else the last row of the series. */
static double reached(const duet_report_page *page, const char *key, const char *column) {
    return page->summary ? duet_json_number(page->summary, key)
                         : duet_series_value(&page->series, page->series.row_count - 1, column);
}

void duet_add_numbers(duet_report_page *page) {
    const json_object *summary = page->summary;
    const json_object *flow = json_object_object_get(summary, "steady_flow");
    const char *description = duet_json_text(summary, "description", NULL),
               *seconds = duet_page_units(page, "s");
    duet_html_element(&page->html, "h2", "Numbers");
    duet_html_start_table(&page->html, "numbers", NULL);
    add_words(page, "units", page->si ? "SI" : "lattice units (dx = dt = 1)");
    if (page->per_density)
        add_words(page, "density", "not given, so pressures, forces, torques and the mass are per density");
    if (description)
        add_description(page, description);
    else
        add_layout(page);
    add_number(page, "permeability", duet_json_number(summary, "permeability"),
               duet_page_units(page, "m\u00b2"));
    add_number(page, "permeability in darcy", duet_json_number(summary, "permeability_darcy"), "");
    add_words(page, "why no permeability", duet_json_text(summary, "why_no_permeability", NULL));
    add_number(page, "steps to settle the flow", duet_json_number(flow, "steps"), "");
    add_number(page, "flow's distance from steady", duet_json_number(flow, "distance"), "");
    add_number(page, "steps", reached(page, "steps", "step"), "");
    add_number(page, "time step", duet_json_number(summary, "dt"), seconds);
    add_number(page, "time", reached(page, "time", "time"), seconds);
    add_number(page, "distance from steady", duet_json_number(summary, "steady_distance"), "");
    add_number(page, "frames", (double)page->result->frame_count, "");
    add_words(page, "back end", duet_json_text(summary, "backend", NULL));
    add_words(page, "hardware", duet_json_text(summary, "hardware", NULL));
    add_number(page, "speed", round(10 * duet_json_number(summary, "mlups")) / 10, "MLUPS");
    add_number(page, "wall time", round(100 * duet_json_number(summary, "seconds")) / 100, "s");
    add_words(page, "Duet", duet_json_text(summary, "version", NULL));
    duet_html_end_table(&page->html);
    if (duet_json_number(summary, "permeability") > 0)
        duet_html_element(&page->html, "p",
                          "The permeability is the sample's own only if the flow is steady.");
}

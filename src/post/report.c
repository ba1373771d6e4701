#include "post/report.h"

#include "post/frame_picture.h"
#include "post/quantity.h"
#include "post/report_parts.h"
#include "store/atomic.h"
#include "store/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The policy forbids scripts and all other files. */
static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n" DUET_REPORT_MARK
    " " DUET_VERSION "\">\n"
    "<meta http-equiv=\"Content-Security-Policy\"\n"
    "      content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 1000px;\n"
    "       margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }\n"
    "h2 { border-bottom: 1px solid #ccc; margin-top: 1.8em; break-after: avoid; }\n"
    "img { display: block; max-width: 100%; margin: 1em 0; }\n"
    "table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1em 0; }\n"
    "th, td { text-align: left; vertical-align: top; padding: .2em 1.4em .2em 0; }\n"
    "tr { border-bottom: 1px solid #e4e4e4; }\n"
    "summary { cursor: pointer; color: #0072b2; }\n"
    "pre { background: #f5f5f5; padding: 1em; white-space: pre-wrap; }\n"
    ".good, .doubtful, .bad { padding: .6em 1em; border-left: 5px solid; }\n"
    ".good { background: #e9f6f1; border-color: #009e73; }\n"
    ".doubtful { background: #fdf5e3; border-color: #e69f00; }\n"
    ".bad { background: #fbece4; border-color: #d55e00; }\n"
    "</style>\n";

static duet_status add_fields(duet_report_page *page, duet_error *err) {
    const duet_result *result = page->result;
    if (result->frame_count == 0) return DUET_OK;
    const size_t frame = result->frame_count - 1;
    duet_text_add(&page->html, "<h2>Fields</h2>\n<p>The last frame: step %" PRIu64 ", t = %s.</p>\n",
                  result->steps[frame],
                  duet_quantity_text(result->times[frame], duet_page_units(page, "s")).text);
    const char *fields[DUET_MAX_FIELDS];
    const size_t count = duet_main_fields(result, fields);
    duet_status status = DUET_OK;
    for (size_t i = 0; i < count && status == DUET_OK; i++) {
        cairo_t *canvas;
        status = duet_frame_picture(result, frame, &fields[i], 1, &(duet_view){0}, &canvas, err);
        if (status == DUET_OK) status = duet_html_picture(&page->html, canvas, fields[i], err);
        cairo_destroy(canvas);
    }
    return status;
}

static void add_case(duet_report_page *page) {
    if (!page->result->layout.case_text) return;
    duet_text_add(&page->html,
                  "<h2>Case</h2>\n<p>With its includes, overrides and defaults written out.</p>\n");
    duet_html_listing(&page->html, page->result->layout.case_text);
}

static duet_status read_what_is_whole(duet_report_page *page, duet_error *err) {
    duet_status status = duet_summary_read(page->result, &page->summary, err);
    if (status == DUET_E_MEMORY) return status;
    page->summary_is_damaged = status != DUET_OK;
    if (status != DUET_OK)
        duet_note(page->damage, DUET_WARNING, "%s. The report does without it.", err->message);
    status = duet_series_table_read(page->result, &page->series, err);
    if (status == DUET_OK || status == DUET_E_MEMORY) return status;
    duet_note(page->damage, DUET_WARNING, "%s. The report does without the series.", err->message);
    duet_series_table_free(&page->series);
    return DUET_OK;
}

static duet_status compose(duet_report_page *page, duet_error *err) {
    const duet_result *result = page->result;
    DUET_TRY(read_what_is_whole(page, err));
    page->si = result->layout.si || strcmp(duet_json_text(page->summary, "units", ""), "SI") == 0;
    page->per_density = duet_result_is_per_density(result) ||
                        json_object_get_boolean(json_object_object_get(page->summary, "per_density"));
    duet_text_add(&page->html, "%s", head);
    duet_html_element(&page->html, "title", result->name);
    duet_text_add(&page->html, "</head>\n<body>\n");
    duet_html_element(&page->html, "h1", result->name);
    duet_add_outcome(page);
    duet_add_numbers(page);
    DUET_TRY(add_fields(page, err));
    DUET_TRY(duet_add_permeability_curve(page, err));
    DUET_TRY(duet_add_breakthrough(page, err));
    DUET_TRY(duet_add_convergence(page, err));
    DUET_TRY(duet_add_monitors(page, err));
    duet_add_last_row(page);
    add_case(page);
    duet_text_add(&page->html, "</body>\n</html>\n");
    return DUET_OK;
}

duet_status duet_report_save(const duet_result *result, const char *path, duet_notes *notes,
                             duet_error *err) {
    duet_report_page page = {.result = result, .damage = notes};
    duet_status status = compose(&page, err);
    if (status == DUET_OK && page.html.failed)
        status = duet_fail(err, DUET_E_MEMORY, "no memory for the report");
    if (status == DUET_OK) status = duet_write_atomically(path, page.html.data, page.html.length, err);
    free(page.html.data);
    duet_series_table_free(&page.series);
    json_object_put(page.summary);
    return status;
}

#include "properties/series.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The keys reach the geometry as a case of one line, which nobody wrote and no message should name. */
#define CASE_NAME "properties"
static const char CASE_PLACE[] = CASE_NAME ":1: ";

static const double MOST_TRUSTED_ERROR = 0.1;

typedef struct {
    duet_properties_row *row;
    duet_case *spec;
    duet_geometry geometry;
    duet_status status;
    duet_error error;
} sample;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *without_place(const char *message) {
    return message + (starts_with(message, CASE_PLACE) ? strlen(CASE_PLACE) : 0);
}

static duet_status check_override(const char *override, duet_error *err) {
    static const char *const REFUSED[][2] = {
        {"geometry.image", "name the image after `duet properties`"},
        {"geometry.pixel", "give it with --pixel"},
        {"geometry.pad", "the sample is measured as it is, and needs no padding. Leave it out"}};
    const char *key = override + strspn(override, " ");
    for (size_t i = 0; i < DUET_COUNT(REFUSED); i++)
        if (starts_with(key, REFUSED[i][0]) && !starts_with(key, "geometry.image.dataset"))
            return duet_fail(err, DUET_E_INPUT, "--set %s: %s.", override, REFUSED[i][1]);
    if (starts_with(key, "geometry.") || starts_with(key, "constants.")) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "--set %s: only keys of the geometry apply here, such as geometry.threshold=128. The properties "
        "are those of creeping flow, in any fluid.",
        override);
}

static bool names_dataset(const duet_properties_request *request) {
    for (size_t i = 0; i < request->override_count; i++)
        if (strstr(request->overrides[i], "geometry.image.dataset")) return true;
    return false;
}

static char *case_text(const duet_properties_request *request, const char *image, duet_error *err) {
    const bool is_group = names_dataset(request);
    duet_text text = {0};
    duet_text_add(&text, "geometry = { pixel = %s; image = %s\"", duet_exact_number(request->pixel).text,
                  is_group ? "{ file = " : "");
    for (const char *c = image; *c; c++) duet_text_add(&text, "\\x%02x", (unsigned char)*c);
    duet_text_add(&text, "\"; %s}; flow = { viscosity = 1; };", is_group ? "}; " : "");
    if (!request->is_periodic) duet_text_add(&text, "boundaries = { left = \"wall\"; bottom = \"wall\"; };");
    return duet_text_finish(&text, err);
}

static duet_status read_sample(const duet_properties_request *request, sample *s, duet_notes *notes) {
    char *text = case_text(request, s->row->image, &s->error);
    if (!text) return DUET_E_MEMORY;
    const duet_case_source source = {CASE_NAME, text, request->overrides,
                                     .override_count = request->override_count};
    const duet_status status = duet_case_load(&source, notes, &s->spec, &s->error);
    free(text);
    DUET_TRY(status);
    return duet_geometry_build(s->spec, (duet_size_check){0}, &s->geometry, notes, &s->error);
}

static void tell_notes(const duet_properties_request *request, const char *image, const duet_notes *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        duet_error line;
        duet_error_set(&line, "%s: %s", image, without_place(notes->items[i].text));
        request->tell(notes->items[i].severity, line.message);
    }
}

/* One at a time, since not every reader is thread-safe. Returns how many. */
static size_t read_batch(const duet_properties_request *request, duet_properties_row *rows, size_t most,
                         sample *batch) {
    const double room = (double)duet_memory_available();
    size_t count = 0;
    for (double taken = 0, last = 0; count < most && (count == 0 || taken + last < room); count++) {
        sample *s = &batch[count];
        *s = (sample){.row = &rows[count]};
        duet_notes notes = {0};
        s->status = read_sample(request, s, &notes);
        tell_notes(request, s->row->image, &notes);
        taken += last = duet_properties_memory(&s->geometry);
    }
    return count;
}

static void measure_batch(const duet_properties_request *request, sample *batch, size_t count) {
#pragma omp parallel num_threads(request->threads)
#pragma omp single
    for (size_t i = 0; i < count; i++) {
        sample *s = &batch[i];
        if (s->status != DUET_OK) continue;
#pragma omp task
        s->status =
            duet_properties_measure(&s->geometry, request->takes_every_cell, &s->row->properties, &s->error);
    }
}

static void warn_if_coarse(const duet_properties_request *request, const duet_properties_row *row) {
    double worst = 0;
    for (int i = 0; i < 2; i++) {
        const duet_estimate k = row->properties.permeability[i][i];
        if (k.value > 0) worst = fmax(worst, k.error / k.value);
    }
    if (worst <= MOST_TRUSTED_ERROR) return;
    duet_error line;
    duet_error_set(
        &line,
        "%s: the permeability is in doubt by %.0f%%, since its throats are only a few pixels wide. "
        "The picture may have opened or closed narrower ones, which no error here includes. Take a finer "
        "image.",
        row->image, 100 * worst);
    request->tell(DUET_WARNING, line.message);
}

/* Takes the status so far, and returns it with this sample's. */
static duet_status finish(const duet_properties_request *request, sample *s, duet_status status,
                          duet_error *err) {
    duet_geometry_free(&s->geometry);
    duet_case_free(s->spec);
    if (s->status == DUET_OK) {
        warn_if_coarse(request, s->row);
        return status;
    }
    const char *message = without_place(s->error.message);
    if (!(s->row->failure = duet_format(err, "%s", message))) return DUET_E_MEMORY;
    return status == DUET_OK ? duet_fail(err, s->status, "%s: %s", s->row->image, message) : status;
}

duet_status duet_properties_of_images(const duet_properties_request *request, duet_properties_row *rows,
                                      size_t count, duet_error *err) {
    const size_t most = duet_size_min(count, 2 * (size_t)request->threads - 1);
    sample *batch = duet_allocate(most, sizeof *batch, "the images", err);
    if (!batch) return DUET_E_MEMORY;
    duet_status status = DUET_OK;
    for (size_t done = 0, size; done < count && status != DUET_E_MEMORY; done += size) {
        size = read_batch(request, rows + done, duet_size_min(most, count - done), batch);
        measure_batch(request, batch, size);
        for (size_t i = 0; i < size; i++) status = finish(request, &batch[i], status, err);
    }
    free(batch);
    return status;
}

duet_status duet_properties_check_request(const duet_properties_request *request, duet_error *err) {
    for (size_t i = 0; i < request->override_count; i++) DUET_TRY(check_override(request->overrides[i], err));
    return DUET_OK;
}

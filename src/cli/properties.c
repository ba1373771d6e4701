#include "base/memory.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "properties/image_list.h"
#include "properties/series.h"
#include "store/atomic.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double pixel;
    bool periodic, all_pixels, json;
    const char *output;
    duet_words overrides;
    int threads;
} settings;

#define AT(member) offsetof(settings, member)
static const settings DEFAULTS = {0};
static const duet_flag FLAGS[] = {
    {"--pixel", "SIZE", DUET_REAL, AT(pixel), 1e-12, 1e6, "the size of a pixel, in metres"},
    {"--periodic", NULL, DUET_SWITCH, AT(periodic), 0, 0,
     "take the image as one period, and not as a sample between sealed sides"},
    {"--all-pixels", NULL, DUET_SWITCH, AT(all_pixels), 0, 0,
     "solve on every pixel, even where a coarser grid adds little error"},
    {"--set", "KEY=VALUE", DUET_REPEATED, AT(overrides), 0, 0, "set a key of the geometry; may be repeated"},
    {"--json", NULL, DUET_SWITCH, AT(json), 0, 0, "print JSON"},
    {"--output", "F.csv", DUET_TEXT, AT(output), 0, 0, "also write the table, with a row for each image"},
    {"--threads", "N", DUET_WHOLE, AT(threads), 1, 4096, "CPU threads (all cores)"},
};

static duet_status check_output(const char *output, const duet_image_list *images, duet_error *err) {
    if (!duet_has_extension(output, ".csv") || duet_is_folder(output))
        return duet_fail(err, DUET_E_INPUT, "--output %s: name a file that ends in .csv.", output);
    for (size_t i = 0; i < images->count; i++)
        if (duet_same_file(output, images->paths[i]))
            return duet_fail(err, DUET_E_INPUT, "--output %s would replace an image. Choose another name.",
                             output);
    char *folder = duet_path_beside(output, ".", err);
    if (!folder) return DUET_E_MEMORY;
    const bool exists = duet_is_folder(folder);
    free(folder);
    return exists ? DUET_OK
                  : duet_fail(err, DUET_E_INPUT, "--output %s: there is no such folder. Create it first.",
                              output);
}

static duet_status show(const settings *given, const duet_properties_row *rows, size_t count, bool is_table,
                        duet_error *err) {
    DUET_TRY(duet_print_and_free(given->json ? duet_properties_json(rows, count, is_table, err)
                                 : is_table  ? duet_properties_table(rows, count, err)
                                             : duet_properties_text(rows, err)));
    if (!given->output) return DUET_OK;
    char *table = duet_properties_csv(rows, count, err);
    const duet_status status =
        table ? duet_write_atomically(given->output, table, strlen(table), err) : DUET_E_MEMORY;
    free(table);
    return status;
}

/* A table is shown even if some of its images failed. */
static duet_status measure(const settings *given, const duet_image_list *images, bool is_table,
                           duet_error *err) {
    if (given->threads) omp_set_num_threads(given->threads);
    const duet_properties_request request = {
        given->pixel,           given->periodic,       given->all_pixels, given->overrides.items,
        given->overrides.count, omp_get_max_threads(), duet_print_note};
    DUET_TRY(duet_properties_check_request(&request, err));
    duet_properties_row *rows = duet_allocate(images->count, sizeof *rows, "the table", err);
    if (!rows) return DUET_E_MEMORY;
    for (size_t i = 0; i < images->count; i++) rows[i].image = images->paths[i];
    duet_status status = duet_properties_of_images(&request, rows, images->count, err);
    if (status == DUET_OK || (is_table && status != DUET_E_MEMORY)) {
        const duet_status shown = show(given, rows, images->count, is_table, err);
        if (shown != DUET_OK) status = shown;
    }
    for (size_t i = 0; i < images->count; i++) free(rows[i].failure);
    free(rows);
    return status;
}

static int perform(const duet_options *options) {
    const settings *given = options->own;
    const duet_words *operands = &options->operands;
    duet_error err;
    duet_notes notes = {0};
    duet_image_list images = {0};
    duet_status status = DUET_OK;
    if (given->pixel == 0)
        status =
            duet_fail(&err, DUET_E_INPUT, "the size of a pixel is missing. Give it in metres: --pixel 5e-6");
    for (size_t i = 0; i < operands->count && status == DUET_OK; i++)
        status = duet_image_list_add(&images, operands->items[i], &notes, &err);
    duet_print_notes(&notes);
    if (status == DUET_OK && given->output) status = check_output(given->output, &images, &err);
    if (status == DUET_OK)
        status = measure(given, &images, operands->count > 1 || duet_is_folder(operands->items[0]), &err);
    duet_image_list_free(&images);
    return duet_report(status, &err);
}

const duet_command duet_properties_command = {
    .name = "properties",
    .operands = " IMAGE...",
    .least_operands = 1,
    .missing = "an image, or a folder of them,",
    .most_operands = SIZE_MAX,
    .perform = perform,
    .summary = "Measure a picture's porosity, surface, pore sizes, permeability and tortuosity.",
    .flags = DUET_OWN_FLAGS(FLAGS, DEFAULTS),
};

#include "run/claim.h"

#include "base/memory.h"
#include "base/path.h"
#include "run/earlier.h"
#include "run/summary.h"
#include "store/identity.h"
#include "store/migrate.h"
#include "store/result.h"

#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#define CURE "Give --output another folder, or --overwrite to replace it."

typedef struct {
    duet_folder_test *is_cleared;
    const void *context;
} clearance;

static duet_status refuse_input(const char *path, duet_error *err) {
    return duet_fail(err, DUET_E_INPUT,
                     "the case reads %s, which the run would replace with its own output. Move it, or give "
                     "--output another folder.",
                     path);
}

static duet_status check_name(const clearance *cleared, const char *path, duet_error *err) {
    char *folder;
    DUET_TRY(duet_folder_owning(path, &folder, err));
    const bool doomed = folder && cleared->is_cleared(folder, cleared->context);
    free(folder);
    return doomed ? refuse_input(path, err) : DUET_OK;
}

/* A link is lost with its own name, and so is the file behind it. */
static duet_status check_input(const void *cleared, const char *path, duet_error *err) {
    char *target = duet_is_folder(path) ? NULL : realpath(path, NULL);
    duet_status status = target ? check_name(cleared, path, err) : DUET_OK;
    if (target && status == DUET_OK) status = check_name(cleared, target, err);
    free(target);
    return status;
}

duet_status duet_check_inputs_survive(const duet_case *spec, duet_folder_test *is_cleared,
                                      const void *context, duet_error *err) {
    const clearance cleared = {is_cleared, context};
    if (spec->run.from && duet_is_folder(spec->run.from) && is_cleared(spec->run.from, context))
        return refuse_input(spec->run.from, err);
    DUET_TRY(check_input(&cleared, spec->path, err));
    return duet_visit_recorded_paths(spec->text, check_input, &cleared, err);
}

static bool is_same_folder(const char *folder, const void *other) { return duet_same_file(folder, other); }

static int line_length(const char *text) { return (int)strcspn(text, "\n"); }

static duet_status refuse_other_source(const duet_claim *claim, duet_error *err) {
    const char *wanted = claim->spec->run.from;
    char *held;
    DUET_TRY(duet_recorded_source(claim->held.case_text, &held, err));
    if (held && wanted && duet_same_file(held, wanted))
        duet_error_set(err,
                       "%s holds a different case: its run.from, %s, has changed since it started. " CURE
                       " To go on with it as it is, move that source away.",
                       claim->folder, wanted);
    else
        duet_error_set(err, "%s holds a different case: its run.from is %s where this one's is %s. " CURE,
                       claim->folder, held ? held : "left out", wanted ? wanted : "left out");
    free(held);
    return DUET_E_INPUT;
}

/* Names the first line in which two sorted identities differ. */
static duet_status refuse_other_case(const duet_claim *claim, duet_error *err) {
    const char *held = claim->held.migrated_identity, *wanted = claim->identity;
    while (*held && line_length(held) == line_length(wanted) &&
           strncmp(held, wanted, (size_t)line_length(held)) == 0) {
        const int length = line_length(held);
        held += length + (held[length] != '\0');
        wanted += length + (wanted[length] != '\0');
    }
    const size_t key = strcspn(held, "=");
    const bool same_key = *held && strncmp(held, wanted, key + 1) == 0,
               only_held = !*wanted || (*held && strcmp(held, wanted) < 0);
    if (strncmp(only_held ? held : wanted, DUET_SOURCE_KEY, strlen(DUET_SOURCE_KEY)) == 0)
        return refuse_other_source(claim, err);
    const char *there = same_key || only_held ? held : "the default",
               *here = same_key || !only_held ? wanted : "the default";
    return duet_fail(err, DUET_E_INPUT,
                     "%s holds a different case: it has %.*s where this one has %.*s. " CURE, claim->folder,
                     line_length(there) < 300 ? line_length(there) : 300, there,
                     line_length(here) < 300 ? line_length(here) : 300, here);
}

/* With no hashes to compare, the path decides. The two may have been moved together. */
static duet_status names_held_source(const duet_claim *claim, bool *same, duet_error *err) {
    char *held, *wanted = duet_format(err, "%s", claim->spec->run.from);
    const duet_status status = duet_recorded_source(claim->held.case_text, &held, err);
    *same = held && wanted &&
            (duet_path_exists(held) ? duet_same_file(held, wanted)
                                    : strcmp(basename(held), basename(wanted)) == 0);
    free(held);
    free(wanted);
    return wanted ? status : DUET_E_MEMORY;
}

static duet_status identify(duet_claim *claim, duet_notes *notes, duet_error *err) {
    const duet_case *spec = claim->spec;
    if (!spec->run.from)
        return (claim->identity = duet_format(err, "%s", spec->identity)) ? DUET_OK : DUET_E_MEMORY;
    const char *held =
        claim->held.identity ? duet_identity_value(claim->held.migrated_identity, DUET_SOURCE_KEY) : NULL;
    const bool is_gone = !duet_path_exists(spec->run.from);
    bool inherits = false;
    if (held && (is_gone || strncmp(held, DUET_UNKNOWN_SOURCE, strlen(DUET_UNKNOWN_SOURCE)) == 0))
        DUET_TRY(names_held_source(claim, &inherits, err));
    if (!inherits || !is_gone) DUET_TRY(duet_earlier_read(spec, &claim->earlier, notes, err));
    char *value = inherits ? duet_format(err, "%.*s", line_length(held), held)
                           : duet_format(err, "xxh3:%016" PRIx64, duet_earlier_hash(&claim->earlier));
    if (value) claim->identity = duet_identity_with(spec->identity, DUET_SOURCE_KEY, value, err);
    free(value);
    return claim->identity ? DUET_OK : DUET_E_MEMORY;
}

/* The populations of a result that was begun on square pixels fit no other walls. */
static duet_status keep_square_pixels(duet_claim *claim, duet_notes *notes, duet_error *err) {
    const duet_case *spec = claim->spec;
    if (!strstr(spec->text, DUET_SMOOTH_LINE) || duet_case_has(spec, DUET_WALLS_KEY) ||
        !duet_predates_smooth_walls(claim->held.identity, claim->held.case_text))
        return DUET_OK;
    duet_note(notes, DUET_NOTE,
              "%s was begun with geometry.walls = \"pixels\", and keeps that. --overwrite starts again with "
              "smooth walls.",
              claim->folder);
    return duet_keep_square_pixels(&claim->as_begun, err);
}

static duet_status keep_earlier_defaults(duet_claim *claim, duet_notes *notes, duet_error *err) {
    duet_case *copy = &claim->as_begun;
    *copy = *claim->spec;
    copy->identity = duet_format(err, "%s", copy->identity);
    copy->text = duet_format(err, "%s", copy->text);
    if (!copy->identity || !copy->text) return DUET_E_MEMORY;
    claim->spec = copy;
    DUET_TRY(keep_square_pixels(claim, notes, err));
    duet_keep_earlier_interface(copy, claim->held.identity, claim->held.case_text);
    return duet_keep_earlier_collision(copy, claim->held.identity, claim->held.case_text, err);
}

duet_status duet_claim_folder(const char *folder, const duet_case *spec, bool overwrite, duet_claim *out,
                              duet_notes *notes, duet_error *err) {
    *out = (duet_claim){.folder = folder, .spec = spec};
    DUET_TRY(duet_check_inputs_survive(spec, is_same_folder, folder, err));
    if (!overwrite) DUET_TRY(duet_folder_look(folder, &out->held, err));
    if (out->held.identity) DUET_TRY(keep_earlier_defaults(out, notes, err));
    DUET_TRY(identify(out, notes, err));
    if (!out->held.identity) return DUET_OK;
    if (strcmp(out->held.migrated_identity, out->identity) != 0) return refuse_other_case(out, err);
    free(out->identity);
    if (!(out->identity = duet_format(err, "%s", out->held.identity))) return DUET_E_MEMORY;
    return duet_summary_says_finished(folder, &out->is_finished, err);
}

void duet_claim_free(duet_claim *claim) {
    duet_given_fields_free(&claim->earlier);
    duet_folder_contents_free(&claim->held);
    free(claim->identity);
    free((char *)claim->as_begun.identity);
    free((char *)claim->as_begun.text);
    *claim = (duet_claim){0};
}

duet_status duet_claim_allows_restart(const duet_claim *claim, duet_error *err) {
    const duet_folder_contents *held = &claim->held;
    if (claim->is_finished)
        return duet_fail(err, DUET_E_INPUT,
                         "%s holds a finished result, and no checkpoint to go on from. " CURE, claim->folder);
    if (held->last_frame == 0 || strcmp(held->case_text, claim->spec->text) == 0) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s holds frames to step %" PRIu64
                     " from other settings, and no checkpoint to go on from. " CURE,
                     claim->folder, held->last_frame);
}

/* A release that mends a reader finds other solids in the same file. */
static bool has_other_solids(const char *folder, const duet_geometry *geometry) {
    duet_result result;
    duet_error ignored; /* resuming writes the index again */
    if (duet_result_open(folder, &result, &ignored) != DUET_OK) return false;
    bool differs = result.layout.grid.nx != geometry->nx || result.layout.grid.ny != geometry->ny;
    for (size_t cell = 0; !differs && cell < geometry->nx * geometry->ny; cell++)
        differs = !result.layout.solid[cell] != !geometry->solid[cell];
    duet_result_close(&result);
    return differs;
}

duet_status duet_claim_allows_resuming(const duet_claim *claim, const duet_geometry *geometry, uint64_t from,
                                       uint64_t end, duet_error *err) {
    if (claim->spec->geometry.image && has_other_solids(claim->folder, geometry))
        return duet_fail(
            err, DUET_E_INPUT,
            "%s holds other solids than this release reads from %s; CHANGELOG.md says why. " CURE,
            claim->folder, claim->spec->geometry.image);
    const uint64_t reached = claim->is_finished ? duet_size_max(from, claim->held.last_frame) : from;
    if (end >= reached) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: the run ends at step %" PRIu64 ", but %s is already at step %" PRIu64
                     ". Run for longer, "
                     "give --output another folder, or --overwrite to start again.",
                     duet_case_where(claim->spec, "run"), end, claim->folder, reached);
}

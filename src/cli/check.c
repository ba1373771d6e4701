#include "base/path.h"
#include "cli/commands.h"
#include "cli/curves.h"
#include "cli/messages.h"
#include "post/pictures.h"
#include "run/cost.h"
#include "run/dry_run.h"
#include "sim/describe.h"
#include "sim/watch.h"
#include "store/protect.h"

#include <stdio.h>

static duet_status describe(const duet_problem *problem, const duet_engine *engine, duet_notes *notes,
                            duet_error *err) {
    duet_warn_ahead(problem, notes);
    duet_text text = {0};
    duet_text_add(&text, "%s\n", problem->spec->path);
    duet_describe_problem(problem, &text);
    const duet_status status =
        duet_describe_cost(problem, engine, problem->spec->output.directory, &text, err);
    const duet_status printed = duet_print_and_free(duet_text_finish(&text, err));
    return status == DUET_OK ? printed : status;
}

static duet_status check(const duet_case *spec, const duet_options *options, duet_notes *notes,
                         duet_error *err) {
    if (duet_asks_for_curves(spec)) return duet_check_curves(spec, options, notes, err);
    duet_engine engine;
    DUET_TRY(duet_engine_choose_split(options->backend, options->backend_options, &engine, notes, err));
    duet_simulation *planned;
    duet_status status = duet_dry_run(spec, &engine, spec->output.directory, &planned, notes, err);
    if (status == DUET_OK) status = describe(planned->problem, &engine, notes, err);
    /* A refused case is drawn too: the picture is how one finds what blocks the flow. */
    if (options->picture && planned && planned->problem->geometry.solid) {
        duet_error drawing;
        const duet_status drawn =
            duet_draw_geometry(spec, &planned->problem->geometry, options->picture, &drawing);
        if (status == DUET_OK && drawn != DUET_OK) status = duet_fail(err, drawn, "%s", drawing.message);
    }
    duet_simulation_destroy(planned);
    return status;
}

static duet_status check_picture_name(const char *picture, const duet_case *spec, duet_error *err) {
    if (!duet_has_extension(picture, ".png"))
        return duet_fail(err, DUET_E_INPUT, "--picture %s: the name must end in .png.", picture);
    return duet_check_not_an_input(spec->text, picture, err);
}

static int perform(const duet_options *options) {
    duet_error err;
    duet_notes notes = {0};
    duet_case *spec = NULL;
    duet_status status =
        duet_case_load(&(duet_case_source){options->operands.items[0], .overrides = options->overrides.items,
                                           .override_count = options->overrides.count},
                       &notes, &spec, &err);
    if (status == DUET_OK && options->picture) status = check_picture_name(options->picture, spec, &err);
    if (status == DUET_OK) status = check(spec, options, &notes, &err);
    duet_print_notes(&notes);
    duet_case_free(spec);
    return duet_report(status, &err);
}

const duet_command duet_check_command = {
    .name = "check",
    .operands = " CASE",
    .least_operands = 1,
    .missing = "a case file",
    .most_operands = 1,
    .perform = perform,
    .summary = "Show a case's derived numbers, costs and warnings without running it.",
    .id = DUET_CMD_CHECK,
};

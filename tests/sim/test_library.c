/* The library as its callers have it: this suite sees only duet.h, and is linked with libduet. Every test
 * runs on the back end that DUET_TEST_BACKEND names, or on the CPU. */
#include "duet.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define assert_fails(call, status, part)                                                                     \
    do {                                                                                                     \
        ck_assert_int_eq(call, status);                                                                      \
        assert_contains(err.message, part);                                                                  \
    } while (0)
#define assert_refused(call, part) assert_fails(call, DUET_E_INPUT, part)

enum { NX = 12, NY = 8, CELLS = NX * NY };

#define BOX "lattice = { size = [12, 8]; };"
#define WALLS "boundaries = { bottom = \"wall\"; };"
#define FLOW "flow = { viscosity = 0.1; acceleration = [1e-5, 0]; };"
#define CHANNEL BOX WALLS FLOW "scalar = { diffusivity = 0.05; initial = \"0.5 + 0.25 * sin(x)\"; };"
#define FROZEN BOX WALLS FLOW "scalar = { diffusivity = 0.05; initial = \"x\"; start = \"steady-flow\"; };"
#define DROP                                                                                                 \
    BOX "flow = { viscosity = 0.1; };"                                                                       \
        "second_fluid = { surface_tension = 0.01; width = 4; initial = \"x < 6\"; };"

typedef struct {
    duet_case *spec;
    duet_simulation *simulation;
    duet_notes notes;
} subject;

typedef struct {
    double at[CELLS];
} field;

static const char *backend = "cpu";
static _Thread_local duet_error err;

static duet_status load(const char *text, duet_notes *notes, duet_case **out) {
    return duet_case_load(&(duet_case_source){.text = text}, notes, out, &err);
}

static duet_status create(subject *s) {
    const duet_machine machine = {backend, .threads = 2};
    return duet_simulation_create(s->spec, &machine, &s->notes, &s->simulation, &err);
}

static subject *start(const char *text) {
    subject *s = calloc(1, sizeof *s);
    ck_assert_ptr_nonnull(s);
    assert_ok(load(text, &s->notes, &s->spec), err);
    assert_ok(create(s), err);
    return s;
}

static void finish(subject *s) {
    duet_simulation_destroy(s->simulation);
    duet_case_free(s->spec);
    free(s);
}

static duet_status advance(subject *s, uint64_t steps) {
    return duet_simulation_advance(s->simulation, steps, NULL, &err);
}

static uint64_t step_of(const subject *s) { return duet_simulation_state(s->simulation).step; }

static field read_field(subject *s, const char *name) {
    field values;
    assert_ok(duet_simulation_read(s->simulation, name, values.at, CELLS, &err), err);
    return values;
}

static duet_status write_uniform(duet_simulation *simulation, const char *name, double value) {
    field values;
    for (size_t cell = 0; cell < CELLS; cell++) values.at[cell] = value;
    return duet_simulation_write(simulation, name, values.at, CELLS, &err);
}

static duet_status rebuild(subject *s, const char *text) {
    duet_case *spec;
    assert_ok(load(text, &s->notes, &spec), err);
    const duet_status status = duet_simulation_rebuild(s->simulation, spec, NULL, &err);
    duet_case_free(status == DUET_OK ? s->spec : spec);
    if (status == DUET_OK) s->spec = spec;
    return status;
}

static field field_after(const char *text, uint64_t steps, const char *name) {
    subject *s = start(text);
    assert_ok(advance(s, steps), err);
    const field values = read_field(s, name);
    finish(s);
    return values;
}

static void assert_same(field found, field expected) {
    for (size_t cell = 0; cell < CELLS; cell++) assert_near(found.at[cell], expected.at[cell], 0);
}

/* Takes a CHANNEL to step 40 and destroys it. */
static void assert_undisturbed(subject *s) {
    assert_ok(advance(s, 40 - step_of(s)), err);
    assert_same(read_field(s, "scalar"), field_after(CHANNEL, 40, "scalar"));
    finish(s);
}

/* Refusals */

START_TEST(bad_cases_are_refused) {
    static duet_notes notes;
    duet_case *spec = NULL;
    assert_refused(duet_case_load(&(duet_case_source){0}, &notes, &spec, &err), "a path or a text");
    assert_refused(duet_case_load(&(duet_case_source){.path = "absent.cfg"}, &notes, &spec, &err),
                   "absent.cfg");
    assert_refused(load(BOX "flow = { viscosty = 0.1; };", &notes, &spec), "viscosity");

    const char *override = "flow.viscosity=-1";
    duet_case_source source = {.text = CHANNEL, .overrides = &override, .override_count = 1};
    assert_refused(duet_case_load(&source, &notes, &spec, &err), "-1");

    source = (duet_case_source){"mine", .text = BOX FLOW
                                        "scalar = { diffusivity = 1; initial = { array = \"c\"; }; };"};
    assert_refused(duet_case_load(&source, &notes, &spec, &err), "no array \"c\" was given");
    assert_contains(err.message, "mine:1");
    source.arrays = &(duet_array){"c", NULL, NX, NY};
    source.array_count = 1;
    assert_refused(duet_case_load(&source, &notes, &spec, &err), "the array is empty");
    ck_assert_ptr_null(spec);
    duet_case_free(spec);
}
END_TEST

START_TEST(bad_simulations_are_refused) {
    static subject s;
    assert_ok(load(CHANNEL, &s.notes, &s.spec), err);
    const duet_machine unknown = {.backend = "abacus"}, negative = {.threads = -1};
    assert_refused(duet_simulation_create(s.spec, &unknown, &s.notes, &s.simulation, &err), "abacus");
    assert_refused(duet_simulation_create(s.spec, &negative, &s.notes, &s.simulation, &err), "negative");
    duet_case_free(s.spec);

    assert_ok(load(CHANNEL "run = { from = \".\"; };", &s.notes, &s.spec), err);
    assert_refused(create(&s), "run.from");
    duet_case_free(s.spec);

    const duet_case_source source = {.text = BOX FLOW
                                     "scalar = { diffusivity = 1; initial = { array = \"c\"; }; };",
                                     .arrays = &(duet_array){"c", (double[35]){0}, 7, 5},
                                     .array_count = 1};
    assert_ok(duet_case_load(&source, &s.notes, &s.spec, &err), err);
    assert_refused(create(&s), "the array is 5 by 7");
    duet_case_free(s.spec);
    ck_assert_ptr_null(s.simulation);
    duet_simulation_destroy(s.simulation);
}
END_TEST

START_TEST(refused_calls_change_nothing) {
    subject *s = start(CHANNEL);
    duet_simulation *simulation = s->simulation;
    field values = {0};
    assert_ok(advance(s, 7 * (uint64_t)_i), err);
    assert_refused(duet_simulation_run(simulation, NULL, &err), "run.");
    assert_refused(duet_simulation_advance_to(simulation, NAN, NULL, &err), "a time of");
    assert_refused(duet_simulation_read(simulation, "phase", values.at, CELLS, &err),
                   "ux, uy, pressure, scalar");
    assert_refused(duet_simulation_read(simulation, "ux", values.at, CELLS - 1, &err),
                   "12 x 8 values, not 95");
    assert_refused(duet_simulation_read(simulation, "solid", values.at, 0, &err), "12 x 8 values, not 0");
    assert_refused(duet_simulation_quantity(simulation, "mean_u", values.at, &err), "nearest is mean_ux");
    assert_refused(duet_simulation_write(simulation, "ux", values.at, 1, &err), "12 x 8 values, not 1");
    assert_refused(write_uniform(simulation, "solid", 0), "no field \"solid\"");
    assert_refused(write_uniform(simulation, "scalar", NAN), "fluid cell (0, 0)");
    assert_refused(write_uniform(simulation, "ux", 0.9), "0.9 cells a step");
    assert_undisturbed(s);
}
END_TEST

START_TEST(some_fields_cannot_be_written) {
    subject *s = start(FROZEN);
    assert_ok(advance(s, 1), err);
    assert_refused(write_uniform(s->simulation, "ux", 0), "the flow is frozen");
    finish(s);
    s = start(DROP);
    assert_refused(write_uniform(s->simulation, "phase", 7), "phase cannot be 7");
    finish(s);
    s = start(BOX FLOW "shan_chen = { coupling = 3; };");
    assert_refused(write_uniform(s->simulation, "pressure", 0), "follows from");
    finish(s);
}
END_TEST

START_TEST(a_failed_rebuild_changes_nothing) {
    subject *s = start(CHANNEL);
    assert_ok(advance(s, 7), err);
    assert_refused(rebuild(s, "lattice = { size = [8, 12]; };" FLOW), "12 x 8");
    assert_refused(rebuild(s, "lattice = { size = [12, 8]; dx = 1; };" FLOW), "system of units");
    assert_refused(rebuild(s, CHANNEL "run = { from = \".\"; };"), "run.from");
    assert_refused(rebuild(s, CHANNEL "geometry = { shapes = ({ box = [-1, -1, 13, 9]; }); };"), "solid");
    assert_undisturbed(s);
}
END_TEST

/* Observers */

typedef struct {
    uint64_t stop_at, fail_at, last_seen;
    char events[256]; /* "(stage: steps)", with r after a row and a full stop after the last */
} diary;

static duet_status note_event(void *context, duet_simulation *simulation, duet_event event,
                              duet_error *reason) {
    diary *d = context;
    const duet_state state = duet_simulation_state(simulation);
    const size_t used = strlen(d->events), room = sizeof d->events - used;
    if (event == DUET_STAGE_BEGINS) snprintf(d->events + used, room, "(%zu:", state.stage_index);
    if (event == DUET_STAGE_ENDS) snprintf(d->events + used, room, ")");
    if ((event != DUET_STEP && event != DUET_LAST_STEP) || state.stage_index + 1 < state.stage_count)
        return DUET_OK;
    double time;
    assert_ok(duet_simulation_quantity(simulation, "time", &time, &err), err);
    assert_near(time, state.time, 0);
    snprintf(d->events + used, room, " %d%s%s", (int)state.step, state.is_row ? "r" : "",
             event == DUET_LAST_STEP ? "." : "");
    d->last_seen = state.step;
    snprintf(reason->message, sizeof reason->message, "the disk is full");
    return d->fail_at && state.step == d->fail_at ? DUET_E_IO : DUET_OK;
}

static uint64_t every_fourth(void *context, uint64_t step) {
    (void)context;
    return step / 4 * 4 + 4;
}

static const char *button(void *context) {
    const diary *d = context;
    return d->stop_at && d->last_seen == d->stop_at ? "the button" : NULL;
}

static duet_status advance_with(diary *d, subject *s, uint64_t steps) {
    return duet_simulation_advance(s->simulation, steps,
                                   &(duet_observer){d, note_event, every_fourth, button}, &err);
}

START_TEST(an_observer_sees_each_stage_and_row_and_the_steps_that_it_asks_for) {
    subject *s = start(FROZEN "run = { steps = 13; }; output = { series_every = 10; };");
    diary d = {0};
    const duet_observer observer = {&d, note_event, every_fourth, button};
    assert_ok(duet_simulation_run(s->simulation, &observer, &err), err);
    assert_ok(advance_with(&d, s, 2), err);
    ck_assert_str_eq(d.events, "(0:)(1: 0r 4 8 10r 12 13.)(1: 13 15.)");
    finish(s);
}
END_TEST

START_TEST(a_simulation_goes_on_after_a_stop) {
    subject *s = start(CHANNEL);
    diary d = {.stop_at = 8};
    assert_fails(advance_with(&d, s, 40), DUET_E_STOPPED, "stopped by the button at step 9");
    ck_assert_str_eq(d.events, "(0: 0r 4 8 9.)");
    assert_undisturbed(s);
}
END_TEST

START_TEST(an_observers_failure_is_final) {
    subject *s = start(CHANNEL);
    diary d = {.fail_at = 8};
    assert_fails(advance_with(&d, s, 40), DUET_E_IO, "the disk is full");
    assert_fails(advance(s, 1), DUET_E_IO, "the disk is full");
    ck_assert_uint_eq(step_of(s), 8);
    finish(s);
}
END_TEST

static duet_status meddle(void *context, duet_simulation *simulation, duet_event event, duet_error *reason) {
    subject *s = context;
    field values;
    (void)reason;
    assert_refused(advance(s, 1), "may not change");
    assert_refused(write_uniform(simulation, "scalar", 1), "may not change");
    assert_refused(duet_simulation_rebuild(simulation, s->spec, NULL, &err), "may not change");
    if (event == DUET_PROGRESS)
        assert_refused(duet_simulation_read(simulation, "ux", values.at, CELLS, &err), "can read only");
    return DUET_OK;
}

START_TEST(an_observer_cannot_change_its_simulation) {
    subject *s = start(CHANNEL);
    assert_ok(duet_simulation_advance(s->simulation, 20, &(duet_observer){s, .observe = meddle}, &err), err);
    assert_undisturbed(s);
}
END_TEST

/* Failures */

START_TEST(a_diverged_simulation_takes_no_change) {
    subject *s = start(BOX "flow = { viscosity = 0.1; acceleration = [0.01, 0]; };");
    for (int again = 0; again < 2; again++) assert_fails(advance(s, 10000), DUET_E_DIVERGED, "diverged");
    ck_assert_uint_lt(step_of(s), 10000);
    ck_assert(!(fabs(read_field(s, "ux").at[0]) < 0.3));
    assert_fails(write_uniform(s->simulation, "ux", 0), DUET_E_DIVERGED, "diverged");
    assert_fails(rebuild(s, CHANNEL), DUET_E_DIVERGED, "diverged");
    finish(s);
}
END_TEST

START_TEST(an_undefined_signal_is_final) {
    subject *s = start(BOX FLOW "boundaries = { top = { velocity = [\"0.001 * sqrt(5000.5 - t)\", 0]; }; };");
    field values;
    assert_ok(advance(s, 10), err);
    assert_refused(advance(s, 6000), "velocity");
    assert_refused(advance(s, 1), "velocity");
    assert_refused(duet_simulation_read(s->simulation, "ux", values.at, CELLS, &err), "velocity");
    finish(s);
}
END_TEST

START_TEST(a_missed_steady_state_can_be_followed_further) {
    subject *s = start(CHANNEL "run = { steps = 20; steady = 1e-4; accelerate = false; };");
    assert_fails(duet_simulation_run(s->simulation, NULL, &err), DUET_E_NOT_STEADY, "run.steady");
    assert_undisturbed(s);
}
END_TEST

/* The rest of the process */

static const char *const neighbours[] = {CHANNEL, DROP, FROZEN};
enum { NEIGHBOURS = sizeof neighbours / sizeof *neighbours };

static const char *carried_by(size_t neighbour) { return neighbour == 1 ? "phase" : "scalar"; }

START_TEST(interleaved_simulations_have_the_bits_of_each_alone) {
    subject *all[NEIGHBOURS];
    for (size_t i = 0; i < NEIGHBOURS; i++) all[i] = start(neighbours[i]);
    for (size_t turn = 0; turn < 20 * NEIGHBOURS; turn++) assert_ok(advance(all[turn % NEIGHBOURS], 5), err);
    for (size_t i = 0; i < NEIGHBOURS; i++) {
        assert_same(read_field(all[i], carried_by(i)), field_after(neighbours[i], 100, carried_by(i)));
        finish(all[i]);
    }
}
END_TEST

typedef struct {
    size_t neighbour;
    field expected;
} task;

static void *repeat_task(void *context) {
    const task *t = context;
    for (int round = 0; round < 5; round++)
        assert_same(field_after(neighbours[t->neighbour], 100, carried_by(t->neighbour)), t->expected);
    return NULL;
}

START_TEST(simulations_on_threads_have_the_bits_of_each_alone) {
    task tasks[NEIGHBOURS];
    pthread_t threads[NEIGHBOURS];
    for (size_t i = 0; i < NEIGHBOURS; i++)
        tasks[i] = (task){i, field_after(neighbours[i], 100, carried_by(i))};
    for (size_t i = 0; i < NEIGHBOURS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, repeat_task, &tasks[i]), 0);
    for (size_t i = 0; i < NEIGHBOURS; i++) ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
}
END_TEST

static duet_status expect_comma(void *context, duet_simulation *simulation, duet_event event,
                                duet_error *reason) {
    (void)context, (void)simulation, (void)event, (void)reason;
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    return DUET_OK;
}

/* Turkish has a decimal comma, and its capital I is not that of i. Few machines have it, so it is built here.
 */
START_TEST(the_callers_locale_plays_no_part_and_is_kept) {
    const char *text =
        BOX "flow = { VISCOSITY = \"0.25 / 2.5\"; }; geometry = { image = \"grey.txt\"; threshold = 0.2; };"
            "scalar = { diffusivity = 0.05; initial = \"0.5 * x\"; };"
            "boundaries = { top = { velocity = [{ table = \"lid.csv\"; }, 0]; }; };";
    write_text("lid.csv", "0,0.01\n20.5,0.025\n");
#define ROW "0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.75\n"
    write_text("grey.txt", ROW ROW ROW ROW ROW ROW ROW ROW);
    const field expected = field_after(text, 40, "scalar");
    ck_assert_int_eq(system("localedef -i tr_TR -f ISO-8859-9 ./tr_TR"), 0);
    char folder[4096];
    ck_assert_int_eq(setenv("LOCPATH", getcwd(folder, sizeof folder), 1), 0);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "tr_TR"));

    subject *s = start(text);
    assert_ok(duet_simulation_advance(s->simulation, 40, &(duet_observer){.observe = expect_comma}, &err),
              err);
    assert_same(read_field(s, "scalar"), expected);
    assert_refused(write_uniform(s->simulation, "ux", 0.9), "0.9 cells a step");
    assert_ok(rebuild(s, text), err);
    finish(s);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "C"));
}
END_TEST

static void use_every_call(void) {
    subject *s = start(FROZEN "run = { steps = 9; }; checkpoint = { every = 2; };"
                              "output = { directory = \"out\"; every = 2; images = \"all\"; };");
    duet_series_row row;
    duet_case *spec;
    assert_ok(duet_simulation_run(s->simulation, NULL, &err), err);
    assert_ok(write_uniform(s->simulation, "scalar", 1), err);
    assert_ok(rebuild(s, BOX FLOW
                      "scalar = { diffusivity = 1e-6; }; boundaries = { top = { velocity = [0.2, 0]; }; };"),
              err);
    assert_ok(duet_simulation_row(s->simulation, &row, &err), err);
    ck_assert_uint_gt(s->notes.count, 0);
    assert_refused(load("{", &s->notes, &spec), "");
    finish(s);
}

START_TEST(nothing_is_printed_or_saved_and_no_signal_is_handled) {
    struct sigaction before[SIGSYS + 1], after;
    for (int number = 1; number <= SIGSYS; number++) sigaction(number, NULL, &before[number]);
    fflush(NULL);
    const int printed = creat("printed", 0600), out = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
    ck_assert(dup2(printed, STDOUT_FILENO) >= 0 && dup2(printed, STDERR_FILENO) >= 0);
    use_every_call();
    fflush(NULL);
    ck_assert(dup2(out, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0);
    ck_assert_int_eq(lseek(printed, 0, SEEK_END), 0);
    close(printed), close(out), close(errors);

    glob_t files;
    ck_assert_int_eq(glob("*", 0, NULL, &files), 0);
    ck_assert_uint_eq(files.gl_pathc, 1);
    globfree(&files);
    for (int number = 1; number <= SIGSYS; number++) {
        sigaction(number, NULL, &after);
        ck_assert_msg(after.sa_handler == before[number].sa_handler, "signal %d is handled", number);
    }
}
END_TEST

bool add_tests(TCase *tests) {
    if (getenv("DUET_TEST_BACKEND")) backend = getenv("DUET_TEST_BACKEND");
    tcase_add_test(tests, nothing_is_printed_or_saved_and_no_signal_is_handled);
    tcase_add_test(tests, bad_cases_are_refused);
    tcase_add_test(tests, bad_simulations_are_refused);
    tcase_add_loop_test(tests, refused_calls_change_nothing, 0, 2);
    tcase_add_test(tests, some_fields_cannot_be_written);
    tcase_add_test(tests, a_failed_rebuild_changes_nothing);
    tcase_add_test(tests, an_observer_sees_each_stage_and_row_and_the_steps_that_it_asks_for);
    tcase_add_test(tests, a_simulation_goes_on_after_a_stop);
    tcase_add_test(tests, an_observers_failure_is_final);
    tcase_add_test(tests, an_observer_cannot_change_its_simulation);
    tcase_add_test(tests, a_diverged_simulation_takes_no_change);
    tcase_add_test(tests, an_undefined_signal_is_final);
    tcase_add_test(tests, a_missed_steady_state_can_be_followed_further);
    tcase_add_test(tests, interleaved_simulations_have_the_bits_of_each_alone);
    tcase_add_test(tests, simulations_on_threads_have_the_bits_of_each_alone);
    tcase_add_test(tests, the_callers_locale_plays_no_part_and_is_kept);
    return true;
}

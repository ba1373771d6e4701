#include "validate/workloads.h"

#include "base/hash.h"
#include "base/path.h"
#include "store/atomic.h"
#include "store/disk.h"
#include "validate/rock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ONE_SET = 2 * 9 * 4 + 1, TWO_SETS = 2 * 18 * 4 + 1 };

#define ROCK_FILE "rock.pbm"
#define INJECTING(what)                                                                                      \
    "flow = { viscosity = 0.1; };\n"                                                                         \
    "boundaries = { left = { velocity = [\"2e-4 * min(t / 2000, 1)\", 0]; " what " = 1; };\n"                \
    "  right = { pressure = 0; }; bottom = \"wall\"; top = \"wall\"; };\n"
#define TRACER(keys) INJECTING("scalar_inflow") "scalar = { diffusivity = 0.01; " keys "};\n"
#define FORCED "flow = { viscosity = 0.1; acceleration = [1e-6, 0]; };\n"

const duet_suite_case duet_workloads[DUET_WORKLOAD_COUNT] = {
    {"rock_tracer", "A tracer is injected into a rock", TWO_SETS, DUET_IN_ROCK, TRACER("")},
    {"rock_decay", "A tracer decays in a rock", TWO_SETS, DUET_IN_ROCK, TRACER("decay = 1e-5; ")},
    {"rock_wall_reaction", "A solute reacts on the walls of a rock", TWO_SETS, DUET_IN_ROCK,
     TRACER("wall_reaction = 1e-4; ")},
    {"rock_with_depth", "A tracer is injected into an etched rock of finite depth", TWO_SETS, DUET_IN_ROCK,
     TRACER("") "medium = { depth = 60; };\n"},
    {"rock_drainage", "A non-wetting fluid invades a rock", TWO_SETS, DUET_IN_ROCK,
     INJECTING("phase") "second_fluid = { surface_tension = 0.005; contact_angle = 135; "
                        "initial = \"x < 10\"; };\n"},
    {"posts_flow", "Flow through round posts", ONE_SET, DUET_AMONG_POSTS, FORCED},
    {"posts_tracer", "A band of tracer disperses among round posts", TWO_SETS, DUET_AMONG_POSTS,
     FORCED "scalar = { diffusivity = 0.01; initial = \"exp(-((x / scale - 400) / 100)^2)\"; };\n"},
    {"convection", "Turbulent Rayleigh-Benard convection", TWO_SETS, DUET_IN_BOX,
     "flow = { viscosity = 0.002; };\n"
     "scalar = { diffusivity = 0.004; initial = \"1 - y / (2048 * scale) + 0.01 * noise(x, y)\";\n"
     "  buoyancy = [0, 2e-6]; };\n"
     "boundaries = { bottom = { scalar = 1; }; top = { scalar = 0; }; };\n"},
    {"cylinder", "The wake of a cylinder, and the force on it", ONE_SET, DUET_IN_BOX,
     "geometry = { shapes = ({ name = \"post\";\n"
     "  circle = [\"1000 * scale\", \"1020 * scale\", \"100 * scale\"]; }); };\n"
     "flow = { viscosity = 0.001; collision = \"regularized\"; initial_velocity = [0.05, 0]; };\n"
     "boundaries = { left = { velocity = [0.05, 0]; }; right = \"outflow\";\n"
     "  bottom = \"slip\"; top = \"slip\"; };\n"},
    {"porous_convection", "A dense solute sinks into a layered porous medium", TWO_SETS, DUET_IN_LAYERS,
     "flow = { viscosity = 0.1; };\n"
     "scalar = { diffusivity = 0.005; initial = \"0.01 * abs(noise(x, y))\"; buoyancy = [0, -5e-6];\n"
     "  reference = 0; };\n"
     "boundaries = { bottom = \"wall\"; top = { scalar = 1; }; };\n"},
};

static duet_status refuse_name(const char *name, size_t length, duet_error *err) {
    duet_text list = {0};
    for (size_t i = 0; i < DUET_WORKLOAD_COUNT; i++)
        duet_text_add(&list, "\n  %-20s %s", duet_workloads[i].name, duet_workloads[i].title);
    char *text = duet_text_finish(&list, err);
    if (!text) return DUET_E_MEMORY;
    duet_error_set(err, "there is no workload \"%.*s\". Name any of these:%s", length < 60 ? (int)length : 60,
                   name, text);
    free(text);
    return DUET_E_INPUT;
}

duet_status duet_suite_choose(duet_suite *suite, const char *names, duet_error *err) {
    for (size_t i = 0; i < DUET_WORKLOAD_COUNT; i++) suite->chosen[i] = !names;
    while (names) {
        const size_t length = strcspn(names, ",");
        size_t i = 0;
        while (i < DUET_WORKLOAD_COUNT && (strlen(duet_workloads[i].name) != length ||
                                           strncmp(duet_workloads[i].name, names, length) != 0))
            i++;
        if (i == DUET_WORKLOAD_COUNT) return refuse_name(names, length, err);
        suite->chosen[i] = true;
        names = names[length] ? names + length + 1 : NULL;
    }
    return DUET_OK;
}

static int scaled(const duet_suite *suite, int count) { return (int)lround(suite->scale * count); }

static double between(double least, double most, uint64_t n) {
    return least + (most - least) * duet_hashed(n);
}

/* A square array, with each post moved and sized at random. None touches another. */
static void add_posts(duet_text *text, int across) {
    enum { PITCH = 40 };
    duet_text_add(text, "lattice = { size = [%d, %d]; };\ngeometry = { shapes = (", across * PITCH,
                  across * PITCH);
    for (int post = 0; post < across * across; post++) {
        const int column = post % across, row = post / across;
        const uint64_t n = 3 * (uint64_t)post;
        duet_text_add(text, "%s\n  { circle = [%.2f, %.2f, %.2f]; }", post ? "," : "",
                      PITCH * (column + 0.5) + between(-4, 4, n), PITCH * (row + 0.5) + between(-4, 4, n + 1),
                      between(9, 13, n + 2));
    }
    duet_text_add(text, "); };\n");
}

/* A permeability that is about log-normal: a sum of waves, which are shorter along y. */
static void add_layers(duet_text *text) {
    duet_text_add(text, "medium = { porosity = 0.3; permeability = \"2 * exp(0.3 * (");
    for (uint64_t n = 0; n < 24; n += 3)
        duet_text_add(text, "%ssin(%.5f * x %+.5f * y + %.3f)", n ? " + " : "", between(-0.035, 0.035, n),
                      between(-0.087, 0.087, n + 1), between(0, 2 * M_PI, n + 2));
    duet_text_add(text, "))\"; };\n");
}

static duet_status write_case(const duet_suite *suite, const duet_suite_case *workload, const char *folder,
                              duet_error *err) {
    duet_text text = {0};
    duet_text_add(&text, "# %s.\nconstants = { scale = %s; };\n%s", workload->title,
                  duet_exact_number(suite->scale).text, workload->keys);
    duet_text_add(&text, "run = { steps = %d; };\ncheckpoint = { enabled = false; };\n", suite->steps);
    if (workload->domain == DUET_IN_ROCK)
        duet_text_add(&text,
                      "geometry = { image = \"" ROCK_FILE "\"; pad = { left = 16; right = 16; }; };\n");
    else if (workload->domain == DUET_AMONG_POSTS)
        add_posts(&text, scaled(suite, 64));
    else
        duet_text_add(&text, "lattice = { size = [%d, %d]; };\n", scaled(suite, 4096), scaled(suite, 2048));
    if (workload->domain == DUET_IN_LAYERS) add_layers(&text);
    char name[64];
    snprintf(name, sizeof name, "%s.cfg", workload->name);
    return duet_write_text_and_free(folder, name, duet_text_finish(&text, err), err);
}

static duet_status write_rock(const duet_suite *suite, const char *folder, duet_error *err) {
    duet_text file = {0};
    duet_draw_rock(scaled(suite, 2900), scaled(suite, 2320), &file);
    const size_t size = file.length;
    char *bytes = duet_text_finish(&file, err), *path = duet_path_join(folder, ROCK_FILE, err);
    const duet_status status = bytes && path ? duet_write_atomically(path, bytes, size, err) : DUET_E_MEMORY;
    free(bytes);
    free(path);
    return status;
}

duet_status duet_suite_write(const duet_suite *suite, const char *folder, duet_error *err) {
    DUET_TRY(duet_make_folder(folder, err));
    bool needs_rock = false;
    for (size_t i = 0; i < DUET_WORKLOAD_COUNT; i++) {
        if (!suite->chosen[i]) continue;
        DUET_TRY(write_case(suite, &duet_workloads[i], folder, err));
        needs_rock |= duet_workloads[i].domain == DUET_IN_ROCK;
    }
    return needs_rock ? write_rock(suite, folder, err) : DUET_OK;
}

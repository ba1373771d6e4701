/* Changes are gathered as lines of KEY=VALUE, where no value removes the key. */
#include "models/protocol/plain_case.h"

#include "models/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHANGES = 24 };

static bool has_solids(const duet_array *pores) {
    for (size_t cell = 0; cell < pores->nx * pores->ny; cell++)
        if (pores->values[cell] < 0.5) return true;
    return false;
}

static void change_angles(const duet_case *spec, duet_text *changes) {
    const duet_displacement fluids = duet_physics_of(spec).displacement;
    duet_text_add(changes, "second_fluid.contact_angle={ array = \"angles\"; }\n");
    if (fluids.depth > 0)
        duet_text_add(changes, "second_fluid.floor_angle=%.15g\n",
                      90 - asin(fluids.floor_cosine) * 180 / M_PI);
}

static void change_sample(const duet_case *spec, const duet_drive *drive, duet_text *changes) {
    static const char *const precisions[] = {"single", "double", "auto"};
    duet_text_add(changes, "protocol=\nrun=\noutput=\nprobes=\n");
    duet_text_add(changes, "lattice={ dx = %.17g; precision = \"%s\"; }\n", spec->lattice.dx,
                  precisions[spec->lattice.precision]);
    if (spec->si && spec->lattice.dt > 0) duet_text_add(changes, "lattice.dt=%.17g\n", spec->lattice.dt);
    if (has_solids(&drive->pores))
        duet_text_add(changes,
                      "geometry={ image = { array = \"pores\"; }; solid = \"dark\"; threshold = 0.5; }\n");
    else
        duet_text_add(changes, "geometry=\nlattice.size=[%zu, %zu]\n", drive->pores.nx, drive->pores.ny);
    if (drive->angles.values) change_angles(spec, changes);
    duet_text_add(changes, "boundaries={ bottom = \"wall\"; top = \"wall\"; }\n");
}

/* What flows back in at the outlet is the displaced fluid. */
static void add_pump(const duet_drive *drive, duet_text *changes) {
    const int entering = drive->entering;
    duet_text_add(changes, "boundaries.%s={ velocity = (%.17g, 0); phase = %d; }\n",
                  duet_side_names[entering ? DUET_LEFT : DUET_RIGHT], entering ? drive->flux : -drive->flux,
                  entering);
    duet_text_add(changes, "boundaries.%s={ pressure = 0; phase = %d; }\n",
                  duet_side_names[entering ? DUET_RIGHT : DUET_LEFT], !entering);
}

static void change_densities(const duet_case *spec, const duet_drive *drive, duet_text *changes) {
    static const char *const groups[] = {"flow", "second_fluid"};
    const duet_physics physics = duet_physics_of(spec);
    for (int i = 0; i < 2; i++)
        duet_text_add(changes, "%s.density=%.17g\n%s.viscosity=%.17g\n", groups[i], drive->density, groups[i],
                      physics.fluids[i].density * physics.fluids[i].viscosity / drive->density);
}

duet_status duet_plain_case(const duet_case *spec, const duet_drive *drive, duet_case **out,
                            duet_error *err) {
    duet_text changes = {0};
    change_sample(spec, drive, &changes);
    change_densities(spec, drive, &changes);
    if (drive->flux > 0)
        add_pump(drive, &changes);
    else
        duet_text_add(&changes, "flow.acceleration=(%.17g, 0)\n", drive->gradient / drive->density);
    char *text = duet_text_finish(&changes, err), *rest = text;
    if (!text) return DUET_E_MEMORY;
    const char *lines[MOST_CHANGES];
    duet_array arrays[] = {drive->pores, drive->angles};
    arrays[0].name = "pores";
    arrays[1].name = "angles";
    duet_case_source source = {.overrides = lines, .arrays = arrays, .array_count = DUET_COUNT(arrays)};
    while (*rest) lines[source.override_count++] = strsep(&rest, "\n");
    const duet_status status = duet_case_vary(spec, source, out, err);
    free(text);
    return status;
}

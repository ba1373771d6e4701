#include "curves/specimen.h"

#include "curves/core_flow.h"
#include "models/registry.h"
#include "properties/areas.h"
#include "properties/wall_doubt.h"

enum { SHORTEST = 8, MOST_CELLS = 100000000 };

bool duet_asks_for_curves(const duet_case *spec) {
    return duet_physics_of(spec).displacement.row_spacing > 0;
}

static duet_status check_size(const duet_case *spec, const void *context, size_t nx, size_t ny,
                              duet_error *err) {
    (void)context;
    if (nx >= SHORTEST && nx * ny <= MOST_CELLS) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s: the sample has %zu x %zu cells, and its curves need at least %d along x and at most %d "
        "in all. Change lattice.size, geometry.crop or geometry.refine.",
        duet_case_where(spec, spec->geometry.image ? "geometry.image" : "lattice.size"), nx, ny, SHORTEST,
        MOST_CELLS);
}

duet_status duet_specimen_prepare(const duet_case *spec, duet_specimen *out, duet_notes *notes,
                                  duet_error *err) {
    *out = (duet_specimen){*spec, .displacement = duet_physics_of(spec).displacement};
    for (int side = 0; side < DUET_SIDES; side++) out->spec.sides[side] = (duet_side){0};
    DUET_TRY(
        duet_geometry_build(&out->spec, (duet_size_check){check_size, NULL}, &out->geometry, notes, err));
    DUET_TRY(duet_pores_find(&out->geometry, &out->pores, err));
    if (out->geometry.contour) DUET_TRY(duet_doubt_walls(&out->pores, err));
    DUET_TRY(duet_end_margin(&out->pores, &out->margin, err));
    if (duet_porosity(&out->pores, 1).value > 0) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: no pores join the left side to the right, so neither fluid can displace the other. "
                     "Check geometry.solid and geometry.crop with duet check --picture.",
                     duet_case_where(spec, "geometry"));
}

void duet_specimen_free(duet_specimen *specimen) {
    duet_pores_free(&specimen->pores);
    duet_geometry_free(&specimen->geometry);
}

void duet_describe_specimen(const duet_specimen *specimen, duet_text *text) {
    const duet_geometry *geometry = &specimen->geometry;
    const duet_displacement *displacement = &specimen->displacement;
    const bool si = specimen->spec.si;
    duet_text_add(text, DUET_LABEL "%zu x %zu cells", "sample", geometry->nx, geometry->ny);
    if (si) duet_text_add(text, " of %g m", geometry->dx);
    duet_text_add(text, ", porosity %.4g; sealed above and below\n", geometry->porosity);
    duet_text_add(text, DUET_LABEL "the second fluid enters from the left%s, in the limit of slow flow\n",
                  "course", displacement->returns ? ", and the first returns from the right" : "");
    duet_text_add(text, DUET_LABEL "tension %g%s; contact angle %g through the second fluid\n", "menisci",
                  displacement->surface_tension, si ? " N/m" : "", displacement->contact_angle * 180 / M_PI);
    duet_text_add(text, DUET_LABEL "of each fluid alone, between columns %zu and %zu\n", "flow",
                  specimen->margin, geometry->nx - specimen->margin);
}

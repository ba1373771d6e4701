#include "curves/specimen.h"

#include "base/memory.h"
#include "models/registry.h"
#include "properties/areas.h"
#include "properties/wall_distance.h"
#include "properties/wall_doubt.h"

#include <stdlib.h>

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

/* `distances` is NULL if there is no solid. */
static double largest_cap(const duet_geometry *geometry, const float *distances) {
    double largest = 0;
    for (size_t x = 0; x < geometry->nx; x += geometry->nx - 1) {
        for (size_t y = 0; y < geometry->ny; y++) {
            const double to_sides = fmin((double)y + 0.5, (double)(geometry->ny - y) - 0.5);
            largest = fmax(largest, distances ? fmin(distances[y * geometry->nx + x], to_sides) : to_sides);
        }
    }
    return largest;
}

static duet_status choose_margin(duet_specimen *specimen, duet_error *err) {
    const duet_pores *pores = &specimen->pores;
    const size_t nx = pores->geometry->nx;
    float *distances = pores->wall_count ? duet_wall_distances(pores, err) : NULL;
    if (pores->wall_count && !distances) return DUET_E_MEMORY;
    specimen->largest_cap = largest_cap(pores->geometry, distances);
    specimen->margin = duet_size_min(duet_size_max(nx / 10, (size_t)(2 * specimen->largest_cap) + 2), nx / 4);
    free(distances);
    return DUET_OK;
}

/* The ends are no walls, so the cells in their corners must not take an angle from them. */
static duet_status read_angles(duet_specimen *specimen, duet_error *err) {
    duet_case open = specimen->spec;
    duet_segment end = {.from = -INFINITY, .to = INFINITY, .condition.flow = DUET_SLIP};
    open.sides[DUET_LEFT] = open.sides[DUET_RIGHT] = (duet_side){.segments = &end, .segment_count = 1};
    const duet_displacement *displacement = &specimen->displacement;
    const duet_problem problem = {&open, .geometry = specimen->geometry,
                                  .physics.displacement = *displacement};
    DUET_TRY(displacement->contact_cosines(&problem, &specimen->cosines, &specimen->angles, err));
    specimen->is_mixed_at_depth =
        displacement->depth > 0 &&
        (specimen->cosines.values || specimen->cosines.uniform != displacement->floor_cosine);
    return specimen->is_mixed_at_depth ? duet_find_plane_wetting(&problem, &specimen->in_plane, err)
                                       : DUET_OK;
}

duet_status duet_specimen_prepare(const duet_case *spec, duet_specimen *out, duet_notes *notes,
                                  duet_error *err) {
    const duet_physics physics = duet_physics_of(spec);
    *out = (duet_specimen){*spec, physics.displacement, .given = spec,
                           .fluids = {physics.fluids[0], physics.fluids[1]}};
    for (int side = 0; side < DUET_SIDES; side++) out->spec.sides[side] = (duet_side){0};
    DUET_TRY(
        duet_geometry_build(&out->spec, (duet_size_check){check_size, NULL}, &out->geometry, notes, err));
    DUET_TRY(duet_pores_find(&out->geometry, &out->pores, err));
    if (out->geometry.contour) DUET_TRY(duet_doubt_walls(&out->pores, err));
    DUET_TRY(read_angles(out, err));
    DUET_TRY(choose_margin(out, err));
    if (duet_porosity(&out->pores, 1).value > 0) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: no pores join the left side to the right, so neither fluid can displace the other. "
                     "Check geometry.solid and geometry.crop with duet check --picture.",
                     duet_case_where(spec, "geometry"));
}

void duet_specimen_free(duet_specimen *specimen) {
    free(specimen->cosines.values);
    free(specimen->in_plane.cosines.values);
    duet_pores_free(&specimen->pores);
    duet_geometry_free(&specimen->geometry);
}

static void describe_course(const duet_specimen *specimen, duet_text *text) {
    const duet_displacement *displacement = &specimen->displacement;
    duet_text_add(text, DUET_LABEL, "course");
    if (duet_has_steady_rows(specimen))
        duet_text_add(text, "both fluids flow until steady, from the saturations of a slow drainage");
    else
        duet_text_add(text, "the second fluid enters from the left%s",
                      displacement->returns ? ", and the first returns from the right" : "");
    if (displacement->capillary_number > 0)
        duet_text_add(text, ", at a capillary number of %g\n", displacement->capillary_number);
    else
        duet_text_add(text, ", in the limit of slow flow\n");
}

void duet_describe_specimen(const duet_specimen *specimen, duet_text *text) {
    const duet_geometry *geometry = &specimen->geometry;
    const duet_displacement *displacement = &specimen->displacement;
    const bool si = specimen->spec.si;
    duet_text_add(text, DUET_LABEL "%zu x %zu cells", "sample", geometry->nx, geometry->ny);
    if (si) duet_text_add(text, " of %g m", geometry->dx);
    if (displacement->depth > 0) duet_text_add(text, ", %g%s deep", displacement->depth, si ? " m" : "");
    duet_text_add(text, ", porosity %.4g; sealed above and below\n", geometry->porosity);
    describe_course(specimen, text);
    duet_text_add(text, DUET_LABEL "tension %g%s; contact angle %g", "menisci", displacement->surface_tension,
                  si ? " N/m" : "", specimen->angles.low);
    if (specimen->angles.high > specimen->angles.low) duet_text_add(text, " to %g", specimen->angles.high);
    duet_text_add(text, " through the second fluid");
    if (specimen->is_mixed_at_depth)
        duet_text_add(text, ", and %g on floor and roof", acos(displacement->floor_cosine) * 180 / M_PI);
    duet_text_add(text, "\n");
    duet_text_add(text, DUET_LABEL "%s columns %zu and %zu\n", "flow",
                  duet_has_steady_rows(specimen) ? "through the mirrored part between"
                                                 : "of each fluid alone, between",
                  specimen->margin, geometry->nx - specimen->margin);
}

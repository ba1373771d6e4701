#include "geometry/geometry.h"

#include "base/memory.h"
#include "geometry/contour.h"
#include "geometry/layout.h"
#include "geometry/pictures.h"
#include "geometry/sample_edges.h"
#include "geometry/segment.h"
#include "geometry/shapes.h"

#include <math.h>
#include <stdlib.h>

static duet_status lay_out_cells(const duet_case *spec, const size_t image_size[2], duet_size_check size,
                                 duet_geometry *geometry, duet_error *err) {
    DUET_TRY(duet_layout_plan(spec, image_size, geometry, err));
    geometry->spec = spec;
    if (size.check) DUET_TRY(size.check(spec, size.context, geometry->nx, geometry->ny, err));
    geometry->solid = duet_allocate(geometry->nx, geometry->ny, "the solid mask", err);
    return geometry->solid ? DUET_OK : DUET_E_MEMORY;
}

/* Crops and mirrors the image. `threshold` is NaN if its levels do not tell where a wall lies. */
static duet_status trace_image(const duet_image *image, const uint8_t *solid, double threshold,
                               duet_geometry *geometry, duet_error *err) {
    duet_contour *contour = geometry->contour = duet_allocate(1, sizeof *contour, "the image's contour", err);
    if (!contour) return DUET_E_MEMORY;
    duet_geometry *pixels = &contour->pixels;
    const size_t refine = geometry->placement.refine, *from = geometry->sample_from,
                 *to = geometry->sample_to;
    pixels->nx = (to[0] - from[0]) / refine;
    pixels->ny = (to[1] - from[1]) / refine;
    for (int axis = 0; axis < 2; axis++) pixels->periodic[axis] = duet_sample_is_period(geometry, axis);
    pixels->solid = duet_allocate(pixels->nx, pixels->ny, "the image's solid pixels", err);
    size_t *columns = duet_allocate(pixels->nx, sizeof *columns, "the image's columns", err);
    float *levels = isnan(threshold)
                        ? NULL
                        : duet_allocate(pixels->nx * pixels->ny, sizeof *levels, "the image's levels", err);
    duet_status status = pixels->solid && columns && (levels || isnan(threshold)) ? DUET_OK : DUET_E_MEMORY;
    const double sign = geometry->spec->geometry.solid.kind == DUET_SOLID_DARK ? 1 : -1;
    for (size_t x = 0; status == DUET_OK && x < pixels->nx; x++)
        columns[x] = duet_layout_pixel(geometry, 0, from[0] + x * refine);
    for (size_t y = 0; status == DUET_OK && y < pixels->ny; y++) {
        const size_t row = duet_layout_pixel(geometry, 1, from[1] + y * refine) * image->size[0];
        for (size_t x = 0; x < pixels->nx; x++) pixels->solid[y * pixels->nx + x] = solid[row + columns[x]];
        for (size_t x = 0; levels && x < pixels->nx; x++)
            levels[y * pixels->nx + x] = (float)(sign * (image->levels[row + columns[x]] - threshold));
    }
    if (status == DUET_OK) status = duet_contour_trace(contour, levels, err);
    free(columns);
    free(levels);
    return status;
}

static duet_status draw_pixels(duet_geometry *geometry, duet_error *err) {
    const duet_geometry *pixels = &geometry->contour->pixels;
    const size_t refine = geometry->placement.refine, *from = geometry->sample_from;
    for (size_t y = 0; y < pixels->ny * refine; y++) {
        const uint8_t *row = pixels->solid + y / refine * pixels->nx;
        uint8_t *cell = geometry->solid + (from[1] + y) * geometry->nx + from[0];
        for (size_t x = 0; x < pixels->nx; x++)
            for (size_t i = 0; i < refine; i++) *cell++ = row[x] ? DUET_CELL_IMAGE_SOLID : DUET_CELL_FLUID;
    }
    const bool follows = refine > 1 && geometry->spec->geometry.walls == DUET_SMOOTH_WALLS;
    return follows ? duet_follow_contour(geometry, err) : DUET_OK;
}

static duet_status draw_image(const duet_case *spec, duet_size_check size, duet_geometry *geometry,
                              duet_notes *notes, duet_error *err) {
    duet_image image;
    uint8_t *solid_pixels = NULL;
    duet_status status = duet_read_solids_picture(spec, &image, notes, err);
    if (status != DUET_OK) goto done;
    status = lay_out_cells(spec, image.size, size, geometry, err);
    if (status != DUET_OK) goto done;
    solid_pixels = duet_allocate(image.size[0], image.size[1], "the image's solid pixels", err);
    if (!solid_pixels) {
        status = DUET_E_MEMORY;
        goto done;
    }
    status = trace_image(&image, solid_pixels, duet_segment_image(spec, &image, solid_pixels, notes),
                         geometry, err);
done:
    free(solid_pixels);
    duet_image_free(&image);
    return status == DUET_OK ? draw_pixels(geometry, err) : status;
}

static size_t count_fluid(const uint8_t *row, size_t from, size_t to) {
    size_t count = 0;
    for (size_t x = from; x < to; x++) count += row[x] == DUET_CELL_FLUID;
    return count;
}

void duet_measure_fluid(duet_geometry *geometry) {
    geometry->fluid_cells = 0;
    const size_t *from = geometry->sample_from, *to = geometry->sample_to;
    size_t in_sample = 0;
    for (size_t y = 0; y < geometry->ny; y++) {
        const uint8_t *row = geometry->solid + y * geometry->nx;
        const size_t middle = count_fluid(row, from[0], to[0]);
        geometry->fluid_cells +=
            count_fluid(row, 0, from[0]) + middle + count_fluid(row, to[0], geometry->nx);
        if (y >= from[1] && y < to[1]) in_sample += middle;
    }
    geometry->porosity = (double)in_sample / (double)((to[0] - from[0]) * (to[1] - from[1]));
}

/* Fields are sampled later, and often; what there is to say of their pictures is said here. */
static duet_status look_at_zones(const duet_geometry *geometry, duet_notes *notes, duet_error *err) {
    for (const duet_zone_field *field = geometry->spec->geometry.zone_fields; field; field = field->next) {
        duet_image image;
        const duet_status status = duet_read_zone_picture(&field->value, geometry, &image, notes, err);
        duet_image_free(&image);
        if (status != DUET_OK) duet_error_prefix(err, "%s: ", field->value.where);
        DUET_TRY(status);
    }
    return DUET_OK;
}

static duet_status build(const duet_case *spec, duet_size_check size, duet_geometry *geometry,
                         duet_notes *notes, duet_error *err) {
    const bool has_image = spec->geometry.image, has_shapes = spec->geometry.shape_count > 0;
    DUET_TRY(has_image ? draw_image(spec, size, geometry, notes, err)
                       : lay_out_cells(spec, NULL, size, geometry, err));
    if (has_shapes) DUET_TRY(duet_shapes_add(spec, geometry, notes, err));
    duet_measure_fluid(geometry);
    if (geometry->fluid_cells > 0) return look_at_zones(geometry, notes, err);
    return duet_fail(
        err, DUET_E_INPUT, "%s: all %zu x %zu cells are solid, so there is no fluid.%s%s",
        duet_case_where(spec, has_image ? "geometry.image" : "geometry.shapes"), geometry->nx, geometry->ny,
        has_image ? " Check geometry.solid, geometry.threshold and geometry.crop." : "",
        has_shapes ? " Check that the shapes are in the units of lattice.dx, and their `outside`." : "");
}

duet_status duet_geometry_build(const duet_case *spec, duet_size_check size, duet_geometry *out,
                                duet_notes *notes, duet_error *err) {
    *out = (duet_geometry){0};
    const duet_status status = build(spec, size, out, notes, err);
    if (status != DUET_OK) duet_geometry_free(out);
    return status;
}

void duet_geometry_free(duet_geometry *geometry) {
    duet_shapes_free(geometry->shape_index);
    duet_contour_free(geometry->contour);
    free(geometry->solid);
    *geometry = (duet_geometry){0};
}

size_t duet_geometry_index_beyond(const duet_geometry *geometry, int64_t x, int64_t y) {
    int64_t at[2] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        const int64_t side = (int64_t)duet_cells_along(geometry, axis);
        if (at[axis] >= 0 && at[axis] < side) continue;
        if (!geometry->periodic[axis]) return SIZE_MAX;
        at[axis] = (at[axis] % side + side) % side;
    }
    return (size_t)at[1] * geometry->nx + (size_t)at[0];
}

int duet_geometry_cell(const duet_geometry *geometry, int64_t x, int64_t y) {
    const size_t index = duet_geometry_index(geometry, x, y);
    return index == SIZE_MAX ? DUET_CELL_BEYOND : geometry->solid[index];
}

/* A field of the case as one value a cell. */
#include "geometry/geometry.h"

#include "base/memory.h"
#include "case/expression.h"
#include "geometry/dataset.h"
#include "geometry/layout.h"
#include "geometry/pictures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double centre(const duet_geometry *geometry, size_t cell) {
    return ((double)cell + 0.5) * geometry->dx;
}

static void evaluate_rows(const duet_value *field, const duet_geometry *geometry, size_t first, size_t stride,
                          double *values) {
    for (size_t y = first; y < geometry->ny; y += stride)
        for (size_t x = 0, cell = y * geometry->nx; x < geometry->nx; x++, cell++)
            if (geometry->solid[cell] == DUET_CELL_FLUID)
                values[cell] = duet_value_at(field, centre(geometry, x), centre(geometry, y), 0);
}

/* Threads share a large lattice, each part with a parser of its own. */
static duet_status evaluate(const duet_value *field, const duet_geometry *geometry, double *values,
                            duet_error *err) {
    enum { PARTS = 16, FEWEST_SHARED_CELLS = 1 << 20 };
    if (field->kind != DUET_VALUE_EXPRESSION || geometry->nx * geometry->ny < FEWEST_SHARED_CELLS) {
        evaluate_rows(field, geometry, 0, 1, values);
        return DUET_OK;
    }
    duet_value parts[PARTS];
    size_t count = 0;
    for (; count < PARTS; count++) {
        parts[count] = *field;
        if (!(parts[count].expression = duet_expression_copy(field->expression, err))) break;
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++) evaluate_rows(&parts[i], geometry, i, PARTS, values);
    for (size_t i = 0; i < count; i++) duet_expression_free(parts[i].expression);
    return count == PARTS ? DUET_OK : DUET_E_MEMORY;
}

static duet_status check_array(const duet_dataset *dataset, const duet_geometry *geometry, duet_error *err) {
    const size_t *size = dataset->axes.size;
    if (size[2] != 1)
        return duet_fail(err, DUET_E_INPUT,
                         "%s in %s is %d-dimensional. A field must be ny by nx, here %zu by %zu.",
                         dataset->name, dataset->path, dataset->rank, geometry->ny, geometry->nx);
    if (size[0] == geometry->nx && size[1] == geometry->ny) return DUET_OK;
    const bool x_first = dataset->axes.dimension[0] < dataset->axes.dimension[1];
    const bool exchanged = size[1] == geometry->nx && size[0] == geometry->ny;
    return duet_fail(err, DUET_E_INPUT, "%s in %s is %zu by %zu%s, but must be ny by nx, here %zu by %zu. %s",
                     dataset->name, dataset->path, size[1], size[0],
                     x_first ? " by its dimensions' names" : "", geometry->ny, geometry->nx,
                     !exchanged ? "Give a value for every cell, padding included."
                     : x_first  ? "Exchange those names."
                                : "Transpose it.");
}

static duet_status read_array(duet_dataset *dataset, const duet_geometry *geometry, double *values,
                              duet_error *err) {
    DUET_TRY(check_array(dataset, geometry, err));
    const duet_slice_window whole = {.count = {geometry->nx, geometry->ny, 1}, .across = 0, .down = 1};
    DUET_TRY(duet_dataset_read(dataset, &whole, values, err));
    for (size_t cell = 0; *dataset->missing && cell < geometry->nx * geometry->ny; cell++) {
        if (geometry->solid[cell] != DUET_CELL_FLUID || !isnan(values[cell])) continue;
        const size_t x = cell % geometry->nx, y = cell / geometry->nx;
        return duet_fail(
            err, DUET_E_INPUT,
            "%s in %s has no value (%s) at x = %g, y = %g, in cell (%zu, %zu). Give every fluid cell a "
            "number, or make that cell solid.",
            dataset->name, dataset->path, dataset->missing, centre(geometry, x), centre(geometry, y), x, y);
    }
    return DUET_OK;
}

static duet_status read_dataset(const duet_value *field, const duet_geometry *geometry, double *values,
                                duet_error *err) {
    duet_dataset dataset;
    duet_status status = duet_dataset_open(field->path, field->dataset, &dataset, err);
    if (status == DUET_OK) status = read_array(&dataset, geometry, values, err);
    duet_dataset_close(&dataset);
    return status;
}

/* At the precision of an image's levels. */
static int compare_zones(const void *left, const void *right) {
    const float a = (float)((const duet_zone *)left)->pixel, b = (float)((const duet_zone *)right)->pixel;
    return (a > b) - (a < b);
}

static duet_status check_zone_image(const duet_value *field, const duet_image *image,
                                    const duet_geometry *geometry, bool *overlays_image, duet_error *err) {
    const size_t *size = image->size, *other = geometry->placement.image_size;
    *overlays_image = size[0] == other[0] && size[1] == other[1];
    if (*overlays_image || (size[0] == geometry->nx && size[1] == geometry->ny)) return DUET_OK;
    if (other[0] == 0)
        return duet_fail(err, DUET_E_INPUT, "%s is %zu x %zu pixels. Give it the lattice's size, %zu x %zu.",
                         field->path, size[0], size[1], geometry->nx, geometry->ny);
    return duet_fail(err, DUET_E_INPUT,
                     "%s is %zu x %zu pixels. Give it the lattice's size, %zu x %zu, or that of "
                     "geometry.image, %zu x %zu.",
                     field->path, size[0], size[1], geometry->nx, geometry->ny, other[0], other[1]);
}

static duet_status look_up_zones(const duet_value *field, const duet_zone *sorted, const duet_image *image,
                                 const duet_geometry *geometry, double *values, duet_error *err) {
    bool overlays_image = false;
    DUET_TRY(check_zone_image(field, image, geometry, &overlays_image, err));
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        const size_t row = overlays_image ? duet_layout_pixel(geometry, 1, y) : geometry->ny - 1 - y;
        for (size_t x = 0; x < geometry->nx; x++, cell++) {
            if (geometry->solid[cell] != DUET_CELL_FLUID) continue;
            const size_t column = overlays_image ? duet_layout_pixel(geometry, 0, x) : x;
            const duet_zone wanted = {.pixel = image->levels[row * image->size[0] + column]};
            const duet_zone *zone =
                bsearch(&wanted, sorted, field->zone_count, sizeof *sorted, compare_zones);
            if (!zone)
                return duet_fail(
                    err, DUET_E_INPUT,
                    "%s has the pixel value %.9g (at [%zu, %zu] from the top left, for the fluid "
                    "cell (%zu, %zu)), which `values` does not list. Add (%.9g, ...) to it.",
                    field->path, wanted.pixel, column, row, x, y, wanted.pixel);
            values[cell] = zone->value;
        }
    }
    return DUET_OK;
}

static duet_status read_zones(const duet_value *field, const duet_geometry *geometry, double *values,
                              duet_error *err) {
    duet_zone *sorted = duet_allocate(field->zone_count, sizeof *sorted, "the zones", err);
    if (!sorted) return DUET_E_MEMORY;
    for (size_t i = 0; i < field->zone_count; i++) sorted[i] = field->zones[i];
    qsort(sorted, field->zone_count, sizeof *sorted, compare_zones);
    duet_image image;
    duet_status status = duet_read_zone_picture(field, geometry, &image, NULL, err);
    if (status == DUET_OK) status = look_up_zones(field, sorted, &image, geometry, values, err);
    duet_image_free(&image);
    free(sorted);
    return status;
}

static duet_status copy_array(const duet_array *array, const duet_geometry *geometry, double *values,
                              duet_error *err) {
    if (array->nx != geometry->nx || array->ny != geometry->ny)
        return duet_fail(err, DUET_E_INPUT,
                         "the array is %zu by %zu, but must be ny by nx, here %zu by %zu. %s", array->ny,
                         array->nx, geometry->ny, geometry->nx,
                         array->nx == geometry->ny && array->ny == geometry->nx
                             ? "Transpose it."
                             : "Give a value for every cell, padding included.");
    memcpy(values, array->values, array->nx * array->ny * sizeof *values);
    return DUET_OK;
}

static duet_status sample(const duet_value *field, const duet_geometry *geometry, bool allow_infinity,
                          double *values, duet_error *err) {
    if (field->kind == DUET_VALUE_DATASET)
        DUET_TRY(read_dataset(field, geometry, values, err));
    else if (field->kind == DUET_VALUE_ARRAY)
        DUET_TRY(copy_array(&field->array, geometry, values, err));
    else if (field->kind == DUET_VALUE_IMAGE)
        DUET_TRY(read_zones(field, geometry, values, err));
    else
        DUET_TRY(evaluate(field, geometry, values, err));

    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++) {
        if (geometry->solid[cell] != DUET_CELL_FLUID) values[cell] = 0;
        if (isfinite(values[cell]) || (allow_infinity && isinf(values[cell]))) continue;
        const size_t x = cell % geometry->nx, y = cell / geometry->nx;
        return duet_fail(
            err, DUET_E_INPUT,
            "the value is %s at x = %g, y = %g, in cell (%zu, %zu). Give every fluid cell a %snumber.",
            isnan(values[cell]) ? "undefined (NaN)" : "infinite", centre(geometry, x), centre(geometry, y), x,
            y, allow_infinity ? "" : "finite ");
    }
    return DUET_OK;
}

duet_status duet_field_sample(const duet_value *field, const duet_geometry *geometry, bool allow_infinity,
                              double *values, duet_error *err) {
    const duet_status status = sample(field, geometry, allow_infinity, values, err);
    if (status != DUET_OK && field->where) duet_error_prefix(err, "%s: ", field->where);
    return status;
}

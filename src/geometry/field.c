/* A field of the case as one value a cell. */
#include "geometry/geometry.h"

#include "base/memory.h"
#include "base/path.h"
#include "geometry/image.h"
#include "geometry/layout.h"

#include <hdf5.h>
#include <math.h>
#include <stdlib.h>

static double centre(const duet_geometry *geometry, size_t cell) {
    return ((double)cell + 0.5) * geometry->dx;
}

static void evaluate(const duet_value *field, const duet_geometry *geometry, double *values) {
    for (size_t y = 0, cell = 0; y < geometry->ny; y++)
        for (size_t x = 0; x < geometry->nx; x++, cell++)
            if (geometry->solid[cell] == DUET_CELL_FLUID)
                values[cell] = duet_value_at(field, centre(geometry, x), centre(geometry, y), 0);
}

static duet_status read_array(hid_t dataset, const duet_value *field, const duet_geometry *geometry,
                              double *values, duet_error *err) {
    hsize_t size[H5S_MAX_RANK] = {0};
    const hid_t space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    H5Sclose(space);
    if (rank != 2)
        return duet_fail(err, DUET_E_INPUT,
                         "%s in %s is %d-dimensional. A field must be ny by nx, here %zu by %zu.",
                         field->dataset, field->path, rank, geometry->ny, geometry->nx);
    if (size[0] != geometry->ny || size[1] != geometry->nx)
        return duet_fail(err, DUET_E_INPUT,
                         "%s in %s is %zu by %zu, but must be ny by nx, here %zu by %zu. %s", field->dataset,
                         field->path, (size_t)size[0], (size_t)size[1], geometry->ny, geometry->nx,
                         size[0] == geometry->nx && size[1] == geometry->ny
                             ? "Transpose it."
                             : "Give a value for every cell, padding included.");
    if (H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s in %s cannot be read as numbers. Store integers or floats, uncompressed or deflated.",
        field->dataset, field->path);
}

static duet_status read_dataset(const duet_value *field, const duet_geometry *geometry, double *values,
                                duet_error *err) {
    H5E_auto2_t printer = NULL;
    void *printer_data = NULL;
    H5Eget_auto2(H5E_DEFAULT, &printer, &printer_data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t file = H5Fopen(field->path, H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t dataset = file < 0 ? H5I_INVALID_HID : H5Dopen2(file, field->dataset, H5P_DEFAULT);
    duet_status status = DUET_E_INPUT;
    if (dataset >= 0)
        status = read_array(dataset, field, geometry, values, err);
    else if (file >= 0 && H5Lexists(file, field->dataset, H5P_DEFAULT) > 0)
        duet_error_set(err,
                       "%s in %s is not a dataset, or is in a format newer than this build's HDF5 %d.%d. "
                       "With h5py, write it without libver=\"latest\".",
                       field->dataset, field->path, H5_VERS_MAJOR, H5_VERS_MINOR);
    else if (file >= 0)
        duet_error_set(err, "%s has no dataset %s. `h5ls -r` lists those that it has.", field->path,
                       field->dataset);
    else
        duet_error_set(err, "cannot open %s: %s.", field->path,
                       duet_path_exists(field->path)
                           ? "it is not a whole HDF5 file, or a program is still writing it"
                           : "there is no such file");
    if (dataset >= 0) H5Dclose(dataset);
    if (file >= 0) H5Fclose(file);
    H5Eset_auto2(H5E_DEFAULT, printer, printer_data);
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
    duet_status status = duet_image_read(field->path, NULL, &image, err);
    if (status == DUET_OK) status = look_up_zones(field, sorted, &image, geometry, values, err);
    duet_image_free(&image);
    free(sorted);
    return status;
}

static duet_status sample(const duet_value *field, const duet_geometry *geometry, bool allow_infinity,
                          double *values, duet_error *err) {
    if (field->kind == DUET_VALUE_DATASET)
        DUET_TRY(read_dataset(field, geometry, values, err));
    else if (field->kind == DUET_VALUE_IMAGE)
        DUET_TRY(read_zones(field, geometry, values, err));
    else
        evaluate(field, geometry, values);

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

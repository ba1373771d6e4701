/* A lattice averaged down to at most a panel's pixels. It takes a block of rows at a time. */
#ifndef DUET_POST_RASTER_H
#define DUET_POST_RASTER_H

#include "post/canvas.h"

#include <stdint.h>

/* One or more cells that share a pixel. */
typedef struct {
    double sum; /* over its fluid cells; NaN if any of them is not finite */
    size_t cells, fluid_cells;
} duet_bin;

typedef struct {
    size_t nx, ny;
    const uint8_t *solid;
    size_t width, height;
    duet_bin *bins;   /* row 0 at the bottom */
    double low, high; /* of the finite fluid cells so far, before averaging */
    bool has_invalid; /* some fluid cell is not finite */
} duet_raster;

/* `solid` has a byte a cell, non-zero for solid, and must outlive the raster. */
duet_status duet_raster_create(size_t nx, size_t ny, const uint8_t *solid, duet_box panel, duet_raster *out,
                               duet_error *err);
void duet_raster_free(duet_raster *raster);

/* Give each row once. With no values, the rows add their solids alone. */
void duet_raster_add_rows(duet_raster *raster, size_t first_row, size_t rows, const double *values);

/* The values for a colour bar to span. They are equal if the field is uniform to within rounding. With
 * `trim`, a few outlying cells are left out where they would flatten all the rest. */
void duet_raster_range(const duet_raster *raster, bool trim, double *low, double *high);

/* Fills the panel, upright and with crisp cells. With no scale, the fluid is left unpainted. */
duet_status duet_raster_paint(const duet_raster *raster, const duet_colour_scale *scale, cairo_t *canvas,
                              duet_box panel, duet_error *err);

#endif

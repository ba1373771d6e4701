/* A window of a lattice, averaged down to at most a panel's pixels. It takes a block of rows at a time. */
#ifndef DUET_POST_RASTER_H
#define DUET_POST_RASTER_H

#include "post/canvas.h"
#include "post/view.h"

#include <math.h>

/* One or more cells that share a pixel. */
typedef struct {
    double sum; /* over its fluid cells; NaN if any of them is not finite */
    size_t cells, fluid_cells;
} duet_bin;

static inline double duet_bin_mean(const duet_bin *bin) {
    return bin->fluid_cells ? bin->sum / bin->fluid_cells : NAN;
}

typedef struct {
    size_t row_length; /* of the lattice */
    const uint8_t *solid;
    duet_window window;
    size_t width, height;
    duet_bin *bins;   /* row 0 at the bottom */
    double low, high; /* of the finite fluid cells so far, before averaging */
    bool has_invalid; /* some fluid cell is not finite */
} duet_raster;

/* `solid` has a byte a cell, non-zero for solid, and must outlive the raster; NULL makes all cells fluid. */
duet_status duet_raster_create(size_t row_length, const uint8_t *solid, duet_window window, duet_box panel,
                               duet_raster *out, duet_error *err);
void duet_raster_clear(duet_raster *raster);
void duet_raster_free(duet_raster *raster);

/* Give each of the window's rows once, as a whole row of the lattice. With no values, the rows add their
 * solids alone. */
void duet_raster_add_rows(duet_raster *raster, size_t first_row, size_t rows, const double *values);

/* The values for a colour bar to span; false if none is finite. With `trim`, a few outlying cells are left
 * out where they would flatten all the rest. */
bool duet_raster_range(const duet_raster *raster, bool trim, double *low, double *high);

/* Whether some pixel is partly solid. */
bool duet_raster_has_blends(const duet_raster *raster);

/* Fills the panel, upright and with crisp cells. With no scale, the fluid is left unpainted. */
duet_status duet_raster_paint(const duet_raster *raster, const duet_colour_scale *scale, cairo_t *canvas,
                              duet_box panel, duet_error *err);

#endif

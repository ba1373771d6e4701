/* Shapes as outlines on the lattice. Lengths here are in cells; cell (i, j) has its centre at (i + 1/2, j +
 * 1/2). */
#ifndef DUET_GEOMETRY_SHAPES_H
#define DUET_GEOMETRY_SHAPES_H

#include "geometry/geometry.h"

/* A straight edge, with the inside on its left, or a whole circle. */
typedef struct {
    double from[2], to[2]; /* both are a circle's centre */
    double radius;         /* 0 for an edge */
    double shift[2];       /* of this periodic copy, from where the case places the shape */
    size_t shape;
} duet_piece;

typedef struct {
    size_t first_piece, end_piece; /* of all its periodic copies */
    bool outside;
    double alone_from[2], alone_to[2]; /* the part of the shape, as placed, that no copy of it comes near */
} duet_outline;

enum { DUET_BIN_SIDE = 16 };

struct duet_shape_index {
    duet_outline *outlines; /* one for each of the case's shapes */
    duet_piece *pieces;
    size_t piece_count, piece_capacity;
    /* Bin b lists the pieces that a link from one of its cells can meet, from binned[bin_starts[b]] on. */
    size_t bin_columns, *bin_starts, *binned;
};
typedef struct duet_shape_index duet_shape_index;

/* Makes the geometry's shape index, and turns the fluid cells that the shapes cover solid. */
duet_status duet_shapes_add(const duet_case *spec, duet_geometry *geometry, duet_notes *notes,
                            duet_error *err);
void duet_shapes_free(duet_shape_index *index);

/* The steps of duet_shapes_add. */
duet_status duet_outline_trace(const duet_case *spec, size_t shape, duet_geometry *geometry, duet_error *err);
duet_status duet_outline_fill(const duet_outline *outline, duet_geometry *geometry, bool *covers_a_cell,
                              duet_error *err);
/* Marks the shapes that gain a cell as seen. */
duet_status duet_close_thin_plates(duet_geometry *geometry, bool *is_seen, duet_error *err);

/* Where a piece cuts the horizontal line at y, and how the winding number changes there from left to right.
 */
typedef struct {
    double x;
    int winding;
} duet_cut;

/* Returns how many cuts there are. */
int duet_piece_cuts(const duet_piece *piece, double y, duet_cut cuts[2]);
double duet_piece_distance(const duet_piece *piece, const double point[2]);

/* The numbers i below `count` with i + 1/2 in [low, high]; `to` is one past the last. */
typedef struct {
    size_t from, to;
} duet_index_range;

duet_index_range duet_centres_between(double low, double high, size_t count);

/* The same for the rows, `row_height` cells each, whose middles are within `margin` of the piece's height. */
duet_index_range duet_piece_rows(const duet_piece *piece, double margin, double row_height, size_t count);

#endif

/* Creeping flow and diffusion both take the stream function that dissipates least for the flow that passes.
 * Each dissipation is a sum of squares, so each is a problem of least squares. */
#ifndef DUET_PROPERTIES_DISSIPATION_H
#define DUET_PROPERTIES_DISSIPATION_H

#include "linear/least_squares.h"
#include "properties/stream_grid.h"

/* The terms whose squares add up to a dissipation. */
typedef struct {
    const duet_stream_grid *grid;
    duet_sparse_rows rows;
    double *offsets[2]; /* what each mode's jumps add to each term */
} duet_terms;

/* Adds `weight` times the slope along a link to the term that is being written. */
void duet_term_add_slope(duet_terms *terms, int32_t cell, int way, double weight);
void duet_term_end(duet_terms *terms);

/* The stream function of one mode. */
typedef struct {
    const duet_stream_grid *grid;
    const duet_stream_mode *mode;
    const double *unknowns;
} duet_stream;

/* Outwards from the cell. */
double duet_stream_slope(const duet_stream *stream, int32_t cell, int way);

/* Of an island. */
double duet_stream_at(const duet_stream *stream, duet_stream_value value);

/* The second derivative along an axis. */
double duet_stream_bend(const duet_stream *stream, int32_t cell, int axis);

/* The integral of a product of two solutions, and what the grid's leading error takes from it. */
typedef struct {
    double sum, shortfall;
    double doubt; /* the error that remains once that is made up */
} duet_product;

typedef struct {
    int terms_per_cell, slopes_per_cell; /* at most; a wall has one of each */
    void (*list_terms)(duet_terms *terms);
    duet_product (*product)(const duet_stream *a, const duet_stream *b);
    /* The dissipation per area at a wall is the square of this. */
    double (*intensity)(const duet_stream *stream, const duet_stream_wall *wall);
    /* The dissipation per length of a slit, for a unit flow. */
    double (*slit_resistance)(double width);
    double negligible; /* an estimated error, over the result, that is not worth a finer grid */
} duet_transport;

extern const duet_transport duet_creeping_flow, duet_diffusion;

/* Fills a stream function for each mode. The caller frees `unknowns`, whatever the status. */
duet_status duet_least_dissipation(const duet_stream_grid *grid, const duet_transport *transport,
                                   double *unknowns[2], duet_error *err);

#endif

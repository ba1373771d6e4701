/* The flux of a solute has a stream function too, which is harmonic and constant on each sealed wall. It
 * makes the integral of |grad psi|^2 least. Links end on the wall, as in Gibou, Fedkiw, Cheng & Kang (2002),
 * J. Comput. Phys. 176, 205. */
#include "properties/dissipation.h"

#include <math.h>

/* Each link counts once: from its lower end, or from the cell if the other is a wall. */
static bool owns_link(const duet_stream_grid *grid, int32_t cell, int way) {
    const int32_t next = grid->cells[cell].next[way];
    return next >= grid->cell_count || (way % 2 == 0 && next != DUET_OPEN_END);
}

static double link_area(const duet_stream_grid *grid, int32_t cell, int way) {
    return duet_stream_link_from(grid, cell, way).length * duet_stream_breadth(grid, cell, way);
}

static void list_terms(duet_terms *terms) {
    const duet_stream_grid *grid = terms->grid;
    for (int32_t cell = 0; cell < grid->cell_count; cell++) {
        for (int way = 0; way < DUET_WAYS; way++) {
            if (!owns_link(grid, cell, way)) continue;
            duet_term_add_slope(terms, cell, way, sqrt(link_area(grid, cell, way)));
            duet_term_end(terms);
        }
    }
}

/* A link of length l has only its mean slope, and so misses l^3 psi''^2 / 12. Each cell at its ends adds
 * half. */
static duet_product product(const duet_stream *a, const duet_stream *b) {
    const duet_stream_grid *grid = a->grid;
    duet_product total = {0};
    for (int32_t cell = 0; cell < grid->cell_count; cell++) {
        double cubes[2] = {0};
        for (int way = 0; way < DUET_WAYS; way++) {
            const duet_stream_link link = duet_stream_link_from(grid, cell, way);
            cubes[way / 2] += (link.node < grid->cell_count ? 0.5 : 1) * link.length * link.length *
                              link_area(grid, cell, way);
            if (owns_link(grid, cell, way))
                total.sum += link_area(grid, cell, way) * duet_stream_slope(a, cell, way) *
                             duet_stream_slope(b, cell, way);
        }
        for (int axis = 0; axis < 2; axis++)
            total.shortfall +=
                cubes[axis] / 12 * duet_stream_bend(a, cell, axis) * duet_stream_bend(b, cell, axis);
    }
    total.doubt = total.shortfall;
    return total;
}

static double flux_along(const duet_stream *stream, const duet_stream_wall *wall) {
    return duet_stream_slope(stream, wall->cell, wall->at.way) / wall->at.facing;
}

static double slit_resistance(double width) { return 1 / width; }

const duet_transport duet_diffusion = {
    2, 2, list_terms, product, flux_along, slit_resistance, .negligible = 0.002};

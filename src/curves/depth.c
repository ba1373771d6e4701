#include "curves/depth.h"

#include "problem/meniscus.h"

#include <math.h>

/* That of the rectangular duct whose width gives this curvature in the plane. Below 45 degrees the wetting
 * fluid stays in the corners. Where the two curvatures oppose, the tangent carries on. */
double duet_curvature_at_depth(double in_plane, double cosine, double depth) {
    const double sign = cosine < 0 ? 1 : -1, area = duet_corner_area(cosine, cosine);
    const double across = sign * in_plane / 2, down = fabs(cosine) / depth, both = across + down;
    if (area == 0) return 2 * sign * both;
    const double corners = area / (cosine * cosine);
    return sign * (across < 0 ? 2 * (both - corners * across)
                              : duet_entry_curvature(across, down, corners * across * down));
}

static double drag_on(const duet_stream_grid *grid) {
    const double dx = grid->islands->pores->geometry->dx;
    return 12 * dx * dx;
}

/* The drag dissipates as diffusion does. */
static void list_terms(duet_terms *terms) {
    duet_sparse_rows *rows = &terms->rows;
    const double weight = sqrt(drag_on(terms->grid));
    duet_diffusion.list_terms(terms);
    for (int i = 0; i < rows->starts[rows->count]; i++) rows->values[i] *= weight;
    for (int mode = 0; mode < terms->grid->mode_count; mode++)
        for (int row = 0; row < rows->count; row++) terms->offsets[mode][row] *= weight;
    duet_creeping_flow.list_terms(terms);
}

static duet_product product(const duet_stream *a, const duet_stream *b) {
    const duet_product shear = duet_creeping_flow.product(a, b), drag = duet_diffusion.product(a, b);
    const double weight = drag_on(a->grid);
    return (duet_product){shear.sum + weight * drag.sum, shear.shortfall + weight * drag.shortfall,
                          shear.doubt + weight * drag.doubt};
}

static double intensity(const duet_stream *stream, const duet_stream_wall *wall) {
    return duet_creeping_flow.intensity(stream, wall);
}

static double slit_resistance(double width) { return duet_creeping_flow.slit_resistance(width); }

const duet_transport duet_shallow_flow = {
    5, 8, list_terms, product, intensity, slit_resistance, .negligible = 0.01};

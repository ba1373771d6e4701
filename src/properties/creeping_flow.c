/* Creeping flow makes the integral of omega^2 least, where omega is the Laplacian of the stream function.
 * Every node has an omega: the slopes that leave it, over its area. At a wall's node no slope leads on into
 * the solid, which is what stops the fluid from slipping. This is the mixed method of Ciarlet & Raviart
 * (1974), with lumped areas, on the lines of the grid.
 *
 * Near a wall with normal n, psi_xx = n_x^2 omega. So lengths along x count n_x^2 times in a node's area,
 * which makes omega exact beside a straight wall at any slope. */
#include "properties/dissipation.h"

#include <math.h>

/* Of the shortfall, set so that errors hold the truth in tools/properties_study.py. */
static const double LEAST_DOUBT = 0.05, DOUBT_PER_SHARE = 2.5;

static const duet_stream_wall *wall_at(const duet_stream_grid *grid, int32_t node) {
    return node < grid->cell_count ? NULL : &grid->walls[node - grid->cell_count];
}

/* Its node's area, for each unit of its link's breadth. */
static double wall_depth(const duet_stream_wall *wall) {
    return wall->at.facing * wall->at.facing * wall->at.distance / 2;
}

static double strip_area(const duet_stream_grid *grid, int32_t cell, int axis) {
    return duet_stream_width(grid, cell, axis) * duet_stream_breadth(grid, cell, 2 * axis);
}

static double cell_area(const duet_stream_grid *grid, int32_t cell) {
    double sum = 0;
    int walls = 0;
    for (int way = 0; way < DUET_WAYS; way++) {
        const duet_stream_wall *wall = wall_at(grid, grid->cells[cell].next[way]);
        if (!wall) continue;
        const double share = wall->at.facing * wall->at.facing;
        sum += share * strip_area(grid, cell, way / 2) + (1 - share) * strip_area(grid, cell, !(way / 2));
        walls++;
    }
    return walls ? sum / walls : strip_area(grid, cell, 0);
}

static void list_terms(duet_terms *terms) {
    const duet_stream_grid *grid = terms->grid;
    for (int32_t cell = 0; cell < grid->cell_count; cell++) {
        const double weight = 1 / sqrt(cell_area(grid, cell));
        for (int way = 0; way < DUET_WAYS; way++)
            duet_term_add_slope(terms, cell, way, weight * duet_stream_breadth(grid, cell, way));
        duet_term_end(terms);
    }
    for (const duet_stream_wall *wall = grid->walls; wall != grid->walls + grid->wall_count; wall++) {
        duet_term_add_slope(terms, wall->cell, wall->at.way,
                            sqrt(duet_stream_breadth(grid, wall->cell, wall->at.way) / wall_depth(wall)));
        duet_term_end(terms);
    }
}

static double wall_vorticity(const duet_stream *stream, const duet_stream_wall *wall) {
    return -duet_stream_slope(stream, wall->cell, wall->at.way) / wall_depth(wall);
}

/* Omega at a node, and the part of it that lies along one axis. */
typedef struct {
    double whole, part;
} vorticity;

static vorticity vorticity_at(const duet_stream *stream, int32_t node, int axis) {
    const duet_stream_wall *wall = wall_at(stream->grid, node);
    if (wall) {
        const double omega = wall_vorticity(stream, wall);
        return (vorticity){omega, omega * wall->at.facing * wall->at.facing};
    }
    double slopes = 0;
    for (int way = 0; way < DUET_WAYS; way++)
        slopes += duet_stream_slope(stream, node, way) * duet_stream_breadth(stream->grid, node, way);
    return (vorticity){slopes / cell_area(stream->grid, node), duet_stream_bend(stream, node, axis)};
}

/* The means over a link, of the two solutions' product and of its shortfall. */
static duet_product on_link(const vorticity a[2], const vorticity b[2]) {
    const double changes = (a[1].whole - a[0].whole) * (b[1].part - b[0].part) +
                           (b[1].whole - b[0].whole) * (a[1].part - a[0].part);
    return (duet_product){(a[0].whole * b[0].whole + a[1].whole * b[1].whole) / 2, .shortfall = changes / 12};
}

/* Lumping the areas loses l^3 omega_x psi_xxx / 6 on a link of length l along x. That is the first term of a
 * series, so it is least sure where it is a large share of the link's dissipation. */
static void add_shortfall(const duet_stream *a, const duet_stream *b, int32_t cell, int way,
                          duet_product *total) {
    const duet_stream_link link = duet_stream_link_from(a->grid, cell, way);
    if (way % 2 && link.node < a->grid->cell_count) return; /* its other end counts it */
    const vorticity first[2] = {vorticity_at(a, cell, way / 2), vorticity_at(a, link.node, way / 2)},
                    second[2] = {a == b ? first[0] : vorticity_at(b, cell, way / 2),
                                 a == b ? first[1] : vorticity_at(b, link.node, way / 2)};
    const duet_product own[2] = {on_link(first, first), on_link(second, second)};
    const double lost = fabs(own[0].shortfall) + fabs(own[1].shortfall);
    if (lost == 0) return;
    const double shortfall =
        link.length * duet_stream_breadth(a->grid, cell, way) * on_link(first, second).shortfall;
    total->shortfall += shortfall;
    total->doubt += shortfall * (LEAST_DOUBT + DOUBT_PER_SHARE * lost / (lost + own[0].sum + own[1].sum));
}

static duet_product product(const duet_stream *a, const duet_stream *b) {
    const duet_stream_grid *grid = a->grid;
    duet_product total = {0};
    for (int32_t cell = 0; cell < grid->cell_count; cell++) {
        total.sum += cell_area(grid, cell) * vorticity_at(a, cell, 0).whole * vorticity_at(b, cell, 0).whole;
        for (int way = 0; way < DUET_WAYS; way++) add_shortfall(a, b, cell, way, &total);
    }
    for (const duet_stream_wall *wall = grid->walls; wall != grid->walls + grid->wall_count; wall++)
        total.sum += wall_depth(wall) * duet_stream_breadth(grid, wall->cell, wall->at.way) *
                     wall_vorticity(a, wall) * wall_vorticity(b, wall);
    return total;
}

static double slit_resistance(double width) { return 12 / (width * width * width); }

const duet_transport duet_creeping_flow = {
    1, 4, list_terms, product, wall_vorticity, slit_resistance, .negligible = 0.01};

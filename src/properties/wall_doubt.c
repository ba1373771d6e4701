#include "properties/wall_doubt.h"

#include "base/memory.h"
#include "geometry/contour.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. Rounding to a pixel scatters a face by 0.29, and a contour cuts across bends by about an eighth
 * of the angle that it turns at each. The numbers are set so that errors hold the truth in
 * tools/properties_study.py. */
static const double TWO_LEVEL_BIAS = 0.005, TWO_LEVEL_SCATTER = 0.45, GREY_BIAS = 0.002, GREY_SCATTER = 0.03;
static const double BIAS_PER_TURN = 0.15, THIN_BIAS = 0.15;

static bool is_on_pixel_edge(const duet_pore_wall *wall) {
    return wall->distance == 0.5 && wall->facing == 1;
}

/* The face next to this one, down (-1) or up (1) the wall, if both lie on the same straight edge of pixels.
 */
static const duet_pore_wall *next_in_line(const duet_pores *pores, const duet_pore_wall *wall, int step) {
    if (!is_on_pixel_edge(wall)) return NULL;
    const int across = wall->way / 2;
    const size_t cell = duet_geometry_neighbour(pores->geometry, wall->cell, step * across, step * !across);
    const duet_pore_wall *next = duet_pore_wall_at(pores, cell, wall->way);
    return next && is_on_pixel_edge(next) && (step > 0 ? next > wall : next < wall) ? next : NULL;
}

/* Nothing tells where within a pixel such an edge lies, so its faces err together. */
static void count_faces_in_line(const duet_pores *pores, size_t *counts) {
    for (size_t i = 0; i < pores->wall_count; i++) {
        const duet_pore_wall *before = next_in_line(pores, &pores->walls[i], -1);
        counts[i] = before ? counts[before - pores->walls] + 1 : 1;
    }
    for (size_t i = pores->wall_count; i-- > 0;) {
        const duet_pore_wall *after = next_in_line(pores, &pores->walls[i], 1);
        if (after) counts[i] = counts[after - pores->walls];
    }
}

/* Across a throat or a grain of two pixels or less, one wall's pixels are the other's too. */
static bool is_beside_thin_part(const duet_pores *pores, const duet_pore_wall *wall) {
    const duet_wall_link face = duet_pore_wall_link(pores, wall);
    const int64_t pixel = (int64_t)pores->geometry->placement.refine;
    for (int64_t i = -2 * pixel; i <= 2 * pixel + 1; i++) {
        const int kind = duet_geometry_cell(pores->geometry, face.x + i * face.ex, face.y + i * face.ey);
        if (kind != DUET_CELL_BEYOND && (kind != DUET_CELL_FLUID) != (i > 0)) return true;
    }
    return false;
}

duet_status duet_doubt_walls(duet_pores *pores, duet_error *err) {
    const duet_geometry *geometry = pores->geometry;
    size_t *in_line = duet_allocate(pores->wall_count, sizeof *in_line, "the walls", err);
    if (!in_line) return DUET_E_MEMORY;
    count_faces_in_line(pores, in_line);
    const double grey = geometry->contour->grey_share, pixel = (double)geometry->placement.refine;
    for (size_t i = 0; i < pores->wall_count; i++) {
        duet_pore_wall *wall = &pores->walls[i];
        if (wall->is_exact) continue;
        wall->bias =
            pixel * (grey * GREY_BIAS + (1 - grey) * TWO_LEVEL_BIAS + BIAS_PER_TURN * pixel * wall->turn);
        if (is_beside_thin_part(pores, wall)) wall->bias += pixel * THIN_BIAS * wall->facing;
        wall->scatter = pixel * (grey * GREY_SCATTER * sqrt(pixel) +
                                 (1 - grey) * TWO_LEVEL_SCATTER * sqrt(fmax(pixel, (double)in_line[i])));
    }
    free(in_line);
    return DUET_OK;
}

void duet_sensitivity_add(duet_sensitivity *total, const duet_pore_wall *wall, double rate, double faces) {
    total->bias += faces * rate * wall->bias;
    total->variance += faces * rate * rate * wall->scatter * wall->scatter;
}

double duet_sensitivity_error(duet_sensitivity total) { return fabs(total.bias) + sqrt(total.variance); }

#include "properties/areas.h"

#include "properties/wall_doubt.h"

#include <math.h>

/* A contour cuts across what bends within a pixel. This is the length in doubt, in pixels, at a right angle.
 */
static const double BEND_DOUBT = 0.15;

static double cell_count(const duet_pores *pores) {
    return (double)pores->geometry->nx * (double)pores->geometry->ny;
}

duet_estimate duet_porosity(const duet_pores *pores, unsigned axes) {
    size_t cells = axes ? 0 : pores->geometry->fluid_cells;
    for (size_t cell = 0; axes && cell < pores->geometry->nx * pores->geometry->ny; cell++)
        cells += (pores->spans[cell] & axes) != 0;
    double uncounted = 0, squares = 0; /* of the slivers between the cells' edges and the walls */
    duet_sensitivity total = {0};
    for (const duet_pore_wall *wall = pores->walls; wall != pores->walls + pores->wall_count; wall++) {
        if (axes && !(pores->spans[wall->cell] & axes)) continue;
        const double sliver = wall->facing * wall->facing * (wall->distance - 0.5);
        uncounted += sliver;
        squares += sliver * sliver;
        duet_sensitivity_add(&total, wall, wall->facing, 1);
    }
    const double error = fabs(uncounted) + sqrt(squares) / 2 + duet_sensitivity_error(total);
    return (duet_estimate){(double)cells / cell_count(pores), error / cell_count(pores)};
}

duet_estimate duet_specific_surface(const duet_pores *pores) {
    const duet_geometry *geometry = pores->geometry;
    double length = 0, bends = 0;
    duet_sensitivity total = {0};
    for (const duet_pore_wall *wall = pores->walls; wall != pores->walls + pores->wall_count; wall++) {
        const duet_wall_link face = duet_pore_wall_link(pores, wall);
        length += duet_face_area(geometry, face);
        bends += wall->turn * wall->turn / 2;
        duet_sensitivity_add(&total, wall, wall->turn,
                             1); /* a wall that moves grows by the angle that it turns */
    }
    const double error =
        BEND_DOUBT * (double)geometry->placement.refine * bends + duet_sensitivity_error(total);
    return (duet_estimate){length / cell_count(pores), error / cell_count(pores)};
}

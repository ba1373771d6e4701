/* The cells of a refined image follow its contour. */
#include "geometry/contour.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    size_t *cells;
    size_t count, capacity;
} cell_list;

static bool borders_other_kind(const duet_geometry *pixels, int64_t x, int64_t y) {
    const uint8_t own = pixels->solid[(size_t)y * pixels->nx + (size_t)x];
    for (int i = 0; i < 9; i++)
        if (pixels->solid[duet_nearest_pixel(pixels, x + i % 3 - 1, y + i / 3 - 1)] != own) return true;
    return false;
}

/* Those of a pixel's cells that the contour puts on the other side. */
static duet_status list_misplaced(const duet_geometry *geometry, size_t x, size_t y, cell_list *list,
                                  duet_error *err) {
    const size_t refine = geometry->placement.refine;
    for (size_t j = y * refine; j < (y + 1) * refine; j++) {
        for (size_t i = x * refine; i < (x + 1) * refine; i++) {
            const size_t cell = (geometry->sample_from[1] + j) * geometry->nx + geometry->sample_from[0] + i;
            const double centre[2] = {((double)i + 0.5) / (double)refine, ((double)j + 0.5) / (double)refine};
            if (duet_contour_side(geometry->contour, centre) != (geometry->solid[cell] ? -1 : 1)) continue;
            size_t *cells = duet_grow(list->cells, list->count, &list->capacity, sizeof *cells, err);
            if (!cells) return DUET_E_MEMORY;
            list->cells = cells;
            cells[list->count++] = cell;
        }
    }
    return DUET_OK;
}

/* The connectivity number of Yokoi, Toriwaki & Fukumura (1975), Comput. Graph. Image Process. 4, 63. Where it
 * is 1, changing the cell joins or parts neither fluid nor solid. */
static int connectivity(const duet_geometry *geometry, size_t cell, bool beyond_is_fluid) {
    static const int ROUND[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    bool fluid[8];
    for (int k = 0; k < 8; k++) {
        const size_t next = duet_geometry_neighbour(geometry, cell, ROUND[k][0], ROUND[k][1]);
        fluid[k] = next == SIZE_MAX ? beyond_is_fluid : !geometry->solid[next];
    }
    int number = 0;
    for (int k = 0; k < 8; k += 2) number += fluid[k] && !(fluid[k + 1] && fluid[(k + 2) % 8]);
    return number;
}

/* A throat or a wall may be thinner than a cell, and must then keep one. */
static void change_where_harmless(duet_geometry *geometry, cell_list *list) {
    for (size_t before = SIZE_MAX; list->count < before;) {
        before = list->count;
        list->count = 0;
        for (size_t i = 0; i < before; i++) {
            const size_t cell = list->cells[i];
            if (connectivity(geometry, cell, false) == 1 && connectivity(geometry, cell, true) == 1)
                geometry->solid[cell] = geometry->solid[cell] ? DUET_CELL_FLUID : DUET_CELL_IMAGE_SOLID;
            else
                list->cells[list->count++] = cell;
        }
    }
}

duet_status duet_follow_contour(duet_geometry *geometry, duet_error *err) {
    const duet_geometry *pixels = &geometry->contour->pixels;
    cell_list list = {0};
    duet_status status = DUET_OK;
    for (size_t y = 0; y < pixels->ny; y++)
        for (size_t x = 0; x < pixels->nx && status == DUET_OK; x++)
            if (borders_other_kind(pixels, (int64_t)x, (int64_t)y))
                status = list_misplaced(geometry, x, y, &list, err);
    if (status == DUET_OK) change_where_harmless(geometry, &list);
    free(list.cells);
    return status;
}

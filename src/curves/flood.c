#include "curves/flood.h"

int duet_cells_beside(size_t nx, size_t ny, size_t cell, size_t beside[4]) {
    const size_t x = cell % nx, y = cell / nx;
    int count = 0;
    if (x > 0) beside[count++] = cell - 1;
    if (x + 1 < nx) beside[count++] = cell + 1;
    if (y > 0) beside[count++] = cell - nx;
    if (y + 1 < ny) beside[count++] = cell + nx;
    return count;
}

size_t duet_flood_from(const duet_flood *flood, size_t cell) {
    if (!flood->take(flood->context, cell)) return 0;
    size_t count = 1, beside[4];
    flood->queue[0] = (uint32_t)cell;
    for (size_t done = 0; done < count; done++)
        for (int i = duet_cells_beside(flood->nx, flood->ny, flood->queue[done], beside); i-- > 0;)
            if (flood->take(flood->context, beside[i])) flood->queue[count++] = (uint32_t)beside[i];
    return count;
}

size_t duet_flood_from_column(const duet_flood *flood, size_t x) {
    size_t count = 0;
    for (size_t y = 0; y < flood->ny; y++) count += duet_flood_from(flood, y * flood->nx + x);
    return count;
}

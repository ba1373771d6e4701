/* A stream function is constant on each island of the cells that carry no flow. Islands hold together at
 * corners, just where pores do not. */
#ifndef DUET_PROPERTIES_ISLANDS_H
#define DUET_PROPERTIES_ISLANDS_H

#include "properties/pores.h"

enum { DUET_FIXED_UNKNOWN = -1, DUET_NO_ISLAND = -2 };

/* The stream function rises by a jump from one period to the next, or from one sealed side to the other. Its
 * value is an unknown, or 0 if that is fixed, plus so many jumps along each axis. */
typedef struct {
    int32_t unknown;
    int32_t jumps[2];
} duet_stream_value;

typedef struct {
    const duet_pores *pores;
    unsigned axes;
    duet_stream_value *cells;
    int count;          /* of those whose value is not fixed, which are the first unknowns */
    int32_t winding[2]; /* the periods after which an island meets itself; 0 if none does */
} duet_islands;

/* For flow along the axes whose bits are set: one between sealed sides, or both in a periodic sample. Some
 * pore must span one. The caller frees out->cells, whatever the status. */
duet_status duet_islands_find(const duet_pores *pores, unsigned axes, duet_islands *out, duet_error *err);

/* The rare part of duet_island_at. */
duet_stream_value duet_island_beyond(const duet_islands *islands, int64_t x, int64_t y);

/* The cell may lie in another period, or past a side. */
static inline duet_stream_value duet_island_at(const duet_islands *islands, int64_t x, int64_t y) {
    const duet_geometry *geometry = islands->pores->geometry;
    const bool inside = (size_t)x < geometry->nx && (size_t)y < geometry->ny;
    return inside ? islands->cells[(size_t)y * geometry->nx + (size_t)x] : duet_island_beyond(islands, x, y);
}

#endif

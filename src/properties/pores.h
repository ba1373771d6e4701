/* The pore space of a geometry: its regions and its walls. Lengths in this folder are in cells. */
#ifndef DUET_PROPERTIES_PORES_H
#define DUET_PROPERTIES_PORES_H

#include "geometry/regions.h"
#include "geometry/surface.h"

/* Way 2 a goes up axis a, and way 2 a + 1 goes down it. */
enum { DUET_WAYS = 4 };
static inline int duet_way_step(int way, int axis) { return way / 2 != axis ? 0 : way % 2 ? -1 : 1; }

/* Where the link from a fluid cell to a solid one meets the surface. */
typedef struct {
    size_t cell;
    int way;
    double distance; /* from the centre that the link leaves */
    double
        facing; /* the cosine between link and normal, which is also the length of wall that it stands for */
    bool is_exact; /* a shape's, a side's or a square pixel's */
    double
        turn; /* of the normal from this face to the next, as the chord between the two; 0 if it is exact */
    double bias, scatter; /* how far it may be out of place: as all walls are, and by itself */
} duet_pore_wall;

typedef struct {
    const duet_geometry *geometry;
    uint8_t *spans;        /* of each cell: bit a is set if its region spans axis a */
    duet_pore_wall *walls; /* by cell, then by way; the sample's sides are left out */
    size_t wall_count;
} duet_pores;

/* Release *out whatever the status. */
duet_status duet_pores_find(const duet_geometry *geometry, duet_pores *out, duet_error *err);
void duet_pores_free(duet_pores *pores);

/* The wall on that way from that cell, or NULL. */
const duet_pore_wall *duet_pore_wall_at(const duet_pores *pores, size_t cell, int way);
duet_wall_link duet_pore_wall_link(const duet_pores *pores, const duet_pore_wall *wall);

#endif

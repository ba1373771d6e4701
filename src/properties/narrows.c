#include "properties/narrows.h"

#include <math.h>

typedef struct {
    duet_stream_value own, other;
    double width; /* infinite if no other island is near */
} throat;

static bool is_other_island(duet_stream_value own, duet_stream_value value) {
    return value.unknown != DUET_NO_ISLAND &&
           (value.unknown != own.unknown || value.jumps[0] != own.jumps[0] || value.jumps[1] != own.jumps[1]);
}

/* Looks from a face's solid cell into the half plane before it. */
static throat throat_at(const duet_islands *islands, duet_wall_link face, int reach) {
    const int64_t x = face.x + face.ex, y = face.y + face.ey;
    throat found = {duet_island_at(islands, x, y), .width = INFINITY};
    for (int out = 1; out <= reach; out++) {
        for (int along = -reach; along <= reach; along++) {
            const duet_stream_value value = duet_island_at(islands, x - out * face.ex + along * face.ey,
                                                           y - out * face.ey + along * face.ex);
            if (!is_other_island(found.own, value)) continue;
            const double width = sqrt(out * out + along * along) - 1;
            if (width >= fmin(found.width, reach)) continue;
            found.other = value;
            found.width = width;
        }
    }
    return found;
}

static double flow_through(const duet_stream *stream, throat t) {
    return duet_stream_at(stream, t.other) - duet_stream_at(stream, t.own);
}

double duet_narrow_dissipation(const duet_transport *transport, const duet_stream *a, const duet_stream *b) {
    const duet_islands *islands = a->grid->islands;
    const duet_pores *pores = islands->pores;
    double sum = 0;
    for (size_t i = 0; i < pores->wall_count && a->grid->spacing > 1; i++) {
        const duet_pore_wall *wall = &pores->walls[i];
        if (!(pores->spans[wall->cell] & islands->axes)) continue;
        const throat t = throat_at(islands, duet_pore_wall_link(pores, wall), a->grid->spacing + 1);
        if (isinf(t.width)) continue;
        const double length = wall->facing / 2; /* a throat has two walls */
        sum += length * transport->slit_resistance(t.width) * flow_through(a, t) * flow_through(b, t);
    }
    return sum;
}

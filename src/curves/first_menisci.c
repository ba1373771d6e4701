/* The first menisci follow the outline of the invader's cells from wall to wall. */
#include "curves/front.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    duet_front *front;
    duet_geometry invader; /* in which all other cells are solid */
    int32_t *pockets;      /* of each cell; 1 is that of the reservoir */
    int32_t pocket_count;
} outline;

static bool take_into_pocket(void *context, size_t cell) {
    const outline *o = context;
    if (o->invader.solid[cell] || o->pockets[cell]) return false;
    o->pockets[cell] = o->pocket_count + 1;
    return true;
}

static void number_pockets(outline *o) {
    const size_t nx = o->invader.nx, cells = nx * o->invader.ny;
    for (size_t cell = 0; cell < cells; cell++)
        o->invader.solid[cell] = o->front->invasion->levels[cell] != DUET_HELD_AT_START;
    const duet_flood flood = {nx, o->invader.ny, o->front->queue, take_into_pocket, o};
    duet_flood_from_column(&flood, duet_column_at(nx, o->front->invasion->entrance));
    o->pocket_count++;
    for (size_t cell = 0; cell < cells; cell++) o->pocket_count += duet_flood_from(&flood, cell) > 0;
}

static bool is_wall(const outline *o, duet_wall_link face) {
    return duet_is_blocked(o->front->shore->geometry, face.x + face.ex, face.y + face.ey);
}

static duet_wall_link face_after(const outline *o, duet_wall_link face, int count) {
    while (count-- > 0) face = duet_next_face(&o->invader, face, 1);
    return face;
}

static duet_status trace_from(const outline *o, int32_t point, int32_t pocket, duet_error *err) {
    const duet_shore *shore = o->front->shore;
    const duet_wall_link first = duet_shore_face(shore, point);
    duet_wall_link last = face_after(o, first, 1);
    int length = 0;
    for (; !is_wall(o, last); length++) last = face_after(o, last, 1);
    if (length == 0) return DUET_OK;
    DUET_TRY(duet_front_reserve(o->front, err));
    duet_meniscus *meniscus = duet_front_add(o->front, point, duet_shore_point_of(shore, last));
    const duet_wall_link half = face_after(o, first, (length + 1) / 2);
    const duet_xy middle = {(double)half.x + 0.5 + 0.5 * half.ex, (double)half.y + 0.5 + 0.5 * half.ey};
    duet_shape_meniscus(o->front, meniscus, duet_bulge_through(&meniscus->arc, middle));
    meniscus->state = pocket == 1 ? DUET_MOVING : DUET_ASLEEP;
    meniscus->pocket = pocket;
    duet_note_passage(o->front, meniscus);
    return DUET_OK;
}

static duet_status trace_all(const outline *o, duet_error *err) {
    duet_front *front = o->front;
    const duet_shore *shore = front->shore;
    for (int32_t point = 0; point < shore->face_count; point++) {
        const duet_wall_link face = duet_shore_face(shore, point);
        const int32_t pocket = o->pockets[duet_geometry_index(&o->invader, face.x, face.y)];
        front->is_open[point] = !pocket;
        if (pocket) DUET_TRY(trace_from(o, point, pocket, err));
    }
    for (int32_t corner = shore->face_count; corner < shore->count; corner++) {
        const int32_t before = shore->points[corner].next[1];
        front->is_open[corner] = front->is_open[before] || front->holders[before][0] != DUET_NOBODY;
    }
    return DUET_OK;
}

duet_status duet_find_first_menisci(duet_front *front, duet_error *err) {
    const char *purpose = "the first menisci";
    const size_t nx = front->shore->geometry->nx, ny = front->shore->geometry->ny;
    outline o = {front,
                 {.nx = nx, .ny = ny, .solid = duet_allocate(nx, ny, purpose, err)},
                 .pockets = duet_allocate(nx * ny, sizeof *o.pockets, purpose, err)};
    duet_status status = DUET_E_MEMORY;
    if (o.invader.solid && o.pockets) {
        number_pockets(&o);
        status = trace_all(&o, err);
    }
    free(o.invader.solid);
    free(o.pockets);
    return status;
}

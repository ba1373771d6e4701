#include "curves/shore.h"

#include "base/memory.h"
#include "curves/smoothing.h"
#include "properties/pores.h"

#include <stdlib.h>

#define PURPOSE "the walls"

static duet_wall_link face_of(const duet_geometry *geometry, size_t key) {
    const size_t cell = key / DUET_WAYS;
    const int way = (int)(key % DUET_WAYS);
    return (duet_wall_link){(int64_t)(cell % geometry->nx), (int64_t)(cell / geometry->nx),
                            duet_way_step(way, 0), duet_way_step(way, 1)};
}

duet_wall_link duet_shore_face(const duet_shore *shore, int32_t point) {
    return face_of(shore->geometry, shore->face_keys[point]);
}

static int by_key(const void *a, const void *b) {
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

int32_t duet_shore_point_of(const duet_shore *shore, duet_wall_link face) {
    const size_t key = duet_geometry_index(shore->geometry, face.x, face.y) * DUET_WAYS +
                       (size_t)(face.ex ? face.ex < 0 : 2 + (face.ey < 0));
    const size_t *found = bsearch(&key, shore->face_keys, (size_t)shore->face_count, sizeof key, by_key);
    return (int32_t)(found - shore->face_keys);
}

static duet_status list_faces(duet_shore *shore, duet_error *err) {
    const duet_geometry *geometry = shore->geometry;
    size_t capacity = 0;
    for (size_t key = 0; key < geometry->nx * geometry->ny * DUET_WAYS; key++) {
        if (geometry->solid[key / DUET_WAYS]) continue;
        const duet_wall_link face = face_of(geometry, key);
        if (!duet_is_blocked(geometry, face.x + face.ex, face.y + face.ey)) continue;
        size_t *keys = duet_grow(shore->face_keys, (size_t)shore->face_count, &capacity, sizeof key, err);
        if (!keys) return DUET_E_MEMORY;
        shore->face_keys = keys;
        keys[shore->face_count++] = key;
    }
    return DUET_OK;
}

static void set_normal(duet_shore_point *point, duet_xy normal) {
    point->normal = duet_xy_moved((duet_xy){0}, normal, 1 / fmax(duet_xy_length(normal), 1e-9));
    point->along[0] = (duet_xy){point->normal.y, -point->normal.x};
    point->along[1] = (duet_xy){-point->normal.y, point->normal.x};
}

static void join(duet_shore *shore, int32_t first, int32_t second) {
    shore->points[first].next[0] = second;
    shore->points[second].next[1] = first;
}

static int32_t add_corner(duet_shore *shore, duet_xy centre, const duet_junction *junction) {
    shore->points[shore->count] = (duet_shore_point){
        {centre.x + junction->on_surface[0], centre.y + junction->on_surface[1]}, .side = DUET_SIDES};
    return shore->count++;
}

static void place_point(duet_shore *shore, int32_t index) {
    const duet_wall_link face = duet_shore_face(shore, index);
    const duet_junction junction = duet_junction_after(shore->geometry, face, 1);
    const duet_crossing *own = &junction.crossings[0];
    const duet_xy centre = {(double)face.x + 0.5, (double)face.y + 0.5};
    duet_shore_point *point = &shore->points[index];
    point->at = duet_xy_moved(centre, (duet_xy){face.ex, face.ey}, fmax(own->fraction, 0.01));
    point->side = (int8_t)(own->shape != DUET_ON_SIDE ? DUET_SIDES
                           : face.ex                  ? DUET_LEFT + (face.ex > 0)
                                                      : DUET_BOTTOM + (face.ey > 0));
    set_normal(point, (duet_xy){own->normal[0], own->normal[1]});
    const int32_t last = junction.is_corner ? add_corner(shore, centre, &junction) : index;
    if (last != index) join(shore, index, last);
    join(shore, last, duet_shore_point_of(shore, duet_next_face(shore->geometry, face, 1)));
    point->is_drawn = own->shape == DUET_ON_IMAGE;
}

static duet_status smooth(duet_shore *shore, duet_error *err) {
    duet_shore_point *points = shore->points;
    duet_wall_place *places = duet_allocate((size_t)shore->face_count, sizeof *places, PURPOSE, err);
    if (!places) return DUET_E_MEMORY;
    for (int32_t i = 0; i < shore->face_count; i++)
        if (points[i].is_drawn) places[i] = duet_smoothed_place(shore, i);
    for (int32_t i = 0; i < shore->face_count; i++) {
        if (!points[i].is_drawn) continue;
        points[i].at = places[i].at;
        set_normal(&points[i], places[i].normal);
    }
    free(places);
    return DUET_OK;
}

static duet_status place_points(duet_shore *shore, duet_error *err) {
    duet_shore_point *points = duet_allocate(2 * (size_t)shore->face_count, sizeof *points, PURPOSE, err);
    if (!(shore->points = points)) return DUET_E_MEMORY;
    shore->count = shore->face_count;
    for (int32_t i = 0; i < shore->face_count; i++) place_point(shore, i);
    DUET_TRY(smooth(shore, err));
    for (duet_shore_point *corner = points + shore->face_count; corner != points + shore->count; corner++) {
        set_normal(corner, duet_xy_moved(points[corner->next[0]].normal, points[corner->next[1]].normal, 1));
        for (int way = 0; way < 2; way++) corner->along[way] = points[corner->next[way]].along[way];
    }
    return DUET_OK;
}

size_t duet_shore_bin(const duet_shore *shore, duet_xy at) {
    const size_t x = (size_t)fmin(fmax(at.x, 0), (double)shore->geometry->nx - 1),
                 y = (size_t)fmin(fmax(at.y, 0), (double)shore->geometry->ny - 1);
    return y / DUET_SHORE_BIN * shore->bin_columns + x / DUET_SHORE_BIN;
}

/* Counts each bin's points, or else lists them from the bin's end down. */
static void visit_bins(duet_shore *shore) {
    for (int32_t i = 0; i < shore->count; i++) {
        const duet_xy at = shore->points[i].at, margin = {DUET_SHORE_MARGIN, DUET_SHORE_MARGIN};
        const size_t first = duet_shore_bin(shore, duet_xy_minus(at, margin)),
                     last = duet_shore_bin(shore, duet_xy_moved(at, margin, 1)),
                     width = (last - first) % shore->bin_columns;
        for (size_t row = first; row <= last; row += shore->bin_columns) {
            for (size_t bin = row; bin <= row + width; bin++) {
                if (shore->binned)
                    shore->binned[--shore->bin_starts[bin]] = i;
                else
                    shore->bin_starts[bin]++;
            }
        }
    }
}

static duet_status fill_bins(duet_shore *shore, duet_error *err) {
    shore->bin_columns = duet_divide_up(shore->geometry->nx, DUET_SHORE_BIN);
    shore->bin_count = shore->bin_columns * duet_divide_up(shore->geometry->ny, DUET_SHORE_BIN);
    shore->bin_starts = duet_allocate(shore->bin_count + 1, sizeof *shore->bin_starts, PURPOSE, err);
    if (!shore->bin_starts) return DUET_E_MEMORY;
    visit_bins(shore);
    for (size_t bin = 0; bin < shore->bin_count; bin++) shore->bin_starts[bin + 1] += shore->bin_starts[bin];
    shore->binned = duet_allocate(shore->bin_starts[shore->bin_count], sizeof *shore->binned, PURPOSE, err);
    if (!shore->binned) return DUET_E_MEMORY;
    visit_bins(shore);
    return DUET_OK;
}

duet_status duet_shore_trace(const duet_geometry *geometry, duet_shore *out, duet_error *err) {
    *out = (duet_shore){.geometry = geometry};
    DUET_TRY(list_faces(out, err));
    DUET_TRY(place_points(out, err));
    return fill_bins(out, err);
}

void duet_shore_free(duet_shore *shore) {
    free(shore->points);
    free(shore->face_keys);
    free(shore->bin_starts);
    free(shore->binned);
    *shore = (duet_shore){0};
}

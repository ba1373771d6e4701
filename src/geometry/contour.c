/* Follows the staircase of an image, and decides where the contour cuts each step. */
#include "geometry/contour.h"

#include "base/memory.h"
#include "geometry/contour_fit.h"
#include "geometry/surface.h"

#include <math.h>
#include <stdlib.h>

/* A pixel's centre stays on its own side. */
static const double FARTHEST_CUT = 0.48;

/* A level is partial if it is this share of the contrast short of the next pixel's; less may be noise. */
static const double LEAST_RAMP = 0.1;
enum { RAMP_REACH = 2 };

typedef struct {
    duet_contour *contour;
    const float *levels;
    uint8_t *listed; /* a bit for each face of a pixel */
    duet_pixel_face *faces;
    duet_face_chain *chains; /* which get their faces once those stop moving */
    size_t face_count, face_capacity, chain_count, chain_capacity;
} tracing;

static size_t pixel_of(const tracing *t, duet_wall_link face) {
    return duet_geometry_index(&t->contour->pixels, face.x, face.y);
}

static unsigned bit_of(duet_wall_link face) { return 1U << (face.ex ? 1 + face.ex : 2 + face.ey); }

static bool faces_solid(const tracing *t, duet_wall_link face) {
    return duet_geometry_cell(&t->contour->pixels, face.x + face.ex, face.y + face.ey) > 0;
}

static bool is_same_face(const tracing *t, duet_wall_link a, duet_wall_link b) {
    return bit_of(a) == bit_of(b) && pixel_of(t, a) == pixel_of(t, b);
}

/* Goes back to a side of the image, or else round to a turn. */
static duet_wall_link first_face(const tracing *t, duet_wall_link start, bool *is_closed) {
    duet_wall_link face = start, after_turn = start;
    do {
        const duet_wall_link earlier = duet_next_face(&t->contour->pixels, face, -1);
        if (!(*is_closed = faces_solid(t, earlier))) return face;
        if (bit_of(earlier) != bit_of(face)) after_turn = face;
        face = earlier;
    } while (!is_same_face(t, face, start));
    return after_turn;
}

static duet_status list_chain(tracing *t, duet_wall_link start, duet_error *err) {
    duet_face_chain chain = {0};
    for (duet_wall_link face = first_face(t, start, &chain.is_closed);
         faces_solid(t, face) && !(t->listed[pixel_of(t, face)] & bit_of(face));
         face = duet_next_face(&t->contour->pixels, face, 1), chain.count++) {
        duet_pixel_face *faces = duet_grow(t->faces, t->face_count, &t->face_capacity, sizeof *faces, err);
        if (!faces) return DUET_E_MEMORY;
        t->faces = faces;
        faces[t->face_count++] =
            (duet_pixel_face){pixel_of(t, face), .ex = (int8_t)face.ex, .ey = (int8_t)face.ey};
        t->listed[pixel_of(t, face)] |= bit_of(face);
    }
    duet_face_chain *chains = duet_grow(t->chains, t->chain_count, &t->chain_capacity, sizeof *chains, err);
    if (!chains) return DUET_E_MEMORY;
    t->chains = chains;
    chains[t->chain_count++] = chain;
    return DUET_OK;
}

/* Every chain has a face between two neighbours in a row or in a column. */
static duet_status list_chains(tracing *t, duet_error *err) {
    const duet_geometry *pixels = &t->contour->pixels;
    for (int64_t y = 0; y < (int64_t)pixels->ny; y++) {
        const uint8_t *row = pixels->solid + (size_t)y * pixels->nx,
                      *above = pixels->solid + duet_nearest_pixel(pixels, 0, y + 1);
        for (int64_t x = 0; x < (int64_t)pixels->nx; x++) {
            const uint8_t next[2] = {
                x + 1 < (int64_t)pixels->nx ? row[x + 1] : row[pixels->periodic[0] ? 0 : x], above[x]};
            for (int axis = 0; axis < 2; axis++) {
                if (next[axis] == row[x]) continue;
                const duet_wall_link face = row[x] ? (duet_wall_link){x + !axis, y + axis, -!axis, -axis}
                                                   : (duet_wall_link){x, y, !axis, axis};
                if (!(t->listed[pixel_of(t, face)] & bit_of(face))) DUET_TRY(list_chain(t, face, err));
            }
        }
    }
    for (size_t i = 0, first = 0; i < t->chain_count; first += (size_t)t->chains[i++].count)
        t->chains[i].faces = t->faces + first;
    return DUET_OK;
}

static size_t pixel_beside(const duet_contour *contour, const duet_pixel_face *face, int dx, int dy) {
    const size_t nx = contour->pixels.nx;
    return duet_nearest_pixel(&contour->pixels, (int64_t)(face->pixel % nx) + dx,
                              (int64_t)(face->pixel / nx) + dy);
}

/* The levels of two pixels on each side of a face, made to fall all the way. */
typedef struct {
    double outer, fluid, solid, inner;
} profile;

static profile profile_across(const tracing *t, const duet_pixel_face *face) {
    double levels[4];
    for (int i = 0; i < 4; i++)
        levels[i] = t->levels[pixel_beside(t->contour, face, (i - 1) * face->ex, (i - 1) * face->ey)];
    return (profile){fmax(levels[0], levels[1]), levels[1], levels[2], fmin(levels[2], levels[3])};
}

static bool is_near_ramp(const tracing *t, const duet_face_chain *chain, ptrdiff_t i) {
    for (ptrdiff_t j = i - RAMP_REACH; t->levels && j <= i + RAMP_REACH; j++) {
        if (!duet_face_at(chain, j)) continue;
        const profile p = profile_across(t, duet_face_at(chain, j));
        if (fmax(p.outer - p.fluid, p.solid - p.inner) > LEAST_RAMP * (p.outer - p.inner)) return true;
    }
    return false;
}

/* The two pixels' shares of fluid add up to the place of a sharp edge. The second term moves that to the
 * threshold, which makes it the linear interpolation of a blurred one. */
static double cut_by_levels(profile p) {
    if (p.outer == p.fluid && p.solid == p.inner) return 0;
    return (p.fluid + p.solid - 2 * p.inner) / (p.outer - p.inner) - 1 +
           (p.outer + p.inner) / (2 * (p.fluid - p.solid));
}

/* Returns how many cuts the levels placed. */
static size_t cut_chain(const tracing *t, const duet_face_chain *chain) {
    duet_find_corners(chain);
    size_t by_levels = 0;
    for (ptrdiff_t i = 0; i < chain->count; i++) {
        const duet_pixel_face *face = &chain->faces[i];
        const bool is_grey = is_near_ramp(t, chain, i);
        by_levels += is_grey;
        const double cut = is_grey ? cut_by_levels(profile_across(t, face)) : duet_fit_wall(chain, i);
        const size_t lower = pixel_beside(t->contour, face, -(face->ex < 0), -(face->ey < 0));
        t->contour->cuts[lower][face->ey != 0] = (int16_t)lround(
            (face->ex + face->ey) * fmin(fmax(cut, -FARTHEST_CUT), FARTHEST_CUT) * DUET_CUT_STEPS);
    }
    return by_levels;
}

static void mark_corners(const tracing *t) {
    for (const duet_pixel_face *face = t->faces; face != t->faces + t->face_count; face++)
        if (face->has_corner)
            t->contour->corners[pixel_beside(t->contour, face, -(face->ex - face->ey < 0),
                                             -(face->ey + face->ex < 0))] = true;
}

duet_status duet_contour_trace(duet_contour *contour, const float *levels, duet_error *err) {
    const size_t count = contour->pixels.nx * contour->pixels.ny;
    const char *what = "the image's contour";
    tracing t = {contour, levels, .listed = duet_allocate(count, 1, what, err)};
    contour->cuts = duet_allocate(count, sizeof *contour->cuts, what, err);
    contour->corners = duet_allocate(count, sizeof *contour->corners, what, err);
    const duet_status status =
        t.listed && contour->cuts && contour->corners ? list_chains(&t, err) : DUET_E_MEMORY;
    if (status == DUET_OK && t.faces) {
        size_t by_levels = 0;
#pragma omp parallel for schedule(dynamic, 4) reduction(+ : by_levels) if (t.face_count > 1 << 14)
        for (size_t i = 0; i < t.chain_count; i++) by_levels += cut_chain(&t, &t.chains[i]);
        contour->grey_share = (double)by_levels / (double)t.face_count;
        mark_corners(&t);
    }
    free(t.listed);
    free(t.faces);
    free(t.chains);
    return status;
}

void duet_contour_free(duet_contour *contour) {
    if (!contour) return;
    free(contour->pixels.solid);
    free(contour->cuts);
    free(contour->corners);
    free(contour);
}

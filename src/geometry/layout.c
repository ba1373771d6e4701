#include "geometry/layout.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>

#define LONGEST_SIDE ((size_t)1 << 30)

static duet_status place_image(const duet_case *spec, const size_t image_size[2], duet_placement *placement,
                               duet_error *err) {
    const uint64_t whole[4] = {0, 0, image_size[0], image_size[1]};
    const uint64_t *crop = duet_case_has(spec, "geometry.crop") ? spec->geometry.crop : whole;
    for (int axis = 0; axis < 2; axis++) {
        const uint64_t from = crop[axis], size = crop[2 + axis];
        if (size == 0 || from >= image_size[axis] || size > image_size[axis] - from)
            return duet_fail(err, DUET_E_INPUT,
                             "%s: geometry.crop = [%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64
                             "] is empty or leaves the image, which is %zu x %zu pixels. Give [x, y, width, "
                             "height], counted from 0 at the top left.",
                             duet_case_where(spec, "geometry.crop"), crop[0], crop[1], crop[2], crop[3],
                             image_size[0], image_size[1]);
        placement->image_size[axis] = image_size[axis];
        placement->crop_from[axis] = from;
        placement->crop_size[axis] = size;
    }
    placement->refine = spec->geometry.refine;
    return DUET_OK;
}

/* A double, so that no product can overflow; it is exact for every size that is accepted. */
static double sample_side(const duet_case *spec, const duet_placement *placement, int axis) {
    if (!spec->geometry.image) return (double)spec->lattice.size[axis];
    const duet_mirror mirror = spec->geometry.mirror;
    const bool mirrored = mirror == DUET_MIRROR_XY || mirror == (axis == 0 ? DUET_MIRROR_X : DUET_MIRROR_Y);
    return (double)placement->crop_size[axis] * (double)placement->refine * (mirrored ? 2 : 1);
}

static duet_status check_size(const duet_case *spec, const double side[2], duet_error *err) {
    const char *where = duet_case_where(spec, spec->geometry.image ? "geometry.image" : "lattice.size");
    const char *cure = spec->geometry.image ? "Use geometry.crop, or lower geometry.refine or geometry.pad."
                                            : "Lower lattice.size or geometry.pad.";
    if (side[0] > (double)LONGEST_SIDE || side[1] > (double)LONGEST_SIDE)
        return duet_fail(err, DUET_E_INPUT,
                         "%s: the lattice would be %.0f x %.0f cells; a side can have at most %zu. %s", where,
                         side[0], side[1], LONGEST_SIDE, cure);
    const double available = (double)duet_memory_available();
    if (side[0] * side[1] > available)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: the lattice would be %.0f x %.0f cells; its solid mask alone needs %s of memory, "
            "and %s is free. %s",
            where, side[0], side[1], duet_byte_count(side[0] * side[1]).text, duet_byte_count(available).text,
            cure);
    const uint64_t *given = spec->lattice.size;
    if (spec->geometry.image && duet_case_has(spec, "lattice.size") &&
        ((double)given[0] != side[0] || (double)given[1] != side[1]))
        return duet_fail(err, DUET_E_INPUT,
                         "%s: lattice.size = [%" PRIu64 ", %" PRIu64
                         "], but the image gives %.0f x %.0f cells "
                         "after crop, refine, mirror and pad. Leave lattice.size out, or make it agree.",
                         duet_case_where(spec, "lattice.size"), given[0], given[1], side[0], side[1]);
    return DUET_OK;
}

duet_status duet_layout_plan(const duet_case *spec, const size_t image_size[2], duet_geometry *geometry,
                             duet_error *err) {
    geometry->placement.refine = 1;
    if (image_size) DUET_TRY(place_image(spec, image_size, &geometry->placement, err));
    const uint64_t *pad = spec->geometry.pad;
    const uint64_t before[2] = {pad[DUET_LEFT], pad[DUET_BOTTOM]},
                   after[2] = {pad[DUET_RIGHT], pad[DUET_TOP]};
    double side[2];
    for (int axis = 0; axis < 2; axis++)
        side[axis] =
            (double)before[axis] + sample_side(spec, &geometry->placement, axis) + (double)after[axis];
    DUET_TRY(check_size(spec, side, err));

    geometry->nx = (size_t)side[0];
    geometry->ny = (size_t)side[1];
    geometry->dx = spec->lattice.dx;
    for (int axis = 0; axis < 2; axis++) {
        geometry->periodic[axis] = spec->sides[axis == 0 ? DUET_LEFT : DUET_BOTTOM].periodic;
        geometry->sample_from[axis] = before[axis];
        geometry->sample_to[axis] = (size_t)side[axis] - after[axis];
    }
    return DUET_OK;
}

size_t duet_layout_pixel(const duet_geometry *geometry, int axis, size_t cell) {
    const duet_placement *placement = &geometry->placement;
    const size_t from = geometry->sample_from[axis], size = placement->crop_size[axis];
    const size_t nearest = duet_size_min(duet_size_max(cell, from), geometry->sample_to[axis] - 1);
    size_t pixel = (nearest - from) / placement->refine;
    if (pixel >= size) pixel = 2 * size - 1 - pixel; /* in the reflection */
    return placement->crop_from[axis] + (axis == 0 ? pixel : size - 1 - pixel);
}

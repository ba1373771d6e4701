#include "post/palette.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>

enum { ALL_COLOURS = 1 << 24, GREYS = 16, BLEND_SHADES = 24, BLEND_STEPS = 4 };

static void add(duet_palette *palette, duet_colour colour) {
    palette->colours[palette->count++] = duet_colour_packed(colour);
}

/* From one end of the bar to the other, which may be only part of the map. */
static void add_shades(duet_palette *palette, const duet_colour_scale *scale, size_t count, double solid) {
    for (size_t i = 0; i < count; i++) {
        const duet_colour shade = duet_colour_of(scale, duet_colour_bar_value(scale, i / (count - 1.0)));
        add(palette, duet_colour_mixed(shade, duet_solid_colour, solid));
    }
}

duet_status duet_palette_create(const duet_colour_scale *scale, bool blends, duet_palette *out,
                                duet_error *err) {
    *out = (duet_palette){.known = duet_allocate(ALL_COLOURS, 1, "a palette", err)};
    add(out, duet_solid_colour);
    add(out, duet_invalid_colour);
    for (int i = 0; i < GREYS; i++) add(out, duet_colour_mixed(duet_paper, duet_ink, i / (GREYS - 1.0)));
    for (int step = 1; blends && step < BLEND_STEPS; step++)
        add_shades(out, scale, BLEND_SHADES, (double)step / BLEND_STEPS);
    add_shades(out, scale, DUET_PALETTE_SIZE - out->count, 0);
    return out->known ? DUET_OK : DUET_E_MEMORY;
}

void duet_palette_free(duet_palette *palette) {
    free(palette->known);
    palette->known = NULL;
}

static int squared_distance(uint32_t a, uint32_t b) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int difference = (int)(a >> shift & 255) - (int)(b >> shift & 255);
        sum += difference * difference;
    }
    return sum;
}

uint8_t duet_palette_nearest(duet_palette *palette, uint32_t colour) {
    uint8_t *known = &palette->known[colour % ALL_COLOURS];
    if (*known) return *known - 1;
    int least = INT_MAX;
    for (size_t i = 0; i < palette->count; i++) {
        const int distance = squared_distance(colour, palette->colours[i]);
        if (distance >= least) continue;
        least = distance;
        *known = (uint8_t)(i + 1);
    }
    return *known - 1;
}

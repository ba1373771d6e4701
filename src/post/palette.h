/* The colours of a GIF, chosen from its colour bar so that they are the same in every frame. */
#ifndef DUET_POST_PALETTE_H
#define DUET_POST_PALETTE_H

#include "base/error.h"
#include "post/colour.h"

#include <stdint.h>

enum { DUET_PALETTE_SIZE = 255 }; /* a GIF's last index is left to mean "unchanged" */

/* Colours are 0xRRGGBB. */
typedef struct {
    uint32_t colours[DUET_PALETTE_SIZE];
    size_t count;
    uint8_t *known; /* by colour: 1 + the nearest index, once it has been asked for */
} duet_palette;

/* With `blends`, some of the colours go to pixels that are partly solid. Free *out whatever the status. */
duet_status duet_palette_create(const duet_colour_scale *scale, bool blends, duet_palette *out,
                                duet_error *err);
void duet_palette_free(duet_palette *palette);

uint8_t duet_palette_nearest(duet_palette *palette, uint32_t colour);

#endif

/* Writes a looping GIF through giflib, a frame at a time. */
#ifndef DUET_POST_GIF_H
#define DUET_POST_GIF_H

#include "post/palette.h"

#include <cairo.h>
#include <stdio.h>

/* Starts with the first four members set, and the others zero. */
typedef struct {
    FILE *stream;
    const char *path; /* for messages */
    duet_palette *palette;
    double frames_a_second;
    struct GifFileType *encoder;
    uint8_t *shown, *row; /* the last frame's indices, and those of a row on its way out */
} duet_gif;

/* The images are cairo's RGB24, all of one size. */
duet_status duet_gif_add(duet_gif *gif, cairo_surface_t *image, duet_error *err);

/* Ends the file and releases all but the stream and the palette. Passes on an earlier failure. */
duet_status duet_gif_finish(duet_gif *gif, duet_status earlier, duet_error *err);

#endif

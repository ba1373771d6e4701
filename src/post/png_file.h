#ifndef DUET_POST_PNG_FILE_H
#define DUET_POST_PNG_FILE_H

#include "base/text.h"

#include <cairo.h>

/* Appends the PNG file of an RGB24 image. */
duet_status duet_png_encode(cairo_surface_t *image, duet_text *file, duet_error *err);

#endif

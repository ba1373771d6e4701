/* A drawing in the house style, recorded by cairo for any format. Coordinates are pixels from the top left.
 */
#ifndef DUET_POST_CANVAS_H
#define DUET_POST_CANVAS_H

#include "base/text.h"
#include "post/colour.h"

#include <cairo.h>

enum { DUET_TEXT_SIZE = 22, DUET_LINE_WIDTH = 2 };

typedef struct {
    double x, y, width, height;
} duet_box;

/* All zero is plain text that starts at its anchor. Text is always centred on the anchor across its line. */
typedef struct {
    double align;     /* the share of the text that comes before the anchor: 0.5 centres it */
    double size;      /* 0 for DUET_TEXT_SIZE */
    double max_width; /* longer text shrinks; 0 for no limit */
    bool bold, upward;
    bool halo; /* a rim of paper, for text over a picture */
} duet_text_style;

/* Blank paper, for cairo_destroy. Cairo remembers any failure, so only the output needs checking. */
cairo_t *duet_canvas_create(double width, double height);
duet_box duet_canvas_extent(cairo_t *canvas);

typedef enum { DUET_PNG, DUET_PDF, DUET_SVG, DUET_GIF, DUET_NO_FORMAT } duet_picture_format;
duet_picture_format duet_picture_format_of(const char *path);

/* As PDF or SVG if the name says so; otherwise as PNG, with `scale` times as many pixels each way. */
duet_status duet_canvas_save(cairo_t *canvas, double scale, const char *path, duet_error *err);
duet_status duet_canvas_png(cairo_t *canvas, double scale, duet_text *file, duet_error *err);

/* An RGB24 image. Give *out to cairo_surface_destroy whatever the status. */
duet_status duet_canvas_pixels(cairo_t *canvas, double scale, cairo_surface_t **out, duet_error *err);

void duet_canvas_colour(cairo_t *canvas, duet_colour colour);
void duet_canvas_fill(cairo_t *canvas, duet_box box, duet_colour colour);

/* Stretches pixels (premultiplied 0xAARRGGBB, the top row first) over the box, without smoothing them. */
void duet_canvas_fill_with_pixels(cairo_t *canvas, duet_box box, const uint32_t *pixels, size_t width,
                                  size_t height);

/* Strokes in ink. A frame lies just outside its box, so that it hides no data. */
void duet_canvas_line(cairo_t *canvas, double x0, double y0, double x1, double y1);
void duet_canvas_frame(cairo_t *canvas, duet_box box);

/* Text that is not UTF-8, as a file's name may be, is drawn with '?' for its bytes beyond ASCII. */
void duet_canvas_text(cairo_t *canvas, double x, double y, const char *text, duet_text_style style);
double duet_canvas_text_width(cairo_t *canvas, const char *text); /* of plain UTF-8 text */

static inline duet_box duet_box_grown(duet_box box, double margin) {
    return (duet_box){box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

#endif

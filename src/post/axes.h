/* The frame, ticks and captions around a panel, and the colour bar beside it. */
#ifndef DUET_POST_AXES_H
#define DUET_POST_AXES_H

#include "post/canvas.h"
#include "post/ticks.h"
#include "post/view.h"

typedef struct {
    duet_box box;
    duet_axis x, y;
    bool chart; /* has grid lines, and its axes have unrelated scales */
} duet_axes;

/* Axes over cells of a lattice, in metres or in cells. */
duet_axes duet_lattice_axes(duet_box panel, duet_window window, double dx, bool si);

/* Where a value lies on the canvas. */
double duet_axes_x(const duet_axes *axes, double x);
double duet_axes_y(const duet_axes *axes, double y);

/* The ticks stand `gap` pixels off the frame, which leaves room for marks along the sides. */
void duet_draw_axes(cairo_t *canvas, const duet_axes *axes, double gap);

/* Where the colour bar of a panel stands. */
duet_box duet_colour_bar_box(duet_box panel);

/* `data` spans all values of the field; an end of the bar that stops short of them is pointed. */
void duet_draw_colour_bar(cairo_t *canvas, duet_box panel, const duet_colour_scale *scale,
                          const duet_axis *data);

#endif

/* A line chart: named curves over linear or logarithmic axes, with a legend. */
#ifndef DUET_POST_CHART_H
#define DUET_POST_CHART_H

#include "post/axes.h"

typedef enum { DUET_LINE, DUET_MARKERS, DUET_LINE_AND_MARKERS } duet_curve_style;

/* A point that is not finite, or not positive on a logarithmic axis, leaves a gap. */
typedef struct {
    const char *name; /* NULL keeps it out of the legend */
    const double *x, *y;
    size_t count;
    duet_curve_style style;
} duet_curve;

/* A horizontal line to compare with. */
typedef struct {
    const char *name;
    double y;
} duet_level;

typedef struct {
    const char *label, *units; /* units may be NULL */
    bool logarithmic;
    bool from_zero; /* a linear axis reaches zero, wherever the points are */
} duet_chart_axis;

typedef struct {
    const char *title, *details; /* details, a line under the title, may be NULL */
    duet_chart_axis x, y;
    const duet_curve *curves;
    size_t curve_count;
    const duet_level *levels;
    size_t level_count;
} duet_chart;

/* Where the chart's axes stand, and what they span: every point and level. */
duet_axes duet_chart_axes(const duet_chart *chart);

/* A canvas for duet_canvas_save, and then cairo_destroy. */
cairo_t *duet_chart_draw(const duet_chart *chart);

/* Draws to a file, as duet_canvas_save does. */
duet_status duet_chart_save(const duet_chart *chart, const char *path, duet_error *err);

#endif

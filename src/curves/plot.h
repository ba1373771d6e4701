#ifndef DUET_CURVES_PLOT_H
#define DUET_CURVES_PLOT_H

#include "curves/course.h"

/* curves.png: the capillary pressure above the relative permeabilities, both against the saturation. */
duet_status duet_plot_curves(const duet_course *course, const char *folder, duet_error *err);

#endif

/* Colour maps whose lightness changes evenly, and the scales that tie them to values. */
#ifndef DUET_POST_COLOUR_H
#define DUET_POST_COLOUR_H

typedef struct {
    double r, g, b; /* sRGB, each in [0, 1] */
} duet_colour;

/* No map comes near the colours of solids and of values that are not finite. */
extern const duet_colour duet_ink, duet_paper, duet_solid_colour, duet_invalid_colour;

typedef enum {
    DUET_MAP_LAGOON,   /* indigo, teal, yellow */
    DUET_MAP_ICE,      /* navy to pale blue */
    DUET_MAP_DYE,      /* cream, orange, plum */
    DUET_MAP_DIVERGING /* blue, white, red */
} duet_colour_map;

enum { DUET_SHADES = 257 }; /* odd, so that a diverging map has a shade for zero */

typedef struct {
    double low, high;         /* the values that a colour bar shows */
    double map_low, map_high; /* the values at the two ends of the map */
    duet_colour shades[DUET_SHADES];
} duet_colour_scale;

/* Spreads the map over [low, high]. A range that reaches well to both sides of zero gets the diverging map
 * instead, with white at zero. */
void duet_colour_scale_init(duet_colour_scale *scale, duet_colour_map map, double low, double high);

/* A value outside the range takes the colour of the nearer end; NaN takes duet_invalid_colour. */
duet_colour duet_colour_of(const duet_colour_scale *scale, double value);

#endif

#include "post/colour.h"

#include <math.h>

const duet_colour duet_ink = {0.1, 0.1, 0.1}, duet_paper = {1, 1, 1};
const duet_colour duet_solid_colour = {0.6, 0.6, 0.6}, duet_invalid_colour = {1, 0, 1};

/* Oklab (Bjorn Ottosson, 2020): equal distances in it look about equally different. */
typedef struct {
    double lightness, a, b;
} oklab;

enum { ANCHORS = 7 };

/* Evenly spaced along each map, and evenly spaced in lightness. */
static const struct {
    double lightness, chroma, hue_degrees;
} anchors[][ANCHORS] = {
    [DUET_MAP_LAGOON] = {{0.270, 0.110, 295},
                         {0.380, 0.120, 270},
                         {0.490, 0.100, 240},
                         {0.600, 0.098, 200},
                         {0.710, 0.135, 162},
                         {0.820, 0.170, 132},
                         {0.930, 0.165, 104}},
    [DUET_MAP_ICE] = {{0.260, 0.080, 270},
                      {0.375, 0.115, 264},
                      {0.490, 0.130, 256},
                      {0.605, 0.125, 245},
                      {0.720, 0.105, 232},
                      {0.835, 0.075, 218},
                      {0.950, 0.030, 205}},
    [DUET_MAP_DYE] = {{0.980, 0.030, 100},
                      {0.865, 0.105, 82},
                      {0.750, 0.150, 58},
                      {0.635, 0.180, 32},
                      {0.520, 0.180, 5},
                      {0.405, 0.150, 338},
                      {0.290, 0.110, 310}},
    [DUET_MAP_DIVERGING] = {{0.400, 0.130, 260},
                            {0.590, 0.130, 250},
                            {0.780, 0.080, 240},
                            {0.970, 0, 0},
                            {0.780, 0.095, 45},
                            {0.590, 0.160, 32},
                            {0.400, 0.145, 20}},
};

static oklab anchor(duet_colour_map map, int index) {
    const double chroma = anchors[map][index].chroma, hue = anchors[map][index].hue_degrees * M_PI / 180;
    return (oklab){anchors[map][index].lightness, chroma * cos(hue), chroma * sin(hue)};
}

static double clamp(double value, double low, double high) { return fmin(fmax(value, low), high); }

static double srgb_channel(double linear) {
    return clamp(linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055, 0, 1);
}

static duet_colour to_srgb(oklab c) {
    const double l = pow(c.lightness + 0.3963377774 * c.a + 0.2158037573 * c.b, 3);
    const double m = pow(c.lightness - 0.1055613458 * c.a - 0.0638541728 * c.b, 3);
    const double s = pow(c.lightness - 0.0894841775 * c.a - 1.2914855480 * c.b, 3);
    return (duet_colour){srgb_channel(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                         srgb_channel(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                         srgb_channel(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

static duet_colour shade(duet_colour_map map, double position) {
    const double along = position * (ANCHORS - 1);
    const int below = (int)fmin(along, ANCHORS - 2);
    const double t = along - below;
    const oklab from = anchor(map, below), to = anchor(map, below + 1);
    return to_srgb((oklab){from.lightness + t * (to.lightness - from.lightness), from.a + t * (to.a - from.a),
                           from.b + t * (to.b - from.b)});
}

duet_colour duet_colour_mixed(duet_colour colour, duet_colour other, double share_of_other) {
    const double own = 1 - share_of_other;
    return (duet_colour){own * colour.r + share_of_other * other.r, own * colour.g + share_of_other * other.g,
                         own * colour.b + share_of_other * other.b};
}

static uint32_t byte_of(double share) { return (uint32_t)lround(255 * share); }

uint32_t duet_colour_packed(duet_colour colour) {
    return byte_of(colour.r) << 16 | byte_of(colour.g) << 8 | byte_of(colour.b);
}

static void centre_on_zero(duet_colour_scale *scale) {
    const double reach = fmax(-scale->low, scale->high);
    scale->map_high = reach > 0 ? reach : 1;
    scale->map_low = -scale->map_high;
}

void duet_colour_scale_spread(duet_colour_scale *scale, duet_colour_map map, double low, double high) {
    scale->low = scale->map_low = low;
    scale->high = scale->map_high = high;
    scale->logarithmic = false;
    if (map == DUET_MAP_DIVERGING && low < 0 && high > 0) centre_on_zero(scale);
    for (int i = 0; i < DUET_SHADES; i++) scale->shades[i] = shade(map, i / (DUET_SHADES - 1.0));
}

void duet_colour_scale_init(duet_colour_scale *scale, duet_colour_map map, double low, double high) {
    /* A slight undershoot, as of a concentration behind a sharp front, does not make a field signed. */
    if (fmin(-low, high) > 0.1 * fmax(-low, high)) map = DUET_MAP_DIVERGING;
    duet_colour_scale_spread(scale, map, low, high);
    if (map == DUET_MAP_DIVERGING) centre_on_zero(scale);
}

double duet_colour_bar_value(const duet_colour_scale *scale, double share) {
    if (scale->logarithmic) return scale->low * pow(scale->high / scale->low, share);
    return scale->low + share * (scale->high - scale->low);
}

static double position_in_map(const duet_colour_scale *scale, double value) {
    if (!(scale->map_high > scale->map_low)) return 0;
    if (scale->logarithmic) return log(value / scale->map_low) / log(scale->map_high / scale->map_low);
    return (value - scale->map_low) / (scale->map_high - scale->map_low);
}

duet_colour duet_colour_of(const duet_colour_scale *scale, double value) {
    if (isnan(value)) return duet_invalid_colour;
    return scale
        ->shades[lround(position_in_map(scale, clamp(value, scale->low, scale->high)) * (DUET_SHADES - 1))];
}

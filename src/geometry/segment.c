#include "geometry/segment.h"

#include <math.h>

typedef struct {
    const duet_case *spec;
    const duet_image *image;
    size_t pixels;
    double lowest, highest;
} grey_range;

static grey_range survey(const duet_case *spec, const duet_image *image) {
    const size_t pixels = image->size[0] * image->size[1];
    float lowest = image->levels[0], highest = lowest;
    for (size_t i = 1; i < pixels; i++) {
        lowest = image->levels[i] < lowest ? image->levels[i] : lowest;
        highest = image->levels[i] > highest ? image->levels[i] : highest;
    }
    return (grey_range){spec, image, pixels, lowest, highest};
}

static double level_at(const grey_range *levels, double share_of_range) {
    return levels->lowest + share_of_range * (levels->highest - levels->lowest);
}

/* Whether a pixel has both a dark and a light neighbour, as one that a sharp wall cuts does. */
static bool lies_on_edge(const duet_image *image, size_t pixel, double dark, double light) {
    const size_t width = image->size[0], column = pixel % width, row = pixel / width;
    bool has_dark = false, has_light = false;
    for (size_t y = row - (row > 0); y <= row + 1 && y < image->size[1]; y++) {
        for (size_t x = column - (column > 0); x <= column + 1 && x < width; x++) {
            has_dark |= image->levels[y * width + x] <= dark;
            has_light |= image->levels[y * width + x] >= light;
        }
    }
    return has_dark && has_light;
}

/* A half-way cut is doubtful if many pixels lie near it, or if a few stray pixels set one extreme and leave
 * the real contrast on one side. */
static void warn_of_doubtful_cut(const grey_range *levels, duet_notes *notes) {
    const double low = level_at(levels, 0.25), cut = level_at(levels, 0.5), high = level_at(levels, 0.75);
    size_t dark = 0, near_cut = 0, off_edges = 0, at_extremes = 0;
    for (size_t i = 0; i < levels->pixels; i++) {
        const double level = levels->image->levels[i];
        dark += level < cut;
        if (level > low && level < high) {
            near_cut++;
            off_edges += !lies_on_edge(levels->image, i, level_at(levels, 0.05), level_at(levels, 0.95));
        }
        at_extremes += (level == levels->lowest) | (level == levels->highest);
    }
    const double percent = 100 / (double)levels->pixels, dark_percent = (double)dark * percent;
    const bool crowded = (double)off_edges * percent > 1;
    const bool lopsided = (dark_percent < 1 || dark_percent > 99) && (double)at_extremes * percent < 95;
    if (crowded || lopsided)
        duet_note(
            notes, DUET_WARNING,
            "%s: the threshold %g, half-way between the image's grey levels %g and %g, is doubtful: it "
            "makes %.3g%% of the pixels dark, and %.3g%% lie between %g and %g. Porosity and connectivity "
            "may hang on it. Look at `duet check --picture`, and set geometry.threshold.",
            duet_case_where(levels->spec, "geometry.image"), cut, levels->lowest, levels->highest,
            dark_percent, (double)near_cut * percent, low, high);
}

static double choose_threshold(const grey_range *levels, duet_notes *notes) {
    const duet_case *spec = levels->spec;
    if (duet_case_has(spec, "geometry.threshold")) {
        const double given = (float)spec->geometry.threshold; /* rounded as the levels are */
        if (given <= levels->lowest || given > levels->highest)
            duet_note(
                notes, DUET_WARNING,
                "%s: geometry.threshold = %g makes every pixel %s, since the image's grey levels run from "
                "%g to %g. Choose a value between those, or leave it out.",
                duet_case_where(spec, "geometry.threshold"), given,
                given > levels->highest ? "dark" : "light", levels->lowest, levels->highest);
        return given;
    }
    if (levels->lowest < levels->highest) {
        warn_of_doubtful_cut(levels, notes);
        return level_at(levels, 0.5);
    }
    /* Only black is surely dark: in an image of 0s and 1s, 1 is light. */
    const bool light = levels->lowest > 0;
    duet_note(notes, DUET_WARNING,
              "%s: every pixel of the image has the grey level %g, which is taken as %s. Set "
              "geometry.threshold if that is wrong.",
              duet_case_where(spec, "geometry.image"), levels->lowest, light ? "light" : "dark");
    return light ? levels->lowest : 1;
}

static void mark_matches(const grey_range *levels, const duet_pixel_match *match, uint8_t *solid,
                         duet_notes *notes) {
    const duet_image *image = levels->image;
    bool found = false;
    for (size_t i = 0; i < levels->pixels; i++) {
        const bool matches = match->is_colour ? duet_image_has_colour_at(image, i, match->rgb)
                                              : image->levels[i] == (float)match->level;
        solid[i] |= matches;
        found |= matches;
    }
    if (found) return;
    const char *where = duet_case_where(levels->spec, "geometry.solid");
    if (match->is_colour)
        duet_note(
            notes, DUET_WARNING,
            "%s: geometry.solid lists \"#%02x%02x%02x\", but no pixel has exactly that colour. Read the "
            "colour off the image, or use \"dark\" or \"light\".",
            where, match->rgb[0], match->rgb[1], match->rgb[2]);
    else
        duet_note(
            notes, DUET_WARNING,
            "%s: geometry.solid lists %g, but no pixel has that value; the image's grey levels run from "
            "%g to %g. List values that it holds, or use \"dark\" or \"light\".",
            where, match->level, levels->lowest, levels->highest);
}

double duet_segment_image(const duet_case *spec, const duet_image *image, uint8_t *solid, duet_notes *notes) {
    const grey_range levels = survey(spec, image);
    const duet_solid_rule *rule = &spec->geometry.solid;
    if (rule->kind == DUET_SOLID_LISTED) {
        for (size_t i = 0; i < rule->match_count; i++) mark_matches(&levels, &rule->matches[i], solid, notes);
        return NAN;
    }
    if (image->is_bare && levels.lowest == 0 && levels.highest == 1 && !duet_case_has(spec, "geometry.solid"))
        duet_note(notes, DUET_NOTE,
                  "%s: 0 is taken as solid and 1 as fluid. If 1 is solid, set geometry.solid = \"light\".",
                  duet_case_where(spec, "geometry.image"));
    const double threshold = choose_threshold(&levels, notes);
    const bool dark_is_solid = rule->kind == DUET_SOLID_DARK;
    bool has_greys = false;
    for (size_t i = 0; i < levels.pixels; i++) {
        solid[i] = (image->levels[i] < threshold) == dark_is_solid;
        has_greys |= (image->levels[i] > levels.lowest) & (image->levels[i] < levels.highest);
    }
    return has_greys ? threshold : NAN;
}

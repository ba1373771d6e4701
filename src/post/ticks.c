#include "post/ticks.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MINUS "\u2212"

/* Lets a tick stand on an end of the range in spite of rounding, as a share of the step. */
static const double slack = 1e-6;

static int decade_of(double magnitude) { return (int)floor(log10(magnitude) + 1e-9); }

bool duet_is_uniform(double low, double high) {
    return high - low <= fmax(1e-12 * fmax(fabs(low), fabs(high)), DUET_TINY);
}

static bool takes_prefix(const char *units) {
    static const char *const plain[] = {"m", "s", "Pa", "m/s", "m s-1"};
    for (size_t i = 0; i < DUET_COUNT(plain); i++)
        if (strcmp(units, plain[i]) == 0) return true;
    return false;
}

int duet_display_exponent(double magnitude, const char *units) {
    if (!(magnitude > 0)) return 0;
    const int decade = decade_of(magnitude);
    /* Nobody counts in kiloseconds, and 0.05 or 20000 reads better than a power of ten. */
    const int plain_from = takes_prefix(units) ? -1 : -2;
    const int plain_to = takes_prefix(units) && strcmp(units, "s") != 0 ? 3 : 5;
    return decade >= plain_from && decade <= plain_to ? 0 : 3 * (int)floor(decade / 3.0);
}

static void append(duet_short_text *to, const char *text) {
    const size_t used = strlen(to->text);
    snprintf(to->text + used, sizeof to->text - used, "%.*s", (int)(sizeof to->text - used - 1), text);
}

static void append_power_of_ten(duet_short_text *to, int exponent) {
    static const char *const raised[] = {"\u2070", "\u00b9", "\u00b2", "\u00b3", "\u2074",
                                         "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
    char digits[16];
    snprintf(digits, sizeof digits, "%d", exponent);
    append(to, "10");
    for (const char *digit = digits; *digit; digit++)
        append(to, *digit == '-' ? "\u207b" : raised[*digit - '0']);
}

static duet_short_text scaled_units(const char *units, int exponent) {
    static const char *const prefixes[] = {"p", "n", "\u00b5", "m", "", "k", "M", "G"};
    enum { FIRST = -12, LAST = 9 };
    const bool pure = units[0] == '\0' || strcmp(units, "1") == 0;
    const bool kiloseconds = strcmp(units, "s") == 0 && exponent > 0;
    duet_short_text scaled = {""};
    if (takes_prefix(units) && !kiloseconds && exponent >= FIRST && exponent <= LAST) {
        append(&scaled, prefixes[(exponent - FIRST) / 3]);
    } else if (exponent != 0) {
        append(&scaled, "\u00d7");
        append_power_of_ten(&scaled, exponent);
        if (!pure) append(&scaled, " ");
    }
    if (!pure) append(&scaled, units);
    return scaled;
}

/* Seconds that would need a power of ten are counted in days, or in Julian years. Returns the size of the
 * unit that it leaves in *units. */
static double choose_unit(double magnitude, const char **units) {
    const double day = 86400, year = 365.25 * day;
    if (strcmp(*units, "s") != 0 || duet_display_exponent(magnitude, *units) <= 0) return 1;
    *units = magnitude < 3 * year ? "days" : "years";
    return magnitude < 3 * year ? day : year;
}

duet_short_text duet_quantity_text(double value, const char *units) {
    value /= choose_unit(fabs(value), &units);
    const int exponent = duet_display_exponent(fabs(value), units);
    const duet_short_text scaled = scaled_units(units, exponent);
    duet_short_text text;
    snprintf(text.text, sizeof text.text, "%.6g", value / pow(10, exponent));
    if (scaled.text[0]) append(&text, " ");
    append(&text, scaled.text);
    return text;
}

/* Steps are numbered ..., 0.5, 1, 2, 5, 10, ..., with rung 0 at 1. */
static double step_at(int rung) {
    static const double mantissas[] = {1, 2, 5};
    const int decade = (int)floor(rung / 3.0);
    return mantissas[rung - 3 * decade] * pow(10, decade);
}

static double first_multiple(const duet_axis *axis, double step) { return ceil(axis->low / step - slack); }

static double ticks_with(const duet_axis *axis, double step) {
    return floor(axis->high / step + slack) - first_multiple(axis, step) + 1;
}

static double choose_step(const duet_axis *axis, size_t most) {
    for (int rung = 3 * (decade_of(axis->high - axis->low) + 1);; rung--) {
        const double step = step_at(rung), finer = step_at(rung - 1);
        if (finer < axis->least_step) return step;
        if (ticks_with(axis, step) >= 2 && ticks_with(axis, finer) > most) return step;
    }
}

/* What to subtract so that labels need few digits: the roundest number in or near the range, or 0. */
static double choose_offset(const duet_axis *axis, double step) {
    const int top = decade_of(fmax(fabs(axis->low), fabs(axis->high)));
    if (top - decade_of(step) < 5) return 0;
    for (int decade = top;; decade--) {
        const double unit = pow(10, decade), roundest = unit * floor((axis->high + step) / unit);
        if (roundest >= axis->low - step) return roundest;
    }
}

static void write_caption(duet_ticks *ticks, const duet_axis *axis, double offset, int exponent) {
    const duet_short_text units = scaled_units(axis->units, exponent);
    char shift[40] = "";
    if (offset != 0) {
        /* The offset is in plain units, whatever prefix the labels have. */
        const bool named = takes_prefix(axis->units) && exponent != 0;
        snprintf(shift, sizeof shift, " %s %.13g%s%.8s", offset > 0 ? MINUS : "+", fabs(offset),
                 named ? " " : "", named ? axis->units : "");
    }
    snprintf(ticks->caption, sizeof ticks->caption, "%.64s%s%s%s%s", axis->symbol, shift,
             units.text[0] ? " (" : "", units.text, units.text[0] ? ")" : "");
}

static duet_ticks single_tick(const duet_axis *axis, int exponent) {
    duet_ticks ticks = {.count = 1, .values = {axis->low}};
    snprintf(ticks.labels[0].text, sizeof ticks.labels[0].text, "%s%.6g", axis->low < 0 ? MINUS : "",
             fabs(axis->low) / pow(10, exponent));
    write_caption(&ticks, axis, 0, exponent);
    return ticks;
}

static duet_short_text logarithmic_label(int rung, bool plain) {
    duet_short_text label = {""};
    const int decade = (int)floor(rung / 3.0);
    if (plain) {
        snprintf(label.text, sizeof label.text, "%g", step_at(rung));
        return label;
    }
    if (rung != 3 * decade) snprintf(label.text, sizeof label.text, "%g\u00d7", step_at(rung - 3 * decade));
    append_power_of_ten(&label, decade);
    return label;
}

/* On every rung if there is room; otherwise on every power of ten, or every second, or third. */
static duet_ticks logarithmic_ticks(const duet_axis *axis, size_t most) {
    const double decades = log10(axis->high) - log10(axis->low);
    const int stride = 3 * decades <= most || decades < 2 ? 1 : 3 * (int)ceil(decades / (most - 1));
    const bool plain = axis->low > 5e-4 && axis->high < 1e5;
    duet_ticks ticks = {0};
    for (int rung = 3 * decade_of(axis->low);
         step_at(rung) <= axis->high * (1 + slack) && ticks.count < DUET_MAX_TICKS; rung++) {
        if (rung % stride != 0 || step_at(rung) < axis->low * (1 - slack)) continue;
        ticks.values[ticks.count] = step_at(rung);
        ticks.labels[ticks.count++] = logarithmic_label(rung, plain);
    }
    write_caption(&ticks, axis, 0, 0);
    return ticks;
}

static duet_ticks linear_ticks(const duet_axis *axis, int exponent, size_t most) {
    if (!(axis->high > axis->low)) return single_tick(axis, exponent);
    const double step = choose_step(axis, duet_size_min(most, DUET_MAX_TICKS));
    const double offset = choose_offset(axis, step);
    if (offset != 0) exponent = duet_display_exponent(axis->high - axis->low, axis->units);
    const int decimals = (int)fmax(exponent - decade_of(step), 0);
    duet_ticks ticks = {.count = (size_t)fmin(ticks_with(axis, step), DUET_MAX_TICKS)};
    for (size_t i = 0; i < ticks.count; i++) {
        const double multiple = first_multiple(axis, step) + i;
        const double shown = (multiple - round(offset / step)) * step / pow(10, exponent);
        ticks.values[i] = multiple * step;
        snprintf(ticks.labels[i].text, sizeof ticks.labels[i].text, "%s%.*f", shown < 0 ? MINUS : "",
                 shown == 0 ? 0 : decimals, fabs(shown));
    }
    write_caption(&ticks, axis, offset, exponent);
    return ticks;
}

duet_ticks duet_choose_ticks(const duet_axis *axis, int exponent, size_t most) {
    if (axis->logarithmic && axis->high >= 5 * axis->low)
        return logarithmic_ticks(axis, duet_size_min(most, DUET_MAX_TICKS));
    duet_axis shown = *axis;
    const double magnitude = fmax(fabs(axis->low), fabs(axis->high)),
                 unit = choose_unit(magnitude, &shown.units);
    shown.low /= unit;
    shown.high /= unit;
    duet_ticks ticks = linear_ticks(
        &shown, unit == 1 ? exponent : duet_display_exponent(magnitude / unit, shown.units), most);
    for (size_t i = 0; i < ticks.count; i++) ticks.values[i] *= unit;
    return ticks;
}

void duet_round_ends(double *low, double *high) {
    if (!(*high > *low)) return;
    const double near = 0.02 * (*high - *low), unit = pow(10, decade_of(*high - *low));
    const double below = unit * floor(*low / unit), above = unit * ceil(*high / unit);
    if (*low - below < near) *low = fmin(below, *low);
    if (above - *high < near) *high = fmax(above, *high);
}

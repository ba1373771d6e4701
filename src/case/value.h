/* A field or a signal of a case, in the case's own units. */
#ifndef DUET_CASE_VALUE_H
#define DUET_CASE_VALUE_H

#include "base/error.h"

typedef enum {
    DUET_VALUE_NUMBER, /* constant expressions too */
    DUET_VALUE_EXPRESSION,
    DUET_VALUE_TABLE,   /* signals only */
    DUET_VALUE_ARRAY,   /* fields only */
    DUET_VALUE_DATASET, /* fields only */
    DUET_VALUE_IMAGE    /* fields only */
} duet_value_kind;

typedef struct {
    double pixel, value;
} duet_zone;

/* All zero is the number 0, not given. */
typedef struct {
    duet_value_kind kind;
    bool given;
    const char *where; /* "case.cfg:12: boundaries.left.velocity", to start a message; NULL if not given */
    double number;
    struct duet_expression *expression;
    struct duet_table *table;
    const char *path, *dataset;
    duet_array array;
    duet_zone *zones; /* an image's pixel values and what they stand for */
    size_t zone_count;
    /* If the scale is not 0, a head was given, and the value is the pressure scale x head + slope . place. */
    struct {
        double scale, slope[2];
    } of_head;
} duet_value;

typedef enum {
    DUET_CONSTANT,
    DUET_OF_PLACE,
    DUET_OF_TIME,
    DUET_PRODUCT, /* a function of place times a function of time */
    DUET_GENERAL
} duet_dependence;

duet_dependence duet_value_dependence(const duet_value *value);

bool duet_value_is_zero(const duet_value *value);
bool duet_varies_in_time(const duet_value *signal);

/* Fails, saying where and when the signal has no finite value. */
duet_status duet_undefined_signal(const duet_value *signal, const double at[2], double t, duet_error *err);

/* For numbers, expressions and tables. NaN where an expression is undefined. Not thread-safe. */
double duet_value_at(const duet_value *value, double x, double y, double t);

/* From what was given at a place to the value there. */
static inline double duet_value_of_given(const duet_value *value, double given, double x, double y) {
    const double *slope = value->of_head.slope;
    return value->of_head.scale == 0 ? given : value->of_head.scale * given + slope[0] * x + slope[1] * y;
}

/* Unless it is DUET_GENERAL, a value is the product of these two; a constant's time factor is 1. */
double duet_value_place_factor(const duet_value *value, double x, double y);
double duet_value_time_factor(const duet_value *value, double t);

#endif

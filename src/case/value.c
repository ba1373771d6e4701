#include "case/value.h"

#include "case/expression.h"
#include "case/table.h"

#include <math.h>

static duet_dependence given_dependence(const duet_value *value) {
    switch (value->kind) {
    case DUET_VALUE_NUMBER: return DUET_CONSTANT;
    case DUET_VALUE_EXPRESSION: return duet_expression_dependence(value->expression);
    case DUET_VALUE_TABLE: return DUET_OF_TIME;
    default: return DUET_OF_PLACE;
    }
}

duet_dependence duet_value_dependence(const duet_value *value) {
    const duet_dependence given = given_dependence(value);
    const bool slopes = value->of_head.slope[0] != 0 || value->of_head.slope[1] != 0;
    if (given == DUET_CONSTANT || given == DUET_OF_PLACE) return slopes ? DUET_OF_PLACE : given;
    return slopes || (given == DUET_PRODUCT && value->of_head.scale != 0) ? DUET_GENERAL : given;
}

static double given_at(const duet_value *value, double x, double y, double t) {
    switch (value->kind) {
    case DUET_VALUE_NUMBER: return value->number;
    case DUET_VALUE_EXPRESSION: return duet_expression_at(value->expression, DUET_WHOLE, x, y, t);
    case DUET_VALUE_TABLE: return duet_table_at(value->table, t);
    default: return NAN;
    }
}

double duet_value_at(const duet_value *value, double x, double y, double t) {
    return duet_value_of_given(value, given_at(value, x, y, t), x, y);
}

double duet_value_place_factor(const duet_value *value, double x, double y) {
    switch (duet_value_dependence(value)) {
    case DUET_OF_TIME: return 1;
    case DUET_PRODUCT: return duet_expression_at(value->expression, DUET_PLACE_FACTOR, x, y, 0);
    case DUET_GENERAL: return NAN;
    default: return duet_value_at(value, x, y, 0);
    }
}

double duet_value_time_factor(const duet_value *value, double t) {
    switch (duet_value_dependence(value)) {
    case DUET_OF_TIME: return duet_value_at(value, 0, 0, t);
    case DUET_PRODUCT: return duet_expression_at(value->expression, DUET_TIME_FACTOR, 0, 0, t);
    case DUET_GENERAL: return NAN;
    default: return 1;
    }
}

bool duet_varies_in_time(const duet_value *signal) {
    const duet_dependence dependence = duet_value_dependence(signal);
    return dependence != DUET_CONSTANT && dependence != DUET_OF_PLACE;
}

bool duet_value_is_zero(const duet_value *value) {
    return duet_value_dependence(value) == DUET_CONSTANT && value->number == 0;
}

duet_status duet_undefined_signal(const duet_value *signal, const double at[2], double t, duet_error *err) {
    return duet_fail(err, DUET_E_INPUT,
                     "%s has no finite value at x = %g, y = %g, t = %g. Guard the expression with "
                     "`condition ? a : b`.",
                     signal->where, at[0], at[1], t);
}

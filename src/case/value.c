#include "case/value.h"

#include "case/expression.h"
#include "case/table.h"

#include <math.h>

duet_dependence duet_value_dependence(const duet_value *value) {
    switch (value->kind) {
    case DUET_VALUE_NUMBER: return DUET_CONSTANT;
    case DUET_VALUE_EXPRESSION: return duet_expression_dependence(value->expression);
    case DUET_VALUE_TABLE: return DUET_OF_TIME;
    default: return DUET_OF_PLACE;
    }
}

double duet_value_at(const duet_value *value, double x, double y, double t) {
    switch (value->kind) {
    case DUET_VALUE_NUMBER: return value->number;
    case DUET_VALUE_EXPRESSION: return duet_expression_at(value->expression, DUET_WHOLE, x, y, t);
    case DUET_VALUE_TABLE: return duet_table_at(value->table, t);
    default: return NAN;
    }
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

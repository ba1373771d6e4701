/* Numbers, counts, words and the like. */
#include "case/expression.h"
#include "case/reader.h"
#include "case/spelling.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_COUNT 0x1p53 /* beyond it a double skips whole numbers */

/* `range` is written like "(0, 1]". */
static duet_status check_range(const duet_reader *reader, const duet_node *node, const char *range,
                               double value) {
    if (isnan(value)) return duet_refuse(reader, node, "%s is undefined", node->text);
    if (!range) return isinf(value) ? duet_refuse(reader, node, "%s is not finite", node->text) : DUET_OK;
    char *end;
    const double low = strtod(range + 1, &end), high = strtod(end + 1, &end);
    const bool has_low = *range == '[', has_high = *end == ']';
    if (value < low || (value == low && !has_low))
        return duet_refuse(reader, node, "%s is out of range; it must be %s %s",
                           duet_exact_number(value).text, has_low ? "at least" : "above",
                           duet_exact_number(low).text);
    if (value > high || (value == high && !has_high))
        return duet_refuse(reader, node, "%s is out of range; it must be %s %s",
                           duet_exact_number(value).text, has_high ? "at most" : "below",
                           duet_exact_number(high).text);
    return DUET_OK;
}

static duet_status evaluate(duet_reader *reader, duet_node *node, unsigned allowed, duet_value *value) {
    const size_t length = duet_number_length(node->text);
    if (length && !node->text[length])
        return duet_number_value(node->text, &value->number, reader->pool->err);
    duet_formula formula;
    duet_status status = duet_formula_read(reader->pool, node->text, &reader->constants, allowed, &formula);
    if (status == DUET_OK) status = duet_expression_compile(reader->pool, &formula, value);
    if (status != DUET_OK) duet_error_prefix(reader->pool->err, "in \"%.400s\": ", node->text);
    node->meaning = formula.text;
    return status;
}

duet_status duet_read_formula(duet_reader *reader, duet_node *node, const char *range, unsigned allowed,
                              duet_value *value) {
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, allowed ? "a number or an expression" : "a number"));
    if (duet_node_says(node, "true") || duet_node_says(node, "false"))
        return duet_refuse(reader, node, "expected a number%s%s, not %s", range ? " in " : "",
                           range ? range : "", node->text);
    *value = (duet_value){0};
    DUET_TRY(duet_blame(reader, node, evaluate(reader, node, allowed, value)));
    if (value->kind != DUET_VALUE_NUMBER) return DUET_OK;
    value->number += 0.0; /* -0 becomes 0 */
    DUET_TRY(check_range(reader, node, range, value->number));
    node->meaning = duet_pool_format(reader->pool, "%s", duet_exact_number(value->number).text);
    return duet_allocated(node->meaning);
}

duet_status duet_read_number(duet_reader *reader, duet_node *node, const char *range, double *number) {
    duet_value value;
    DUET_TRY(duet_read_formula(reader, node, range, 0, &value));
    *number = value.number;
    return DUET_OK;
}

duet_status duet_read_pairs(duet_reader *reader, duet_node *list, size_t fewest, const char *const ranges[2],
                            double **numbers) {
    DUET_TRY(duet_expect(reader, list, DUET_NODE_LIST, "a list of pairs, ((a, b), ...)"));
    const size_t count = duet_node_count(list);
    if (count < fewest)
        return duet_refuse(reader, list, "expected %zu or more pairs, found %zu", fewest, count);
    double *next = *numbers = duet_pool_allocate(reader->pool, count, 2 * sizeof *next);
    if (!next) return DUET_E_MEMORY;
    for (duet_node *pair = list->first; pair; pair = pair->next, next += 2) {
        if (pair->kind != DUET_NODE_LIST || duet_node_count(pair) != 2)
            return duet_refuse(reader, pair, "each item must be a pair of numbers, as in ((a, b), ...)");
        DUET_TRY(duet_read_number(reader, pair->first, ranges[0], &next[0]));
        DUET_TRY(duet_read_number(reader, pair->first->next, ranges[1], &next[1]));
        DUET_TRY(duet_join_meanings(reader, pair));
    }
    return duet_join_meanings(reader, list);
}

duet_status duet_read_word(duet_reader *reader, duet_node *node, const char *words, unsigned *index) {
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "a word"));
    char *list = duet_pool_format(reader->pool, "%s", words), *rest;
    if (!list) return DUET_E_MEMORY;
    duet_guess guess = {.word = node->text};
    *index = 0;
    for (const char *word = strtok_r(list, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest), ++*index) {
        if (duet_node_says(node, word)) {
            node->text = node->meaning = word;
            return DUET_OK;
        }
        duet_guess_offer(&guess, word);
    }
    return duet_refuse(reader, node, "'%.200s' is not one of %s%s", node->text, words,
                       duet_guess_hint(&guess).text);
}

static duet_status read_number(duet_reader *reader, const duet_key *key, duet_node *node, void *number) {
    return duet_read_number(reader, node, key->range, number);
}

static duet_status read_count(duet_reader *reader, const duet_key *key, duet_node *node, void *count) {
    double number;
    DUET_TRY(duet_read_number(reader, node, key->range, &number));
    const double whole = round(number);
    const double rounding = 4 * DBL_EPSILON * whole; /* "0.1 * 3 * 10" is not quite 3 */
    if (fabs(number - whole) > rounding)
        return duet_refuse(reader, node, "%s is not a whole number; round it, or use rint()", node->meaning);
    if (whole > LARGEST_COUNT)
        return duet_refuse(reader, node, "%s is above the limit of 2^53", node->meaning);
    *(uint64_t *)count = (uint64_t)whole;
    node->meaning = duet_pool_format(reader->pool, "%.0f", whole);
    return duet_allocated(node->meaning);
}

_Static_assert(sizeof(duet_precision) == sizeof(unsigned), "words are stored in enums");

static duet_status read_word(duet_reader *reader, const duet_key *key, duet_node *node, void *word) {
    return duet_read_word(reader, node, key->range, word);
}

static duet_status read_flag(duet_reader *reader, const duet_key *key, duet_node *node, void *flag) {
    (void)key;
    unsigned index;
    DUET_TRY(duet_read_word(reader, node, "false, true", &index));
    *(bool *)flag = index != 0;
    return DUET_OK;
}

static duet_status read_text(duet_reader *reader, const duet_key *key, duet_node *node, void *text) {
    (void)key;
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "text in quotes"));
    if (!*node->text) return duet_refuse(reader, node, "is empty; fill it in, or remove the key");
    *(const char **)text = node->text;
    duet_text quoted = {0};
    duet_text_add_quoted(&quoted, node->text, strlen(node->text));
    node->meaning = duet_pool_finish(reader->pool, &quoted);
    return duet_allocated(node->meaning);
}

static duet_status read_constants(duet_reader *reader, const duet_key *key, duet_node *group, void *spec) {
    (void)key;
    (void)spec;
    DUET_TRY(duet_expect(reader, group, DUET_NODE_GROUP, "a group of named numbers in { }"));
    duet_constants *constants = &reader->constants;
    constants->items = duet_pool_allocate(reader->pool, duet_node_count(group), sizeof *constants->items);
    if (!constants->items) return DUET_E_MEMORY;
    for (duet_node *node = group->first; node; node = node->next, constants->count++) {
        if (node->name[strspn(node->name, DUET_NAME_CHARACTERS)])
            return duet_refuse(reader, node, "a constant's name takes only letters, digits and _; rename it");
        if (duet_formula_reserves(node->name))
            return duet_refuse(reader, node, "%s is built into expressions; pick another name", node->name);
        duet_constant *constant = &constants->items[constants->count];
        constant->name = node->name;
        DUET_TRY(duet_read_number(reader, node, "[-inf, inf]", &constant->value));
    }
    return DUET_OK;
}

const duet_type duet_type_number = {"number", read_number, .size = sizeof(double)};
const duet_type duet_type_count = {"integer", read_count, .size = sizeof(uint64_t)};
const duet_type duet_type_word = {"word", .read = read_word};
const duet_type duet_type_flag = {"true or false", .read = read_flag};
const duet_type duet_type_text = {"text", .read = read_text};
const duet_type duet_type_constants = {"group", .read = read_constants};

#include "case/table.h"

#include "base/memory.h"
#include "case/heading.h"
#include "case/sheet.h"
#include "case/spelling.h"
#include "case/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct duet_table {
    struct row {
        double time, value;
    } * rows;
    size_t count, capacity;
};

typedef struct {
    duet_table *table;
    const char *text;
    duet_table_units wanted;
    duet_heading heading;
    duet_unit time_unit, value_unit;
    double last_time; /* as written */
    size_t skipped;   /* 1 for an index */
    size_t line;
} table_reader;

#define ROW_IS "a time and a value"

static const duet_unit as_written = {.times = 1, .over = 1};

/* Such as the ends of u_m, p_min and u_bar. */
static bool may_be_subscript(const duet_column_label *label, const duet_unit *unit) {
    return !label->is_marked && unit->words == 1 &&
           (!label->unit[1] || duet_unit_is_time(unit) || strcmp(label->unit, "bar") == 0);
}

/* p_atm may be the atmosphere's pressure, p_bar a mean, and "p at 2 bar" a condition. */
static bool is_doubtful(const duet_column_label *label) {
    const size_t length = strlen(label->name);
    if (label->is_marked || length < 2) return false;
    if (label->name[length - 1] == ' ') return duet_is_one_of(label->name[length - 2], DUET_DIGITS);
    return length == 2 && (strcmp(label->unit, "bar") == 0 || strcmp(label->unit, "atm") == 0);
}

/* Duet does not know the scalar's own unit, so it cannot convert a flux: it only sees lengths and times. */
static bool has_only_metres_and_seconds(const duet_column_label *label) {
    duet_column_label copy = *label;
    for (char *rest = copy.unit; rest;) {
        duet_unit unit;
        if (!duet_unit_parse(strsep(&rest, " /*_.()"), &unit) || unit.kilograms || unit.metres == 3) continue;
        if ((unit.metres || unit.seconds) && unit.times != unit.over) return false;
    }
    return true;
}

/* Why the label's unit cannot be turned into the `wanted` one, or NULL and the way to do so. */
static const char *convert(const table_reader *r, const duet_column_label *label, const char *wanted,
                           duet_unit *scale) {
    const bool is_value = label == &r->heading.value;
    *scale = as_written;
    if (!*label->unit || strcmp(wanted, "C") == 0) return NULL;
    duet_unit given, target;
    const bool known = duet_unit_parse(label->unit, &given);
    const bool convertible = duet_unit_parse(wanted, &target);
    const bool fits = known && convertible && duet_same_dimension(&given, &target);
    if (is_value && known && !fits && may_be_subscript(label, &given)) return NULL;
    if (r->heading.may_be_prose && !r->heading.names_time)
        return fits && given.times != given.over ? "may be only a remark, as no column is called time" : NULL;
    if (!convertible) return has_only_metres_and_seconds(label) ? NULL : "Duet cannot convert";
    if (known ? given.is_lattice : strncmp(label->unit, "lattice", 7) == 0)
        return r->wanted.si ? "belongs to a case in lattice units" : NULL;
    if (is_value && !known && r->heading.may_be_prose) return NULL;
    if (!fits) return known ? "measures something else" : "Duet does not know as a unit";
    if (given.times == given.over) return NULL;
    if (isnan(given.times / given.over) || is_doubtful(label)) return "can mean several things";
    if (!r->wanted.si && *wanted) return "means nothing without lattice.dx";
    *scale = given;
    return NULL;
}

static duet_status find_scale(table_reader *r, const duet_column_label *label, const char *wanted,
                              duet_unit *scale, duet_error *err) {
    const char *fault = convert(r, label, wanted, scale);
    if (!fault) return DUET_OK;
    r->line = r->heading.line;
    const char *column = label == &r->heading.time ? "time" : "value";
    return duet_fail(
        err, DUET_E_INPUT,
        "the header gives the %s in '%s', which %s; write the %ss in %s, and take '%s' out of the header",
        column, label->unit, fault, column,
        !r->wanted.si ? "lattice units"
        : *wanted     ? wanted
                      : "fractions of 1",
        label->unit);
}

static duet_status read_heading(table_reader *r, const duet_sheet_row *first, duet_error *err) {
    DUET_TRY(duet_heading_read(r->text, (size_t)(first->text - r->text), &r->heading, err));
    /* Without a column called time, the index may be the time, and the other two both values. */
    r->skipped = first->has_index && first->count == 3 && r->heading.names_time;
    if (first->count != r->skipped + 2) return DUET_OK;
    DUET_TRY(find_scale(r, &r->heading.time, "s", &r->time_unit, err));
    return find_scale(r, &r->heading.value, r->wanted.value, &r->value_unit, err);
}

static duet_status refuse_count(const table_reader *r, const duet_sheet_row *row, duet_error *err) {
    const char *cure = "keep just those two columns, and write decimals with a point if commas part them";
    if (row->count < r->skipped + 2)
        cure = "give it both, or remove the row";
    else if (row->count == 3 && row->has_index)
        cure = "if the first is an index, call the time's column t in the header";
    return duet_fail(err, DUET_E_INPUT, "'%.*s' is not " ROW_IS ": it has %zu number%s%s; %s",
                     (int)duet_size_min(strcspn(row->text, "\n"), 60), row->text, row->count,
                     row->count == 1 ? "" : "s", r->skipped ? " with its index" : "", cure);
}

static duet_status add_row(void *context, const duet_sheet_row *row, duet_error *err) {
    table_reader *r = context;
    duet_table *table = r->table;
    if (!table->count) DUET_TRY(read_heading(r, row, err));
    if (row->count != r->skipped + 2) return refuse_count(r, row, err);
    const bool second = r->heading.time_is_second;
    const double time = row->numbers[r->skipped + second], value = row->numbers[r->skipped + !second];
    if (table->count && time < r->last_time)
        return duet_fail(
            err, DUET_E_INPUT, "time falls from %s to %s; sort the rows by time, which is the %s column",
            duet_exact_number(r->last_time).text, duet_exact_number(time).text, second ? "second" : "first");
    r->last_time = time;
    const struct row added = {time * r->time_unit.times / r->time_unit.over,
                              value * r->value_unit.times / r->value_unit.over};
    if (!isfinite(added.time) || !isfinite(added.value))
        return duet_fail(err, DUET_E_INPUT, "a number is too large in SI; sizes go up to 1e308");
    struct row *rows = duet_grow(table->rows, table->count, &table->capacity, sizeof *rows, err);
    if (!rows) return DUET_E_MEMORY;
    table->rows = rows;
    rows[table->count++] = added;
    return DUET_OK;
}

static void release_rows(void *table) { free(((duet_table *)table)->rows); }

duet_status duet_table_read(duet_pool *pool, const char *path, duet_table_units units, duet_table **out) {
    duet_table *table = *out =
        duet_pool_adopt(pool, duet_pool_allocate(pool, 1, sizeof *table), release_rows);
    if (!table) return DUET_E_MEMORY;
    char *text;
    DUET_TRY(duet_read_text_file(path, DUET_LARGEST_TABLE, &text, pool->err));
    table_reader r = {.table = table, .text = text, .wanted = units};
    const duet_status status =
        duet_sheet_read(text, &(duet_sheet_reader){ROW_IS, 2, false, add_row, &r}, &r.line, pool->err);
    free(text);
    if (status != DUET_OK) duet_error_prefix(pool->err, "%s:%zu: ", path, r.line);
    if (status != DUET_OK || table->count) return status;
    return duet_fail(pool->err, DUET_E_INPUT, "%s has no rows of time and value", path);
}

double duet_table_at(const duet_table *table, double time) {
    size_t low = 0, high = table->count; /* closes in on the first row after `time` */
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (table->rows[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0) return table->rows[0].value;
    const struct row *before = &table->rows[low - 1], *after = before + 1;
    if (low == table->count) return before->value;
    return before->value +
           (after->value - before->value) * ((time - before->time) / (after->time - before->time));
}

bool duet_table_row(const duet_table *table, size_t index, double *time, double *value) {
    if (index >= table->count) return false;
    *time = table->rows[index].time;
    *value = table->rows[index].value;
    return true;
}

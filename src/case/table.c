#include "case/table.h"

#include "base/memory.h"
#include "case/sheet.h"
#include "case/spelling.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct duet_table {
    struct row {
        double time, value;
    } * rows;
    size_t count, capacity;
    bool time_is_second;
};

#define ROW_IS "a time and a value"

/* Such as "pressure,time (s)". */
static bool names_time_second(const char *header) {
    header += strspn(header, ",;\t\" ");
    if (strncasecmp(header, "time", 4) == 0 || (*header == 't' && !duet_is_one_of(header[1], DUET_LETTERS)))
        return false;
    const char *second = header + strcspn(header, ",;\t\n");
    second += strspn(second, ",;\t\" ");
    return strncasecmp(second, "time", 4) == 0 &&
           duet_is_one_of(second[4 + strspn(second + 4, " \"")], "([/,;\t\n");
}

static duet_status add_row(void *context, const duet_sheet_row *row, duet_error *err) {
    duet_table *table = context;
    if (row->count != 2)
        return duet_fail(err, DUET_E_INPUT, "'%.*s' is not " ROW_IS ": it has %zu number%s",
                         (int)duet_size_min(strcspn(row->text, "\n"), 60), row->text, row->count,
                         row->count == 1 ? "; give it both, or remove the row"
                                         : "s; keep just those two columns, with no index, and write "
                                           "decimals with a point if commas part them");
    if (!table->count) table->time_is_second = names_time_second(row->header);
    const struct row added = {row->numbers[table->time_is_second], row->numbers[!table->time_is_second]};
    if (table->count && added.time < table->rows[table->count - 1].time)
        return duet_fail(err, DUET_E_INPUT,
                         "time falls from %s to %s; sort the rows by time, which is the %s column",
                         duet_exact_number(table->rows[table->count - 1].time).text,
                         duet_exact_number(added.time).text, table->time_is_second ? "second" : "first");
    struct row *rows = duet_grow(table->rows, table->count, &table->capacity, sizeof *rows, err);
    if (!rows) return DUET_E_MEMORY;
    table->rows = rows;
    rows[table->count++] = added;
    return DUET_OK;
}

static void release_rows(void *table) { free(((duet_table *)table)->rows); }

duet_status duet_table_read(duet_pool *pool, const char *path, duet_table **out) {
    duet_table *table = *out =
        duet_pool_adopt(pool, duet_pool_allocate(pool, 1, sizeof *table), release_rows);
    if (!table) return DUET_E_MEMORY;
    char *text;
    DUET_TRY(duet_read_text_file(path, DUET_LARGEST_TABLE, &text, pool->err));
    size_t line = 0;
    const duet_status status =
        duet_sheet_read(text, &(duet_sheet_reader){ROW_IS, 2, false, add_row, table}, &line, pool->err);
    free(text);
    if (status != DUET_OK) duet_error_prefix(pool->err, "%s:%zu: ", path, line);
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

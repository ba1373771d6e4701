#include "case/table.h"

#include "case/spelling.h"

#include <string.h>

#define BLANKS " \t"
#define SEPARATORS ",;" BLANKS

struct duet_table {
    struct row {
        double time, value;
    } * rows;
    size_t count;
};

/* A header holds no number at all, so a slip in the first row of data is not taken for one. */
static bool is_header(const char *line) {
    if (duet_number_length(line)) return false;
    for (; *line; line += strspn(line, SEPARATORS)) {
        const size_t length = strcspn(line, ",;\t");
        if (length && duet_number_length(line) == length) return false;
        line += length;
    }
    return true;
}

/* Reads a number and the separator after it. */
static bool take_column(const char **at, const char **number) {
    const size_t length = duet_number_length(*at);
    *number = *at;
    *at += length;
    if (!length || (**at && !duet_is_one_of(**at, SEPARATORS))) return false;
    *at += strspn(*at, BLANKS);
    if (duet_is_one_of(**at, ",;")) ++*at;
    *at += strspn(*at, BLANKS);
    return true;
}

static duet_status add_row(duet_table *table, const char *line, duet_error *err) {
    const char *at = line, *time, *value;
    if (!take_column(&at, &time) || !take_column(&at, &value) || *at)
        return duet_fail(err, DUET_E_INPUT,
                         "'%.80s' is not a time and a value; write two numbers, with decimal points", line);
    struct row *row = &table->rows[table->count];
    DUET_TRY(duet_number_value(time, &row->time, err));
    DUET_TRY(duet_number_value(value, &row->value, err));
    if (table->count && row->time < row[-1].time)
        return duet_fail(err, DUET_E_INPUT, "time falls from %s to %s; sort the rows by time",
                         duet_exact_number(row[-1].time).text, duet_exact_number(row->time).text);
    table->count++;
    return DUET_OK;
}

static duet_status add_rows(duet_table *table, char *text, const char *path, duet_error *err) {
    bool first = true;
    for (size_t number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        line[strcspn(line, "#")] = '\0';
        line += strspn(line, BLANKS);
        if (!line[strspn(line, SEPARATORS)]) continue;
        const bool skip = first && is_header(line);
        first = false;
        if (!skip && add_row(table, line, err) != DUET_OK) {
            duet_error_prefix(err, "%s:%zu: ", path, number);
            return DUET_E_INPUT;
        }
    }
    return table->count ? DUET_OK : duet_fail(err, DUET_E_INPUT, "%s has no rows of time and value", path);
}

duet_status duet_table_read(duet_pool *pool, const char *path, duet_table **out) {
    char *text;
    DUET_TRY(duet_read_text(pool, path, &text));
    size_t lines = 1;
    for (const char *at = text; *at; at++) lines += *at == '\n';
    duet_table *table = *out = duet_pool_allocate(pool, 1, sizeof *table);
    if (!table) return DUET_E_MEMORY;
    table->rows = duet_pool_allocate(pool, lines, sizeof *table->rows);
    return table->rows ? add_rows(table, text, path, pool->err) : DUET_E_MEMORY;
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

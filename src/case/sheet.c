#include "case/sheet.h"

#include "base/memory.h"
#include "case/cell_number.h"
#include "case/spelling.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t[]" /* brackets, for a printed array */
#define SEPARATORS ",;|"

typedef struct {
    const char *start, *end; /* less any comment */
    size_t number;
} line;

typedef struct {
    const char *start, *next;
    size_t length;
    size_t separators; /* before it */
    bool after_comma, after_semicolon, after_tab;
} cell;

/* How the whole file writes its rows. */
typedef struct {
    bool commas_bind; /* a comma between digits is part of the number, as something else parts the cells */
    bool has_semicolons, packed;
    char mark;
} dialect;

/* Such as #DIV/0! or #N/A, which is no comment. */
static bool is_spreadsheet_error(const char *hash) {
    const char *end = hash + 1 + strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const bool marked = duet_is_one_of(*end, "!?") && end > hash + 2;
    if (!marked && strncmp(hash, "#N/A", 4) != 0 && strncmp(hash, "#NV", 3) != 0) return false;
    return !end[marked] || duet_is_one_of(end[marked], SEPARATORS "\t\n\"");
}

static line line_at(const char *start, size_t number) {
    if (!start) return (line){0};
    const char *end = start + strcspn(start, "#\n");
    while (*end == '#' && is_spreadsheet_error(end)) end += 1 + strcspn(end + 1, "#\n");
    return (line){start, end, number};
}

/* Its start is NULL past the end. */
static line line_after(line before) {
    const char *end = strchr(before.end, '\n');
    return line_at(end ? end + 1 : NULL, before.number + 1);
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool ends_cell(const char *at, bool commas_bind) {
    if (*at == ',' && commas_bind) return !is_digit(at[-1]) || !is_digit(at[1]);
    return !is_digit(*at) && duet_is_one_of(*at, BLANKS SEPARATORS);
}

/* Moves `c`, which starts as {0}, to the next cell that is not empty. */
static bool next_cell(const line *row, bool commas_bind, cell *c) {
    const char *at = c->next ? c->next : row->start;
    *c = (cell){0};
    for (; at < row->end && !is_digit(*at); at++) {
        if (at[0] == '"' && at[1] == '"')
            at++;
        else if (!duet_is_one_of(*at, BLANKS SEPARATORS))
            break;
        c->separators += duet_is_one_of(*at, SEPARATORS);
        c->after_comma |= *at == ',';
        c->after_semicolon |= *at == ';';
        c->after_tab |= *at == '\t';
    }
    if (at >= row->end) return false;
    const char *quote = *at == '"' ? memchr(at + 1, '"', (size_t)(row->end - at - 1)) : NULL, *end = at + 1;
    if (quote) {
        at += 1 + strspn(at + 1, " ");
        for (end = quote; end > at && end[-1] == ' ';) end--;
    } else {
        while (end < row->end && !ends_cell(end, commas_bind)) end++;
    }
    c->start = at;
    c->length = (size_t)(end - at);
    c->next = quote ? quote + 1 : end;
    return true;
}

static bool is_number_with(const cell *c, char mark) {
    double number;
    return duet_cell_number(c->start, c->length, mark, &number) != DUET_CELL_TEXT;
}

typedef struct {
    size_t cells, numbers;
    bool is_header; /* no column of it is a number, so a slip in the first row of data is not taken for one */
    bool parts_without_commas, has_semicolons;
} line_survey;

static line_survey survey_line(const line *row) {
    line_survey survey = {.is_header = true};
    for (cell c = {0}; next_cell(row, false, &c); survey.cells++) {
        const bool number = is_number_with(&c, '.') || is_number_with(&c, ',');
        survey.numbers += number;
        if (survey.cells == 0 ? number || is_digit(*c.start) : number && (c.separators || c.after_tab))
            survey.is_header = false;
        survey.parts_without_commas |= survey.cells > 0 && !c.after_comma;
        survey.has_semicolons |= survey.cells > 0 && c.after_semicolon;
    }
    return survey;
}

/* The line after the last header above the first row of numbers. */
static line find_data(const char *text, size_t fewest_cells, const char **header) {
    line first = line_at(text, 1);
    for (line row = first; row.start; row = line_after(row)) {
        const line_survey survey = survey_line(&row);
        if (survey.cells >= fewest_cells && survey.numbers == survey.cells) break;
        if (survey.cells == 0 || !survey.is_header) continue;
        *header = row.start;
        first = line_after(row);
    }
    return first;
}

static bool holds(const line *row, char character) {
    return memchr(row->start, character, (size_t)(row->end - row->start));
}

static void find_separators(line first, dialect *style) {
    for (line row = first; row.start && !style->commas_bind; row = line_after(row)) {
        const line_survey survey = survey_line(&row);
        style->commas_bind = survey.numbers == survey.cells && survey.parts_without_commas;
        style->has_semicolons = style->commas_bind && survey.has_semicolons;
    }
}

static bool is_packed(line first) {
    for (line row = first; row.start; row = line_after(row)) {
        cell c = {0};
        if (!next_cell(&row, false, &c)) continue;
        if (strspn(c.start, "01") != c.length || next_cell(&row, false, &c)) return false;
    }
    return true;
}

/* The first number that can be read only one way decides. Semicolons go with decimal commas. */
static duet_status find_mark(line first, dialect *style, size_t *at_fault, duet_error *err) {
    cell doubtful = {0};
    style->mark = '.';
    line row = first;
    while (row.start && !holds(&row, ',')) row = line_after(row);
    if (!row.start) return DUET_OK;
    for (row = first; row.start; row = line_after(row)) {
        for (cell c = {0}; next_cell(&row, style->commas_bind, &c);) {
            const bool point = is_number_with(&c, '.'), comma = is_number_with(&c, ',');
            if (point != comma) {
                style->mark = point ? '.' : ',';
                return DUET_OK;
            }
            if (!point || doubtful.start || !memchr(c.start, ',', c.length)) continue;
            doubtful = c;
            *at_fault = row.number;
        }
    }
    if (doubtful.start && style->has_semicolons) style->mark = ',';
    if (!doubtful.start || style->has_semicolons) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "the comma in %.*s may mark decimals or thousands; write decimals with a point, and "
                     "thousands with no mark",
                     (int)doubtful.length, doubtful.start);
}

typedef struct {
    const duet_sheet_reader *reader;
    const char *header;
    dialect style;
    double *numbers;
    size_t count, capacity;
} row_builder;

static duet_status refuse_cell(const row_builder *builder, const line *row, const cell *c,
                               duet_cell_kind kind, duet_error *err) {
    const int shown = (int)duet_size_min(c->length, 40);
    const char other_mark = builder->style.mark == '.' ? ',' : '.';
    if (kind == DUET_CELL_NUMBER)
        duet_error_set(err, "the cell before '%.*s' is empty; fill it in", shown, c->start);
    else if (kind == DUET_CELL_OUT_OF_RANGE)
        duet_error_set(err, "%.*s is too large or too small; sizes go from 1e-308 to 1e308", shown, c->start);
    else if (kind == DUET_CELL_TEXT && is_number_with(c, other_mark))
        duet_error_set(err, "%.*s has another decimal mark than the numbers before it; use one kind", shown,
                       c->start);
    else
        duet_error_set(err, "'%.*s' is no finite number; write plain numbers, without units or notes", shown,
                       c->start);
    duet_error_prefix(err, "'%.*s' is not %s: ", (int)duet_size_min((size_t)(row->end - row->start), 60),
                      row->start, builder->reader->row_is);
    return DUET_E_INPUT;
}

static duet_status add_number(row_builder *builder, double number, duet_error *err) {
    double *numbers = duet_grow(builder->numbers, builder->count, &builder->capacity, sizeof *numbers, err);
    if (!numbers) return DUET_E_MEMORY;
    builder->numbers = numbers;
    numbers[builder->count++] = number;
    return DUET_OK;
}

static duet_status read_row(row_builder *builder, const line *row, duet_error *err) {
    duet_sheet_row result = {.line = row->number, .header = builder->header};
    builder->count = 0;
    for (cell c = {0}; next_cell(row, builder->style.commas_bind, &c);) {
        if (!result.text) {
            result.text = c.start;
            result.indent = c.separators;
        }
        for (size_t i = 0; builder->style.packed && i < c.length; i++)
            DUET_TRY(add_number(builder, c.start[i] - '0', err));
        if (builder->style.packed) break;
        double number = 0;
        const duet_cell_kind kind = duet_cell_number(c.start, c.length, builder->style.mark, &number);
        if (kind != DUET_CELL_NUMBER || (builder->count && c.separators > 1))
            return refuse_cell(builder, row, &c, kind, err);
        DUET_TRY(add_number(builder, number, err));
    }
    result.count = builder->count;
    result.numbers = builder->numbers;
    return result.count ? builder->reader->take(builder->reader->context, &result, err) : DUET_OK;
}

duet_status duet_sheet_read(const char *text, const duet_sheet_reader *reader, size_t *at_fault,
                            duet_error *err) {
    row_builder builder = {.reader = reader, .header = ""};
    const line first = find_data(text, reader->fewest_cells, &builder.header);
    builder.style.packed = reader->packs_bits && is_packed(first);
    find_separators(first, &builder.style);
    duet_status status = find_mark(first, &builder.style, at_fault, err);
    for (line row = first; row.start && status == DUET_OK; row = line_after(row)) {
        *at_fault = row.number;
        status = read_row(&builder, &row, err);
    }
    free(builder.numbers);
    return status;
}

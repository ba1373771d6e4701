/* Tallies are numbered in the order of their cells, and a pore's spans in the order of their rows. */
#include "ranks/portion.h"

#include "base/memory.h"

#include <string.h>

/* The index, in the whole lattice, of the first cell of a slab's row. */
static size_t first_cell(const duet_portion *portion, const duet_lattice *whole, size_t row) {
    return (portion->rows.first + whole->ny + row - portion->lattice.halo_rows) % whole->ny * whole->nx;
}

static bool is_own_row(const duet_lattice *slab, size_t row) {
    return row >= slab->halo_rows && row < slab->ny - slab->halo_rows;
}

static void count_links(duet_portion *portion, const duet_lattice *whole) {
    duet_lattice *slab = &portion->lattice;
    slab->special_count = slab->link_count = 0;
    for (size_t row = 0; row < slab->ny; row++) {
        const int32_t *roles = whole->roles + first_cell(portion, whole, row);
        for (size_t x = 0; x < whole->nx; x++) {
            if (roles[x] < 0) continue;
            const duet_special_cell cell = whole->special_cells[roles[x]];
            slab->special_count++;
            slab->link_count += cell.link_count;
            for (size_t i = 0; i < cell.link_count && is_own_row(slab, row); i++) {
                const int32_t tally = whole->links[cell.first_link + i].tally;
                if (tally != DUET_NO_TALLY && portion->tallies.count++ == 0)
                    portion->tallies.first = (size_t)tally;
            }
        }
    }
    slab->tally_count = portion->tallies.count;
}

/* The pores that must be counted on both sides of a cut: from the first that reaches above it, to the last
 * that reaches below. */
static duet_interval pores_at_cut(const duet_lattice *whole, size_t y) {
    size_t first = 0, end = whole->pore_count;
    while (first < end && (size_t)whole->spans[whole->first_spans[first + 1] - 1].y < y) first++;
    while (end > first && (size_t)whole->spans[whole->first_spans[end - 1]].y >= y) end--;
    return (duet_interval){first, end - first};
}

static bool is_own_span(const duet_portion *portion, duet_span span) {
    return (size_t)span.y >= portion->rows.first &&
           (size_t)span.y < portion->rows.first + portion->rows.count;
}

static void count_pores(duet_portion *portion, const duet_lattice *whole) {
    const duet_interval below = pores_at_cut(whole, portion->rows.first),
                        above = pores_at_cut(whole, portion->rows.first + portion->rows.count);
    const size_t end = above.first + above.count;
    portion->pores = (duet_interval){below.first, end - below.first};
    portion->pores_shared[0] = below.count;
    portion->pores_shared[1] = above.count;
    portion->lattice.pore_count = portion->pores.count;
    for (size_t span = whole->first_spans[below.first]; span < whole->first_spans[end]; span++)
        portion->span_count += is_own_span(portion, whole->spans[span]);
}

duet_portion duet_portion_outline(const duet_lattice *whole, duet_interval rows, size_t halo_rows) {
    duet_portion portion = {.lattice = *whole, .rows = rows};
    portion.lattice.ny = rows.count + 2 * halo_rows;
    portion.lattice.halo_rows = halo_rows;
    portion.lattice.periodic[1] = false;
    count_links(&portion, whole);
    if (whole->pore_count) count_pores(&portion, whole);
    duet_portion_lay_out(&portion, NULL);
    return portion;
}

static void *take(char *memory, size_t *used, size_t bytes) {
    const size_t start = *used;
    *used = duet_round_up(start + bytes, _Alignof(max_align_t));
    return memory ? memory + start : NULL;
}

size_t duet_portion_lay_out(duet_portion *portion, char *memory) {
    duet_lattice *slab = &portion->lattice;
    size_t used = 0;
    portion->memory = memory;
    slab->walls = take(memory, &used, slab->nx * slab->ny * sizeof *slab->walls);
    slab->roles = take(memory, &used, slab->nx * slab->ny * sizeof *slab->roles);
    slab->special_cells = take(memory, &used, slab->special_count * sizeof *slab->special_cells);
    slab->links = take(memory, &used, slab->link_count * sizeof *slab->links);
    slab->first_spans = take(memory, &used, (slab->pore_count + 1) * sizeof *slab->first_spans);
    slab->spans = take(memory, &used, portion->span_count * sizeof *slab->spans);
    return used;
}

static void fill_cells(const duet_portion *portion, const duet_lattice *whole) {
    const duet_lattice *slab = &portion->lattice;
    int32_t specials = 0;
    uint32_t links = 0;
    for (size_t row = 0; row < slab->ny; row++) {
        const size_t from = first_cell(portion, whole, row);
        int32_t *roles = slab->roles + row * slab->nx;
        memcpy(slab->walls + row * slab->nx, whole->walls + from, slab->nx * sizeof *slab->walls);
        memcpy(roles, whole->roles + from, slab->nx * sizeof *roles);
        for (size_t x = 0; x < slab->nx; x++) {
            if (roles[x] < 0) continue;
            const duet_special_cell cell = whole->special_cells[roles[x]];
            slab->special_cells[specials] = cell;
            slab->special_cells[specials].first_link = links;
            roles[x] = specials++;
            for (size_t i = 0; i < cell.link_count; i++) {
                duet_link *link = &slab->links[links++];
                *link = whole->links[cell.first_link + i];
                const bool meters = link->tally != DUET_NO_TALLY && is_own_row(slab, row);
                link->tally = meters ? link->tally - (int32_t)portion->tallies.first : DUET_NO_TALLY;
            }
        }
    }
}

static void fill_pores(const duet_portion *portion, const duet_lattice *whole) {
    size_t *first_spans = (size_t *)portion->lattice.first_spans, count = 0;
    duet_span *spans = (duet_span *)portion->lattice.spans;
    for (size_t i = 0; i < portion->pores.count; i++) {
        const size_t *whole_spans = whole->first_spans + portion->pores.first + i;
        first_spans[i] = count;
        for (size_t span = whole_spans[0]; span < whole_spans[1]; span++) {
            if (!is_own_span(portion, whole->spans[span])) continue;
            spans[count] = whole->spans[span];
            spans[count++].y += (int32_t)portion->lattice.halo_rows - (int32_t)portion->rows.first;
        }
    }
    first_spans[portion->pores.count] = count;
}

void duet_portion_fill(const duet_portion *portion, const duet_lattice *whole) {
    fill_cells(portion, whole);
    fill_pores(portion, whole);
}

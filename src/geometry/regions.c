/* Union-find in two stages. Runs of fluid along the rows join into patches; patches then join across periodic
 * sides into regions, keeping count of the periods between them, which shows whether a region winds. */
#include "geometry/regions.h"

#include "base/memory.h"
#include "geometry/layout.h"

#include <stdlib.h>

typedef struct {
    uint32_t from, to;
    size_t label; /* an earlier run of its patch, or itself; then its patch; at last its region */
} run;

struct duet_region_runs {
    run *items;
    size_t count;
    size_t *row_starts; /* ny + 1 of them */
};
typedef struct duet_region_runs run_table;

typedef struct {
    size_t parent;      /* an earlier patch of its region, or itself; at last its region */
    int32_t periods[2]; /* where it lies when it is laid out beside its parent */
    bool winds[2];
} patch;

/* The cells that are looked at; all others count as solid. */
typedef struct {
    size_t from[2], to[2];
} window;

/* Returns the number of runs in a row of cells, and stores them unless `runs` is NULL. */
static size_t scan_row(const uint8_t *cells, size_t from, size_t to, run *runs) {
    size_t count = 0;
    for (size_t x = from; x < to;) {
        while (x < to && cells[x] != DUET_CELL_FLUID) x++;
        const size_t start = x;
        while (x < to && cells[x] == DUET_CELL_FLUID) x++;
        if (x == start) break;
        if (runs) runs[count] = (run){.from = (uint32_t)start, .to = (uint32_t)x};
        count++;
    }
    return count;
}

static duet_status find_runs(const duet_geometry *geometry, const window *view, run_table *runs,
                             duet_error *err) {
    size_t *starts = runs->row_starts =
        duet_allocate(geometry->ny + 1, sizeof *starts, "the runs of fluid", err);
    if (!starts) return DUET_E_MEMORY;
    for (size_t y = 0; y < geometry->ny; y++) {
        if (y >= view->from[1] && y < view->to[1])
            runs->count += scan_row(geometry->solid + y * geometry->nx, view->from[0], view->to[0], NULL);
        starts[y + 1] = runs->count;
    }
    runs->items = duet_allocate(runs->count, sizeof *runs->items, "the runs of fluid", err);
    if (!runs->items) return DUET_E_MEMORY;
    for (size_t y = view->from[1]; y < view->to[1]; y++)
        scan_row(geometry->solid + y * geometry->nx, view->from[0], view->to[0], runs->items + starts[y]);
    return DUET_OK;
}

typedef struct {
    size_t next[2], end[2];
} row_pair;

static row_pair pair_rows(const run_table *runs, size_t lower, size_t upper) {
    const size_t *starts = runs->row_starts;
    return (row_pair){{starts[lower], starts[upper]}, {starts[lower + 1], starts[upper + 1]}};
}

/* Finds the next two runs, one from each row, that share a column. */
static inline bool next_overlap(const run *runs, row_pair *rows, size_t found[2]) {
    while (rows->next[0] < rows->end[0] && rows->next[1] < rows->end[1]) {
        found[0] = rows->next[0];
        found[1] = rows->next[1];
        const run *lower = &runs[found[0]], *upper = &runs[found[1]];
        rows->next[lower->to > upper->to]++;
        if (lower->from < upper->to && upper->from < lower->to) return true;
    }
    return false;
}

static size_t first_run(run *runs, size_t i) {
    for (; runs[i].label != i; i = runs[i].label) runs[i].label = runs[runs[i].label].label;
    return i;
}

/* Labels each run with its patch, and returns how many there are. */
static size_t find_patches(const run_table *table, size_t ny) {
    run *runs = table->items;
    for (size_t i = 0; i < table->count; i++) runs[i].label = i;
    for (size_t y = 1; y < ny; y++) {
        row_pair rows = pair_rows(table, y - 1, y);
        for (size_t pair[2]; next_overlap(runs, &rows, pair);) {
            const size_t a = first_run(runs, pair[0]), b = first_run(runs, pair[1]);
            runs[duet_size_max(a, b)].label = duet_size_min(a, b);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++)
        runs[i].label = runs[i].label == i ? count++ : runs[runs[i].label].label;
    return count;
}

/* Also adds `sign` times the patch's place, in periods from the first one, to `periods`. */
static size_t first_patch(patch *patches, size_t i, int sign, int32_t periods[2]) {
    for (; patches[i].parent != i; i = patches[i].parent) {
        const patch parent = patches[patches[i].parent];
        for (int axis = 0; axis < 2; axis++) {
            patches[i].periods[axis] += parent.periods[axis];
            periods[axis] += sign * patches[i].periods[axis];
        }
        patches[i].parent = parent.parent;
    }
    return i;
}

/* Fluid that leaves one patch through the upper side of the axis enters the other. */
static void join_patches(patch *patches, size_t leaving, size_t entering, int axis) {
    int32_t gap[2] = {axis == 0, axis == 1};
    const size_t a = first_patch(patches, leaving, 1, gap), b = first_patch(patches, entering, -1, gap);
    patch *first = &patches[duet_size_min(a, b)], *later = &patches[duet_size_max(a, b)];
    later->parent = first->parent;
    for (int i = 0; i < 2; i++) {
        first->winds[i] |= a == b ? gap[i] != 0 : later->winds[i];
        if (a != b) later->periods[i] = a < b ? gap[i] : -gap[i];
    }
}

static void join_across_sides(const duet_geometry *geometry, const run_table *table, patch *patches) {
    const run *runs = table->items;
    for (size_t y = 0; y < geometry->ny && geometry->periodic[0]; y++) {
        const size_t first = table->row_starts[y], end = table->row_starts[y + 1];
        if (first < end && runs[first].from == 0 && runs[end - 1].to == geometry->nx)
            join_patches(patches, runs[end - 1].label, runs[first].label, 0);
    }
    row_pair rows = pair_rows(table, geometry->ny - 1, 0);
    for (size_t pair[2]; geometry->periodic[1] && next_overlap(runs, &rows, pair);)
        join_patches(patches, runs[pair[0]].label, runs[pair[1]].label, 1);
}

static void add_run(duet_region *region, const run *added, size_t y) {
    if (region->cells == 0) *region = (duet_region){.from = {added->from, y}};
    region->cells += added->to - added->from;
    region->from[0] = duet_size_min(region->from[0], added->from);
    region->to[0] = duet_size_max(region->to[0], added->to);
    region->to[1] = y + 1;
}

static duet_status describe(const duet_geometry *geometry, patch *patches, size_t patch_count,
                            duet_regions *regions, duet_error *err) {
    for (size_t i = 0; i < patch_count; i++)
        patches[i].parent = patches[i].parent == i ? regions->count++ : patches[patches[i].parent].parent;
    regions->items = duet_allocate(regions->count, sizeof *regions->items, "the regions of fluid", err);
    if (!regions->items) return DUET_E_MEMORY;
    const run_table *table = regions->runs;
    for (size_t y = 0; y < geometry->ny; y++) {
        for (run *next = table->items + table->row_starts[y]; next < table->items + table->row_starts[y + 1];
             next++) {
            next->label = patches[next->label].parent;
            add_run(&regions->items[next->label], next, y);
        }
    }
    for (size_t i = 0; i < patch_count; i++) {
        duet_region *region = &regions->items[patches[i].parent];
        for (int axis = 0; axis < 2; axis++) {
            const bool touches_both =
                region->from[axis] == 0 && region->to[axis] == duet_cells_along(geometry, axis);
            region->spans[axis] |= geometry->periodic[axis] ? patches[i].winds[axis] : touches_both;
            regions->percolates[axis] |= region->spans[axis];
        }
    }
    return DUET_OK;
}

static duet_status find_in_window(const duet_geometry *geometry, const window *view, duet_regions *out,
                                  duet_error *err) {
    *out = (duet_regions){.runs = duet_allocate(1, sizeof *out->runs, "the runs of fluid", err)};
    if (!out->runs) return DUET_E_MEMORY;
    DUET_TRY(find_runs(geometry, view, out->runs, err));
    const size_t count = find_patches(out->runs, geometry->ny);
    patch *patches = duet_allocate(count, sizeof *patches, "the regions of fluid", err);
    if (!patches) return DUET_E_MEMORY;
    for (size_t i = 0; i < count; i++) patches[i].parent = i;
    join_across_sides(geometry, out->runs, patches);
    const duet_status status = describe(geometry, patches, count, out, err);
    free(patches);
    return status;
}

/* Padding at the ends of the axis feeds the sample; padding that runs beside it is a bypass, and is shut. */
static duet_status percolates_without_bypass(const duet_geometry *geometry, int axis, bool *percolates,
                                             duet_error *err) {
    const int across = 1 - axis;
    window view = {.to = {geometry->nx, geometry->ny}};
    if (geometry->sample_to[across] - geometry->sample_from[across] == view.to[across]) return DUET_OK;
    view.from[across] = geometry->sample_from[across];
    view.to[across] = geometry->sample_to[across];
    duet_regions inner;
    const duet_status status = find_in_window(geometry, &view, &inner, err);
    *percolates = inner.percolates[axis];
    duet_regions_free(&inner);
    return status;
}

duet_status duet_regions_find(const duet_geometry *geometry, duet_regions *out, duet_error *err) {
    const window whole = {.to = {geometry->nx, geometry->ny}};
    duet_status status = find_in_window(geometry, &whole, out, err);
    for (int axis = 0; axis < 2 && status == DUET_OK; axis++)
        if (out->percolates[axis])
            status = percolates_without_bypass(geometry, axis, &out->percolates[axis], err);
    if (status != DUET_OK) duet_regions_free(out);
    return status;
}

void duet_regions_free(duet_regions *regions) {
    if (regions->runs) {
        free(regions->runs->items);
        free(regions->runs->row_starts);
    }
    free(regions->runs);
    free(regions->items);
    *regions = (duet_regions){0};
}

size_t duet_region_at(const duet_regions *regions, size_t x, size_t y) {
    const run_table *table = regions->runs;
    size_t low = table->row_starts[y], high = table->row_starts[y + 1];
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (table->items[middle].from <= x)
            low = middle;
        else
            high = middle;
    }
    return table->items[low].label;
}

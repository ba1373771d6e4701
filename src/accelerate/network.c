#include "accelerate/network.h"

#include "accelerate/local_permeability.h"
#include "base/memory.h"
#include "problem/sides.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BLOCK = 4, BLOCKS_OF_FLUID = 40000 };

static const double MOST_CONTRAST = 8; /* of a cell's tightness to that of its pore's first */

typedef struct {
    int32_t x, y;
} place;

typedef struct {
    const duet_problem *problem;
    duet_network *network;
    size_t block;
    int32_t *labels;
    place *members; /* of the pore at hand */
    double *slices; /* its permeability, summed over each column or row of its block */
    size_t run_count, pore_capacity, first_capacity, run_capacity, throat_capacity;
} builder;

size_t duet_finest_block(const duet_geometry *geometry) {
    return (size_t)ceil(sqrt((double)geometry->fluid_cells / BLOCKS_OF_FLUID));
}

size_t duet_network_block(const duet_geometry *geometry) {
    return duet_size_max(duet_finest_block(geometry), LEAST_BLOCK);
}

static size_t index_of(const builder *b, place at) {
    return (size_t)at.y * b->problem->geometry.nx + (size_t)at.x;
}

static bool is_unclaimed(const builder *b, duet_rect block, place at) {
    return at.x >= block.x && at.x < block.x + block.width && at.y >= block.y &&
           at.y < block.y + block.height && !b->problem->geometry.solid[index_of(b, at)] &&
           !b->labels[index_of(b, at)];
}

static bool are_alike(const builder *b, place one, place other) {
    const double *tightness = b->network->tightness;
    if (!tightness) return true;
    const double ratio = fmax(tightness[index_of(b, one)], 1) / fmax(tightness[index_of(b, other)], 1);
    return fmax(ratio, 1 / ratio) <= MOST_CONTRAST;
}

/* Labels the fluid that a cell reaches within its block, and returns how many cells that is. */
static size_t claim(const builder *b, duet_rect block, place first, int32_t label) {
    size_t count = 0;
    b->labels[index_of(b, first)] = label;
    b->members[count++] = first;
    for (size_t done = 0; done < count; done++) {
        for (int i = 1; duet_is_axis(i); i++) {
            const place next = {b->members[done].x + duet_ex(i), b->members[done].y + duet_ey(i)};
            if (!is_unclaimed(b, block, next) || !are_alike(b, first, next)) continue;
            b->labels[index_of(b, next)] = label;
            b->members[count++] = next;
        }
    }
    return count;
}

/* Slices across the axis count as resistors in series. That errs towards too little resistance, and so
 * towards corrections that are too small rather than too large. */
static void measure_resistances(const builder *b, duet_rect block, int axis, duet_pore *pore) {
    const int count = axis ? block.height : block.width;
    memset(b->slices, 0, (size_t)count * sizeof *b->slices);
    double middle = 0, resistance[2] = {0, 0};
    for (const place *at = b->members; at != b->members + (size_t)pore->cells; at++) {
        const int slice = axis ? at->y - block.y : at->x - block.x;
        b->slices[slice] += 1 / duet_resistivity_at(b->network, index_of(b, *at));
        middle += slice + 0.5;
    }
    middle /= pore->cells;
    pore->middle[axis] = middle + (axis ? block.y : block.x);
    for (int slice = 0; slice < count; slice++) {
        if (b->slices[slice] == 0) continue;
        const double before = fmin(fmax(middle - slice, 0), 1);
        resistance[0] += before / b->slices[slice];
        resistance[1] += (1 - before) / b->slices[slice];
    }
    for (int end = 0; end < 2; end++)
        pore->to_face[2 * axis + end] = resistance[end] * b->slices[end ? count - 1 : 0];
}

/* A pore's rows follow each other without a gap, from that of its first cell. */
static duet_status list_runs(builder *b, duet_rect block, int32_t y, int32_t label, duet_error *err) {
    for (size_t listed = SIZE_MAX; y < block.y + block.height && listed != b->run_count; y++) {
        listed = b->run_count;
        const int32_t *labels = b->labels + index_of(b, (place){0, y});
        for (int32_t x = block.x; x < block.x + block.width; x++) {
            if (labels[x] != label) continue;
            if (x == block.x || labels[x - 1] != label) {
                duet_cell_run *runs =
                    duet_grow(b->network->runs, b->run_count, &b->run_capacity, sizeof *runs, err);
                if (!runs) return DUET_E_MEMORY;
                b->network->runs = runs;
                runs[b->run_count++] = (duet_cell_run){.x = x, .y = y};
            }
            b->network->runs[b->run_count - 1].width++;
        }
    }
    return DUET_OK;
}

static duet_status add_pore(builder *b, duet_rect block, place first, duet_error *err) {
    duet_network *network = b->network;
    if (network->pore_count == INT32_MAX / 32)
        return duet_fail(err, DUET_E_INPUT, "the pores are too many for one lattice. Crop the image.");
    duet_pore *pores = duet_grow(network->pores, network->pore_count, &b->pore_capacity, sizeof *pores, err);
    if (!pores) return DUET_E_MEMORY;
    network->pores = pores;
    size_t *firsts =
        duet_grow(network->first_runs, network->pore_count + 1, &b->first_capacity, sizeof *firsts, err);
    if (!firsts) return DUET_E_MEMORY;
    network->first_runs = firsts;

    firsts[network->pore_count] = b->run_count;
    duet_pore *pore = &pores[network->pore_count++];
    const int32_t label = (int32_t)network->pore_count;
    pore->cells = (double)claim(b, block, first, label);
    pore->region = duet_region_at(&b->problem->regions, (size_t)first.x, (size_t)first.y);
    for (int axis = 0; axis < 2; axis++) measure_resistances(b, block, axis, pore);
    DUET_TRY(list_runs(b, block, first.y, label, err));
    firsts[network->pore_count] = b->run_count;
    return DUET_OK;
}

static duet_status find_pores(builder *b, duet_error *err) {
    const size_t nx = b->problem->geometry.nx, ny = b->problem->geometry.ny;
    for (size_t y = 0; y < ny; y += b->block) {
        for (size_t x = 0; x < nx; x += b->block) {
            const duet_rect block = {(int32_t)x, (int32_t)y, (int32_t)duet_size_min(b->block, nx - x),
                                     (int32_t)duet_size_min(b->block, ny - y)};
            for (place at = {0, block.y}; at.y < block.y + block.height; at.y++)
                for (at.x = block.x; at.x < block.x + block.width; at.x++)
                    if (is_unclaimed(b, block, at)) DUET_TRY(add_pore(b, block, at, err));
        }
    }
    return DUET_OK;
}

/* Among tight cells a pore may end anywhere in its block, so the distance itself has to do. */
double duet_resistance_to(const duet_network *network, size_t cell, int side) {
    const duet_pore *pore = &network->pores[network->labels[cell] - 1];
    if (!network->tightness) return pore->to_face[side] * duet_resistivity_at(network, cell);
    const int axis = duet_side_axis(side);
    const size_t index = axis ? cell / network->nx : cell % network->nx;
    const double outwards = duet_side_inward(side) * (pore->middle[axis] - ((double)index + 0.5));
    return (fmax(outwards, 0) + 0.5) * duet_resistivity_at(network, cell);
}

static duet_status join(builder *b, int axis, size_t cell, size_t next, duet_error *err) {
    duet_network *network = b->network;
    const int32_t pores[2] = {b->labels[cell] - 1, b->labels[next] - 1};
    if (pores[0] < 0 || pores[1] < 0 || pores[0] == pores[1]) return DUET_OK;
    size_t *count = &network->throat_count;
    if (*count == 0 || memcmp(network->throats[*count - 1].pores, pores, sizeof pores) != 0 ||
        network->throats[*count - 1].axis != axis) {
        duet_throat *throats = duet_grow(network->throats, *count, &b->throat_capacity, sizeof *throats, err);
        if (!throats) return DUET_E_MEMORY;
        network->throats = throats;
        throats[(*count)++] = (duet_throat){{pores[0], pores[1]}, .axis = axis};
    }
    network->throats[*count - 1].conductance += 1 / (duet_resistance_to(b->network, cell, 2 * axis + 1) +
                                                     duet_resistance_to(b->network, next, 2 * axis));
    return DUET_OK;
}

static duet_status find_throats(builder *b, int axis, duet_error *err) {
    const duet_geometry *geometry = &b->problem->geometry;
    const size_t length = duet_cells_along(geometry, axis), width = duet_cells_along(geometry, !axis);
    const size_t along = axis ? geometry->nx : 1, across = axis ? 1 : geometry->nx;
    const size_t spacing = b->network->tightness ? 1 : b->block;
    for (size_t start = 0; start < length; start += spacing) {
        const size_t end = duet_size_min(start + spacing, length);
        for (size_t i = 0; i < width && (end < length || geometry->periodic[axis]); i++)
            DUET_TRY(join(b, axis, (end - 1) * along + i * across, end % length * along + i * across, err));
    }
    return DUET_OK;
}

static void find_openings(const builder *b) {
    const duet_geometry *geometry = &b->problem->geometry;
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(b->problem->spec, geometry, &edge);) {
        const size_t cell = edge.cell[1] * geometry->nx + edge.cell[0];
        if (edge.segment && duet_holds_pressure(&edge.segment->condition))
            b->network->pores[b->labels[cell] - 1].opening +=
                1 / duet_resistance_to(b->network, cell, edge.side);
    }
}

static duet_status build(builder *b, duet_error *err) {
    DUET_TRY(find_pores(b, err));
    find_openings(b);
    DUET_TRY(find_throats(b, 0, err));
    return find_throats(b, 1, err);
}

duet_status duet_network_build(const duet_problem *problem, size_t block, duet_network *network,
                               duet_error *err) {
    const char *purpose = "the pore network";
    builder b = {.problem = problem, .network = network, .block = block};
    network->nx = problem->geometry.nx;
    b.labels = network->labels =
        duet_allocate(problem->geometry.nx * problem->geometry.ny, sizeof *b.labels, purpose, err);
    b.members = duet_allocate(block * block, sizeof *b.members, purpose, err);
    b.slices = duet_allocate(block, sizeof *b.slices, purpose, err);
    const duet_status status = b.labels && b.members && b.slices ? build(&b, err) : DUET_E_MEMORY;
    free(b.members);
    free(b.slices);
    return status;
}

duet_status duet_creeping_network(const duet_problem *problem, const double *tightness, duet_network *out,
                                  duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    *out = (duet_network){
        .resistivity = duet_allocate(geometry->nx * geometry->ny, sizeof(float), "the pore network", err),
        .tightness = tightness};
    if (!out->resistivity) return DUET_E_MEMORY;
    DUET_TRY(duet_local_resistivity(problem, tightness, out->resistivity, err));
    return duet_network_build(problem, duet_network_block(geometry), out, err);
}

void duet_network_forget_cells(duet_network *network) {
    free(network->resistivity);
    free(network->labels);
    network->resistivity = NULL;
    network->labels = NULL;
}

void duet_network_free(duet_network *network) {
    duet_network_forget_cells(network);
    free(network->pores);
    free(network->throats);
    free(network->first_runs);
    free(network->runs);
    *network = (duet_network){0};
}

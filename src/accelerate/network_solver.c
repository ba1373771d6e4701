
#include "accelerate/network_solver.h"

#include "base/memory.h"
#include "linear/cholesky.h"

#include <cs.h>
#include <stdlib.h>

typedef struct {
    double cells, sum;
    bool open;
} region;

struct duet_network_solver {
    const duet_network *network;
    region *regions;
    size_t region_count;
    duet_cholesky *factor;
};

/* Only the upper triangle. A sealed region's pressure is tied down at its first pore. */
static bool list_entries(duet_network_solver *equations, cs_di *entries) {
    const duet_network *network = equations->network;
    bool listed = true;
    for (const duet_throat *t = network->throats; t != network->throats + network->throat_count; t++) {
        const int low = t->pores[t->pores[1] < t->pores[0]], high = t->pores[t->pores[1] > t->pores[0]];
        listed = listed && cs_di_entry(entries, low, low, t->conductance) &&
                 cs_di_entry(entries, high, high, t->conductance) &&
                 cs_di_entry(entries, low, high, -t->conductance);
    }
    for (size_t i = 0; i < network->pore_count; i++)
        equations->regions[network->pores[i].region].open |= network->pores[i].opening > 0;
    for (int i = 0; i < (int)network->pore_count; i++) {
        const duet_pore *pore = &network->pores[i];
        region *own = &equations->regions[pore->region];
        listed = listed && cs_di_entry(entries, i, i, own->open || own->cells > 0 ? pore->opening : 1);
        own->cells += pore->cells;
    }
    return listed;
}

duet_status duet_network_factor(const duet_network *network, size_t region_count, duet_network_solver **out,
                                duet_error *err) {
    const char *purpose = "the pore network's equations";
    duet_network_solver *equations = *out = duet_allocate(1, sizeof *equations, purpose, err);
    if (!equations) return DUET_E_MEMORY;
    *equations = (duet_network_solver){.network = network, .region_count = region_count};
    equations->regions = duet_allocate(region_count, sizeof *equations->regions, purpose, err);
    if (!equations->regions) return DUET_E_MEMORY;

    const int count = (int)network->pore_count;
    cs_di *entries = cs_di_spalloc(count, count, count, true, true);
    cs_di *matrix = entries && list_entries(equations, entries) ? cs_di_compress(entries) : NULL;
    cs_di_spfree(entries);
    const duet_status status =
        matrix && cs_di_dupl(matrix)
            ? duet_cholesky_factor(&(duet_matrix){count, matrix->p, matrix->i, matrix->x}, &equations->factor,
                                   err)
            : duet_fail(err, DUET_E_MEMORY, "no memory for %d equations.", count);
    cs_di_spfree(matrix);
    if (status != DUET_OK)
        duet_error_prefix(err, "the pore network, which run.accelerate = false turns off: ");
    return status;
}

void duet_network_solver_free(duet_network_solver *equations) {
    if (!equations) return;
    duet_cholesky_free(equations->factor);
    free(equations->regions);
    free(equations);
}

/* `per_cell` values hold in each cell of their pore; the others are the pore's total. */
static void remove_sealed_means(duet_network_solver *equations, double *values, bool per_cell) {
    const duet_pore *pores = equations->network->pores;
    for (size_t i = 0; i < equations->region_count; i++) equations->regions[i].sum = 0;
    for (size_t i = 0; i < equations->network->pore_count; i++)
        equations->regions[pores[i].region].sum += values[i] * (per_cell ? pores[i].cells : 1);
    for (size_t i = 0; i < equations->network->pore_count; i++) {
        const region *own = &equations->regions[pores[i].region];
        if (!own->open) values[i] -= own->sum * (per_cell ? 1 : pores[i].cells) / own->cells;
    }
}

void duet_network_solve(duet_network_solver *equations, double *values) {
    remove_sealed_means(equations, values, false);
    duet_cholesky_solve(equations->factor, values);
    remove_sealed_means(equations, values, true);
}

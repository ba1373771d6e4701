#include "ranks/cuts.h"

#include "base/memory.h"

/* Back ends take cells in runs of about RUN, and skip most of the work on one that is all solid. */
enum { RUN = 16, SOLID_RUN_WORK = 1, FLUID_RUN_WORK = 4, SPECIAL_CELL_WORK = 4 };

static size_t work_of_row(const duet_lattice *lattice, size_t y) {
    const int32_t *roles = lattice->roles + y * lattice->nx;
    size_t work = 0;
    for (size_t x = 0; x < lattice->nx;) {
        bool fluid = false;
        for (const size_t end = duet_size_min(x + RUN, lattice->nx); x < end; x++) {
            fluid |= roles[x] != DUET_ROLE_SOLID;
            work += duet_is_rare_role(roles[x]) ? SPECIAL_CELL_WORK : 0;
        }
        work += fluid ? FLUID_RUN_WORK : SOLID_RUN_WORK;
    }
    return work;
}

void duet_cut_rows(const duet_lattice *lattice, size_t count, size_t least, size_t most, size_t *cuts) {
    const size_t ny = lattice->ny;
    size_t work_left = 0, y = 0;
    for (size_t row = 0; row < ny; row++) work_left += work_of_row(lattice, row);
    for (size_t slab = 0; slab + 1 < count; slab++) {
        const size_t later = count - 1 - slab, share = work_left / (later + 1);
        const size_t lowest =
                         duet_size_max(y + least, ny - duet_size_min(duet_size_product(later, most), ny)),
                     highest = duet_size_min(y + duet_size_min(most, ny), ny - later * least);
        cuts[slab] = y;
        size_t taken = 0;
        for (; y < highest; y++) {
            const size_t work = work_of_row(lattice, y);
            if (y >= lowest && taken + work / 2 >= share) break;
            taken += work;
        }
        work_left -= taken;
    }
    cuts[count - 1] = y;
    cuts[count] = ny;
}

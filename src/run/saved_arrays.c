#include "run/saved_arrays.h"

#include <stdio.h>

static const char *const ARRAY_NAMES[DUET_ARRAY_COUNT] = {
    "f0",
    "f1",
    "f2",
    "f3",
    "f4",
    "f5",
    "f6",
    "f7",
    "f8",
    "g0",
    "g1",
    "g2",
    "g3",
    "g4",
    "g5",
    "g6",
    "g7",
    "g8",
    "solute0",
    "solute1",
    "solute2",
    "solute3",
    "solute4",
    "solute5",
    "solute6",
    "solute7",
    "solute8",
    "density",
    "ux",
    "uy",
    "scalar",
    "density0",
    "density1",
    "earlier_ux",
    "earlier_uy",
    "earlier_scalar",
    "half_flux_e",
    "half_flux_n",
    "half_flux_ne",
    "half_flux_nw",
    [DUET_FIRST_FIELD_ARRAY + DUET_WALL_FLUX] = "wall_flux",
    [DUET_FIRST_FIELD_ARRAY + DUET_HELD_DENSITY] = "held_density",
    [DUET_FIRST_FIELD_ARRAY + DUET_SOLUTE] = "solute",
    [DUET_FIRST_FIELD_ARRAY + DUET_SOLUTE_AMOUNT] = "solute_amount",
    [DUET_FIRST_FIELD_ARRAY + DUET_LIFT] = "lift",
    [DUET_FIRST_FIELD_ARRAY + DUET_EARLIER_LIFT] = "earlier_lift",
    [DUET_FIRST_FIELD_ARRAY + DUET_SURFACE_UPTAKE] = "surface_uptake"};

const char *duet_saved_name_of(int array) { return ARRAY_NAMES[array]; }

/* Every species has the same values of any other, so the first one's stand for all. */
static bool is_of_species(int array) {
    const int field = array - DUET_FIRST_FIELD_ARRAY;
    return (array >= DUET_Q && array < DUET_POPULATIONS) || field == DUET_SCALAR ||
           field == DUET_EARLIER_SCALAR || field == DUET_WALL_FLUX || field == DUET_SURFACE_UPTAKE;
}

static bool is_earlier_field(int array) {
    return array >= DUET_FIRST_FIELD_ARRAY + DUET_EARLIER_UX &&
           array <= DUET_FIRST_FIELD_ARRAY + DUET_EARLIER_SCALAR;
}

static void add(duet_saved_arrays *list, int array, size_t species, bool is_good) {
    if (species > 0 && !is_of_species(array)) return;
    char prefix[16] = "", *name = list->items[list->count].name;
    if (species > 0) snprintf(prefix, sizeof prefix, "species%d_", (int)species);
    snprintf(name, sizeof list->items->name, "%s%s%s", prefix, is_good ? "good_" : "", ARRAY_NAMES[array]);
    list->items[list->count].array = array;
    list->items[list->count].species = species;
    list->items[list->count].is_good = is_good;
    list->names[list->count++] = name;
}

void duet_list_saved_arrays(duet_simulation *simulation, duet_transfer way, duet_saved_arrays *out) {
    out->simulation = simulation;
    out->way = way;
    out->count = 0;
    size_t species = 0;
    for (const duet_solver *each = simulation->solver; each; each = each->next, species++)
        for (int array = 0; array < DUET_ARRAY_COUNT; array++)
            if (ARRAY_NAMES[array] && duet_lattice_has_array(&each->mesh.lattice, array) &&
                (simulation->steadiness.has_earlier_fields || !is_earlier_field(array)))
                add(out, array, species, false);
    species = 0;
    for (const duet_backup *good = &simulation->good.lattice; good; good = good->next, species++)
        for (size_t i = 0; i < good->array_count; i++) add(out, good->arrays[i], species, true);
}

static duet_status move_good_rows(const duet_backup *good, int array, duet_interval rows, void *values,
                                  duet_transfer way, duet_error *err) {
    size_t index = 0;
    while (good->arrays[index] != array) index++;
    return duet_backup_move(good, index, rows, values, way, err);
}

static duet_status move_rows(void *context, size_t index, size_t first_row, size_t rows, void *values,
                             duet_error *err) {
    const duet_saved_arrays *list = context;
    const int array = list->items[index].array;
    const bool is_for_all = list->way == DUET_FROM_HOST && !is_of_species(array);
    const duet_backup *good = &list->simulation->good.lattice;
    size_t species = 0;
    for (duet_solver *each = list->simulation->solver; each; each = each->next, species++) {
        if (species == list->items[index].species ||
            (is_for_all && duet_lattice_has_array(&each->mesh.lattice, array)))
            DUET_TRY(
                list->items[index].is_good
                    ? move_good_rows(good, array, (duet_interval){first_row, rows}, values, list->way, err)
                    : duet_solver_move_rows(each, array, first_row, rows, values, list->way, err));
        if (good->next) good = good->next;
    }
    return DUET_OK;
}

duet_row_mover duet_saved_array_mover(duet_saved_arrays *arrays) {
    return (duet_row_mover){move_rows, arrays};
}

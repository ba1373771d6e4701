#include "kernels/layout.h"

#include "base/memory.h"

/* The stagger keeps a cell's two copies from sharing cache sets when the lattice is a round size. */
enum { ALIGNMENT = 256, STAGGER = 5 * ALIGNMENT };

bool duet_lattice_has_array(const duet_lattice *lattice, int array) {
    const bool f = duet_steps_f(lattice->variant), g = duet_steps_g(lattice->variant);
    const bool closures = duet_has_closures(lattice->variant);
    const unsigned walls = duet_wall_kinds(lattice->variant);
    const bool exchanges = walls & DUET_EXCHANGING_WALLS;
    if (array < DUET_POPULATIONS) return array < DUET_Q ? f : g;
    if (array < DUET_FIRST_FIELD_ARRAY) return duet_has_solute(lattice->variant);
    const int property = array - DUET_FIRST_FIELD_ARRAY - DUET_PROPERTY;
    if (property >= 0 && property < DUET_PROPERTIES) return lattice->varied_properties >> property & 1;
    if (array >= DUET_FIRST_FIELD_ARRAY + DUET_LINK_RESISTANCE &&
        array < DUET_FIRST_FIELD_ARRAY + DUET_WETTING)
        return lattice->has_tight_cells;
    if (array >= DUET_FIRST_FIELD_ARRAY + DUET_PORT) return duet_has_ports(lattice->variant);
    switch (array - DUET_FIRST_FIELD_ARRAY) {
    case DUET_DENSITY:
    case DUET_UX:
    case DUET_UY: return true;
    case DUET_HELD_DENSITY: return f && !duet_has_two_fluids(lattice->variant);
    case DUET_SCALAR: return g;
    case DUET_SOLUTE:
    case DUET_SOLUTE_AMOUNT: return duet_has_solute(lattice->variant);
    case DUET_COMPOSITION: return duet_component_count(lattice->variant) > 0;
    case DUET_COMPOSITION + 1: return duet_component_count(lattice->variant) > 1;
    case DUET_WETTING:
    case DUET_WETTING + 1: return duet_has_wetting(lattice->variant);
    case DUET_WALL_FORCE:
    case DUET_WALL_FORCE + 1:
    case DUET_WALL_FORCE + 2:
    case DUET_WALL_FORCE + 3: return walls & DUET_CURVED_WALLS;
    case DUET_WALL_RATE:
    case DUET_WALL_LOSS:
    case DUET_WALL_FLUX: return exchanges;
    case DUET_WALL_FLUID_SHARE: return exchanges && lattice->disperses;
    case DUET_WALL_REACTION_SHARE: return lattice->walls_react;
    case DUET_REACTING_SOURCE: return lattice->has_reacting_source;
    case DUET_LIFT: return lattice->has_lift;
    case DUET_EARLIER_LIFT: return lattice->has_lift && lattice->leads_species;
    case DUET_SURFACE_UPTAKE: return lattice->has_surface_reactions;
    case DUET_REACTING_AREA:
    case DUET_REACTING_CLOSENESS: return lattice->has_surface_reactions && lattice->leads_species;
    case DUET_EARLIER_UX:
    case DUET_EARLIER_UY: return (f || lattice->flow_varies) && lattice->watches_change;
    case DUET_EARLIER_SCALAR: return g && lattice->watches_change;
    case DUET_HALF_DRAG: return f && closures;
    case DUET_HALF_INERTIAL_DRAG: return lattice->has_inertial_drag;
    case DUET_POROSITY:
    case DUET_SOURCE: return g && closures;
    case DUET_RECHARGE:
    case DUET_RECHARGED_SCALAR: return g && lattice->has_recharge;
    default: return g && !f; /* the frozen fluxes */
    }
}

size_t duet_bytes_per_update(const duet_lattice *lattice) {
    size_t values = 2 * (size_t)duet_stepped_count(lattice->variant);
    for (int field = DUET_HALF_FLUX; field < DUET_WETTING; field++) /* only cells beside walls read more */
        values += duet_lattice_has_array(lattice, DUET_FIRST_FIELD_ARRAY + field);
    return values * lattice->value_size + sizeof *lattice->walls;
}

typedef struct {
    char *memory;
    size_t used;
} arena;

/* Takes room for `count` items and returns the address of item `skip`. */
static void *take(arena *from, size_t count, size_t size, size_t skip) {
    const size_t start = from->used, bytes = duet_size_product(count, size);
    from->used =
        bytes > SIZE_MAX / 4 || start > SIZE_MAX / 4 ? SIZE_MAX : duet_round_up(start + bytes, ALIGNMENT);
    return from->memory ? from->memory + start + skip * size : NULL;
}

static void copy_constants(const duet_lattice *lattice, duet_row_shape shape, duet_params *params) {
    *params = (duet_params){
        .variant = lattice->variant,
        .nx = (int32_t)lattice->nx,
        .ny = (int32_t)lattice->ny,
        .plane = (int32_t)shape.plane,
        .turned = shape.turned,
        .pore_count = lattice->pore_count,
        .ring_mask = (uint32_t)lattice->ring_rows - 1,
        .channel_count = (uint32_t)lattice->channel_count,
        .scalar_offset = lattice->scalar_offset,
        .periodic = {lattice->periodic[0], lattice->periodic[1]},
        .regularized = lattice->regularized,
        .records_amount = lattice->records_amount,
        .disperses = lattice->disperses,
        .has_gains = lattice->has_gains,
    };
    for (int i = 0; i < DUET_COEFFICIENT_COUNT; i++) {
        if (lattice->value_size == sizeof(float))
            params->coefficients.as_float[i] = (float)lattice->coefficients[i];
        else
            params->coefficients.as_double[i] = lattice->coefficients[i];
    }
}

size_t duet_lay_out(const duet_lattice *lattice, duet_row_shape shape, char *memory, duet_params *params) {
    copy_constants(lattice, shape, params);
    arena all = {.used = 0};
    all.memory = memory;
    const size_t cells = duet_size_product(shape.plane, shape.turned ? lattice->nx : lattice->ny),
                 size = lattice->value_size;
    const int first = duet_first_stepped(lattice->variant), count = duet_stepped_count(lattice->variant);
    for (int copy = 0; copy < 2; copy++) {
        char *rows = take(&all, duet_size_product(cells, (size_t)count), size, shape.margin);
        take(&all, STAGGER, 1, 0);
        for (int q = 0; rows && q < duet_streamed_count(lattice->variant); q++)
            params->populations[copy][first + q] = rows + (size_t)q * shape.group * size;
    }
    for (int field = 0; field < DUET_FIELD_COUNT; field++)
        if (duet_lattice_has_array(lattice, DUET_FIRST_FIELD_ARRAY + field))
            params->fields[field] = take(&all, cells, size, shape.margin);
    params->walls = take(&all, cells, sizeof *params->walls, shape.margin);
    params->roles = take(&all, cells, sizeof *params->roles, shape.margin);
    params->special_cells = take(&all, lattice->special_count, sizeof *params->special_cells, 0);
    params->links = take(&all, lattice->link_count, sizeof *params->links, 0);
    params->tallies = take(&all, lattice->tally_count, sizeof *params->tallies, 0);
    params->boundary_values =
        take(&all, lattice->ring_rows * lattice->channel_count, sizeof *params->boundary_values, 0);
    params->row_sums = take(&all, lattice->ny, sizeof *params->row_sums, 0);
    if (lattice->leads_species) params->species = take(&all, 1, sizeof *params->species, 0);
    if (lattice->pore_count) {
        params->first_runs = take(&all, lattice->pore_count + 1, sizeof *params->first_runs, 0);
        params->runs = take(&all, lattice->first_runs[lattice->pore_count], sizeof *params->runs, 0);
        params->pore_values = take(&all, lattice->pore_count, sizeof *params->pore_values, 0);
    }
    return all.used;
}

void duet_list_tables(const duet_lattice *lattice, const duet_params *p, duet_table_copy *tables) {
    const size_t pores = lattice->pore_count;
    tables[0] = (duet_table_copy){p->special_cells, lattice->special_cells,
                                  lattice->special_count * sizeof *p->special_cells};
    tables[1] = (duet_table_copy){p->links, lattice->links, lattice->link_count * sizeof *p->links};
    tables[2] = (duet_table_copy){p->first_runs, lattice->first_runs,
                                  pores ? (pores + 1) * sizeof *p->first_runs : 0};
    tables[3] =
        (duet_table_copy){p->runs, lattice->runs, pores ? lattice->first_runs[pores] * sizeof *p->runs : 0};
}

size_t duet_fill_species_table(duet_backend *const *species, const duet_coupling *coupling,
                               duet_species_table *table) {
    table->coupling = *coupling;
    for (int k = 0; k < coupling->species_count; k++) {
        table->copies[k] = species[k]->copy;
        table->blocks[k] = species[k]->params;
    }
    return (size_t)((char *)&table->blocks[coupling->species_count] - (char *)table);
}

/* The block names only f and g, whose spacing the third set keeps. */
static char *stepped_origin(void *const *populations, int array) {
    if (array < DUET_POPULATIONS) return populations[array];
    return (char *)populations[0] + array * ((char *)populations[1] - (char *)populations[0]);
}

char *duet_array_address(const duet_backend *backend, int array, int x, int y, size_t *pitch) {
    const duet_params *p = &backend->params;
    const size_t size = backend->lattice->value_size;
    const bool population = array < DUET_FIRST_FIELD_ARRAY;
    char *origin = population ? stepped_origin(p->populations[backend->copy], array)
                              : p->fields[array - DUET_FIRST_FIELD_ARRAY];
    *pitch =
        (size_t)p->plane * size * (population ? (size_t)duet_stepped_count(backend->lattice->variant) : 1);
    return origin + (size_t)y * *pitch + (size_t)x * size;
}

static bool serves(duet_variant variant, duet_variant_needs needs) {
    if (duet_flow_of(variant) != needs.flow || duet_steps_g(variant) != needs.steps_g ||
        duet_has_solute(variant) != needs.solute || (needs.wall_kinds & ~duet_wall_kinds(variant)))
        return false;
    if (duet_is_mild(variant)) return needs.closures && needs.mild && !needs.regularized && !needs.upwind;
    if (duet_has_closures(variant)) return needs.closures;
    return !needs.closures && duet_may_regularize(variant) == (needs.regularized || needs.upwind);
}

duet_variant duet_variant_with(duet_variant_needs needs) {
    duet_variant variant = 0;
    while (variant < DUET_VARIANT_COUNT && !serves(variant, needs)) variant++;
    return variant;
}

size_t duet_job_bytes(const duet_lattice *lattice, duet_job job) {
    switch (duet_domain_of(job)) {
    case DUET_EACH_ROW: return lattice->ny * sizeof(duet_row_sums);
    case DUET_EACH_PORE: return lattice->pore_count * sizeof(double);
    default: return 0;
    }
}

void *duet_job_values(const duet_params *params, duet_job job) {
    return duet_domain_of(job) == DUET_EACH_ROW ? (void *)params->row_sums : params->pore_values;
}

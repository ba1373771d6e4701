#include "lattice/mesh.h"

#include "base/memory.h"
#include "lattice/contact_pull.h"
#include "lattice/loads.h"
#include "lattice/solid_links.h"
#include "lattice/tight_links.h"
#include "lattice/wall_force.h"
#include "problem/cells.h"
#include "problem/collision.h"
#include "problem/conductors.h"
#include "problem/points.h"
#include "problem/reacting_walls.h"
#include "problem/species.h"
#include "problem/tight_cells.h"

#include <stdlib.h>

/* A role while the mesh is built: the cell may have special links. */
enum { ROLE_CANDIDATE = DUET_ROLE_TIGHT - 1, OUTSIDE = 0x80 };

typedef struct {
    duet_mesh *mesh;
    duet_link_setting setting;
    size_t cell_capacity, link_capacity, key_capacity;
    duet_well_cell *wells;
    size_t well_count, next_well;
} builder;

static uint8_t solid_at(const duet_geometry *geometry, int x, int y) {
    const int cell = duet_geometry_cell(geometry, x, y);
    return cell == DUET_CELL_BEYOND ? OUTSIDE : (uint8_t)cell;
}

/* `plain` masks the kinds of solid that need nothing but bounce-back. */
static void classify_row(const duet_geometry *geometry, int y, uint8_t plain, uint8_t *walls,
                         int32_t *roles) {
    const int nx = (int)geometry->nx;
    const uint8_t *row = geometry->solid + (size_t)y * geometry->nx;
    const bool inner_row = y > 0 && y + 1 < (int)geometry->ny;
    for (int x = 0; x < nx; x++) {
        walls[x] = UINT8_MAX;
        roles[x] = DUET_ROLE_SOLID;
        if (row[x]) continue;
        uint8_t from[DUET_Q], kinds = 0;
        const bool inner = inner_row && x > 0 && x + 1 < nx;
        DUET_UNROLL
        for (int i = 0; i < DUET_Q; i++) {
            from[i] = inner ? row[x - duet_ex(i) - duet_ey(i) * nx]
                            : solid_at(geometry, x - duet_ex(i), y - duet_ey(i));
            kinds |= from[i];
        }
        unsigned bits = 0;
        for (int i = 1; kinds && i < DUET_Q; i++) {
            /* Two solid cells that touch at a corner seal it. */
            const bool sealed = from[duet_direction(duet_ex(i), 0)] && from[duet_direction(0, duet_ey(i))];
            bits |= (unsigned)(from[i] || sealed) << (i - 1);
        }
        walls[x] = (uint8_t)bits;
        roles[x] = kinds & ~plain ? ROLE_CANDIDATE : DUET_ROLE_PLAIN;
    }
}

static void mark_sections(const duet_geometry *geometry, const duet_meters *meters, int32_t *roles) {
    for (size_t line = 0; line < geometry->nx + geometry->ny; line++) {
        const bool column = line < geometry->nx;
        for (size_t k = 0; meters->first_section[line] && k < (column ? geometry->ny : geometry->nx); k++) {
            int32_t *role =
                &roles[column ? k * geometry->nx + line : (line - geometry->nx) * geometry->nx + k];
            if (*role == DUET_ROLE_PLAIN) *role = ROLE_CANDIDATE;
        }
    }
}

static void mark_conductors(const duet_problem *problem, int32_t *roles) {
    const duet_geometry *geometry = &problem->geometry;
    for (size_t y = 0, cell = 0; y < geometry->ny; y++) {
        for (size_t x = 0; x < geometry->nx; x++, cell++) {
            const bool is_on_side = (!geometry->periodic[0] && (x == 0 || x + 1 == geometry->nx)) ||
                                    (!geometry->periodic[1] && (y == 0 || y + 1 == geometry->ny));
            if (duet_is_conductor(problem, cell)) roles[cell] = is_on_side ? ROLE_CANDIDATE : DUET_ROLE_PLAIN;
        }
    }
}

static duet_status append_link(builder *b, const duet_link *link, uint64_t key, duet_error *err) {
    duet_lattice *lattice = &b->mesh->lattice;
    if (lattice->link_count == INT32_MAX)
        return duet_fail(err, DUET_E_INPUT, "the boundaries have over %d special links. Use fewer cells.",
                         INT32_MAX);
    duet_link *links = duet_grow(lattice->links, lattice->link_count, &b->link_capacity, sizeof *links, err);
    if (!links) return DUET_E_MEMORY;
    lattice->links = links;
    uint64_t *keys = duet_grow(b->mesh->link_keys, lattice->link_count, &b->key_capacity, sizeof *keys, err);
    if (!keys) return DUET_E_MEMORY;
    b->mesh->link_keys = keys;
    keys[lattice->link_count] = key;
    links[lattice->link_count++] = *link;
    return DUET_OK;
}

/* Lists a link if it is special or metered, or in any case if it `is_needed`. */
static duet_status consider_link(builder *b, duet_link_place place, duet_link_rule *rule, bool is_needed,
                                 duet_error *err) {
    duet_mesh *mesh = b->mesh;
    const size_t entries = mesh->meters.count, cell = (size_t)place.y * mesh->lattice.nx + (size_t)place.x;
    DUET_TRY(duet_meters_enter(&mesh->meters, &b->setting, place, rule, mesh->lattice.tally_count, err));
    const bool metered = mesh->meters.count > entries;
    if (!rule->special && !metered && !is_needed) return DUET_OK;
    /* Freezing a flow needs what passes through each of its special links. */
    if (metered || b->setting.stage->is_preliminary ||
        b->setting.problem->physics.freezing == DUET_MAY_FREEZE)
        rule->link.tally = (int32_t)mesh->lattice.tally_count++;
    return append_link(b, &rule->link, cell * DUET_Q + (size_t)place.direction, err);
}

static duet_status append_wells(builder *b, size_t cell, duet_error *err) {
    const duet_problem *problem = b->setting.problem;
    for (; b->next_well < b->well_count && b->wells[b->next_well].cell == cell; b->next_well++) {
        const size_t index = b->wells[b->next_well].well, tally = b->mesh->lattice.tally_count++;
        const duet_well *well = &problem->spec->wells[index];
        duet_link link = {
            .passes_fluid = true, .tally = (int32_t)tally, .capacity = {duet_capacity_of(&b->setting, cell)}};
        DUET_TRY(duet_boundary_term(b->setting.boundary_values, &well->scalar, well->at,
                                    b->setting.has_scalar, problem->scales.scalar_offset, &link.scalar, err));
        if (!well->scalar.given) link.scalar.factor += b->setting.default_inflow;
        DUET_TRY(duet_meters_enter_well(&b->mesh->meters, duet_well_meter(problem->spec, index), tally, err));
        DUET_TRY(append_link(b, &link, cell * DUET_Q, err));
    }
    return DUET_OK;
}

static duet_status consider_cell(builder *b, size_t cell, duet_error *err) {
    duet_lattice *lattice = &b->mesh->lattice;
    const size_t first = lattice->link_count;
    duet_link_place place = {(int)(cell % lattice->nx), (int)(cell / lattice->nx), 0};
    const duet_wall_force force =
        lattice->wall_kinds & DUET_CURVED_WALLS && !b->setting.problem->geometry.solid[cell]
            ? duet_wall_force_at(&b->setting.problem->geometry, lattice->walls, (size_t)place.x,
                                 (size_t)place.y)
            : (duet_wall_force){0};
    DUET_TRY(append_wells(b, cell, err));
    duet_link_rule rules[DUET_Q];
    bool meters_walls = false, conducts = false;
    bool shares_flux = false; /* among all the links that have a part in the cell's numbers */
    for (place.direction = 1; place.direction < DUET_Q; place.direction++) {
        duet_link_rule *rule = &rules[place.direction];
        DUET_TRY(duet_rule_for(&b->setting, place, rule, err));
        shares_flux |=
            rule->link.is_in_numbers && duet_named_shape_at(b->setting.problem, duet_way_to_wall(place));
    }
    for (place.direction = 1; place.direction < DUET_Q; place.direction++) {
        duet_link_rule *rule = &rules[place.direction];
        if (duet_is_tight_corner(&b->setting.problem->geometry, lattice->walls, place)) continue;
        rule->link.passes_fluid = rule->passes_fluid;
        conducts |= rule->link.diffusivity != 0;
        rule->link.wall_force =
            -2 * lattice->coefficients[DUET_WALL_MOMENTUM] * force.of_link[place.direction];
        DUET_TRY(consider_link(b, place, rule, shares_flux && rule->link.is_in_numbers, err));
        meters_walls |=
            rule->link.tally != DUET_NO_TALLY && (rule->link.is_in_numbers || rule->link.wall_force != 0);
    }
    lattice->roles[cell] = DUET_ROLE_PLAIN;
    if (lattice->link_count == first) return DUET_OK;
    duet_special_cell *cells =
        duet_grow(lattice->special_cells, lattice->special_count, &b->cell_capacity, sizeof *cells, err);
    if (!cells) return DUET_E_MEMORY;
    lattice->special_cells = cells;
    cells[lattice->special_count] =
        (duet_special_cell){(uint32_t)first, (uint16_t)(lattice->link_count - first), meters_walls, conducts};
    lattice->roles[cell] = (int32_t)lattice->special_count++;
    return DUET_OK;
}

static bool has_mild_closures(const duet_problem *problem) {
    const duet_survey *survey = &problem->survey;
    const duet_range uniform[] = {survey->porosities, survey->retardations, survey->decays,
                                  survey->diffusivities};
    for (size_t i = 0; i < DUET_COUNT(uniform); i++)
        if (uniform[i].low < uniform[i].high) return false;
    return survey->dispersivities[0].high == 0 && survey->dispersivities[1].high == 0 &&
           !problem->physics.has_source && !problem->physics.inertial_resistivity &&
           !duet_has_tight_cells(problem);
}

duet_lattice duet_lattice_outline(const duet_problem *problem, const duet_stage *stage, size_t nx,
                                  size_t ny) {
    const duet_case *spec = problem->spec;
    const duet_physics *physics = &problem->physics;
    const bool steps_g = duet_carries(physics, stage);
    /* All species take one variant, so that their flows have the same bits. */
    bool closures = stage->steps_f && physics->flow_closures, is_mild = true, exchanges = false;
    for (const duet_problem *each = duet_first_species(problem); each; each = each->next) {
        closures |= steps_g && each->physics.scalar_closures;
        exchanges |= steps_g && each->physics.solids_exchange;
        is_mild &= has_mild_closures(each);
    }
    const bool may_curve =
        spec->geometry.shape_count > 0 || (spec->geometry.image && spec->geometry.walls == DUET_SMOOTH_WALLS);
    const unsigned wall_kinds =
        (stage->steps_f && may_curve && !physics->has_staircase_walls ? DUET_CURVED_WALLS : 0) |
        (exchanges ? DUET_EXCHANGING_WALLS : 0) |
        (steps_g && physics->solids_conduct ? DUET_CONDUCTING_WALLS : 0);
    const bool regularized = stage->steps_f && physics->fluid_count == 1 && duet_is_regularized(problem);
    duet_variant_needs needs = {stage->steps_f ? physics->flow_kind : DUET_FROZEN_FLOW,
                                steps_g,
                                closures,
                                regularized,
                                steps_g && problem->scales.scalar.is_upwind,
                                wall_kinds,
                                steps_g && physics->has_solute,
                                closures && is_mild};
    needs.closures |= (regularized || needs.upwind) && duet_variant_with(needs) == DUET_VARIANT_COUNT;
    return (duet_lattice){
        .variant = stage->steps_f || steps_g ? duet_variant_with(needs) : DUET_FIELDS_ALONE,
        .regularized = regularized,
        .upwind = needs.upwind,
        .wall_kinds = wall_kinds,
        .walls_react = steps_g && physics->solids_react,
        .has_tight_cells = stage->steps_f && duet_has_tight_cells(problem),
        .has_inertial_drag = stage->steps_f && physics->inertial_resistivity,
        .has_lift = stage->steps_f && steps_g && duet_shares_lift(problem),
        .has_surface_reactions = steps_g && duet_has_wall_reactions(physics->chemistry),
        .has_reacting_source = steps_g && physics->has_reacting_source,
        .leads_species = steps_g && !problem->first && (problem->next || physics->chemistry),
        .nx = nx,
        .ny = ny,
        .value_size = duet_is_single(problem) ? sizeof(float) : sizeof(double),
        .periodic = {spec->sides[DUET_LEFT].periodic, spec->sides[DUET_BOTTOM].periodic},
        .watches_change = stage->is_preliminary || spec->run.steady > 0 ||
                          physics->freezing == DUET_MAY_FREEZE || physics->growth.is_present,
        .channel_count = 1,
        .ring_rows = 1,
    };
}

static void drop_needless_force(const duet_geometry *geometry, duet_lattice *lattice) {
    if (!(lattice->wall_kinds & DUET_CURVED_WALLS) || duet_needs_wall_force(geometry, lattice->walls)) return;
    lattice->wall_kinds &= ~(unsigned)DUET_CURVED_WALLS;
    const duet_variant variant = lattice->variant;
    lattice->variant = duet_variant_with((duet_variant_needs){
        duet_flow_of(variant), duet_steps_g(variant), duet_has_closures(variant), lattice->regularized,
        lattice->upwind, lattice->wall_kinds, duet_has_solute(variant), duet_is_mild(variant)});
}

static duet_status find_tight_cells(builder *b, duet_error *err) {
    duet_mesh *mesh = b->mesh;
    if (!mesh->lattice.has_tight_cells) return DUET_OK;
    DUET_TRY(duet_tightness_of_cells(b->setting.problem, &mesh->tightness, err));
    duet_seal_tight_corners(&b->setting.problem->geometry, mesh->tightness, mesh->lattice.walls);
    b->setting.tightness = mesh->tightness;
    return DUET_OK;
}

static void mark_tight_cells(duet_mesh *mesh) {
    int32_t *roles = mesh->lattice.roles;
    for (size_t cell = 0; mesh->tightness && cell < mesh->lattice.nx * mesh->lattice.ny; cell++)
        if (roles[cell] == DUET_ROLE_PLAIN && mesh->tightness[cell] > DUET_TIGHT)
            roles[cell] = DUET_ROLE_TIGHT;
}

duet_status duet_mesh_build(const duet_problem *problem, const duet_stage *stage, duet_mesh *out,
                            duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    const size_t cells = geometry->nx * geometry->ny;
    *out = (duet_mesh){.lattice = duet_lattice_outline(problem, stage, geometry->nx, geometry->ny)};
    duet_lattice *lattice = &out->lattice;
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->set_coefficients && duet_takes_part(model, stage))
            model->set_coefficients(problem, stage, lattice);
    lattice->walls = duet_allocate(cells, sizeof *lattice->walls, "the walls", err);
    lattice->roles = duet_allocate(cells, sizeof *lattice->roles, "the cells' roles", err);
    if (!lattice->walls || !lattice->roles) return DUET_E_MEMORY;

    out->boundary_values.are_means = !stage->steps_f && problem->spec->si;
    builder b = {.mesh = out};
    b.setting = (duet_link_setting){.problem = problem,
                                    .stage = stage,
                                    .units = duet_units_of(problem, stage),
                                    .has_flow = duet_steps_f(lattice->variant),
                                    .has_scalar = duet_steps_g(lattice->variant),
                                    .walls = lattice->walls,
                                    .boundary_values = &out->boundary_values,
                                    .wall_kinds = lattice->wall_kinds};
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->set_links && duet_takes_part(model, stage)) model->set_links(&b.setting);
    const uint8_t plain = duet_solids_are_plain(problem) ? DUET_CELL_IMAGE_SOLID | DUET_CELL_SHAPE_SOLID : 0;
#pragma omp parallel for schedule(static) if (cells > 1 << 20)
    for (size_t y = 0; y < geometry->ny; y++)
        classify_row(geometry, (int)y, plain, lattice->walls + y * geometry->nx,
                     lattice->roles + y * geometry->nx);
    DUET_TRY(find_tight_cells(&b, err));
    drop_needless_force(geometry, lattice);
    DUET_TRY(duet_meters_open(&out->meters, problem, err));
    mark_sections(geometry, &out->meters, lattice->roles);
    if (duet_has_ports(lattice->variant)) mark_conductors(problem, lattice->roles);

    duet_status status = duet_exchange_open(problem, stage, &b.setting.exchange, err);
    if (status == DUET_OK && stage->steps_f && !duet_is_closed(problem->spec) && !duet_sides_copy(problem))
        status = duet_resistivity_cells(problem, &b.setting.resistivity, err);
    if (status == DUET_OK) status = duet_reservoir_open(problem, &b.setting.reservoir, err);
    if (status == DUET_OK) status = duet_cosines_for_pull(&b.setting, &b.setting.contact_cosines, err);
    if (status == DUET_OK) status = duet_list_well_cells(problem, &b.wells, &b.well_count, err);
    for (size_t i = 0; i < b.well_count; i++) lattice->roles[b.wells[i].cell] = ROLE_CANDIDATE;
    for (size_t cell = 0; cell < cells && status == DUET_OK; cell++)
        if (lattice->roles[cell] == ROLE_CANDIDATE) status = consider_cell(&b, cell, err);
    mark_tight_cells(out);
    free(b.setting.resistivity.values);
    free(b.setting.contact_cosines.values);
    duet_reservoir_close(&b.setting.reservoir);
    free(b.wells);
    duet_exchange_close(&b.setting.exchange);
    duet_boundary_values_size_ring(&out->boundary_values, lattice);
    return status;
}

void duet_mesh_free(duet_mesh *mesh) {
    free(mesh->lattice.walls);
    free(mesh->lattice.roles);
    free(mesh->lattice.special_cells);
    free(mesh->lattice.links);
    free(mesh->link_keys);
    free(mesh->tightness);
    duet_meters_close(&mesh->meters);
    duet_boundary_values_free(&mesh->boundary_values);
    *mesh = (duet_mesh){0};
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

duet_link *duet_mesh_link(const duet_mesh *mesh, uint64_t key) {
    if (mesh->lattice.link_count == 0) return NULL;
    const uint64_t *found =
        bsearch(&key, mesh->link_keys, mesh->lattice.link_count, sizeof key, compare_keys);
    while (found && found != mesh->link_keys && found[-1] == key) found--;
    return found ? &mesh->lattice.links[found - mesh->link_keys] : NULL;
}

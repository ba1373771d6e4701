#include "lattice/meters.h"

#include "base/memory.h"
#include "problem/sides.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t duet_probe_meter(size_t probe) { return DUET_SIDES + probe; }
size_t duet_shape_meter(const duet_case *spec, size_t shape) {
    return duet_probe_meter(spec->probe_count) + shape;
}
size_t duet_reaction_meter(const duet_case *spec) {
    return duet_shape_meter(spec, spec->geometry.shape_count);
}
size_t duet_well_meter(const duet_case *spec, size_t well) { return duet_reaction_meter(spec) + 1 + well; }
size_t duet_meter_count(const duet_case *spec) { return duet_well_meter(spec, spec->well_count); }

static int section_axis(const duet_probe *section) { return section->kind == DUET_SECTION_Y; }

static int section_face(const duet_geometry *geometry, const duet_probe *section) {
    return (int)lround(section->at[section_axis(section)] / geometry->dx);
}

/* The line of cells whose links cross it. It lies on the cell face nearest to where it was asked for. */
static int section_line(const duet_geometry *geometry, const duet_probe *section) {
    const int last = (int)duet_cells_along(geometry, section_axis(section)) - 1,
              face = section_face(geometry, section);
    return face > last ? last : face;
}

/* +1 or -1 if what arrives along the link has crossed the section with or against its axis; otherwise 0. */
static int crossing_sign(const duet_geometry *geometry, const duet_probe *section, duet_link_place place) {
    const int axis = section_axis(section), line = section_line(geometry, section);
    const int sign = line == section_face(geometry, section) ? 1 : -1;
    const int along = axis ? duet_ey(place.direction) : duet_ex(place.direction);
    return (axis ? place.y : place.x) == line && along == sign ? sign : 0;
}

duet_status duet_meters_open(duet_meters *meters, const duet_problem *problem, duet_error *err) {
    const duet_case *spec = problem->spec;
    const size_t nx = problem->geometry.nx, lines = nx + problem->geometry.ny;
    *meters = (duet_meters){0};
    meters->first_section = duet_allocate(lines + spec->probe_count, sizeof(size_t), "the meters", err);
    if (!meters->first_section) return DUET_E_MEMORY;
    meters->next_section = meters->first_section + lines;
    for (size_t i = spec->probe_count; i-- > 0;) {
        const duet_probe *probe = &spec->probes[i];
        if (probe->kind == DUET_POINT) continue;
        size_t *first = &meters->first_section[(section_axis(probe) ? nx : 0) +
                                               (size_t)section_line(&problem->geometry, probe)];
        meters->next_section[i] = *first;
        *first = i + 1;
    }
    return DUET_OK;
}

void duet_meters_close(duet_meters *meters) {
    free(meters->entries);
    free(meters->first_section);
    *meters = (duet_meters){0};
}

static duet_status add_entry(duet_meters *meters, duet_meter_entry entry, size_t meter, int sign,
                             duet_error *err) {
    duet_meter_entry *entries =
        duet_grow(meters->entries, meters->count, &meters->capacity, sizeof *entries, err);
    if (!entries) return DUET_E_MEMORY;
    entry.meter = (uint32_t)meter;
    entry.sign = (int8_t)sign;
    meters->entries = entries;
    entries[meters->count++] = entry;
    return DUET_OK;
}

/* What passes a link counts for the shape that it ends on, which has a load from it too. */
static duet_status enter_in_shapes(duet_meters *meters, const duet_link_setting *setting,
                                   duet_link_place place, duet_meter_entry entry, duet_error *err) {
    const duet_case *spec = setting->problem->spec;
    duet_load loads[3];
    for (int i = duet_loads_of(setting, place, loads); i-- > 0;) {
        const bool ends_on_it = duet_named_shape_at(setting->problem, duet_way_to_wall(place)) ==
                                &spec->geometry.shapes[loads[i].shape];
        entry.load = loads[i];
        DUET_TRY(add_entry(meters, entry, duet_shape_meter(spec, loads[i].shape), ends_on_it ? -1 : 0, err));
    }
    return DUET_OK;
}

duet_status duet_meters_enter(duet_meters *meters, const duet_link_setting *setting, duet_link_place place,
                              const duet_link_rule *rule, size_t tally, duet_error *err) {
    const duet_problem *problem = setting->problem;
    const duet_case *spec = problem->spec;
    const duet_link *link = &rule->link;
    duet_meter_entry entry = {
        .tally = (uint32_t)tally, .direction = link->direction, .passes_fluid = rule->passes_fluid};
    const bool exchanges = rule->passes_fluid || link->diffusivity != 0 || link->supply.factor != 0 ||
                           link->conductance != 0 || link->solute_area != 0;
    if (rule->side != DUET_NO_SIDE && exchanges)
        DUET_TRY(add_entry(meters, entry, (size_t)rule->side, -1, err));
    if (rule->reacts && exchanges) DUET_TRY(add_entry(meters, entry, duet_reaction_meter(spec), -1, err));
    if (rule->is_in_solid) return DUET_OK;
    const bool is_blocked = link->scalar_rule != DUET_SCALAR_LINK_OPEN || link->flow_rule == DUET_LINK_WALL;
    if (is_blocked) DUET_TRY(enter_in_shapes(meters, setting, place, entry, err));
    if (is_blocked && (rule->side == DUET_NO_SIDE || !rule->special)) return DUET_OK;
    entry.passes_fluid = true;
    const size_t lines[2] = {(size_t)place.x, problem->geometry.nx + (size_t)place.y};
    for (int axis = 0; axis < 2; axis++) {
        for (size_t i = meters->first_section[lines[axis]]; i; i = meters->next_section[i - 1]) {
            const int sign = crossing_sign(&problem->geometry, &spec->probes[i - 1], place);
            if (sign) DUET_TRY(add_entry(meters, entry, duet_probe_meter(i - 1), sign, err));
        }
    }
    return DUET_OK;
}

duet_status duet_meters_enter_well(duet_meters *meters, size_t meter, size_t tally, duet_error *err) {
    return add_entry(meters, (duet_meter_entry){.tally = (uint32_t)tally, .passes_fluid = true}, meter, -1,
                     err);
}

void duet_meters_read(const duet_meters *meters, const duet_case *spec, const duet_tally *tallies,
                      double density_offset, duet_reading *readings) {
    memset(readings, 0, duet_meter_count(spec) * sizeof *readings);
    for (size_t i = 0; i < meters->count; i++) {
        const duet_meter_entry *entry = &meters->entries[i];
        const duet_tally *tally = &tallies[entry->tally];
        duet_reading *reading = &readings[entry->meter];
        const double volume = entry->passes_fluid ? tally->volume : 0;
        const double momentum = tally->momentum + 2 * duet_weight(entry->direction) * density_offset;
        reading->volume += entry->sign * volume;
        reading->gross_volume += fabs(volume);
        reading->scalar += entry->sign * tally->scalar;
        reading->scalar_passed += entry->sign * tally->scalar_passed;
        reading->solute += entry->sign * tally->solute;
        reading->solute_passed += entry->sign * tally->solute_passed;
        for (int part = 0; part < DUET_LOAD_PARTS; part++)
            reading->load[part] += entry->load.parts[part] * momentum + entry->load.hydrostatic[part];
    }
}

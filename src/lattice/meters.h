/* Meters add up the tallies of links: one for each side, cross-section and named shape. */
#ifndef DUET_LATTICE_METERS_H
#define DUET_LATTICE_METERS_H

#include "lattice/loads.h"

typedef struct {
    uint32_t meter, tally;
    int8_t sign; /* of what passes */
    uint8_t direction;
    bool passes_fluid;
    duet_load load;
} duet_meter_entry;

/* Meters are numbered: the sides, then the probes, then the shapes, the reactions on all sides, and the
 * wells. */
typedef struct {
    duet_meter_entry *entries;
    size_t count, capacity;
    /* Lists of the cross-sections on each column of cells and then each row, as probe numbers from 1. */
    size_t *first_section, *next_section;
} duet_meters;

typedef struct {
    double volume, gross_volume, scalar, scalar_passed, load[DUET_LOAD_PARTS]; /* in lattice units */
    double solute, solute_passed;
} duet_reading;

size_t duet_probe_meter(size_t probe);
size_t duet_shape_meter(const duet_case *spec, size_t shape);
size_t duet_reaction_meter(const duet_case *spec);
size_t duet_well_meter(const duet_case *spec, size_t well);
size_t duet_meter_count(const duet_case *spec);

/* Release *meters whatever the status. */
duet_status duet_meters_open(duet_meters *meters, const duet_problem *problem, duet_error *err);
void duet_meters_close(duet_meters *meters);

/* Enters a link, under the number `tally`, in every meter that it counts in. Adds nothing if there is none.
 */
duet_status duet_meters_enter(duet_meters *meters, const duet_link_setting *setting, duet_link_place place,
                              const duet_link_rule *rule, size_t tally, duet_error *err);

duet_status duet_meters_enter_well(duet_meters *meters, size_t meter, size_t tally, duet_error *err);

/* Fills duet_meter_count readings. `density_offset` is the lattice density that gauge pressure adds. */
void duet_meters_read(const duet_meters *meters, const duet_case *spec, const duet_tally *tallies,
                      double density_offset, duet_reading *readings);

#endif

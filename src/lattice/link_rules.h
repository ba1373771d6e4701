/* Decides how each link of a fluid cell behaves: at the sides, and on solids. */
#ifndef DUET_LATTICE_LINK_RULES_H
#define DUET_LATTICE_LINK_RULES_H

#include "lattice/boundary_values.h"
#include "lattice/wall_exchange.h"
#include "problem/reservoir.h"

/* The link that arrives at cell (x, y) along `direction`. */
typedef struct {
    int x, y, direction;
} duet_link_place;

enum { DUET_NO_SIDE = -1 };

typedef struct {
    duet_link link;
    bool special;      /* false where plain bounce-back does the same */
    int side;          /* whose series it counts in, or DUET_NO_SIDE */
    bool passes_fluid; /* to or from the outside */
    bool reacts;       /* with its side */
    bool is_in_solid;  /* one that conducts */
} duet_link_rule;

/* What the rules of a stage depend on. */
typedef struct duet_link_setting {
    const duet_problem *problem;
    const duet_stage *stage;
    duet_units units;
    bool has_flow, has_scalar; /* whether the stage steps f, and g */
    duet_exchange_setting exchange;
    duet_cells resistivity;     /* only where sides hold a pressure */
    duet_cells contact_cosines; /* see contact_pull.h */
    duet_reservoir reservoir;
    const double *tightness; /* of every cell, or NULL */
    unsigned wall_kinds;
    const uint8_t *walls; /* of every cell */
    duet_boundary_values *boundary_values;

    /* What entering fluid carries where its side does not say. The model that carries g may change it from 0.
     */
    double default_inflow;
} duet_link_setting;

static inline duet_wall_link duet_way_to_wall(duet_link_place place) {
    return (duet_wall_link){place.x, place.y, -duet_ex(place.direction), -duet_ey(place.direction)};
}

/* What a cell stores for each unit of the scalar. */
double duet_capacity_of(const duet_link_setting *setting, size_t cell);

/* For any link of a cell that is stepped. */
duet_status duet_rule_for(const duet_link_setting *setting, duet_link_place place, duet_link_rule *out,
                          duet_error *err);

#endif

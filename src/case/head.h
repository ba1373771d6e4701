/* Hydraulic head: p / (density g), plus the height if flow.acceleration is gravity. */
#ifndef DUET_CASE_HEAD_H
#define DUET_CASE_HEAD_H

#include "case/keys.h"

/* The size of flow.acceleration if that can be a planet's gravity, and otherwise the standard one. */
double duet_gravity(const duet_case *spec);

/* What the head at a place exceeds p / (density g) by. */
double duet_elevation(const duet_case *spec, double x, double y);

/* Makes a value that was read as a head stand for the pressure. The `flow` group must have been read. */
duet_status duet_take_as_head(const duet_reader *reader, const duet_node *node, duet_value *value);

/* Whether a case gives a head or a well. All but its `run` and `output` must have been read. */
bool duet_speaks_of_heads(const duet_case *spec);

#endif

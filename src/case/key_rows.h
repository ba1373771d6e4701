/* Short forms for the rows of a table of keys. Only for the files that hold one. */
#ifndef DUET_CASE_KEY_ROWS_H
#define DUET_CASE_KEY_ROWS_H

#include "case/keys.h"

#define CASE(member) .offset = offsetof(duet_case, member)
#define SIDE(member) .offset = offsetof(duet_segment_draft, member)
#define SHAPE(member) .offset = offsetof(duet_shape_draft, member)
#define PROBE(member) .offset = offsetof(duet_probe, member)
#define WELL(member) .offset = offsetof(duet_well, member)
#define VALUE(member) .offset = offsetof(duet_value_draft, member)
#define WHOLE .offset = 0 /* the type fills several members */

#define ANY NULL
#define POSITIVE "(0, inf)"
#define NOT_NEGATIVE "[0, inf)"
#define AT_LEAST_1 "[1, inf)"
#define IMAGE_ONLY .needs = "geometry.image"
#define FLOW_CONDITION .choice = "flow condition"

/* A row is: name, type, default, range, unit, help, destination. In units, C is the scalar's own. */

#endif

/* A case's sample, as a displacement takes it: open at the left and the right, and sealed above and below. */
#ifndef DUET_CURVES_SPECIMEN_H
#define DUET_CURVES_SPECIMEN_H

#include "problem/meniscus.h"
#include "properties/pores.h"

/* It points into itself, so it stays where it is. */
typedef struct {
    duet_case spec; /* the user's, with those sides */
    duet_displacement displacement;
    duet_geometry geometry;
    duet_pores pores;
    duet_cells cosines;          /* of the second fluid's contact angle */
    duet_range angles;           /* in degrees */
    bool is_mixed_at_depth;      /* the floor and the walls do not all have one angle */
    duet_plane_wetting in_plane; /* if so */
    const duet_case *given;      /* as the user wrote it */
    duet_fluid fluids[2];
    double largest_cap; /* the radius, in cells, of the largest half disc that stands on either end */
    size_t margin;      /* columns to leave out of flows at each end, where menisci cap the openings */
} duet_specimen;

bool duet_asks_for_curves(const duet_case *spec);

static inline bool duet_has_steady_rows(const duet_specimen *specimen) {
    return specimen->displacement.capillary_number > 0 && specimen->displacement.seeks_steady_flows;
}

/* Refuses a sample that lets nothing through, but leaves its geometry. Release *out whatever the status. */
duet_status duet_specimen_prepare(const duet_case *spec, duet_specimen *out, duet_notes *notes,
                                  duet_error *err);
void duet_specimen_free(duet_specimen *specimen);

/* For people, as lines of DUET_LABEL. */
void duet_describe_specimen(const duet_specimen *specimen, duet_text *text);

#endif

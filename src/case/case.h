/* A case as the user wrote it: parsed, typed and range-checked, with defaults filled in, in its own units. */
#ifndef DUET_CASE_CASE_H
#define DUET_CASE_CASE_H

#include "base/notes.h"
#include "case/value.h"

#include <stdint.h>

typedef enum { DUET_LEFT, DUET_RIGHT, DUET_BOTTOM, DUET_TOP, DUET_SIDES } duet_side_name;
extern const char *const duet_side_names[DUET_SIDES];

typedef enum { DUET_SINGLE, DUET_DOUBLE, DUET_CHOSEN_PRECISION } duet_precision;
typedef enum { DUET_CHOSEN_COLLISION, DUET_TRT, DUET_BGK, DUET_REGULARIZED } duet_collision;
typedef enum { DUET_MIRROR_NONE, DUET_MIRROR_X, DUET_MIRROR_Y, DUET_MIRROR_XY } duet_mirror;

typedef enum { DUET_WALL, DUET_VELOCITY, DUET_PRESSURE, DUET_SLIP, DUET_OUTFLOW } duet_flow_condition;
typedef enum {
    DUET_SCALAR_UNSET,
    DUET_SCALAR_FIXED,
    DUET_SCALAR_INFLOW,
    DUET_SCALAR_SUPPLY,
    DUET_SCALAR_TRANSFER,
    DUET_SCALAR_REACTION
} duet_scalar_condition;

/* Of a solid that conducts the scalar. */
typedef struct {
    bool is_given;
    duet_value conductivity, capacity, source;
} duet_material;

/* What holds on a stretch of a side, or on a solid's surface. All zero is a sealed wall at rest. */
typedef struct {
    duet_flow_condition flow;
    duet_value velocity[2], pressure;
    duet_scalar_condition scalar_kind;
    duet_value scalar;        /* or whatever else g carries */
    duet_value transfer;      /* a speed, by which the flux follows the scalar less the fluid's value */
    const char *scalar_key;   /* that gave it */
    duet_value contact_angle; /* of two fluids, if the wall has its own */
    enum { DUET_USUAL_SURFACE, DUET_REACTIVE_SURFACE, DUET_INERT_SURFACE } surface; /* to reactions */
    duet_material material;
    struct {
        duet_scalar_condition kind;
        duet_value value;
        const char *where;
    } solute; /* the scalar's condition, where g carries a second fluid */
} duet_condition;

typedef struct {
    const char *where; /* "case.cfg:12: boundaries.left" */
    double from, to;   /* along the side; -inf and inf where left out */
    duet_condition condition;
} duet_segment;

/* Segments do not overlap, and what they leave is wall. Opposite sides agree on `periodic`. */
typedef struct {
    bool periodic;
    duet_segment *segments;
    size_t segment_count;
} duet_side;

typedef enum { DUET_CIRCLE, DUET_BOX, DUET_POLYGON } duet_shape_kind;

typedef struct {
    const char *where, *name; /* name may be NULL */
    duet_shape_kind kind;
    double *numbers; /* x, y, r; or x0, y0, x1, y1 in rising order; or x, y of each corner */
    size_t number_count;
    double centroid[2];
    bool outside;
    duet_condition condition; /* DUET_WALL or DUET_VELOCITY; never DUET_SCALAR_INFLOW */
} duet_shape;

typedef enum { DUET_POINT, DUET_SECTION_X, DUET_SECTION_Y } duet_probe_kind;

typedef struct {
    const char *where, *name;
    duet_probe_kind kind;
    double at[2]; /* a cross-section at x = ... uses at[0]; one at y = ... uses at[1] */
} duet_probe;

typedef struct {
    const char *where, *name;
    double at[2], radius; /* 0 if left out */
    duet_value rate, scalar;
} duet_well;

typedef enum { DUET_SOLID_DARK, DUET_SOLID_LIGHT, DUET_SOLID_LISTED } duet_solid_kind;

typedef struct {
    bool is_colour;
    double level;
    uint8_t rgb[3];
} duet_pixel_match;

typedef struct {
    duet_solid_kind kind;
    duet_pixel_match *matches;
    size_t match_count;
} duet_solid_rule;

typedef struct {
    bool given;
    enum { DUET_SLICE_X, DUET_SLICE_Y, DUET_SLICE_Z } axis;
    uint64_t index;
} duet_slice;

/* A list of the fields, under any key, that come from a picture of zones. */
typedef struct duet_zone_field {
    duet_value value;
    struct duet_zone_field *next;
} duet_zone_field;

/* Different names of fields, in the order of their key's range. */
typedef struct {
    const char **items;
    size_t count;
} duet_field_names;

enum { DUET_MOST_LISTED_SPECIES = 16 };

/* See case/species.h. All 0 in a case that has no `species`. */
typedef struct {
    size_t count, own; /* the latter is this case's `scalar` */
    const char *names[DUET_MOST_LISTED_SPECIES];
    const void *settings[DUET_MOST_LISTED_SPECIES]; /* as of that group */
    duet_case *next;                                /* the next species' case, which this one owns */
} duet_species_list;

/* A model's own keys are in its settings: see case/schema.h.
 * A key that has no default is 0 or NULL when left out; duet_case_has tells that from a given 0. */
struct duet_case {
    const char *path, *name; /* the file as it was named, and its stem */
    bool si;                 /* lattice.dx or geometry.pixel was given */

    struct {
        uint64_t size[2];
        double dx, dt;
        duet_precision precision;
    } lattice;
    struct {
        const char *image;   /* like every path here, usable from the working directory */
        const char *dataset; /* if the image is an HDF5 file */
        duet_array array;    /* if it is in memory; `image` then only says so */
        duet_slice slice;
        uint64_t raw_size[3]; /* 0 unless given */
        enum { DUET_RAW_ROWS, DUET_RAW_COLUMNS } raw_order;
        duet_solid_rule solid;
        double threshold, pixel;
        uint64_t crop[4], refine, pad[DUET_SIDES];
        duet_mirror mirror;
        enum { DUET_SMOOTH_WALLS, DUET_PIXEL_WALLS } walls;
        duet_condition condition; /* on the image's walls, which rest */
        duet_shape *shapes;
        size_t shape_count;
        duet_zone_field *zone_fields;
    } geometry;
    struct {
        double viscosity, density, acceleration[2], magic;
        bool per_density; /* in SI with no density, which is then 1: see case/density.h */
        duet_collision collision;
        duet_value initial_velocity[2], initial_pressure;
    } flow;
    duet_species_list species;
    duet_side sides[DUET_SIDES];
    duet_probe *probes;
    size_t probe_count;
    duet_well *wells;
    size_t well_count;
    struct {
        uint64_t steps;
        double time, steady;
        bool accelerate;
        const char *from;
    } run;
    struct {
        const char *directory;
        uint64_t every, series_every, compression;
        double interval;
        duet_field_names fields, images;
    } output;
    struct {
        uint64_t every;
        double minutes;
        bool enabled;
    } checkpoint;

    /* A case file that gives this same case, with includes and overrides applied and defaults written out. */
    const char *text;
    /* What decides the solution: sorted "key = value" lines for all that differs from its default, outside
     * run, output and checkpoint. A hash of a file's bytes stands for its path. Checkpoints keep this text,
     * so its form is part of their format. */
    const char *identity;
    const duet_case *original; /* the user's, if Duet has made this one from it; or NULL */
    struct duet_case_storage *storage;
};

/* Whether flow.collision is "trt", or "auto", which starts from it. */
static inline bool duet_case_takes_trt(const duet_case *spec) {
    return spec->flow.collision == DUET_CHOSEN_COLLISION || spec->flow.collision == DUET_TRT;
}

/* `scalar` is one species of that name. */
static inline size_t duet_species_count(const duet_case *spec) {
    return spec->species.count ? spec->species.count : 1;
}
static inline const char *duet_species_name(const duet_case *spec, size_t index) {
    return spec->species.count ? spec->species.names[index] : "scalar";
}
static inline const char *duet_own_species_name(const duet_case *spec) {
    return duet_species_name(spec, spec->species.own);
}

bool duet_case_has(const duet_case *spec, const char *key);

/* "case.cfg:12" or "--set flow.viscosity": where the key was given, else its group, else the file. */
const char *duet_case_where(const duet_case *spec, const char *key);

/* Refuses a case whose `run` group gives no end. A simulation that is advanced step by step needs none. */
duet_status duet_case_check_end(const duet_case *spec, duet_error *err);

#endif

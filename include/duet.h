/* Duet, a lattice-Boltzmann solver for 2D flow, as a library. docs/library.md is its manual.
 *
 * Values are in the case's units. An array holds ny rows of nx values, with row 0 at the bottom. A call that
 * can fail returns a status, and then leaves the reason in `err`. Nothing here prints, exits, writes a file
 * or handles a signal. */
#ifndef DUET_H
#define DUET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *duet_version(void);

typedef enum {
    DUET_OK,
    DUET_E_INPUT, /* the case, its files, or an argument */
    DUET_E_IO,
    DUET_E_MEMORY,
    DUET_E_DEVICE,
    DUET_E_DIVERGED,
    DUET_E_NOT_STEADY, /* the steady state that the case asks for was not reached */
    DUET_E_STOPPED     /* by an observer */
} duet_status;

typedef struct {
    char message[2048]; /* place, value, rule and cure */
} duet_error;

typedef enum { DUET_NOTE, DUET_WARNING } duet_severity;

enum { DUET_MAX_NOTES = 48 };

/* Starts as {0}. Calls add to it until it is full; set `count` to 0 once you have shown them. */
typedef struct {
    size_t count;
    struct {
        duet_severity severity;
        char text[640];
    } items[DUET_MAX_NOTES];
} duet_notes;

/* Cases */

typedef struct duet_case duet_case;

/* Stands where a case says { array = "NAME"; } for a field or for geometry.image. It is copied. */
typedef struct {
    const char *name;
    const double *values;
    size_t nx, ny;
} duet_array;

/* Members that are not needed stay 0. */
typedef struct {
    const char *path;             /* of a case file. With `text`, only its name in messages and its folder */
    const char *text;             /* of a case file, in memory */
    const char *const *overrides; /* each "KEY=VALUE" */
    size_t override_count;
    const duet_array *arrays;
    size_t array_count;
} duet_case_source;

duet_status duet_case_load(const duet_case_source *source, duet_notes *notes, duet_case **out,
                           duet_error *err);
void duet_case_free(duet_case *spec);

/* Simulations */

typedef struct duet_simulation duet_simulation;

/* 0 or NULL leaves the choice to Duet. Results have the same bits with any of these. */
typedef struct {
    const char *backend; /* "auto", "cuda" or "cpu" */
    int device, threads, steps_per_pass;
} duet_machine;

/* The case and the notes must outlive the simulation. `machine` may be NULL. Simulations on different threads
 * may not share a case or notes. */
duet_status duet_simulation_create(const duet_case *spec, const duet_machine *machine, duet_notes *notes,
                                   duet_simulation **out, duet_error *err);
void duet_simulation_destroy(duet_simulation *simulation);

typedef struct {
    size_t nx, ny;
    double dx;
    bool is_periodic[2]; /* along x and y */

    /* All stages but the last are preliminary: each settles a flow, and its steps and time do not count. */
    const char *stage;
    size_t stage_index, stage_count;

    uint64_t step, last_step; /* last_step is UINT64_MAX where it is not known */
    double time, dt;
    double steady_distance;  /* relative; infinite until it can be estimated */
    double steady_tolerance; /* 0 unless a steady state is the goal */
    double steps_per_second;
    bool is_row; /* series.csv would have a row at this step */
} duet_state;

duet_state duet_simulation_state(const duet_simulation *simulation);

typedef enum {
    DUET_STAGE_BEGINS,
    DUET_PROGRESS,   /* a few times a second, between steps whose fields are not kept */
    DUET_STEP,       /* in the last stage, a step that can be read */
    DUET_LAST_STEP,  /* likewise, where the stage or the call ends */
    DUET_STAGE_ENDS, /* or the call does; also after divergence */
    /* Duet has changed the time step, the collision or the precision, and may have gone back to do so.
     * Discard what you were shown of the present step and any later ones. */
    DUET_REPLANNED
} duet_event;

/* Follows a call that takes steps. Any member may be NULL. It may read the simulation, but not change it. */
typedef struct {
    void *context;
    /* A failure ends the call, and the simulation cannot go on after it. */
    duet_status (*observe)(void *context, duet_simulation *simulation, duet_event event, duet_error *err);
    /* The first step after this one that it must see. It also sees each row of the series. */
    uint64_t (*next_step)(void *context, uint64_t step);
    /* What asks for a stop, or NULL. The simulation can go on after one. */
    const char *(*stop_request)(void *context);
} duet_observer;

/* These three first take any preliminary stages, and `observer` may be NULL. */

/* Goes on to the end that the case's `run` group gives. */
duet_status duet_simulation_run(duet_simulation *simulation, const duet_observer *observer, duet_error *err);
/* These go past that end. The second stops at the first step that is not before `time`. */
duet_status duet_simulation_advance(duet_simulation *simulation, uint64_t steps,
                                    const duet_observer *observer, duet_error *err);
duet_status duet_simulation_advance_to(duet_simulation *simulation, double time,
                                       const duet_observer *observer, duet_error *err);

typedef struct {
    const char *name, *units, *long_name; /* the name is NULL past the last field */
} duet_field_info;

duet_field_info duet_simulation_field(const duet_simulation *simulation, size_t index);

/* The calls from here on first take any preliminary stages too, except a write before the first step. */

/* `count` must be nx ny. Solid cells are NaN. The name "solid" gives 1 in them and 0 elsewhere. */
duet_status duet_simulation_read(duet_simulation *simulation, const char *field, double *values, size_t count,
                                 duet_error *err);

/* Sets a field at the present step. What `values` has in solid cells is ignored. */
duet_status duet_simulation_write(duet_simulation *simulation, const char *field, const double *values,
                                  size_t count, duet_error *err);

/* The columns of series.csv at the present step. NaN stands for no value. */
typedef struct {
    size_t count;
    const char *const *names;
    const double *values;
} duet_series_row;

/* *row is good until the next call that changes the simulation. */
duet_status duet_simulation_row(duet_simulation *simulation, duet_series_row *row, duet_error *err);

/* One of those columns, or "porosity" or "permeability". One that is withheld is NaN, and a note says why. */
duet_status duet_simulation_quantity(duet_simulation *simulation, const char *name, double *value,
                                     duet_error *err);

/* Goes on from the present fields and time under another case of the same size, such as one with another time
 * step or other solids. That case then takes the place of the first. `observer`, which may be NULL, follows
 * its preliminary stages. A refusal, or a failure in those, changes nothing. */
duet_status duet_simulation_rebuild(duet_simulation *simulation, const duet_case *spec,
                                    const duet_observer *observer, duet_error *err);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

/* The back end that a command runs on, with its options. */
#ifndef DUET_LATTICE_ENGINE_H
#define DUET_LATTICE_ENGINE_H

#include "base/notes.h"
#include "kernels/backend.h"

typedef struct {
    const duet_backend_type *type;
    duet_backend_options options;
} duet_engine;

/* `name` is "auto", "cuda" or "cpu". "auto" takes a GPU if there is one, and fails if it cannot use it. */
duet_status duet_engine_choose(const char *name, duet_backend_options options, duet_engine *out,
                               duet_notes *notes, duet_error *err);

/* Likewise for rank 0 while the others serve, and spreads each lattice over them all. */
duet_status duet_engine_choose_split(const char *name, duet_backend_options options, duet_engine *out,
                                     duet_notes *notes, duet_error *err);

bool duet_engine_is_cpu(const duet_engine *engine);

/* The one that was chosen, unless the lattice has nothing to step. */
duet_engine duet_engine_for(const duet_lattice *lattice, const duet_engine *chosen);

#endif

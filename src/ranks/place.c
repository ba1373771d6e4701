#include "ranks/place.h"

#include "ranks/ranks.h"

#include <omp.h>
#include <stdlib.h>

duet_status duet_take_place(const duet_backend_type *type, duet_backend_options *options, duet_error *err) {
    const duet_ranks *here = duet_ranks_here();
    if (here->cores && !getenv("OMP_NUM_THREADS")) omp_set_num_threads(here->cores);
    const int devices = here->host_rank && type->device_count ? type->device_count() : 0;
    if (devices > 1 && options->device < devices)
        options->device = (options->device + here->host_rank) % devices;
    return type->probe(options, err);
}

void duet_count_others(const duet_backend_type *type, duet_backend_options *options) {
    options->others = duet_ranks_alike(type->device_key ? type->device_key(options) : 0) - 1;
}

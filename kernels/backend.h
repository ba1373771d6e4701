/* What the host asks of a back end. The CPU and CUDA back ends give the same bits. */
#ifndef DUET_KERNELS_BACKEND_H
#define DUET_KERNELS_BACKEND_H

#include "base/error.h"
#include "kernels/coupling.h"
#include "kernels/jobs.h"

/* Offsets within a lattice row stay 32-bit. */
enum { DUET_MAX_NX = 1 << 24, DUET_MAX_NY = 1 << 30 };

/* A lattice problem in host memory. It must outlive a back end made from it. */
typedef struct duet_lattice {
    duet_variant variant;
    size_t nx, ny, value_size;
    bool periodic[2], regularized, upwind, disperses, has_gains, records_amount;
    unsigned wall_kinds;        /* those of the variant's numbers beside walls that are not all 0 */
    bool walls_react;           /* and whether reactions have a share in them */
    bool flow_varies;           /* though it is frozen between the host's solves */
    bool has_recharge;          /* or storage: the links of a cell need not balance */
    unsigned varied_properties; /* a bit for each that has an array */
    bool has_tight_cells, has_inertial_drag;
    bool has_lift, has_surface_reactions, has_reacting_source;
    bool leads_species;  /* it is the first of those that a coupling joins */
    bool watches_change; /* keeps the earlier fields */
    double coefficients[DUET_COEFFICIENT_COUNT], scalar_offset;
    uint8_t *walls; /* nx * ny, like the roles */
    int32_t *roles;
    duet_special_cell *special_cells;
    duet_link *links;
    size_t special_count, link_count, tally_count;
    size_t channel_count, ring_rows; /* ring_rows is a power of two */
    size_t pore_count;               /* 0 unless the pressure is corrected */
    const size_t *first_runs;
    const duet_cell_run *runs;
    size_t halo_rows; /* of a slab: so many rows at each end are its neighbours' */
} duet_lattice;

typedef struct {
    int device;
    int threads, depth;                       /* 0: chosen */
    const char *instruction_set;              /* NULL: the best that this processor has */
    bool never_turns;                         /* a CPU keeps even a narrow lattice in rows, to compare with */
    int others;                               /* ranks that use the same memory as this one */
    int lattices;                             /* of a batched back end: about how many it will have at once */
    const struct duet_backend *first_species; /* which this one must be laid out like; or NULL */
} duet_backend_options;

/* An array is a population of the current copy, or a field. */
enum {
    DUET_FIRST_FIELD_ARRAY = DUET_MOST_STEPPED,
    DUET_ARRAY_COUNT = DUET_FIRST_FIELD_ARRAY + DUET_FIELD_COUNT
};

typedef enum { DUET_TO_HOST, DUET_FROM_HOST } duet_transfer;

typedef struct duet_backend duet_backend;
typedef struct duet_halo_exchange duet_halo_exchange;

typedef struct duet_backend_type {
    const char *name;
    int (*device_count)(void); /* NULL if there is no choice */
    /* After a probe: a number from 0 up that tells this device from a machine's others. NULL likewise. */
    int (*device_key)(const duet_backend_options *options);
    /* Fails, with the reason, if this machine cannot run the back end. */
    duet_status (*probe)(const duet_backend_options *options, duet_error *err);
    /* What `create` would take for the lattice's cells, and what there is. */
    duet_status (*memory)(const duet_lattice *lattice, const duet_backend_options *options, size_t *needed,
                          size_t *available, duet_error *err);
    /* Bytes a second, read plus written, of a large copy. */
    duet_status (*copy_bandwidth)(const duet_backend_options *options, double *rate, duet_error *err);
    /* All arrays start at 0. */
    duet_status (*create)(const duet_lattice *lattice, const duet_backend_options *options,
                          duet_backend **out, duet_error *err);
    void (*destroy)(duet_backend *backend);

    /* `values` is dense, in the lattice's precision. What solid cells hold means nothing. */
    duet_status (*move_array)(duet_backend *backend, int array, duet_rect rect, void *values,
                              duet_transfer way, duet_error *err);
    duet_status (*move_tallies)(duet_backend *backend, duet_tally *tallies, duet_transfer way,
                                duet_error *err);
    duet_status (*write_boundary_values)(duet_backend *backend, size_t first_row, size_t rows,
                                         const double *values, duet_error *err);

    /* May return before the steps are done. If `record`, the last one writes those fields and the tallies. */
    duet_status (*advance)(duet_backend *backend, uint64_t frame, uint32_t steps, bool record,
                           duet_error *err);
    duet_status (*wait)(duet_backend *backend, duet_error *err);
    /* `values` are as the job's domain says. A job on cells may return before it is done. */
    duet_status (*run_job)(duet_backend *backend, duet_job job, void *values, duet_error *err);
    /* Likewise the coupling's job, on a back end for each species. */
    duet_status (*couple)(duet_backend *const *species, const duet_coupling *coupling, duet_error *err);

    /* These two are for the slabs of kernels/slab.h, and NULL in a back end that takes none. */
    /* The depth that `create` would choose. Needs none of the lattice's arrays. */
    duet_status (*choose_depth)(const duet_lattice *lattice, const duet_backend_options *options, int *depth,
                                duet_error *err);
    /* One pass, of 0 steps or more, which renews the halos. It uses the exchange once, even if it fails. */
    duet_status (*advance_slab)(duet_backend *backend, uint64_t frame, uint32_t steps, bool record,
                                const duet_halo_exchange *exchange, duet_error *err);

    /* The same for small lattices that threads step side by side, so that up to DUET_BATCH of them share each
     * launch. It neither probes, measures nor takes slabs. NULL if there is no need. */
    const struct duet_backend_type *batched;
    const struct duet_backend_type *unbatched; /* the way back from that one, which couples no species */
} duet_backend_type;

/* The first member of each back end's own state. */
struct duet_backend {
    const duet_backend_type *type;
    const duet_lattice *lattice;
    duet_params params;
    int copy;  /* the one that holds the current frame */
    int depth; /* steps a pass */
    size_t bytes;
    char hardware[320];
    const char *caveat; /* for the user, or NULL */
    const char *remark; /* likewise, but no warning */
};

extern const duet_backend_type duet_cpu_backend;

/* NULL in a build without CUDA. */
const duet_backend_type *duet_cuda_backend(void);

/* Whether this process has been given an NVIDIA GPU, usable or not. In any build. */
bool duet_gpu_is_present(void);

typedef struct {
    duet_flow_kind flow;
    bool steps_g, closures, regularized, upwind;
    unsigned wall_kinds;
    bool solute, mild; /* the latter of all its closures */
} duet_variant_needs;

/* DUET_VARIANT_COUNT if the kernels have none of that shape. */
duet_variant duet_variant_with(duet_variant_needs needs);

bool duet_lattice_has_array(const duet_lattice *lattice, int array);

/* The bytes that a one-step solver moves for each cell: the roofline is copy bandwidth over this. */
size_t duet_bytes_per_update(const duet_lattice *lattice);

#endif

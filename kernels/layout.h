/* Places a lattice's arrays in one allocation and names them in the parameter block. For back ends. */
#ifndef DUET_KERNELS_LAYOUT_H
#define DUET_KERNELS_LAYOUT_H

#include "kernels/backend.h"

typedef struct {
    size_t plane;  /* values from row to row */
    size_t group;  /* the columns whose populations lie together; `plane` if that is the whole row */
    size_t margin; /* of those, how many lie left of column 0 */
    bool turned;   /* the rows that are stored are the lattice's columns */
} duet_row_shape;

/* Returns the bytes that the arrays take, or SIZE_MAX. With NULL memory, only that is of use. */
size_t duet_lay_out(const duet_lattice *lattice, duet_row_shape shape, char *memory, duet_params *params);

/* The address of an array's cell (x, y), for x in the first group, and in *pitch the bytes from row to row.
 */
char *duet_array_address(const duet_backend *backend, int array, int x, int y, size_t *pitch);

/* The size of a job's values, and their place on the back end. */
size_t duet_job_bytes(const duet_lattice *lattice, duet_job job);
void *duet_job_values(const duet_params *params, duet_job job);

/* Returns how many of its bytes are in use. */
size_t duet_fill_species_table(duet_backend *const *species, const duet_coupling *coupling,
                               duet_species_table *table);

/* A fixed table of the lattice, and its place on the back end. An empty one has no addresses. */
typedef struct {
    const void *to, *from;
    size_t bytes;
} duet_table_copy;

enum { DUET_TABLES = 4 };
void duet_list_tables(const duet_lattice *lattice, const duet_params *params, duet_table_copy *tables);

#endif

/* Writes an HDF5 file to a descriptor, through a file driver that keeps disk errors from the library. After a
 * failed write HDF5 1.10 cannot close the file, and crashes when the process exits. The driver also gives
 * the exact errno, and needs no file lock. What it writes is an ordinary HDF5 file. */
#ifndef DUET_STORE_H5_DRIVER_H
#define DUET_STORE_H5_DRIVER_H

#include "store/h5.h"

/* `descriptor` is an empty file, open to read and write; `path` names it in messages. */
duet_status duet_h5_write_through(int descriptor, const char *path, duet_h5_filler fill, const void *context,
                                  duet_error *err);

#endif

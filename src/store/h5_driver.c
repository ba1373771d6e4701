#include "store/h5_driver.h"

#include "store/disk.h"
#include "store/h5_turn.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    duet_h5 *file;
} destination;

typedef struct {
    H5FD_t base; /* first, as HDF5 requires */
    destination to;
    haddr_t allocated, written;
} driver_file;

/* Records the error where the filler sees it, and tells HDF5 that all is well. */
static herr_t absorb_error(const driver_file *self) {
    duet_h5_reject(self->to.file, DUET_E_IO, "%s", strerror(errno));
    return 0;
}

static H5FD_t *driver_open(const char *name, unsigned flags, hid_t access, haddr_t largest) {
    (void)name;
    (void)flags;
    (void)largest;
    const destination *to = H5Pget_driver_info(access);
    driver_file *self = to ? duet_h5_allocate(to->file, 1, sizeof *self, "HDF5") : NULL;
    if (self) self->to = *to;
    return (H5FD_t *)self;
}

static herr_t driver_close(H5FD_t *base) {
    free(base);
    return 0;
}

static herr_t driver_query(const H5FD_t *base, unsigned long *features) {
    (void)base;
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
    return 0;
}

static haddr_t driver_allocated(const H5FD_t *base, H5FD_mem_t kind) {
    (void)kind;
    return ((const driver_file *)base)->allocated;
}

static herr_t driver_allocate(H5FD_t *base, H5FD_mem_t kind, haddr_t end) {
    (void)kind;
    ((driver_file *)base)->allocated = end;
    return 0;
}

static haddr_t driver_written(const H5FD_t *base, H5FD_mem_t kind) {
    (void)kind;
    return ((const driver_file *)base)->written;
}

static herr_t driver_read(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t at, size_t size,
                          void *bytes) {
    (void)kind;
    (void)transfer;
    const driver_file *self = (driver_file *)base;
    memset(bytes, 0, size); /* what lies past the end */
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(self->to.descriptor, (char *)bytes + done, size - done, (off_t)(at + done));
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return absorb_error(self);
        if (count > 0) done += (size_t)count;
    }
    return 0;
}

static herr_t driver_write(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t at, size_t size,
                           const void *bytes) {
    (void)kind;
    (void)transfer;
    driver_file *self = (driver_file *)base;
    if (at + size > self->written) self->written = at + size;
    return duet_write_at(self->to.descriptor, (off_t)at, bytes, size) ? 0 : absorb_error(self);
}

static herr_t driver_truncate(H5FD_t *base, hid_t transfer, hbool_t closing) {
    (void)transfer;
    (void)closing;
    driver_file *self = (driver_file *)base;
    if (self->written == self->allocated) return 0;
    self->written = self->allocated;
    return ftruncate(self->to.descriptor, (off_t)self->allocated) == 0 ? 0 : absorb_error(self);
}

static const H5FD_class_t driver_class = {
#ifdef H5FD_CLASS_VERSION /* HDF5 1.14 */
    .version = H5FD_CLASS_VERSION,
    .value = H5_VFD_RESERVED, /* the first of the numbers left to private drivers; files do not record it */
#endif
    .name = "duet",
    .maxaddr = INT64_MAX,
    .fc_degree = H5F_CLOSE_STRONG,
    .fapl_size = sizeof(destination),
    .open = driver_open,
    .close = driver_close,
    .query = driver_query,
    .get_eoa = driver_allocated,
    .set_eoa = driver_allocate,
    .get_eof = driver_written,
    .read = driver_read,
    .write = driver_write,
    .truncate = driver_truncate,
    .fl_map = H5FD_FLMAP_DICHOTOMY,
};

duet_status duet_h5_write_through(int descriptor, const char *path, duet_h5_filler fill, const void *context,
                                  duet_error *err) {
    DUET_TRY(duet_h5_require_room(err));
    duet_h5_hold_turn(true);
    duet_h5 file;
    const hid_t access = duet_h5_prepare(&file, "write", NULL, path);
    const hid_t driver = duet_h5_check(&file, H5FDregister(&driver_class));
    duet_h5_check(&file, H5Pset_driver(access, driver, &(destination){descriptor, &file}));
    duet_h5_create(&file, access);
    if (duet_h5_ok(&file)) fill(&file, context);
    const duet_status status = duet_h5_close(&file, err);
    if (driver >= 0) H5FDunregister(driver);
    duet_h5_hold_turn(false);
    return status;
}

/* The two files that present a catalog's frames as one run. */
#ifndef DUET_STORE_INDEX_H
#define DUET_STORE_INDEX_H

#include "store/frame_file.h"

duet_status duet_write_result_index(const duet_frame_store *store, const duet_catalog *catalog,
                                    duet_error *err);
duet_status duet_write_xdmf(const duet_frame_store *store, const duet_catalog *catalog, duet_error *err);

#endif

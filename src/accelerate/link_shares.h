/* Where cells are tight, a link belongs to the pore at its more open end. Its pressure follows that pore's,
 * and its mass has not crossed the resistance between them. Counted in the other, it would pass for a flow
 * through that resistance, and call for a vast correction. */
#ifndef DUET_ACCELERATE_LINK_SHARES_H
#define DUET_ACCELERATE_LINK_SHARES_H

#include "accelerate/network.h"
#include "lattice/mesh.h"

/* Lists the network's runs again, and makes each pore's `cells` what it stores. It needs the labels. */
duet_status duet_share_out_links(const duet_geometry *geometry, const duet_mesh *mesh, duet_network *network,
                                 duet_error *err);

#endif

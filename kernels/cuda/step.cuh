/* A single step, with a thread for each cell. */
#ifndef DUET_CUDA_STEP_CUH
#define DUET_CUDA_STEP_CUH

#include "kernels/cuda/cell.cuh"

/* With two fluids, a launch as DUET_HALO comes first, and only leaves the composition in the fields. */
template <duet_variant VARIANT, duet_duty DUTY>
static __global__ void __launch_bounds__(DUET_BLOCK_THREADS) step(uint64_t frame) {
    int x, y;
    if (!find_cell(&x, &y)) return;
    const duet_site site = site_of(x, y);
    const int role = block.roles[site.row + x], copy = copy_to_read(frame, 1);
    const unsigned walls = block.walls[site.row + x];
    if (role == DUET_ROLE_SOLID) return;
    duet_real population[duet_cell_length(VARIANT)];
    duet_cell_state state =
        update<VARIANT>(lattice_view<VARIANT>(copy, site, y), site, walls, role, frame, DUTY, population);
    if constexpr (DUTY == DUET_HALO) {
        duet_record_composition(&block, VARIANT, &site, population);
        return;
    } else if constexpr (duet_has_two_fluids(VARIANT)) {
        duet_surroundings around;
        duet_look_in_fields(&block, VARIANT, DUET_COEFFICIENTS(&block), &site, row_above(y), &around);
        state = collide_two_fluids<VARIANT>(site, walls, frame, around, population);
    }
    store<VARIANT>(!copy, x, y, population);
    if (DUTY == DUET_RECORDER) duet_record(&block, VARIANT, &site, &state);
    if (DUTY == DUET_RECORDER)
        duet_record_solute(&block, VARIANT, DUET_COEFFICIENTS(&block), &site, population);
    meter_walls<VARIANT>(role, frame, DUTY, state.wall);
    if constexpr (DUTY == DUET_RECORDER && duet_has_wetting(VARIANT))
        if (role >= 0)
            duet_meter_contact(
                &block, site.row + x,
                {{state.wall.stress[0], state.wall.stress[1]}, {state.wall.rise[0], state.wall.rise[1]}});
}

#endif

#define DUET_REAL_BITS 32
#include "kernels/cuda/kernels.cuh"

const duet_cuda_kernels *duet_cuda_kernels_32(void) { return &all_kernels; }

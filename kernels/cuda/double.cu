#define DUET_REAL_BITS 64
#include "kernels/cuda/kernels.cuh"

const duet_cuda_kernels *duet_cuda_kernels_64(void) { return &all_kernels; }

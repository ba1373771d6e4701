#define DUET_REAL_BITS 32
#include "kernels/cuda/batch.cuh"

const duet_cuda_batch_kernels *duet_cuda_batch_kernels_32(void) { return &batch_kernels; }

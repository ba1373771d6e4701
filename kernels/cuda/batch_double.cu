#define DUET_REAL_BITS 64
#include "kernels/cuda/batch.cuh"

const duet_cuda_batch_kernels *duet_cuda_batch_kernels_64(void) { return &batch_kernels; }

/* Takes the place of the CUDA back end in a build without nvcc. */
#include "kernels/backend.h"

const duet_backend_type *duet_cuda_backend(void) { return NULL; }

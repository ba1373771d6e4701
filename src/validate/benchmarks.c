#include "validate/benchmarks.h"

const duet_benchmark duet_benchmarks[] = {
    {"lid_cavity", "lid_cavity.csv", duet_measure_lid_cavity, "Square cavity under a sliding lid"},
};

const size_t duet_benchmark_count = DUET_COUNT(duet_benchmarks);

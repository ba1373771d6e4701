#include "lattice/engine.h"

#include "ranks/place.h"
#include "ranks/split.h"

#include <string.h>

static duet_status take_gpu(duet_engine *engine, duet_error *err) {
    if (engine->type) return duet_take_place(engine->type, &engine->options, err);
    return duet_fail(err, DUET_E_DEVICE,
                     "this build has no CUDA back end. Build it again with nvcc on the PATH");
}

static duet_status refuse_gpu(bool was_named, duet_error *err) {
    const duet_error cause = *err;
    const duet_status status = was_named && !duet_cuda_backend() ? DUET_E_INPUT : DUET_E_DEVICE;
    return duet_fail(err, status, "%s: %s. Use --backend cpu to run without a GPU.",
                     was_named ? "--backend cuda" : "there is a GPU, but Duet cannot use it", cause.message);
}

duet_status duet_engine_choose(const char *name, duet_backend_options options, duet_engine *out,
                               duet_notes *notes, duet_error *err) {
    const bool automatic = strcmp(name, "auto") == 0, gpu_only = strcmp(name, "cuda") == 0;
    if (!automatic && !gpu_only && strcmp(name, "cpu") != 0)
        return duet_fail(err, DUET_E_INPUT, "--backend %s: choose auto, cuda or cpu.", name);

    if (automatic || gpu_only) {
        *out = (duet_engine){duet_cuda_backend(), options};
        const duet_status status = take_gpu(out, err);
        if (status != DUET_E_DEVICE) return status;
        if (gpu_only || duet_gpu_is_present()) return refuse_gpu(gpu_only, err);
        if (out->type) duet_note(notes, DUET_NOTE, "running on the CPU: %s.", err->message);
    }
    *out = (duet_engine){&duet_cpu_backend, options};
    return duet_take_place(out->type, &out->options, err);
}

duet_status duet_engine_choose_split(const char *name, duet_backend_options options, duet_engine *out,
                                     duet_notes *notes, duet_error *err) {
    DUET_TRY(duet_engine_choose(name, options, out, notes, err));
    out->type = duet_split_backend(out->type);
    return DUET_OK;
}

bool duet_engine_is_cpu(const duet_engine *engine) {
    return strcmp(engine->type->name, duet_cpu_backend.name) == 0;
}

duet_engine duet_engine_for(const duet_lattice *lattice, const duet_engine *chosen) {
    if (lattice->leads_species && chosen->type->unbatched)
        return (duet_engine){chosen->type->unbatched, chosen->options};
    if (lattice->variant != DUET_FIELDS_ALONE) return *chosen;
    return (duet_engine){&duet_cpu_backend, {.threads = chosen->options.threads, .depth = 1}};
}

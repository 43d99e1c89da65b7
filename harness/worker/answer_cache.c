#include "worker/answer_cache.h"

#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/hash.h"
#include "model/settings.h"
#include "worker/disk_cache.h"

static constexpr double LEAST_COST_S = 0.02;
static constexpr double READ_BYTES_PER_S = 1e9;

typedef struct {
    uint64_t unstated, hash;
} AnswerTrailer;
static_assert(sizeof(AnswerTrailer) == ANSWER_CACHE_TRAILER_BYTES, "the trailer follows the answer");

static uint64_t hash_arg(uint64_t hash, const Arg *arg, const ArrayView *view) {
    const DataSource *data = &arg->initial;
    const double facts[] = {arg->role,
                            (double)arg->count,
                            (double)arg->type.size_bytes,
                            data->kind,
                            data->low,
                            data->high,
                            data->seed,
                            data->is_rounded ? data->rounding + 1 : 0};
    hash = hash_bytes(hash_text(hash_text(hash, arg->name), arg->type.name), facts, sizeof facts);
    return view->bytes ? hash_bytes(hash, view->bytes, (size_t)arg_bytes(arg)) : hash;
}

const char *answer_cache_path(const BufferSet *buffers, size_t index, double cost_ns) {
    const Plan *plan = buffers->plan;
    const Arg *output = &plan->args[index];
    const char *suite = session.request->suite.text;
    /* A cost of 0 means that the answer has too few numbers to measure. It may still be slow, since each
     * number may be a sum over a whole input. */
    if (output->expected.kind != DATA_FUNCTION ||
        (cost_ns > 0 && cost_ns * (double)arg_numbers(output) < LEAST_COST_S * 1e9))
        return nullptr;
    session_enter_phase(PHASE_HOST);
    const char *texts[] = {CLSWEEP_VERSION,       suite,
                           plan->point.benchmark, output->name,
                           plan->variant_name,    settings_json(&session.arena, plan->point.size)};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = hash_text(hash, texts[i]);
    if (strstr(suite, "device"))
        hash = hash_text(hash + session.request->effort,
                         json_compact(&session.arena, device_facts(&session.arena, &session.device)));
    for (size_t i = 0; i < plan->arg_count; i++)
        if (i == index ||
            (buffers->inputs[i].arg && (plan->args[i].role != ROLE_VALUE || plan->args[i].is_read)))
            hash = hash_arg(hash, &plan->args[i], &buffers->inputs[i]);
    session_enter_phase(PHASE_CHECK);
    return disk_cache_answer_path(&session.arena, hash);
}

bool answer_cache_read(const char *path, void *bytes, size_t size_bytes, uint64_t *unstated) {
    Mapping file = path ? file_map(path) : (Mapping){};
    AnswerTrailer trailer = {};
    bool is_intact = file.bytes && file.size_bytes == size_bytes + sizeof trailer;
    if (is_intact) {
        memcpy(bytes, file.bytes, size_bytes);
        memcpy(&trailer, (const char *)file.bytes + size_bytes, sizeof trailer);
        is_intact = hash_bytes(trailer.unstated, bytes, size_bytes) == trailer.hash;
        disk_cache_mark_used(path);
    }
    file_unmap(file);
    *unstated = trailer.unstated;
    return is_intact;
}

void answer_cache_write(const char *path, void *bytes, size_t size_bytes, uint64_t unstated, double spent_s) {
    if (!path || spent_s < LEAST_COST_S + 2 * (double)size_bytes / READ_BYTES_PER_S)
        return;
    AnswerTrailer trailer = {unstated, hash_bytes(unstated, bytes, size_bytes)};
    memcpy((char *)bytes + size_bytes, &trailer, sizeof trailer);
    mode_t mask = umask(077); /* the answer is derived from the user's data */
    file_write(path, bytes, size_bytes + sizeof trailer);
    umask(mask);
}

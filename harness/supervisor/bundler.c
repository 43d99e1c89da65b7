#include "supervisor/bundler.h"

#include <string.h>

#include "base/hash.h"

/* With fewer programs, rebuilding the leading configurations alone costs as much as the bundles save. */
static constexpr int FEWEST_PROGRAMS = 32;
static constexpr int FEWEST_MEMBERS = 8;
static constexpr int MOST_MEMBERS = 16;
static constexpr int MOST_SOURCE_BYTES = 1 << 20;

typedef struct {
    const Routine *routine;
    uint64_t family; /* equal for programs that can share a bundle; 0 once placed */
} NewProgram;

static uint64_t family_of(Arena *arena, const Routine *routine) {
    const char *shared = bundle_shared_options(arena, routine->options);
    bool can_bundle =
        shared && routine->is_whole && strnlen(routine->text, MOST_SOURCE_BYTES) < MOST_SOURCE_BYTES;
    return can_bundle ? hash_text(hash_text(0, routine->text), shared) : 0;
}

static Bundle **bundle_slot(const Bundler *bundler, uint64_t program_hash) {
    return &bundler->bundles[index_set_position(&bundler->programs, program_hash)];
}

/* Makes a bundle of up to `most` programs of the same family as `first`. */
static void make_bundle(Bundler *bundler, NewProgram *first, const NewProgram *end, size_t most) {
    Bundle *bundle = ARENA_NEW(&bundler->arena, Bundle, 1);
    uint64_t family = first->family;
    for (NewProgram *program = first; program < end && bundle->count < most; program++) {
        if (program->family != family)
            continue;
        const Routine *routine = program->routine;
        *ARENA_PUSH(&bundler->arena, bundle->members, bundle->count) =
            (BundleMember){routine->program_hash, arena_text(&bundler->arena, routine->options)};
        *bundle_slot(bundler, routine->program_hash) = bundle;
        program->family = 0;
    }
    bundle->count = bundle->count > 1 ? bundle->count : 0;
}

/* Chooses the size of the bundles so that each worker gets the same number of them. */
static void make_bundles(Bundler *bundler, Arena *scratch, NewProgram *programs, size_t count,
                         size_t workers) {
    size_t rounds = (count - 1) / (workers * MOST_MEMBERS) + 1, most = (count - 1) / (rounds * workers) + 1;
    for (size_t i = 0; i < count; i++)
        programs[i].family = family_of(scratch, programs[i].routine);
    for (size_t i = 0; i < count; i++)
        if (programs[i].family)
            make_bundle(bundler, programs + i, programs + count, most);
}

void bundler_add_jobs(Bundler *bundler, const Job *jobs, size_t count, size_t workers) {
    Arena scratch = {};
    NewProgram *programs = ARENA_NEW(&scratch, NewProgram, count);
    size_t fresh = 0;
    for (size_t i = 0; i < count; i++) {
        const Routine *routine = &jobs[i].plan->routine;
        if (jobs[i].plan->skip || !index_set_add(&bundler->programs, routine->program_hash))
            continue;
        *ARENA_PUSH(&bundler->arena, bundler->bundles, bundler->count) = nullptr;
        programs[fresh++].routine = routine;
    }
    if (fresh >= FEWEST_PROGRAMS && fresh >= FEWEST_MEMBERS * workers)
        make_bundles(bundler, &scratch, programs, fresh, workers);
    arena_free(&scratch);
}

void bundler_free(Bundler *bundler) {
    index_set_free(&bundler->programs);
    arena_free(&bundler->arena);
}

Bundle bundler_for(const Bundler *bundler, const Job *job) {
    const Request *request = &job->request;
    if (request->kind != REQUEST_MEASURE || request->has_passed || request->dump_prefix ||
        !index_set_has(&bundler->programs, job->plan->routine.program_hash))
        return (Bundle){};
    const Bundle *bundle = *bundle_slot(bundler, job->plan->routine.program_hash);
    return bundle ? *bundle : (Bundle){};
}

void bundler_dissolve(Bundler *bundler, const Job *job) {
    (*bundle_slot(bundler, job->plan->routine.program_hash))->count = 0;
}

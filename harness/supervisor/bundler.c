#include "supervisor/bundler.h"

#include <string.h>

#include "base/hash.h"

/* With fewer programs, building the leaders a second time costs what the bundles save. */
enum { FEWEST_PROGRAMS = 32, FEWEST_MEMBERS = 8, MOST_MEMBERS = 16, MOST_SOURCE_BYTES = 1 << 20 };

typedef struct {
    const Routine *routine;
    uint64_t family; /* equal for those that can share a bundle; 0 once placed */
} Candidate;

static uint64_t family_of(Arena *arena, const Routine *routine) {
    const char *shared = bundle_shared_options(arena, routine->options);
    bool is_fit =
        shared && routine->is_whole && strnlen(routine->text, MOST_SOURCE_BYTES) < MOST_SOURCE_BYTES;
    return is_fit ? hash_text(hash_text(0, routine->text), shared) : 0;
}

static Bundle **place_of(const Bundler *bundler, uint64_t program_hash) {
    return &bundler->bundles[index_set_position(&bundler->programs, program_hash)];
}

/* Fills a bundle from the first candidate's family. */
static void gather(Bundler *bundler, Candidate *first, const Candidate *end, size_t most) {
    Bundle *bundle = ARENA_NEW(&bundler->arena, Bundle, 1);
    uint64_t family = first->family;
    for (Candidate *candidate = first; candidate < end && bundle->count < most; candidate++) {
        if (candidate->family != family)
            continue;
        const Routine *routine = candidate->routine;
        *ARENA_PUSH(&bundler->arena, bundle->members, bundle->count) =
            (BundleMember){routine->program_hash, arena_text(&bundler->arena, routine->options)};
        *place_of(bundler, routine->program_hash) = bundle;
        candidate->family = 0;
    }
    bundle->count = bundle->count > 1 ? bundle->count : 0;
}

/* The bundles are of a size that gives each worker as many. */
static void gather_all(Bundler *bundler, Arena *scratch, Candidate *candidates, size_t count,
                       size_t workers) {
    size_t rounds = (count - 1) / (workers * MOST_MEMBERS) + 1, most = (count - 1) / (rounds * workers) + 1;
    for (size_t i = 0; i < count; i++)
        candidates[i].family = family_of(scratch, candidates[i].routine);
    for (size_t i = 0; i < count; i++)
        if (candidates[i].family)
            gather(bundler, candidates + i, candidates + count, most);
}

void bundler_take(Bundler *bundler, const Job *jobs, size_t count, size_t workers) {
    Arena scratch = {};
    Candidate *candidates = ARENA_NEW(&scratch, Candidate, count);
    size_t fresh = 0;
    for (size_t i = 0; i < count; i++) {
        const Routine *routine = &jobs[i].plan->routine;
        if (jobs[i].plan->skip || !index_set_add(&bundler->programs, routine->program_hash))
            continue;
        *ARENA_PUSH(&bundler->arena, bundler->bundles, bundler->count) = nullptr;
        candidates[fresh++].routine = routine;
    }
    if (fresh >= FEWEST_PROGRAMS && fresh >= FEWEST_MEMBERS * workers)
        gather_all(bundler, &scratch, candidates, fresh, workers);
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
    const Bundle *bundle = *place_of(bundler, job->plan->routine.program_hash);
    return bundle ? *bundle : (Bundle){};
}

void bundler_dissolve(Bundler *bundler, const Job *job) {
    (*place_of(bundler, job->plan->routine.program_hash))->count = 0;
}

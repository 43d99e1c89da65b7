#include "worker/vote.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "worker/bulk.h"
#include "worker/compare.h"

enum { MOST_CANDIDATES = 3, TYPICAL_RUNS = 16 };
/* Nothing is known of the arithmetic, and another order of summing is no disagreement. */
static const double LOOSER = 128, LOOSEST = 0.02;

typedef struct {
    uint64_t stage_key, hash, votes;
    struct Kept {
        Buffer buffer;
        double typical_size;
    } * outputs; /* one for each arg */
    size_t arg_count;
} Candidate;

static Candidate candidates[MOST_CANDIDATES];

static void forget(Candidate *candidate) {
    for (size_t i = 0; i < candidate->arg_count; i++)
        buffer_release(&candidate->outputs[i].buffer);
    free(candidate->outputs);
    *candidate = (Candidate){0};
}

void vote_forget_all(void) {
    for (size_t i = 0; i < MOST_CANDIDATES; i++)
        forget(&candidates[i]);
}

static bool agrees(const Stage *stage, const Candidate *candidate) {
    for (size_t i = 0; i < stage->plan->arg_count; i++) {
        const Arg *arg = &stage->plan->args[i];
        if (!arg_is_result(arg))
            continue;
        if (i >= candidate->arg_count || !candidate->outputs[i].buffer.handle)
            return false;
        const Buffer *got = &stage->arrays[i]->buffer, *want = &candidate->outputs[i].buffer;
        Tolerance tolerance = arg->tolerance;
        if (tolerance.has_floor)
            tolerance.relative = fmax(tolerance.relative, fmin(LOOSER * tolerance.relative, LOOSEST));
        tolerance = compare_tolerance(tolerance, candidate->outputs[i].typical_size);
        if (!bulk_agree(got, want, &arg->type, tolerance, false) &&
            compare_next_difference(arg, buffer_fetch(got), buffer_fetch(want), tolerance, 0) <
                arg_numbers(arg))
            return false;
    }
    return true;
}

/* The candidate with the fewest votes makes way. Where memory is short, only one is kept. */
static Candidate *nominate(const Stage *stage) {
    const Plan *plan = stage->plan;
    Candidate *weakest = candidates;
    for (Candidate *candidate = candidates; candidate < candidates + MOST_CANDIDATES; candidate++)
        weakest = candidate->votes < weakest->votes ? candidate : weakest;
    forget(weakest);
    bool has_room =
        buffer_bytes_in_use() + plan_footprint_bytes(plan) <= (uint64_t)session.device.usable_bytes;
    for (const Candidate *other = candidates; other < candidates + MOST_CANDIDATES && !has_room; other++)
        if (other->votes)
            return NULL;
    *weakest =
        (Candidate){stage->key, 0, 0, memory_zeroed(plan->arg_count, sizeof(struct Kept)), plan->arg_count};
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (!arg_is_result(arg))
            continue;
        Buffer *copy = &weakest->outputs[i].buffer;
        *copy = buffer_new((size_t)arg_bytes(arg), arg->name);
        buffer_copy(copy, &stage->arrays[i]->buffer);
        buffer_write_guards(copy);
        weakest->outputs[i].typical_size =
            compare_typical_size(arg, compare_read_spread(arg, copy, TYPICAL_RUNS));
    }
    return weakest;
}

static uint64_t hash_outputs(const Stage *stage) {
    uint64_t hash = 0;
    for (size_t i = 0; i < stage->plan->arg_count; i++)
        if (arg_is_result(&stage->plan->args[i]))
            hash = hash_bytes(hash, &(uint32_t){bulk_hash(&stage->arrays[i]->buffer)}, sizeof(uint32_t));
    return hash;
}

const char *vote_cast(const Stage *stage) {
    static uint64_t problem_key;
    if (problem_key != session.problem_key)
        vote_forget_all();
    problem_key = session.problem_key;
    Candidate *chosen = NULL;
    for (Candidate *candidate = candidates; candidate < candidates + MOST_CANDIDATES && !chosen; candidate++)
        if (candidate->stage_key == stage->key && agrees(stage, candidate))
            chosen = candidate;
    uint64_t hash = chosen ? chosen->hash : hash_outputs(stage);
    if (chosen || (chosen = nominate(stage))) {
        chosen->hash = hash;
        chosen->votes++;
    }
    return arena_format(&session.arena, "vote:%08x:%08x", (unsigned)stage->key, (unsigned)hash);
}

/* The constants here and in search_gauss.c were chosen on the tuning spaces that docs/search.md names. */
#include "search/bayesian.h"

#include <math.h>

#include "search/gaussian_process.h"

enum {
    FEWEST_TIMES = 3,
    MOST_BATCH = 32,
    MOST_CANDIDATES = 2048,
    RANDOM_CANDIDATES = 64,
    MUTANT_CANDIDATES = 96,
    MOST_TRIES = 1024, /* of the constraints, for each of those two kinds */
    PARENTS = 10,
    CLIMBS = 4,
};

typedef struct {
    uint64_t index;
    double time_ns; /* infinite for a failure */
} Outcome;

typedef struct {
    uint64_t index;
    Forecast forecast;
    double favour, promise;
    double shared[MOST_BATCH]; /* its covariance with each pick of this batch, decorrelated */
    bool is_climbed, is_picked;
} Candidate;

struct Model {
    Arena *arena;
    Pool *pool;
    IndexSet *taken;
    Features features;
    Gauss *gauss;
    Outcome *outcomes; /* fastest first */
    size_t outcome_count, timed_count;
    double *points, scores[GAUSS_MOST_POINTS];
    double score_to_beat;
    Candidate *candidates;
    size_t candidate_count;
    IndexSet considered;
};

Model *model_open(Arena *arena, Pool *pool, IndexSet *taken) {
    Model *model = ARENA_NEW(arena, Model, 1);
    *model = (Model){
        .arena = arena, .pool = pool, .taken = taken, .features = features_of_space(arena, pool->space)};
    size_t width = model->features.count;
    model->gauss = gauss_open(arena, &model->features);
    model->points = ARENA_NEW(arena, double, GAUSS_MOST_POINTS *width);
    model->candidates = ARENA_NEW(arena, Candidate, MOST_CANDIDATES);
    for (size_t i = 0; i < MOST_CANDIDATES; i++)
        model->candidates[i].forecast.point = ARENA_NEW(arena, double, width);
    return model;
}

void model_learn(Model *model, uint64_t index, double time_ns) {
    bool is_timed = isfinite(time_ns) && time_ns > 0;
    Outcome outcome = {index, is_timed ? time_ns : INFINITY};
    model->timed_count += is_timed;
    Outcome *at = ARENA_PUSH(model->arena, model->outcomes, model->outcome_count);
    for (; at > model->outcomes && at[-1].time_ns > outcome.time_ns; at--)
        *at = at[-1];
    *at = outcome;
}

/* A power of the speed tells the fast apart and lumps the slow together, however slow. The rank keeps a slope
 * where one time is far ahead of the rest. A failure scores as the slowest. */
static double score(const Model *model, size_t rank, double power) {
    rank = rank < model->timed_count ? rank : model->timed_count - 1;
    double speed = model->outcomes[0].time_ns / model->outcomes[rank].time_ns;
    double standing = 1 - ((double)rank + 0.5) / (double)model->timed_count;
    return pow(speed, power) + 0.7 * standing * standing;
}

static void standardise(double *scores, size_t count) {
    double mean = 0;
    double variance = 1e-12;
    for (size_t i = 0; i < count; i++)
        mean += scores[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += (scores[i] - mean) * (scores[i] - mean) / (double)count;
    for (size_t i = 0; i < count; i++)
        scores[i] = (scores[i] - mean) / sqrt(variance);
}

/* Where the outcomes are too many, half the points are the fastest and half a sample of the rest. */
static void train(Model *model, size_t batch) {
    Rng *rng = &model->pool->rng;
    size_t total = model->outcome_count;
    size_t wanted = total < GAUSS_MOST_POINTS ? total : GAUSS_MOST_POINTS;
    double power = 2 * exp(0.7 * (2 * rng_fraction(rng) - 1)); /* no one power suits every space */
    for (size_t rank = 0, count = 0; count < wanted; rank++) {
        if (rank >= wanted / 2 && rng_below(rng, total - rank) >= wanted - count)
            continue;
        features_of_config(&model->features, model->outcomes[rank].index,
                           &model->points[count * model->features.count]);
        model->scores[count++] = score(model, rank, power);
    }
    standardise(model->scores, wanted);
    model->score_to_beat = model->scores[0];
    /* Steps get dearer as points are added, and the weights settle. */
    double steps = fmin(2 * (double)model->features.count, 4 + 30000 / (double)(wanted * wanted));
    gauss_fit(model->gauss, model->points, model->scores, wanted, (size_t)(steps * sqrt((double)batch)), rng);
}

/* The expected improvement, with the doubt enlarged, since kernels have cliffs that a smooth model misses. */
static void appraise(const Model *model, Candidate *candidate) {
    double doubt = 1.3 * sqrt(fmax(candidate->forecast.variance, 1e-12));
    double lead = (candidate->forecast.mean - model->score_to_beat) / doubt;
    double chance = 0.5 * erfc(-lead * M_SQRT1_2);
    double density = exp(-0.5 * lead * lead) / sqrt(2 * M_PI);
    candidate->promise = candidate->favour * doubt * (lead * chance + density);
}

static void consider(Model *model, uint64_t index) {
    if (model->candidate_count == MOST_CANDIDATES || index_set_has(model->taken, index) ||
        !index_set_add(&model->considered, index) || !pool_allows(model->pool, index))
        return;
    Candidate *candidate = &model->candidates[model->candidate_count++];
    candidate->index = index;
    candidate->is_climbed = candidate->is_picked = false;
    features_of_config(&model->features, index, candidate->forecast.point);
    gauss_forecast(model->gauss, &candidate->forecast);
    /* Hardware likes powers of two. This prejudice fades as measurements come in. */
    double oddness = features_oddness(&model->features, candidate->forecast.point);
    candidate->favour = exp(-3 * oddness / (1 + 0.03 * (double)model->outcome_count));
    appraise(model, candidate);
}

/* Changes one axis at a time: to each of its values, or on a long axis to the nearest and to some others. */
static void consider_neighbours(Model *model, uint64_t index) {
    const Space *space = model->pool->space;
    size_t tries = space->axis_count <= 16 ? 32 : 512 / space->axis_count;
    size_t digits[SPACE_MOST_AXES];
    space_digits(space, index, digits);
    for (size_t axis = 0; axis < space->axis_count; axis++) {
        size_t own = digits[axis];
        size_t count = space->axes[axis].count;
        for (size_t i = 0; i < count && i < tries; i++) {
            bool is_near = count <= tries || i <= tries / 4;
            digits[axis] = is_near ? (own + i + (count - 1) * (tries / 8)) % count
                                   : (size_t)rng_below(&model->pool->rng, count);
            consider(model, space_index(space, digits));
        }
        digits[axis] = own;
    }
}

/* nullptr where none is left. */
static Candidate *most_promising(Model *model, bool unclimbed_only) {
    Candidate *best = nullptr;
    for (size_t i = 0; i < model->candidate_count; i++) {
        Candidate *candidate = &model->candidates[i];
        bool is_open = !candidate->is_picked && !(unclimbed_only && candidate->is_climbed);
        if (is_open && (!best || candidate->promise > best->promise))
            best = candidate;
    }
    return best;
}

static void gather_candidates(Model *model, size_t batch) {
    Pool *pool = model->pool;
    model->candidate_count = 0;
    pool_fill(pool, pool->found.count + RANDOM_CANDIDATES, MOST_TRIES);
    for (size_t i = 0; i < RANDOM_CANDIDATES && pool->found.count; i++)
        consider(model, pool_pick(pool));
    consider_neighbours(model, model->outcomes[0].index);
    size_t enough = model->candidate_count + MUTANT_CANDIDATES;
    for (size_t i = 0; i < MOST_TRIES && model->candidate_count < enough; i++) {
        size_t rank = (size_t)(pow(rng_fraction(&pool->rng), 2) * fmin(PARENTS, (double)model->timed_count));
        consider(model, pool_mutate(pool, pool_mutate(pool, model->outcomes[rank].index)));
    }
    for (size_t i = 0; i < CLIMBS + batch / 2; i++) {
        Candidate *start = most_promising(model, true);
        if (!start)
            break;
        start->is_climbed = true;
        consider_neighbours(model, start->index);
    }
    index_set_free(&model->considered);
}

/* Supposes that the batch's pick at `position` will score as forecast. That removes the doubt about its like,
 * so the next pick goes elsewhere. */
static void believe(Model *model, const Candidate *pick, size_t position) {
    double doubt = sqrt(fmax(pick->forecast.variance, 0) + 1e-3);
    model->score_to_beat = fmax(model->score_to_beat, pick->forecast.mean);
    for (size_t i = 0; i < model->candidate_count; i++) {
        Candidate *candidate = &model->candidates[i];
        if (candidate->is_picked)
            continue;
        double covariance = gauss_covariance(model->gauss, &candidate->forecast, &pick->forecast);
        for (size_t earlier = 0; earlier < position; earlier++)
            covariance -= candidate->shared[earlier] * pick->shared[earlier];
        candidate->shared[position] = covariance / doubt;
        candidate->forecast.variance -= candidate->shared[position] * candidate->shared[position];
        appraise(model, candidate);
    }
}

size_t model_propose(Model *model, uint64_t *indices, size_t most) {
    if (model->timed_count < FEWEST_TIMES)
        return 0;
    size_t batch = most < MOST_BATCH ? most : MOST_BATCH;
    train(model, batch);
    gather_candidates(model, batch);
    batch = batch < model->candidate_count ? batch : model->candidate_count;
    for (size_t i = 0; i < batch; i++) {
        Candidate *pick = most_promising(model, false);
        pick->is_picked = true;
        indices[i] = pick->index;
        index_set_add(model->taken, pick->index);
        if (i + 1 < batch)
            believe(model, pick, i);
    }
    return batch;
}

/* The constants here and in gaussian_process.c were tuned on the spaces that docs/search.md names. */
#include "search/bayesian.h"

#include <math.h>

#include <assert.h>

#include "search/gaussian_process.h"

static constexpr size_t FEWEST_TIMES = 3;
static constexpr size_t MOST_BATCH = 32;
static constexpr size_t MOST_PROPOSALS = 2048;
static constexpr size_t RANDOM_PROPOSALS = 64;
static constexpr size_t MUTATED_PROPOSALS = 96;
/* The limit on calls of the constraints, for the random proposals and again for the mutated ones. */
static constexpr size_t MOST_TRIES = 1024;
static constexpr size_t MUTATION_PARENTS = 10;
static constexpr size_t HILL_CLIMB_STEPS = 4;

typedef struct {
    uint64_t index;
    double time_ns; /* infinite for a failure */
} Observation;

/* A configuration that may be picked for the next batch. */
typedef struct {
    uint64_t index;
    GpPrediction prediction;
    double prior_weight;
    double acquisition;                   /* the expected improvement times `prior_weight` */
    double batch_covariances[MOST_BATCH]; /* its covariance with each pick of this batch, decorrelated */
    bool is_expanded;                     /* its neighbours have been added */
    bool is_picked;
} Proposal;

struct BayesianSearch {
    Arena *arena;
    ConfigPool *pool;
    IndexSet *taken;
    Features features;
    GaussianProcess *gp;
    Observation *observations; /* fastest first */
    size_t observation_count, timed_count;
    double *points, scores[GP_MOST_POINTS];
    double best_score;
    Proposal *proposals;
    size_t proposal_count;
    IndexSet considered;
};

BayesianSearch *bayesian_new(Arena *arena, ConfigPool *pool, IndexSet *taken) {
    BayesianSearch *search = ARENA_NEW(arena, BayesianSearch, 1);
    *search = (BayesianSearch){
        .arena = arena, .pool = pool, .taken = taken, .features = features_of_space(arena, pool->space)};
    size_t width = search->features.count;
    search->gp = gp_new(arena, &search->features);
    search->points = ARENA_NEW(arena, double, GP_MOST_POINTS *width);
    search->proposals = ARENA_NEW(arena, Proposal, MOST_PROPOSALS);
    for (size_t i = 0; i < MOST_PROPOSALS; i++)
        search->proposals[i].prediction.point = ARENA_NEW(arena, double, width);
    return search;
}

void bayesian_observe(BayesianSearch *search, uint64_t index, double time_ns) {
    bool is_timed = isfinite(time_ns) && time_ns > 0;
    Observation observation = {index, is_timed ? time_ns : INFINITY};
    search->timed_count += is_timed;
    Observation *slot = ARENA_PUSH(search->arena, search->observations, search->observation_count);
    for (; slot > search->observations && slot[-1].time_ns > observation.time_ns; slot--)
        *slot = slot[-1];
    *slot = observation;
}

/* The score has two terms. A power of the relative speed separates the fast configurations, and treats all
 * slow ones alike. The rank keeps a slope where one time is far ahead of the rest. A failure scores as the
 * slowest time. */
static double score_of_rank(const BayesianSearch *search, size_t rank, double power) {
    rank = rank < search->timed_count ? rank : search->timed_count - 1;
    double speed = search->observations[0].time_ns / search->observations[rank].time_ns;
    double rank_score = 1 - ((double)rank + 0.5) / (double)search->timed_count;
    return pow(speed, power) + 0.7 * rank_score * rank_score;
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

/* Where there are too many observations, half the points are the fastest and half a sample of the rest. */
static void fit_model(BayesianSearch *search, size_t batch) {
    Rng *rng = &search->pool->rng;
    size_t total = search->observation_count;
    size_t wanted = total < GP_MOST_POINTS ? total : GP_MOST_POINTS;
    double power = 2 * exp(0.7 * (2 * rng_fraction(rng) - 1)); /* no single power suits every space */
    for (size_t rank = 0, count = 0; count < wanted; rank++) {
        if (rank >= wanted / 2 && rng_below(rng, total - rank) >= wanted - count)
            continue;
        features_of_config(&search->features, search->observations[rank].index,
                           &search->points[count * search->features.count]);
        search->scores[count++] = score_of_rank(search, rank, power);
    }
    standardise(search->scores, wanted);
    search->best_score = search->scores[0];
    /* With more points, each step costs more and the weights have settled, so fewer steps are taken. */
    double steps = fmin(2 * (double)search->features.count, 4 + 30000 / (double)(wanted * wanted));
    gp_fit(search->gp, search->points, search->scores, wanted, (size_t)(steps * sqrt((double)batch)), rng);
}

/* Computes the expected improvement. The standard deviation is enlarged, because kernels have performance
 * cliffs that a smooth model misses. */
static void update_acquisition(const BayesianSearch *search, Proposal *proposal) {
    double deviation = 1.3 * sqrt(fmax(proposal->prediction.variance, 1e-12));
    double z = (proposal->prediction.mean - search->best_score) / deviation;
    double probability = 0.5 * erfc(-z * M_SQRT1_2);
    double density = exp(-0.5 * z * z) / sqrt(2 * M_PI);
    proposal->acquisition = proposal->prior_weight * deviation * (z * probability + density);
}

static void add_proposal(BayesianSearch *search, uint64_t index) {
    if (search->proposal_count == MOST_PROPOSALS || index_set_has(search->taken, index) ||
        !index_set_add(&search->considered, index) || !config_pool_allows(search->pool, index))
        return;
    Proposal *proposal = &search->proposals[search->proposal_count++];
    proposal->index = index;
    proposal->is_expanded = proposal->is_picked = false;
    features_of_config(&search->features, index, proposal->prediction.point);
    gp_predict(search->gp, &proposal->prediction);
    /* Powers of two tend to be faster. This prior fades as measurements come in. */
    double non_powers = features_count_non_powers_of_two(&search->features, proposal->prediction.point);
    proposal->prior_weight = exp(-3 * non_powers / (1 + 0.03 * (double)search->observation_count));
    update_acquisition(search, proposal);
}

/* Adds the configurations that differ in one axis. On a long axis, only the nearest values and some random
 * ones are tried. */
static void add_neighbours(BayesianSearch *search, uint64_t index) {
    const Space *space = search->pool->space;
    size_t tries = space->axis_count <= 16 ? 32 : 512 / space->axis_count;
    size_t digits[SPACE_MOST_AXES];
    space_digits(space, index, digits);
    for (size_t axis = 0; axis < space->axis_count; axis++) {
        size_t original = digits[axis];
        size_t count = space->axes[axis].count;
        for (size_t i = 0; i < count && i < tries; i++) {
            bool is_near = count <= tries || i <= tries / 4;
            digits[axis] = is_near ? (original + i + (count - 1) * (tries / 8)) % count
                                   : (size_t)rng_below(&search->pool->rng, count);
            add_proposal(search, space_index(space, digits));
        }
        digits[axis] = original;
    }
}

/* Returns the unpicked proposal with the highest acquisition value, or nullptr where none is left. */
static Proposal *best_proposal(BayesianSearch *search, bool unexpanded_only) {
    Proposal *best = nullptr;
    for (size_t i = 0; i < search->proposal_count; i++) {
        Proposal *proposal = &search->proposals[i];
        bool is_eligible = !proposal->is_picked && !(unexpanded_only && proposal->is_expanded);
        if (is_eligible && (!best || proposal->acquisition > best->acquisition))
            best = proposal;
    }
    return best;
}

static void generate_proposals(BayesianSearch *search, size_t batch) {
    ConfigPool *pool = search->pool;
    search->proposal_count = 0;
    config_pool_fill(pool, pool->found.count + RANDOM_PROPOSALS, MOST_TRIES);
    for (size_t i = 0; i < RANDOM_PROPOSALS && pool->found.count; i++)
        add_proposal(search, config_pool_pick(pool));
    add_neighbours(search, search->observations[0].index);
    size_t enough = search->proposal_count + MUTATED_PROPOSALS;
    for (size_t i = 0; i < MOST_TRIES && search->proposal_count < enough; i++) {
        size_t rank =
            (size_t)(pow(rng_fraction(&pool->rng), 2) * fmin(MUTATION_PARENTS, (double)search->timed_count));
        add_proposal(search,
                     config_pool_mutate(pool, config_pool_mutate(pool, search->observations[rank].index)));
    }
    for (size_t i = 0; i < HILL_CLIMB_STEPS + batch / 2; i++) {
        Proposal *start = best_proposal(search, true);
        if (!start)
            break;
        start->is_expanded = true;
        add_neighbours(search, start->index);
    }
    index_set_free(&search->considered);
}

/* Assumes that the batch's pick at `position` will score as predicted (the kriging believer). That lowers the
 * variance of similar configurations, so that the next pick goes elsewhere. */
static void condition_on_pick(BayesianSearch *search, const Proposal *pick, size_t position) {
    double deviation = sqrt(fmax(pick->prediction.variance, 0) + 1e-3);
    search->best_score = fmax(search->best_score, pick->prediction.mean);
    for (size_t i = 0; i < search->proposal_count; i++) {
        Proposal *proposal = &search->proposals[i];
        if (proposal->is_picked)
            continue;
        double covariance = gp_covariance(search->gp, &proposal->prediction, &pick->prediction);
        for (size_t earlier = 0; earlier < position; earlier++)
            covariance -= proposal->batch_covariances[earlier] * pick->batch_covariances[earlier];
        proposal->batch_covariances[position] = covariance / deviation;
        proposal->prediction.variance -=
            proposal->batch_covariances[position] * proposal->batch_covariances[position];
        update_acquisition(search, proposal);
    }
}

size_t bayesian_propose(BayesianSearch *search, uint64_t *indices, size_t most) {
    if (search->timed_count < FEWEST_TIMES)
        return 0;
    size_t batch = most < MOST_BATCH ? most : MOST_BATCH;
    fit_model(search, batch);
    generate_proposals(search, batch);
    batch = batch < search->proposal_count ? batch : search->proposal_count;
    for (size_t i = 0; i < batch; i++) {
        Proposal *pick = best_proposal(search, false);
        assert(pick); /* the batch is no larger than the number of proposals */
        pick->is_picked = true;
        indices[i] = pick->index;
        index_set_add(search->taken, pick->index);
        if (i + 1 < batch)
            condition_on_pick(search, pick, i);
    }
    return batch;
}

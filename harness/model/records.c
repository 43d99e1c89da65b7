#include "model/records.h"

const char *const run_state_names[] = {"running", "interrupted", "complete", nullptr};
const char *const run_origin_names[] = {"measured", "imported", nullptr};
const char *const headline_names[] = {"time", "bytes", "flops", "items", "latency", nullptr};

Results results_of_problem(Results all, size_t first) {
    Results problem = {all.rows + first, 1};
    while (first + problem.count < all.count && problem.rows[problem.count].problem == problem.rows->problem)
        problem.count++;
    return problem;
}

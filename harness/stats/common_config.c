#include "stats/common_config.h"

#include <math.h>

#include "stats/portability.h"

/* The efficiency that is assumed for an unmeasured cell. It is below 1, so that a row that is good in many
 * columns ranks above one that has won a single column. */
static constexpr double LIKELY_EFFICIENCY = 0.8;

static double score_of(Efficiencies table, size_t row) {
    return portability_of(table.cells + row * table.column_count, table.column_count);
}

/* Returns the row's score if every unmeasured cell had this efficiency. */
static double score_assuming(Efficiencies table, size_t row, double assumed_efficiency) {
    double slowdowns = 0;
    for (size_t i = row * table.column_count; i < (row + 1) * table.column_count; i++)
        slowdowns += 1 / (isnan(table.cells[i]) ? assumed_efficiency : table.cells[i]);
    return (double)table.column_count / slowdowns;
}

size_t common_config_best(Efficiencies table) {
    size_t best = table.row_count;
    for (size_t row = 0; row < table.row_count; row++)
        if (score_of(table, row) > (best < table.row_count ? score_of(table, best) : 0))
            best = row;
    return best;
}

size_t common_config_contenders(Efficiencies table, size_t *rows, size_t most) {
    size_t best = common_config_best(table), count = 0;
    double best_score = best < table.row_count ? score_of(table, best) : 0;
    for (size_t row = 0; row < table.row_count; row++) {
        if (!isnan(score_of(table, row)) || score_assuming(table, row, 1) <= best_score)
            continue;
        double likely_score = score_assuming(table, row, LIKELY_EFFICIENCY);
        size_t place = count;
        count += count < most;
        for (; place && likely_score > score_assuming(table, rows[place - 1], LIKELY_EFFICIENCY); place--)
            if (place < most)
                rows[place] = rows[place - 1];
        if (place < most)
            rows[place] = row;
    }
    return count;
}

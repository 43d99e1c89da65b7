/* How an imported file writes its numbers and dates. */
#pragma once

#include <stdint.h>

typedef enum : uint8_t { DATES_UNKNOWN, DATES_DAY_FIRST, DATES_MONTH_FIRST } DateOrder;

/* Starts as {}, which means that nothing is known yet. */
typedef struct {
    char decimal_mark; /* '.', ',' or 0 */
    /* While the mark is unknown, this makes 1.234 a fraction. 1,234 stays ambiguous. */
    bool prefers_point;
    DateOrder date_order;
} InputLocale;

/* A value that could be read in two ways is PARSE_AMBIGUOUS. It is never guessed. */
typedef enum : uint8_t { PARSE_OK, PARSE_INVALID, PARSE_AMBIGUOUS } ParseOutcome;

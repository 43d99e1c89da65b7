/* Numbers and dates as people and spreadsheets write them. What could be read two ways is never guessed. */
#pragma once

#include "base/text.h"

typedef enum { DATES_UNKNOWN, DATES_DAY_FIRST, DATES_MONTH_FIRST } DateOrder;

/* How one file writes them. Starts as {}: nothing known. */
typedef struct {
    char decimal_mark;   /* '.', ',' or 0 */
    bool is_point_usual; /* with no mark known, 1.234 has decimals, though 1,234 stays ambiguous */
    DateOrder date_order;
} Notation;

typedef enum { READING_OK, READING_BAD, READING_AMBIGUOUS } Reading;

Reading notation_number(Notation notation, const char *text, double *number);
/* Gives the form of host_timestamp(). A time with no zone is UTC. */
Reading notation_date(Notation notation, Arena *arena, const char *text, const char **timestamp);

/* The same form, from seconds since 1970. */
char *notation_timestamp(Arena *arena, double seconds);

/* A value that reads only one way, such as 0,5 or 25/12/2026, settles what `notation` does not know yet. */
void notation_learn_number(Notation *notation, const char *text);
void notation_learn_date(Notation *notation, const char *text);
/* Such a date reads the same in any order of day and month. */
bool notation_has_year_first(const char *text);

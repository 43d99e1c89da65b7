/* Phrases and tables that `check` and `compare` share. */
#pragma once

#include "query/history.h"

/* stream/triad n=2^26 */
char *wording_workload(Arena *arena, const Workload *workload);
/* A ratio as a change, +12.3%, or from double and half on as 2.05x; "" for NAN. */
char *wording_ratio(Arena *arena, double ratio);
/* +10.1% to +14.5%; "" for NAN. */
char *wording_interval(Arena *arena, double low, double high);

/* `,"key":value`, to follow a first member. */
void wording_json_text(Text *out, const char *key, const char *value);
void wording_json_number(Text *out, const char *key, double value);
/* The members suite, benchmark and size; all null for nullptr. */
void wording_json_workload(Text *out, const Workload *workload);
/* A member whose value is JSON already, or nullptr. */
void wording_json_raw(Text *out, const char *key, const char *json);

/* One row of a Markdown table, with the cells escaped. */
void wording_markdown_row(Text *out, Arena *arena, const char *const *cells, size_t count);

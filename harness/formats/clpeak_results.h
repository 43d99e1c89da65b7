/* Stores clpeak's results as results of the equivalent built-in benchmarks. The readers of its log, XML, JSON
 * and CSV all use this. */
#pragma once

#include "formats/flat_row.h"
#include "formats/importer.h"

/* A reader sets the texts as it meets them. A text that the file does not give is nullptr. */
typedef struct {
    Importer *importer;
    const char *backend, *platform, *device, *driver, *compute_units;
    const char *test; /* its tag, such as global_memory_bandwidth, or its title, "Global memory bandwidth" */
    const char *unit;

    /* The rest is private to clpeak_results.c. */
    FlatRow template_row;
    Strings devices; /* those seen so far */
    size_t ordinal;  /* how many identical devices came before the current one */
    bool has_results;
} ClpeakResults;

ClpeakResults clpeak_results_begin(Importer *importer);
/* Call this where a device's results begin, even if the previous device had the same name. */
void clpeak_results_next_device(ClpeakResults *clpeak, const char *name);
/* Stores one result of the current test. `value` is the rate as printed. If it is nullptr, `status`
 * (unsupported, skipped or error) and `reason` say why. An empty `metric` stands for the whole test. */
void clpeak_results_add(ClpeakResults *clpeak, const char *metric, const char *value, const char *status,
                        const char *reason);
/* Refuses the file if it had no result that could be stored. */
void clpeak_results_end(ClpeakResults *clpeak);

/* clpeak's figures onto our benchmarks. Its log, XML, JSON and CSV readers all end here. */
#pragma once

#include "formats/importer.h"

/* A reader sets the fields as it meets them. A text that the file does not give is nullptr. */
typedef struct {
    Importer *importer;
    Row start;
    const char *backend, *platform, *device, *driver, *compute_units;
    const char *test; /* its tag, global_memory_bandwidth, or its title, "Global memory bandwidth" */
    const char *unit;

    /* clpeak.c's own */
    Strings devices; /* seen so far */
    size_t ordinal;  /* of the current device among its equals */
    bool has_results;
} Clpeak;

Clpeak clpeak_begin(Importer *importer);
/* Call where a device's figures begin, even if the one before had the same name. */
void clpeak_next_device(Clpeak *clpeak, const char *name);
/* `value` is the figure as printed; where it is nullptr, `status` (unsupported, skipped or error) and
 * `reason` say why. An empty `metric` stands for the whole test. */
void clpeak_add(Clpeak *clpeak, const char *metric, const char *value, const char *status,
                const char *reason);
/* Refuses a file that gave nothing. */
void clpeak_end(Clpeak *clpeak);

/* Transitional: include the headers below instead. */
#pragma once

#include "store/catalog.h"
#include "store/past_results.h"
#include "store/results.h"
#include "store/runs.h"

typedef Workload WorkloadName;

static inline void survey_begin(Store *store) {
    store_map_file(store);
    store_begin_snapshot(store);
}

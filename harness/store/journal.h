/* Transitional: include the headers below instead. */
#pragma once

#include "store/annotations.h"
#include "store/past_results.h"
#include "store/runs.h"
#include "store/samples.h"

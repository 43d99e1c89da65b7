/* Transitional: include the headers below instead. */
#pragma once

#include "store/past_results.h"
#include "store/samples.h"

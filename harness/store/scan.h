/* Transitional: include the headers below instead. */
#pragma once

#include "store/results.h"
#include "store/runs.h"
#include "store/samples.h"

/* Writes T4, the Open Autotuning Results format, version 1.0.0. Times are in milliseconds, as in Kernel
 * Tuner. */
#pragma once

#include "formats/writer.h"

extern const Writer t4_writer;

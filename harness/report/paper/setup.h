/* Writes the paragraph of a paper that describes the experimental set-up. */
#pragma once

#include "query/selection.h"

/* Returns the hardware, drivers and method as plain text. It states only what is stored with the selected
 * results. */
const char *setup_paragraph(const Selection *selection);

/* A paper's set-up paragraph. */
#pragma once

#include "query/selection.h"

/* Hardware, drivers and method, as plain text. It says only what the selected results have stored. */
const char *setup_paragraph(const Selection *selection);

/* Writes the layers of a panel: their points as blocks of the data file, and the command that plots them. */
#pragma once

#include "report/chart/script_syntax.h"

/* Appends to both texts of `script`. The panel must have been laid out. */
void script_layers_write(Script *script, const Panel *panel);

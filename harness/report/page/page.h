/* Writes the page of `clsweep report`: one HTML file that needs no network, and no other file but its charts.
 */
#pragma once

#include "report/plot/standard_charts.h"

/* The page's second line starts with this text, by which a later report knows that it may replace the page.
 */
#define PAGE_SIGNATURE "<meta name=\"generator\" content=\"clsweep"

/* Appends the page to `out`. It links to `charts`, which must lie in the same folder: to their SVG and PDF
 * files if `has_charts` is set, else only to their scripts. */
void page_write(Text *out, const Selection *selection, const StandardCharts *charts, bool has_charts);

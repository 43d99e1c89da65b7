/* The report: one HTML page that needs no network, and no file but its charts. */
#pragma once

#include "report/plot/gallery.h"

/* Its second line, by which a page is known to be clsweep's. */
#define PAGE_SIGNATURE "<meta name=\"generator\" content=\"clsweep"

/* The gallery's charts lie beside the page, as SVG and PDF where `has_charts`, else only as scripts. */
void page_write(Text *out, const Selection *selection, const Gallery *gallery, bool has_charts);

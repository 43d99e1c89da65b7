#include "report/gallery.h"

void gallery_draw(Store *store, const RunRecord *run, const char *folder) {
    (void)store, (void)run;
    note("no chart was drawn in %s: this build has none yet", folder);
}

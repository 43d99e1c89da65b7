/* One reader a format. Each returns false, having stored nothing, where the file is not of its format. */
#pragma once

#include "formats/importer.h"
#include "store/old_json.h"

bool read_own_csv(Importer *importer);
bool read_own_json(Importer *importer, const OldJson *root);
bool read_gbench(Importer *importer, const OldJson *root);
bool read_babelstream(Importer *importer);
bool read_clpeak_log(Importer *importer);
bool read_clpeak_xml(Importer *importer);
bool read_clpeak_json(Importer *importer, const OldJson *root);
bool read_clpeak_csv(Importer *importer);

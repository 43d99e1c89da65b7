#include "report/regression/wording.h"

void wording_json_text(Text *out, const char *key, const char *value) {
    text_add(out, ",\"%s\":", key);
    text_add_json(out, value);
}

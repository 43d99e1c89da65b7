#include "model/selector.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

bool selector_is_indices(const char *word) {
    return strchr(word, ':') && !word[strspn(word, "0123456789:")];
}

bool selector_matches_device(const char *word, const DeviceNames *device) {
    if (selector_is_indices(word))
        return text_equal(word, device->indices);
    if (device->type && (strcasecmp(word, "cpu") == 0 || strcasecmp(word, "gpu") == 0))
        return strcasecmp(word, device->type) == 0;
    if (strcasecmp(word, "pocl") == 0 && text_equal(device->platform, "Portable Computing Language"))
        return true;
    return strcasecmp(word, "all") == 0 || text_equal(word, device->device_id) ||
           text_contains(device->name, word) || (device->platform && text_contains(device->platform, word));
}

static bool matches_full_name(const char *word, const char *suite, const char *benchmark) {
    size_t length = strlen(suite);
    return strncasecmp(word, suite, length) == 0 && word[length] == '/' &&
           (!word[length + 1] || strcasecmp(word + length + 1, benchmark) == 0);
}

bool selector_matches_benchmark(const char *word, const char *suite, const char *benchmark) {
    return strcasecmp(word, benchmark) == 0 || matches_full_name(word, suite, benchmark);
}

bool selector_matches_suite(const char *word, const char *suite, const char *benchmark) {
    return strcasecmp(word, suite) == 0 || matches_full_name(word, suite, benchmark);
}

bool selector_matches_size(const char *word, Settings size) {
    for (const Setting *setting = size.items; setting && setting < size.items + size.count; setting++) {
        size_t length = strlen(setting->name);
        if (strncmp(word, setting->name, length) != 0 || word[length] != '=')
            continue;
        const char *value = word + length + 1;
        char *end;
        double number = strtod(value, &end);
        return text_equal(value, setting->text) || (!*end && number == setting->number) ||
               (text_power(value) > 0 && text_power(value) == setting->number);
    }
    return false;
}

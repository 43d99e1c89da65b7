#include "model/display.h"

#include <math.h>

char *display_number(Arena *arena, double number, int digits) {
    if (!isfinite(number))
        return arena_text(arena, "-");
    int decimals = number == 0 ? 0 : digits - 1 - (int)floor(log10(fabs(number)));
    return arena_format(arena, "%.*f", decimals > 0 ? decimals : 0, number);
}

char *display_time(Arena *arena, double time_ns) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; time_ns >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        time_ns /= 1000;
    return isfinite(time_ns) ? arena_format(arena, "%s %s", display_number(arena, time_ns, 3), units[unit])
                             : arena_text(arena, "-");
}

char *display_bytes(Arena *arena, double size_bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; size_bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        size_bytes /= 1024;
    return arena_format(arena, "%.*g %s", size_bytes >= 999.5 ? 4 : 3, size_bytes, units[unit]);
}

char *display_settings(Arena *arena, Settings settings) {
    Text text = {};
    for (size_t i = 0; i < settings.count; i++) {
        const Setting *setting = &settings.items[i];
        int exponent = 0;
        if (setting->is_boolean && text_equal(setting->text, "false"))
            continue;
        text_add(&text, "%s%s", text.length ? " " : "", setting->name);
        if (setting->number >= 65536 && frexp(setting->number, &exponent) == 0.5)
            text_add(&text, "=2^%d", exponent - 1);
        else if (!setting->is_boolean)
            text_add(&text, "=%s", setting->text);
    }
    return text_finish(&text, arena);
}

/* Numbers and settings, formatted for people to read. */
#pragma once

#include "base/text.h"
#include "model/records.h"

/* `digits` significant digits, without an exponent; "-" for NAN. */
char *display_number(Arena *arena, double number, int digits);
/* 12.3 us, 4.56 ms */
char *display_time(Arena *arena, double time_ns);
/* 32 KiB, 1.5 GiB */
char *display_bytes(Arena *arena, double size_bytes);
/* n=2^26 k=3. Switches that are off are left out. */
char *display_settings(Arena *arena, Settings settings);

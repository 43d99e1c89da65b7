/* Numbers and settings as people read them. */
#pragma once

#include "base/records.h"
#include "base/text.h"

/* `digits` significant digits, without an exponent; "-" for NAN. */
char *figure_number(Arena *arena, double number, int digits);
/* 12.3 us, 4.56 ms */
char *figure_time(Arena *arena, double time_ns);
/* 32 KiB, 1.5 GiB */
char *figure_bytes(Arena *arena, double size_bytes);
/* n=2^26 k=3. Switches that are off are left out. */
char *figure_settings(Arena *arena, Settings settings);

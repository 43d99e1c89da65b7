#include "formats/notation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define DIGITS "0123456789"

/* The length of the mark between thousands that `text` starts with, or 0. */
static size_t group_mark_at(const char *text, char decimal_mark) {
    static const char *const marks[] = {",", ".", " ", "'", "_", "\u00A0", "\u202F", "\u2009", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (*text != decimal_mark && text_starts_with(text, marks[i]))
            return strspn(text + strlen(marks[i]), DIGITS) == 3 ? strlen(marks[i]) : 0;
    return 0;
}

/* NAN unless all of `text` is a finite number with this decimal mark. */
static double number_with(const char *text, char decimal_mark) {
    char plain[64], *end = plain;
    if (strlen(text) >= sizeof plain)
        return NAN;
    if (*text == '-' || *text == '+')
        *end++ = *text++;
    bool may_group = *text != '0' && isdigit((unsigned char)*text) && strspn(text, DIGITS) <= 3;
    for (;; *end++ = *text++) {
        text += may_group && !isdigit((unsigned char)*text) ? group_mark_at(text, decimal_mark) : 0;
        if (!isdigit((unsigned char)*text))
            break;
    }
    if (*text == decimal_mark) {
        *end++ = '.';
        text++;
    }
    if (text[strspn(text, DIGITS "eE+-")])
        return NAN;
    memcpy(end, text, strlen(text) + 1);
    double number = strtod(plain, &end);
    return end > plain && !*end && isfinite(number) ? number : (double)NAN;
}

Reading notation_number(Notation notation, const char *text, double *number) {
    double point = number_with(text, '.');
    bool is_plain = !strpbrk(text, ".,") || (notation.decimal_mark == '.' && !isnan(point));
    double comma = is_plain ? point : number_with(text, ',');
    bool differ = !isnan(point) && !isnan(comma) && point != comma;
    bool is_settled = notation.decimal_mark || (notation.is_point_usual && !strchr(text, ','));
    *number = isnan(point) || (differ && notation.decimal_mark == ',') ? comma : point;
    return isnan(*number) ? READING_BAD : differ && !is_settled ? READING_AMBIGUOUS : READING_OK;
}

void notation_learn_number(Notation *notation, const char *text) {
    if (notation->decimal_mark || !strpbrk(text, ".,"))
        return;
    bool point = !isnan(number_with(text, '.')), comma = !isnan(number_with(text, ','));
    if (point != comma)
        notation->decimal_mark = point ? '.' : ',';
}

static constexpr int DAY_S = 86400;
static constexpr int FIRST_YEAR = 1970;
static constexpr int LAST_YEAR = 2199;

static bool is_leap(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int days_in(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month] + (month == 1 && is_leap(year));
}

/* POSIX has no timegm(), and time_t ends in 2038 on 32-bit boards. NAN for a day that does not exist. */
static double seconds_at(const struct tm *date) {
    int year = date->tm_year + 1900, days = date->tm_mday - 1;
    if (year < FIRST_YEAR || year > LAST_YEAR || date->tm_mday > days_in(year, date->tm_mon))
        return NAN;
    for (int earlier = FIRST_YEAR; earlier < year; earlier++)
        days += 365 + is_leap(earlier);
    for (int month = 0; month < date->tm_mon; month++)
        days += days_in(year, month);
    return (double)days * DAY_S;
}

char *notation_timestamp(Arena *arena, double seconds) {
    long long ms = (long long)floor(seconds * 1000 + 0.5);
    int days = (int)(ms / 1000 / DAY_S), year = FIRST_YEAR, month = 0;
    for (; days >= 365 + is_leap(year); year++)
        days -= 365 + is_leap(year);
    for (; days >= days_in(year, month); month++)
        days -= days_in(year, month);
    return arena_format(arena, "%d-%02d-%02dT%02lld:%02lld:%02lld.%03lldZ", year, month + 1, days + 1,
                        ms / 3600000 % 24, ms / 60000 % 60, ms / 1000 % 60, ms % 1000);
}

static bool skip(const char **text, const char *word) {
    *text += strspn(*text, " ");
    bool found = strncasecmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

/* Seconds east of UTC, from the rest of a date: nothing, Z, UTC, +01:00, -0500. */
static double zone_offset_s(const char *text) {
    (void)(skip(&text, "Z") || skip(&text, "UTC") || skip(&text, "GMT"));
    int sign = skip(&text, "+") ? 1 : -skip(&text, "-");
    struct tm zone = {};
    if (sign)
        text = strptime(text, strchr(text, ':') ? "%H:%M" : strlen(text) > 2 ? "%H%M" : "%H", &zone);
    return text && !*text ? sign * (zone.tm_hour * 3600.0 + zone.tm_min * 60) : (double)NAN;
}

/* What follows the day, as seconds after its midnight in UTC. */
static double time_of_day_s(const char *text) {
    static const char *const forms[] = {"%H:%M:%S", "%H:%M", "%H%M%S"};
    if (*text && !strchr("Tt ,_Z", *text))
        return NAN;
    (void)(skip(&text, "T") || skip(&text, ",") || skip(&text, "_"));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm time = {};
        const char *rest = strptime(text, forms[i], &time);
        if (!rest)
            continue;
        int ms = 0;
        if (*rest == '.' || *rest == ',')
            for (int worth = 100; isdigit((unsigned char)*++rest); worth /= 10)
                ms += worth * (*rest - '0');
        bool is_pm = skip(&rest, "PM");
        if (is_pm || skip(&rest, "AM"))
            time.tm_hour = time.tm_hour % 12 + 12 * is_pm;
        return time.tm_hour * 3600.0 + time.tm_min * 60 + time.tm_sec + ms / 1000.0 - zone_offset_s(rest);
    }
    return -zone_offset_s(text);
}

static double seconds_with(const char *text, DateOrder order) {
    static const struct {
        const char *form;
        DateOrder only;
    } forms[] = {
        {"%Y-%m-%d", DATES_UNKNOWN},     {"%Y/%m/%d", DATES_UNKNOWN},     {"%Y.%m.%d", DATES_UNKNOWN},
        {"%d.%m.%Y", DATES_UNKNOWN},     {"%d.%m.%y", DATES_UNKNOWN},     {"%d %b %Y", DATES_UNKNOWN},
        {"%d-%b-%Y", DATES_UNKNOWN},     {"%d-%b-%y", DATES_UNKNOWN},     {"%b %d, %Y", DATES_UNKNOWN},
        {"%b %d %Y", DATES_UNKNOWN},     {"%a, %d %b %Y", DATES_UNKNOWN}, {"%a, %b %d, %Y", DATES_UNKNOWN},
        {"%d/%m/%Y", DATES_DAY_FIRST},   {"%d/%m/%y", DATES_DAY_FIRST},   {"%d-%m-%Y", DATES_DAY_FIRST},
        {"%m/%d/%Y", DATES_MONTH_FIRST}, {"%m/%d/%y", DATES_MONTH_FIRST}, {"%m-%d-%Y", DATES_MONTH_FIRST},
        {"%Y%m%d", DATES_UNKNOWN},
    };
    size_t forms_tried = COUNT_OF(forms) - (strspn(text, DIGITS) != 8); /* 202711 is no day */
    for (size_t i = 0; i < forms_tried; i++) {
        struct tm date = {};
        const char *rest =
            !forms[i].only || forms[i].only == order ? strptime(text, forms[i].form, &date) : nullptr;
        double seconds = rest ? seconds_at(&date) + time_of_day_s(rest) : (double)NAN;
        if (seconds >= 0)
            return seconds;
    }
    return NAN;
}

/* A spreadsheet's count of days, or Unix time in seconds or milliseconds: from 2000 to 2099 they are far
 * apart. */
static double seconds_from_count(const char *text) {
    constexpr int SPREADSHEET_DAY_OF_1970 = 25569;
    double count = number_with(text, strchr(text, ',') ? ',' : '.');
    double readings[] = {round((count - SPREADSHEET_DAY_OF_1970) * DAY_S), count, count / 1000};
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        if (readings[i] >= 946684800.0 && readings[i] < 4102444800.0)
            return readings[i];
    return NAN;
}

Reading notation_date(Notation notation, Arena *arena, const char *text, const char **timestamp) {
    double seconds = seconds_with(text, notation.date_order ? notation.date_order : DATES_DAY_FIRST);
    double other = notation.date_order ? seconds : seconds_with(text, DATES_MONTH_FIRST);
    if (!isnan(seconds) && !isnan(other) && seconds != other)
        return READING_AMBIGUOUS;
    seconds = isnan(seconds) ? other : seconds;
    seconds = isnan(seconds) ? seconds_from_count(text) : seconds;
    if (isnan(seconds))
        return READING_BAD;
    *timestamp = notation_timestamp(arena, seconds);
    return READING_OK;
}

bool notation_has_year_first(const char *text) {
    return strspn(text, DIGITS) > 2;
}

void notation_learn_date(Notation *notation, const char *text) {
    if (notation->date_order || notation_has_year_first(text))
        return;
    bool day = !isnan(seconds_with(text, DATES_DAY_FIRST)),
         month = !isnan(seconds_with(text, DATES_MONTH_FIRST));
    if (day != month)
        notation->date_order = day ? DATES_DAY_FIRST : DATES_MONTH_FIRST;
}

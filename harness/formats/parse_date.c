#include "formats/parse_date.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "formats/parse_number.h"

#define DIGITS "0123456789"

static constexpr int DAY_S = 86400;
static constexpr int FIRST_YEAR = 1970;
static constexpr int LAST_YEAR = 2199;

static bool is_leap_year(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month] + (month == 1 && is_leap_year(year));
}

/* Returns the start of the day in seconds since 1970, or NAN if there is no such day. This is computed by
 * hand because POSIX has no timegm(), and time_t ends in 2038 on 32-bit boards. */
static double midnight_s(const struct tm *date) {
    int year = date->tm_year + 1900, days = date->tm_mday - 1;
    if (year < FIRST_YEAR || year > LAST_YEAR || date->tm_mday > days_in_month(year, date->tm_mon))
        return NAN;
    for (int earlier = FIRST_YEAR; earlier < year; earlier++)
        days += 365 + is_leap_year(earlier);
    for (int month = 0; month < date->tm_mon; month++)
        days += days_in_month(year, month);
    return (double)days * DAY_S;
}

char *parse_date_format_seconds(Arena *arena, double seconds) {
    long long ms = (long long)floor(seconds * 1000 + 0.5);
    int days = (int)(ms / 1000 / DAY_S), year = FIRST_YEAR, month = 0;
    for (; days >= 365 + is_leap_year(year); year++)
        days -= 365 + is_leap_year(year);
    for (; days >= days_in_month(year, month); month++)
        days -= days_in_month(year, month);
    return arena_format(arena, "%d-%02d-%02dT%02lld:%02lld:%02lld.%03lldZ", year, month + 1, days + 1,
                        ms / 3600000 % 24, ms / 60000 % 60, ms / 1000 % 60, ms % 1000);
}

static bool skip_word(const char **text, const char *word) {
    *text += strspn(*text, " ");
    bool found = strncasecmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

/* Parses the zone at the end of a date (none, Z, UTC, +01:00 or -0500) into seconds east of UTC. */
static double zone_offset_s(const char *text) {
    (void)(skip_word(&text, "Z") || skip_word(&text, "UTC") || skip_word(&text, "GMT"));
    int sign = skip_word(&text, "+") ? 1 : -skip_word(&text, "-");
    struct tm zone = {};
    if (sign)
        text = strptime(text, strchr(text, ':') ? "%H:%M" : strlen(text) > 2 ? "%H%M" : "%H", &zone);
    return text && !*text ? sign * (zone.tm_hour * 3600.0 + zone.tm_min * 60) : (double)NAN;
}

/* Parses the text after the day into seconds since that day's midnight in UTC. */
static double time_of_day_s(const char *text) {
    static const char *const forms[] = {"%H:%M:%S", "%H:%M", "%H%M%S"};
    if (*text && !strchr("Tt ,_Z", *text))
        return NAN;
    (void)(skip_word(&text, "T") || skip_word(&text, ",") || skip_word(&text, "_"));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm time = {};
        const char *rest = strptime(text, forms[i], &time);
        if (!rest)
            continue;
        int ms = 0;
        if (*rest == '.' || *rest == ',')
            for (int place_ms = 100; isdigit((unsigned char)*++rest); place_ms /= 10)
                ms += place_ms * (*rest - '0');
        bool is_pm = skip_word(&rest, "PM");
        if (is_pm || skip_word(&rest, "AM"))
            time.tm_hour = time.tm_hour % 12 + 12 * is_pm;
        return time.tm_hour * 3600.0 + time.tm_min * 60 + time.tm_sec + ms / 1000.0 - zone_offset_s(rest);
    }
    return -zone_offset_s(text);
}

static double parse_calendar_date_s(const char *text, DateOrder order) {
    static const struct {
        const char *form;
        DateOrder order; /* DATES_UNKNOWN if the form suits either order */
    } forms[] = {
        {"%Y-%m-%d", DATES_UNKNOWN},     {"%Y/%m/%d", DATES_UNKNOWN},     {"%Y.%m.%d", DATES_UNKNOWN},
        {"%d.%m.%Y", DATES_UNKNOWN},     {"%d.%m.%y", DATES_UNKNOWN},     {"%d %b %Y", DATES_UNKNOWN},
        {"%d-%b-%Y", DATES_UNKNOWN},     {"%d-%b-%y", DATES_UNKNOWN},     {"%b %d, %Y", DATES_UNKNOWN},
        {"%b %d %Y", DATES_UNKNOWN},     {"%a, %d %b %Y", DATES_UNKNOWN}, {"%a, %b %d, %Y", DATES_UNKNOWN},
        {"%d/%m/%Y", DATES_DAY_FIRST},   {"%d/%m/%y", DATES_DAY_FIRST},   {"%d-%m-%Y", DATES_DAY_FIRST},
        {"%m/%d/%Y", DATES_MONTH_FIRST}, {"%m/%d/%y", DATES_MONTH_FIRST}, {"%m-%d-%Y", DATES_MONTH_FIRST},
        {"%Y%m%d", DATES_UNKNOWN},
    };
    size_t forms_tried =
        COUNT_OF(forms) - (strspn(text, DIGITS) != 8); /* The last form needs exactly 8 digits. */
    for (size_t i = 0; i < forms_tried; i++) {
        struct tm date = {};
        const char *rest =
            !forms[i].order || forms[i].order == order ? strptime(text, forms[i].form, &date) : nullptr;
        double seconds = rest ? midnight_s(&date) + time_of_day_s(rest) : (double)NAN;
        if (seconds >= 0)
            return seconds;
    }
    return NAN;
}

/* Parses a spreadsheet's count of days, or Unix time in seconds or milliseconds. For the years 2000 to 2099
 * these three ranges do not overlap. */
static double parse_numeric_date_s(const char *text) {
    constexpr int SPREADSHEET_DAY_OF_1970 = 25569;
    double count = parse_number_with_mark(text, strchr(text, ',') ? ',' : '.');
    double candidates_s[] = {round((count - SPREADSHEET_DAY_OF_1970) * DAY_S), count, count / 1000};
    for (size_t i = 0; i < COUNT_OF(candidates_s); i++)
        if (candidates_s[i] >= 946684800.0 && candidates_s[i] < 4102444800.0)
            return candidates_s[i];
    return NAN;
}

ParseOutcome parse_date(InputLocale locale, Arena *arena, const char *text, const char **timestamp) {
    double seconds = parse_calendar_date_s(text, locale.date_order ? locale.date_order : DATES_DAY_FIRST);
    double other = locale.date_order ? seconds : parse_calendar_date_s(text, DATES_MONTH_FIRST);
    if (!isnan(seconds) && !isnan(other) && seconds != other)
        return PARSE_AMBIGUOUS;
    seconds = isnan(seconds) ? other : seconds;
    seconds = isnan(seconds) ? parse_numeric_date_s(text) : seconds;
    if (isnan(seconds))
        return PARSE_INVALID;
    *timestamp = parse_date_format_seconds(arena, seconds);
    return PARSE_OK;
}

bool parse_date_has_year_first(const char *text) {
    return strspn(text, DIGITS) > 2;
}

void parse_date_infer_order(InputLocale *locale, const char *text) {
    if (locale->date_order || parse_date_has_year_first(text))
        return;
    bool day = !isnan(parse_calendar_date_s(text, DATES_DAY_FIRST)),
         month = !isnan(parse_calendar_date_s(text, DATES_MONTH_FIRST));
    if (day != month)
        locale->date_order = day ? DATES_DAY_FIRST : DATES_MONTH_FIRST;
}

/* Writes a JSON document around one long list, a record at a time, so that the list is never in memory whole.
 */
#pragma once

#include "base/json.h"

/* Starts as {}. */
typedef struct {
    Text *out;
    const char *ending; /* the document's text from the list's closing bracket on */
    size_t count;
} JsonList;

/* `document` must end with an empty array, or be one. That array is the list. This writes all that comes
 * before its first record. `arena` must last until json_list_end(). */
JsonList json_list_begin(Text *out, Arena *arena, const Json *document);
/* Writes one record, on a line of its own. */
void json_list_add(JsonList *list, const Json *record);
/* Adds one record with the members of `count` objects, which json_write_compact has written and none of which
 * is empty. A caller can so keep the text of members that many records share. */
void json_list_add_joined(JsonList *list, const Text *objects, size_t count);
/* Writes the rest of the document. Does nothing to a list that was never begun. */
void json_list_end(const JsonList *list);

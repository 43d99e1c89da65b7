/* Private to store/: which column holds each field of a record. Reading, inserting and updating all follow
 * from these tables, so a new field needs one row in fields.c and a column in the schema. */
#pragma once

#include "store/sql.h"

typedef struct RecordTable RecordTable;
extern const RecordTable run_fields, device_record_fields, workload_fields, problem_fields, trial_fields;

/* Room for a statement that names all the columns of a table or two. */
static constexpr size_t MOST_SQL_BYTES = 2048;

/* Returns the table's columns for a SELECT, as "a, b, c". */
const char *fields_columns(const RecordTable *table);
/* Fills `record` from those columns of the current row, which start at `first`. Returns the column after
 * them. */
int fields_read(const RecordTable *table, Arena *arena, sqlite3_stmt *row, int first, void *record);
/* Fills `record` from the table's row with this id. */
void fields_load(Store *store, const RecordTable *table, Arena *arena, int64_t id, void *record);

/* The ids of the rows that a record belongs to, such as a problem's device and workload. An unused id is 0.
 */
typedef struct {
    int64_t first, second;
} ParentIds;
/* Returns the id of the new row, or 0 where a row with the same key is stored already. */
int64_t fields_insert(Store *store, const RecordTable *table, ParentIds parents, const void *record);
/* Overwrites the row with the same key, and returns its id. */
int64_t fields_update(Store *store, const RecordTable *table, ParentIds parents, const void *record);

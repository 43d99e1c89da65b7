#include "store/merge_tables.h"

#include "store/sql.h"

typedef struct {
    const char *name;
    const char *parent; /* The table whose id it holds, or nullptr. */
    bool is_key;
} SchemaColumn;

typedef struct {
    const char *name;
    const char *id; /* The column that numbers its rows, whose values differ between databases, or nullptr. */
    SchemaColumn *fields; /* The other columns. */
    size_t count;
    bool has_key, is_copied;
} SchemaTable;

static SchemaTable read_table_schema(Store *store, Arena *arena, const char *name) {
    SchemaTable table = {.name = name};
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT c.name,"
        " (SELECT \"table\" FROM pragma_foreign_key_list(?1, 'main') WHERE \"from\" = c.name AND "
        "coalesce(\"to\", 'id') = 'id'),"
        " c.pk AND upper(c.type) = 'INTEGER' AND (SELECT max(pk) FROM pragma_table_info(?1, 'main')) = 1,"
        " c.name IN (SELECT name FROM pragma_index_info("
        "  (SELECT name FROM pragma_index_list(?1, 'main') WHERE \"unique\" AND NOT partial), 'main'))"
        " FROM pragma_table_info(?1, 'main') c WHERE c.name IN (SELECT name FROM pragma_table_info(?1, "
        "'other'))",
        name);
    while (sql_next(store, row)) {
        SchemaColumn field = {sql_text(arena, row, 0), sql_text(arena, row, 1),
                              sqlite3_column_int(row, 2) || sqlite3_column_int(row, 3)};
        if (sqlite3_column_int(row, 2))
            table.id = field.name;
        if (sqlite3_column_int(row, 2) && !field.parent)
            continue;
        table.has_key |= field.is_key;
        *ARENA_PUSH(arena, table.fields, table.count) = field;
    }
    return table;
}

/* The order of the rows matters, and is kept, in a table with an id and in one with no key at all, such as
 * `samples`. */
static bool is_ordered(const SchemaTable *table) {
    return table->id || !table->has_key;
}

/* Returns the names of the fields, each after `prefix`, separated by commas. */
static char *field_list(Arena *arena, const SchemaTable *table, const char *prefix) {
    Text list = {};
    for (size_t i = 0; i < table->count; i++)
        text_add(&list, "%s%s\"%s\"", i ? ", " : "", prefix, table->fields[i].name);
    return text_finish(&list, arena);
}

/* Returns SQL that is true if the row `m` here is the copy of the incoming row `v`. */
static char *same_row_condition(Arena *arena, const SchemaTable *table) {
    Text test = {};
    for (const SchemaColumn *field = table->fields; field < table->fields + table->count; field++)
        if (field->is_key || !table->has_key)
            text_add(&test, "%sm.\"%s\" IS v.\"%s\"", test.length ? " AND " : "", field->name, field->name);
    return text_finish(&test, arena);
}

/* Creates the view `incoming`: the other database's rows with this database's ids in them, without the rows
 * whose parent was left out. */
static void make_incoming_view(Store *store, Arena *arena, const SchemaTable *table) {
    Text values = {}, joins = {}, precedence = {}, conditions = {};
    if (SQL_RUN(store, "SELECT 1 FROM temp.sqlite_master WHERE name = 'precedence_' || ?", table->name))
        text_add(&precedence, "(SELECT precedence FROM \"precedence_%s\" WHERE old = o.\"%s\"), ",
                 table->name, table->id);
    if (SQL_RUN(store, "SELECT 1 FROM temp.sqlite_master WHERE name = 'only_' || ?", table->name))
        text_add(&conditions, " AND o.rowid IN \"only_%s\"", table->name);
    for (size_t i = 0; i < table->count; i++) {
        const SchemaColumn *field = &table->fields[i];
        if (!field->parent) {
            text_add(&values, ", o.\"%s\"", field->name);
            continue;
        }
        text_add(&values, ", p%zu.new AS \"%s\"", i, field->name);
        text_add(&joins, " LEFT JOIN \"map_%s\" p%zu ON p%zu.old = o.\"%s\"", field->parent, i, i,
                 field->name);
        text_add(&conditions, " AND (p%zu.new IS NULL) = (o.\"%s\" IS NULL)", i, field->name);
        text_add(&precedence, "nullif(p%zu.precedence, 0), ", i);
    }
    sql_script(store, arena_format(arena,
                                   "CREATE TEMP VIEW incoming AS SELECT %s AS merge_old, coalesce(%s0, 0) AS "
                                   "merge_precedence%s FROM other.\"%s\" o%s WHERE %s%s",
                                   is_ordered(table) ? "o.rowid" : "NULL", text_finish(&precedence, arena),
                                   text_finish(&values, arena), table->name, text_finish(&joins, arena),
                                   text_equal(table->name, "trials") ? "merge_precedence >= 0" : "1",
                                   text_finish(&conditions, arena)));
}

static void copy_rows(Store *store, Arena *arena, const SchemaTable *table) {
    const char *name = table->name, *same = same_row_condition(arena, table);
    const char *fields = field_list(arena, table, ""), *values = field_list(arena, table, "v.");
    make_incoming_view(store, arena, table);
    /* The rows are first copied out of the view. Otherwise SQLite would join on the part of the key that is
     * not an id, which takes quadratic time. */
    if (table->has_key)
        sql_script(
            store,
            arena_format(arena,
                         "CREATE TEMP TABLE ahead AS SELECT * FROM incoming WHERE merge_precedence > 0;"
                         "UPDATE main.\"%s\" AS m SET (%s) = (%s) FROM ahead v WHERE %s; DROP TABLE ahead",
                         name, fields, values, same));
    sql_script(store,
               arena_format(arena,
                            "INSERT INTO main.\"%s\" (%s) SELECT %s FROM incoming v WHERE NOT EXISTS "
                            "(SELECT 1 FROM main.\"%s\" m WHERE %s) %s",
                            name, fields, values, name, same, is_ordered(table) ? "ORDER BY merge_old" : ""));
    if (table->id)
        sql_script(store,
                   arena_format(arena,
                                "CREATE TEMP TABLE \"map_%s\" (old INTEGER PRIMARY KEY, new, precedence);"
                                "INSERT OR IGNORE INTO \"map_%s\" SELECT merge_old, m.\"%s\", "
                                "merge_precedence FROM incoming v CROSS JOIN main.\"%s\" m ON %s",
                                name, name, table->id, name, same));
    sql_script(store, "DROP VIEW incoming");
}

static bool waits_for_parent(const SchemaTable *table, const SchemaTable *tables, size_t count) {
    for (size_t i = 0; i < table->count; i++)
        for (size_t j = 0; j < count; j++)
            if (!tables[j].is_copied && text_equal(table->fields[i].parent, tables[j].name))
                return true;
    return false;
}

void merge_tables(Store *store, Arena *arena) {
    SchemaTable *tables = nullptr;
    size_t count = 0;
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT name FROM main.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
               " AND name IN (SELECT name FROM other.sqlite_master WHERE type = 'table')");
    while (sql_next(store, row))
        *ARENA_PUSH(arena, tables, count) = read_table_schema(store, arena, sql_text(arena, row, 0));
    for (size_t copied = 0; copied < count; copied++) {
        SchemaTable *next = tables;
        while (next < tables + count && (next->is_copied || waits_for_parent(next, tables, count)))
            next++;
        if (next == tables + count)
            fail(EXIT_USAGE, "%s has tables that refer to each other in a circle, which merge cannot copy",
                 store->path);
        copy_rows(store, arena, next);
        next->is_copied = true;
    }
}

package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.firnid.Layout;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The table that holds a migration from expand to contract. It lies beside the first named table, so it needs no right
 * in the {@code firnid} schema, and it holds names and figures only, never SQL.
 *
 * <p>Each row has a {@code kind}, a {@code name} and flat JSON {@code details}. In format 1 the kinds are {@code
 * migration} (one row: format, key space, phase and progress), {@code table}, {@code key}, {@code reference} and {@code
 * public_id} (what changes), {@code fill} (how far a table's pass has come) and {@code unvalidated} (a foreign key that
 * the switch added again). Readers ignore fields that they do not know.
 */
record StateTable(String schema, String name) {
    static final String PREFIX = "firnid_online_";
    private static final String FORMAT = "1";
    private static final String RECORD = "record.";
    private static final String ALL = """
            SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'details' AND a.atttypid = 'jsonb'::regtype
            WHERE c.relkind = 'r' AND starts_with(c.relname::text, ?) AND has_schema_privilege(n.oid, 'USAGE')
              AND has_table_privilege(c.oid, 'SELECT')
            ORDER BY 1, 2""";

    /** The details of one row. */
    record Entry(Map<String, String> fields) {
        String text(String field) {
            return fields.getOrDefault(field, "");
        }

        long number(String field) {
            return Long.parseLong(fields.getOrDefault(field, "0"));
        }
    }

    static List<StateTable> all(Database database) throws SQLException {
        return database.list(ALL, row -> new StateTable(row.getString(1), row.getString(2)), PREFIX);
    }

    String sql() {
        return identifier(schema) + "." + identifier(name);
    }

    /** The statements that store a new migration. */
    List<String> create(Changeover change, long rows) {
        List<String> sql = new ArrayList<>();
        sql.add("CREATE TABLE " + sql() + " (kind text, name text, details jsonb NOT NULL, PRIMARY KEY (kind, name))");
        sql.add("COMMENT ON TABLE " + sql()
                + " IS 'An online migration by Firnid. Its contract phase or a rollback drops this table.'");
        sql.add("GRANT SELECT ON " + sql() + " TO PUBLIC");
        KeySpace space = change.space();
        sql.add(note(Map.of(
                "format",
                FORMAT,
                "layout",
                space.layout(),
                "namespace",
                space.namespace(),
                "datacenter",
                space.datacenter(),
                "rows_total",
                rows)));
        change.named().forEach(table -> sql.add(put("table", table.sql(), place(table, Map.of()))));
        for (Key key : change.keys()) {
            Map<String, Object> fields = place(key.pair(), Map.of("map", key.map()));
            key.record().forEach((field, value) -> fields.put(RECORD + field, value));
            sql.add(put("key", key.table().sql(), fields));
        }
        for (Link link : change.links()) {
            sql.add(put(
                    "reference",
                    link.pair().table().sql() + "." + link.pair().oldSql(),
                    place(link.pair(), Map.of("parent", link.key().table().sql(), "declared", link.declared()))));
        }
        change.publicIds()
                .forEach((table, column) ->
                        sql.add(put("public_id", table.sql(), place(table, Map.of("new", column)))));
        return sql;
    }

    /** The statement that adds fields to the migration's own row. */
    String note(Map<String, ?> fields) {
        return put("migration", "", fields);
    }

    /** The statement that adds fields to a row, or makes the row. */
    String put(String kind, String rowName, Map<String, ?> fields) {
        return "INSERT INTO %s AS state VALUES (%s, %s, %s)\nON CONFLICT (kind, name) DO UPDATE SET details = state.details || excluded.details"
                .formatted(sql(), literal(kind), literal(rowName), json(fields));
    }

    String remove(String kind, String rowName) {
        return "DELETE FROM " + sql() + " WHERE kind = " + literal(kind) + " AND name = " + literal(rowName);
    }

    /** SQL for a JSON object whose values are all text. */
    static String json(Map<String, ?> fields) {
        return new TreeMap<>(fields)
                .entrySet().stream()
                        .map(field -> literal(field.getKey()) + ", " + literal(String.valueOf(field.getValue())))
                        .collect(joining(", ", "jsonb_build_object(", ")"));
    }

    /** The rows of one kind, by name. */
    Map<String, Entry> entries(Database database, String kind) throws SQLException {
        Map<String, Entry> entries = new TreeMap<>();
        String query =
                "SELECT name, key, value FROM " + sql() + ", jsonb_each_text(details) WHERE kind = " + literal(kind);
        for (List<String> field :
                database.list(query, row -> List.of(row.getString(1), row.getString(2), row.getString(3)))) {
            entries.computeIfAbsent(field.get(0), absent -> new Entry(new HashMap<>()))
                    .fields()
                    .put(field.get(1), field.get(2));
        }
        return entries;
    }

    /** The migration's own row. */
    Entry head(Database database) throws SQLException {
        Entry head = entries(database, "migration").getOrDefault("", new Entry(Map.of()));
        if (!head.text("format").equals(FORMAT)) {
            throw Refusals.of(sql() + " holds an online migration of format " + head.text("format")
                    + ", and this release knows format " + FORMAT + ". Upgrade Firnid.");
        }
        return head;
    }

    /** Whether the migration names the table or adds a column to it. */
    boolean involves(Database database, Table table) throws SQLException {
        head(database); // A later format may name its tables in another way.
        return database.holds(
                "SELECT EXISTS (SELECT FROM %s WHERE details ->> 'schema' = %s AND details ->> 'table' = %s)"
                        .formatted(sql(), literal(table.schema()), literal(table.name())));
    }

    Changeover read(Catalog catalog) throws SQLException {
        Database database = catalog.database();
        Entry head = head(database);
        List<Table> named = new ArrayList<>();
        for (Entry entry : entries(database, "table").values()) {
            named.add(table(catalog, entry));
        }
        Map<String, Key> keys = new LinkedHashMap<>();
        for (Entry entry : entries(database, "key").values()) {
            Map<String, String> record = new HashMap<>();
            entry.fields().forEach((field, value) -> {
                if (field.startsWith(RECORD)) {
                    record.put(field.substring(RECORD.length()), value);
                }
            });
            Pair pair = pair(catalog, entry);
            keys.put(pair.table().sql(), new Key(pair, entry.text("map"), record));
        }
        List<Link> links = new ArrayList<>();
        for (Entry entry : entries(database, "reference").values()) {
            links.add(new Link(
                    pair(catalog, entry),
                    requireNonNull(keys.get(entry.text("parent"))),
                    Boolean.parseBoolean(entry.text("declared"))));
        }
        Map<Table, String> publicIds = new LinkedHashMap<>();
        for (Entry entry : entries(database, "public_id").values()) {
            publicIds.put(table(catalog, entry), entry.text("new"));
        }
        KeySpace space = new KeySpace(
                Layout.parse(head.text("layout")), head.text("namespace"), (int) head.number("datacenter"));
        return new Changeover(
                this,
                space,
                named,
                List.copyOf(keys.values()),
                links,
                publicIds,
                head.text("phase").isEmpty() ? null : Phase.valueOf(head.text("phase")));
    }

    private Table table(Catalog catalog, Entry entry) throws SQLException {
        return catalog.exactly(entry.text("schema"), entry.text("table"))
                .orElseThrow(() -> gone(entry.text("schema") + "." + entry.text("table")));
    }

    private Pair pair(Catalog catalog, Entry entry) throws SQLException {
        Table table = table(catalog, entry);
        Column old = table.column(entry.text("old")).orElseThrow(() -> gone(table + "." + entry.text("old")));
        return new Pair(new Place(table, old), entry.text("new"));
    }

    private SQLException gone(String what) {
        return Refusals.of(what + " belongs to the online migration in " + sql()
                + ", but was renamed or dropped. Put it back until the migration is over.");
    }

    private static Map<String, Object> place(Pair pair, Map<String, Object> more) {
        Map<String, Object> fields = place(pair.table(), more);
        fields.putAll(Map.of("old", pair.old().column().name(), "new", pair.name()));
        return fields;
    }

    private static Map<String, Object> place(Table table, Map<String, Object> more) {
        Map<String, Object> fields = new HashMap<>(more);
        fields.putAll(Map.of("schema", table.schema(), "table", table.name()));
        return fields;
    }
}

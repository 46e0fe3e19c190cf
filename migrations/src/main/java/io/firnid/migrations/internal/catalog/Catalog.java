package io.firnid.migrations.internal.catalog;

import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the catalog, each table once. It narrows the search path so that every definition comes out fully qualified,
 * so open it only inside {@link Database#leavingNoTrace}.
 */
public final class Catalog {
    /** SQL that is true of a {@code pg_namespace} row, called {@code n}, that holds the user's objects. */
    public static final String USER_SCHEMA =
            "n.nspname !~ '^pg_' AND n.nspname NOT IN ('information_schema', 'firnid')";

    private static final String TABLE = Sql.resource(Catalog.class, "table.sql");
    private static final String COLUMNS = Sql.resource(Catalog.class, "columns.sql");
    private static final String FOREIGN_KEYS = Sql.resource(Catalog.class, "foreign-keys.sql");
    private static final long COUNTED_UP_TO = 20_000_000;

    private final Database database;
    private final Map<Long, Long> rowCounts;
    private final String userPath;
    private final List<String> userSchemas;
    private final Map<Long, Table> tables = new HashMap<>();
    private final Set<String> namesGiven = new HashSet<>();
    private @Nullable List<ForeignKey> foreignKeys;

    public Catalog(Database database) throws SQLException {
        this(database, new HashMap<>());
    }

    /** A catalog that shares its row counts, by table, with earlier ones, so that a run counts each table once. */
    public Catalog(Database database, Map<Long, Long> rowCounts) throws SQLException {
        this.database = database;
        this.rowCounts = rowCounts;
        userPath = database.text("SHOW search_path");
        userSchemas = database.texts("SELECT pg_catalog.unnest(pg_catalog.current_schemas(false))");
        database.set("search_path", "pg_catalog");
        database.set("jit", "off");
        database.set("timezone", "UTC");
    }

    public Database database() {
        return database;
    }

    /** Does work that holds the user's own SQL, under the user's search path. */
    public <T> T asUser(Database.Work<T> work) throws SQLException {
        return database.leavingNoTrace(() -> {
            database.set("search_path", userPath);
            database.set("row_security", "off");
            return work.run();
        });
    }

    /** The schemas of the user's search path. */
    public List<String> userSchemas() {
        return userSchemas;
    }

    /** The relation that a user means by a name. */
    public Optional<Table> find(String spelling) throws SQLException {
        for (List<String> reading : Spelling.readings(spelling)) {
            for (String schema : reading.get(0).isEmpty() ? userSchemas : List.of(reading.get(0))) {
                Optional<Table> table = exactly(schema, reading.get(1));
                if (table.isPresent()) {
                    return table;
                }
            }
        }
        return Optional.empty();
    }

    public Optional<Table> exactly(String schema, String name) throws SQLException {
        List<Long> oids = oids(schema, name);
        return oids.isEmpty() ? Optional.empty() : Optional.of(table(oids.get(0)));
    }

    /** The sentence for a table that is not there. */
    public String lacks(String table) {
        return "There is no table " + table + " in the search path (" + String.join(", ", userSchemas)
                + "). Check the spelling, or name it as schema.table.";
    }

    public Table table(long oid) throws SQLException {
        Table table = tables.get(oid);
        if (table == null) {
            List<Column> columns = database.list(COLUMNS, Catalog::column, oid);
            table = database.list(TABLE, row -> table(oid, row, columns), oid).get(0);
            tables.put(oid, table);
        }
        return table;
    }

    /** The table, then its partitions and heirs at any depth. */
    public List<Table> family(Table table) throws SQLException {
        Set<Table> family = new LinkedHashSet<>(List.of(table));
        for (long child : table.children()) {
            family.addAll(family(table(child)));
        }
        return List.copyOf(family);
    }

    /** The column in the table and in each of its partitions and heirs. */
    public List<Place> family(Place place) throws SQLException {
        List<Place> places = new ArrayList<>();
        for (Table member : family(place.table())) {
            member.column(place.column().name()).ifPresent(column -> places.add(new Place(member, column)));
        }
        return places;
    }

    /** Where a column can be altered: in the highest table that hands it down. */
    public Place origin(long tableOid, String columnName) throws SQLException {
        Table table = table(tableOid);
        for (long parent : table.parents()) {
            if (table(parent).column(columnName).isPresent()) {
                return origin(parent, columnName);
            }
        }
        return new Place(table, table.column(columnName).orElseThrow());
    }

    /** Every foreign key of the database; those of partitions come before those of the tables above them. */
    public List<ForeignKey> foreignKeys() throws SQLException {
        if (foreignKeys == null) {
            foreignKeys = database.list(
                    FOREIGN_KEYS,
                    row -> new ForeignKey(
                            row.getLong("oid"),
                            row.getString("conname"),
                            row.getLong("conrelid"),
                            Database.strings(row, "child_columns"),
                            row.getLong("confrelid"),
                            Database.strings(row, "parent_columns"),
                            row.getBoolean("inherited")));
        }
        return foreignKeys;
    }

    /** A name for a new index or constraint that nothing in the table's schema has, and that was not given before. */
    public String freeName(Table table, String stem, String suffix) throws SQLException {
        for (int i = 0; ; i++) {
            String name = Text.name(stem, i == 0 ? suffix : suffix + i);
            if (oids(table.schema(), name).isEmpty()
                    && !database.holds(
                            "SELECT EXISTS (SELECT FROM pg_constraint WHERE conrelid = ?::oid AND conname::text = ?)",
                            table.oid(),
                            name)
                    && namesGiven.add(table.schema() + "." + name)) {
                return name;
            }
        }
    }

    /** Whether the current role sees every row of the table and of its partitions. */
    public boolean seesAllRows(Table table) throws SQLException {
        return database.holds("""
                SELECT has_table_privilege(oid, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE')
                       AND NOT row_security_active(oid)
                FROM pg_class WHERE oid = ?::oid""", table.oid());
    }

    /** The rows of a table with its partitions: counted, unless that would take long or is not allowed. */
    public long rows(Table table) throws SQLException {
        Long rows = rowCounts.get(table.oid());
        if (rows == null) {
            rows = count(table);
            rowCounts.put(table.oid(), rows);
        }
        return rows;
    }

    private long count(Table table) throws SQLException {
        long estimate = sum(table, "CASE relkind WHEN 'r' THEN greatest(reltuples, 0) ELSE 0 END");
        return estimate > COUNTED_UP_TO || !seesAllRows(table)
                ? estimate
                : database.number("SELECT count(*) FROM " + table.sql());
    }

    /** The size of a table with its partitions and indexes. */
    public long bytes(Table table) throws SQLException {
        return sum(table, "pg_total_relation_size(oid)");
    }

    private long sum(Table table, String expression) throws SQLException {
        return database.number(
                "SELECT sum((" + expression + ")::bigint) FROM pg_class WHERE oid = ANY (?::oid[])",
                array(family(table).stream().map(Table::oid).toList()));
    }

    /** Numbers as the text of an SQL array. */
    public static String array(Collection<? extends Number> numbers) {
        return numbers.stream().map(String::valueOf).collect(joining(",", "{", "}"));
    }

    private List<Long> oids(String schema, String name) throws SQLException {
        if (!Text.fits(schema) || !Text.fits(name)) {
            return List.of();
        }
        return database.list("""
                SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE n.nspname = ?::name AND c.relname = ?::name""", row -> row.getLong(1), schema, name);
    }

    private Table table(long oid, ResultSet row, List<Column> columns) throws SQLException {
        String schema = row.getString("nspname");
        String name = row.getString("relname");
        return new Table(
                oid,
                schema,
                name,
                userSchemas.indexOf(schema) == 0 ? name : schema + "." + name,
                row.getString("relkind"),
                row.getBoolean("forced"),
                Database.strings(row, "parents").stream().map(Long::valueOf).toList(),
                Database.strings(row, "children").stream().map(Long::valueOf).toList(),
                columns,
                Database.strings(row, "obstacles"));
    }

    private static Column column(ResultSet row) throws SQLException {
        return new Column(
                row.getString("attname"),
                row.getInt("attnum"),
                row.getString("type"),
                row.getString("base_type"),
                row.getBoolean("domain"),
                row.getBoolean("attnotnull"),
                row.getString("default_value"),
                row.getString("identity"),
                row.getBoolean("generated"),
                row.getBoolean("inherited"),
                row.getBoolean("partition_key"),
                row.getBoolean("primary_key"),
                row.getBoolean("is_unique"),
                row.getString("sequence"));
    }
}

package io.firnid.migrations.internal.schema;

import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.firnid.Layout;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.TimeSource;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a {@link Schema} in a number of queries that does not grow with the tables. It narrows the search path, so that
 * every definition comes out fully qualified, and leaves neither that nor a lock behind.
 */
public final class SchemaReader {
    private final Database database;
    private final CatalogQueries rows;

    private record Pair(long oid, String text) {}

    private record Signature(String key, String row) {}

    private SchemaReader(Database database) {
        this.database = database;
        this.rows = new CatalogQueries(database);
    }

    /** The catalog, with the details of all that the requests reach. */
    public static Schema read(Database database, List<TableRequest> requests, String namespace) throws SQLException {
        return database.leavingNoTrace(() -> new SchemaReader(database).read(requests, namespace));
    }

    /** Whether any run is prepared; far quicker than a snapshot. */
    public static boolean anyPrepared(Database database) throws SQLException {
        return database.holds(
                "SELECT EXISTS (SELECT FROM pg_catalog.pg_class WHERE pg_catalog.starts_with(relname::text, ?))",
                StoredState.PREPARED);
    }

    private Schema read(List<TableRequest> requests, String namespace) throws SQLException {
        String userPath = database.text("SHOW search_path");
        String[] path = database.texts("SELECT pg_catalog.unnest(pg_catalog.current_schemas(false))")
                .toArray(String[]::new);
        database.execute(
                "SET LOCAL search_path = pg_catalog; SET LOCAL jit = off; SET LOCAL timezone = 'UTC'; SET LOCAL enable_seqscan = on");
        Server server = rows.read(Server.class, "server", (Object) path).get(0);
        List<Table> tables = rows.read(Table.class, "tables", path.length == 0 ? "" : path[0]);
        Set<Long> known = tables.stream().map(Table::oid).collect(toSet());
        // Each query sees the catalog of its own moment, so a table that is newer than the first is left out of all.
        List<Column> plain = rows.read(Column.class, "columns", false, array(known));
        List<Constraint> foreignKeys = rows.read(Constraint.class, "constraints", "{f}", array(known)).stream()
                .filter(key -> known.contains(key.parent()))
                .toList();
        List<Routine> routines = rows.read(Routine.class, "routines");
        StoredState stored = new StoredReader(database).read(tables, plain);
        Schema outline =
                new Schema(new Schema.Parts(server, tables, plain, foreignKeys, routines, stored, Schema.Details.NONE));

        Set<Long> reach =
                AffectedTables.of(outline, requests).stream().map(Table::oid).collect(toSet());
        if (reach.isEmpty()) {
            return outline;
        }
        List<Column> detailed = rows.read(Column.class, "columns", true, array(reach));
        List<Column> columns = concat(
                detailed,
                plain.stream().filter(column -> !reach.contains(column.table())).toList());
        Schema.Details details =
                details(outline, reach, detailed, layouts(stored, namespace), timeTypes(outline, requests, userPath));
        return new Schema(new Schema.Parts(server, tables, columns, foreignKeys, routines, stored, details));
    }

    private Schema.Details details(
            Schema outline,
            Set<Long> reach,
            List<Column> columns,
            Map<String, Layout> layouts,
            Map<String, String> timeTypes)
            throws SQLException {
        DefinitionReader definitions = new DefinitionReader(rows, reach);
        if (!outline.parts().stored().states().isEmpty()) {
            definitions.defineTables(reach.stream()
                    .map(outline::table)
                    .filter(table -> table.isTable() && !table.name().startsWith("firnid_"))
                    .toList());
        }
        String tables = array(reach);
        String withViews = array(concat(reach, definitions.views()));
        List<Index> indexes = rows.read(Index.class, "indexes", withViews);
        List<Constraint> checks = rows.read(Constraint.class, "constraints", "{c,n}", tables);
        List<Trigger> triggers = rows.read(Trigger.class, "triggers", withViews);
        String[] sequences = Stream.concat(
                        columns.stream().map(Column::sequence),
                        outline.parts().stored().records().stream()
                                .filter(record -> reach.contains(record.table()))
                                .map(record -> record.fields().get("sequence")))
                .filter(Objects::nonNull)
                .distinct()
                .toArray(String[]::new);
        Map<String, String> signatures = new HashMap<>();
        rows.query(
                        Signature.class,
                        Text.fill(
                                Sql.resource(CatalogQueries.class, "signatures.sql"), Map.of("signature", signature())),
                        definitions.catalogs(),
                        definitions.oids(),
                        withViews)
                .forEach(signature -> signatures.put(signature.key(), signature.row()));
        return new Schema.Details(
                rows.read(TableFacts.class, "table-facts", withViews),
                rows.read(TableStorage.class, "table-storage", tables),
                indexes,
                checks,
                triggers,
                rows.read(Sequence.class, "sequences", (Object) sequences),
                rows.read(Publication.class, "publications", tables),
                definitions.dependencies(),
                definitions.definitions(),
                rows.read(Pair.class, "foreign-key-triggers").stream()
                        .collect(groupingBy(Pair::oid, mapping(Pair::text, toList()))),
                Map.copyOf(signatures),
                layouts,
                timeTypes,
                managed());
    }

    private Map<Long, String> managed() throws SQLException {
        Map<Long, String> managed = new HashMap<>();
        for (Pair catalog : rows.read(Pair.class, "extension-catalogs")) {
            rows.query(Pair.class, catalog.text()).forEach(table -> managed.put(table.oid(), table.text()));
        }
        return Map.copyOf(managed);
    }

    /** SQL for a hash of the definition of the object {@code a.classid, a.objid}. */
    public static String signature() {
        return CatalogQueries.script("signature");
    }

    private Map<String, Layout> layouts(StoredState stored, String asked) throws SQLException {
        Set<String> namespaces = new HashSet<>(List.of(asked));
        stored.records().forEach(record -> namespaces.add(record.fields().getOrDefault("namespace", asked)));
        Map<String, Layout> layouts = new HashMap<>();
        for (String namespace : namespaces) {
            FirnidSchema.layout(database.connection(), namespace).ifPresent(layout -> layouts.put(namespace, layout));
        }
        return Map.copyOf(layouts);
    }

    private Map<String, String> timeTypes(Schema outline, List<TableRequest> requests, String userPath) {
        Map<String, String> types = new HashMap<>();
        for (TableRequest request : requests) {
            Optional<Table> table = outline.find(request.table());
            Optional<TimeSource> source = request.time().filter(time -> time.kind() == TimeSource.Kind.EXPRESSION);
            if (table.isPresent() && source.isPresent()) {
                try {
                    types.put(request.table(), database.leavingNoTrace(() -> {
                        database.set("search_path", userPath);
                        database.set("row_security", "on");
                        // The CASE strips a domain, and the outer query gives a row although the inner reads none.
                        return database.text(template(
                                "SELECT pg_typeof((SELECT CASE WHEN true THEN <value> END FROM <table> LIMIT 0))::text",
                                source.get().expression(),
                                table.get().sql()));
                    }));
                } catch (SQLException e) {
                    types.put(request.table(), "!" + Database.reason(e));
                }
            }
        }
        return Map.copyOf(types);
    }

    /** Numbers as the text of an SQL array. */
    public static String array(Collection<? extends Number> numbers) {
        return "{" + join(numbers, String::valueOf) + "}";
    }
}

package io.firnid.migrations.internal.schema;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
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
import io.firnid.migrations.internal.sql.Template;
import java.sql.SQLException;
import java.util.ArrayList;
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
    private static final int ATTEMPTS = 5;
    private static final String UNDEFINED_TABLE = "42P01";

    private final Database database;
    private final CatalogQueries rows;

    private record OidText(long oid, String text) {}

    private record Signature(String key, String row) {}

    private record OidArrays(String relations, String routines) {}

    private SchemaReader(Database database) {
        this.database = database;
        this.rows = new CatalogQueries(database);
    }

    /** The catalog, with the details of all that the requests reach. */
    public static Schema read(Database database, List<TableRequest> requests, String namespace) throws SQLException {
        return read(database, requests, namespace, List.of());
    }

    /** The same for some schemas, and any that is tied to what the requests reach; or for all, if none is given. */
    public static Schema read(Database database, List<TableRequest> requests, String namespace, List<String> schemas)
            throws SQLException {
        // Another runner's swap may drop a table between two of the queries.
        for (int attempt = 1; ; attempt++) {
            try {
                return database.leavingNoTrace(
                        () -> new SchemaReader(database).read(requests, namespace, new HashSet<>(schemas)));
            } catch (SQLException e) {
                if (attempt == ATTEMPTS
                        || !List.of(UNDEFINED_TABLE, "XX000").contains(String.valueOf(e.getSQLState()))) {
                    throw e;
                }
            }
        }
    }

    /** What a run's table holds now; empty if the run is over. */
    public static Optional<StoredState.StateRows> state(Database database, Table table) throws SQLException {
        return new StoredReader(database).state(new CatalogQueries(database), table);
    }

    /** Whether any run is stored; far quicker than a snapshot. */
    public static boolean hasStoredRun(Database database) throws SQLException {
        return database.holds("SELECT EXISTS (SELECT FROM pg_catalog.pg_class WHERE relname ~ '^" + StoredState.PREPARED
                + "' OR relname ~ '^" + StoredState.ONLINE + "')");
    }

    private Schema read(List<TableRequest> requests, String namespace, Set<String> schemas) throws SQLException {
        String userPath = database.text("SHOW search_path");
        String[] path = database.texts("SELECT pg_catalog.unnest(pg_catalog.current_schemas(false))")
                .toArray(String[]::new);
        // Part of a catalog is read through indexes, and takes longer to plan than to read, so its plans are kept.
        database.execute(
                "SET LOCAL search_path = pg_catalog; SET LOCAL jit = off; SET LOCAL timezone = 'UTC'; SET LOCAL enable_seqscan = "
                        + (schemas.isEmpty() ? "on" : "off; SET LOCAL plan_cache_mode = force_generic_plan"));
        ServerFacts server =
                rows.read(ServerFacts.class, "server", (Object) path).get(0);
        // Each round adds a schema, or is the last.
        while (true) {
            Schema outline = outline(server, schemas);
            if (schemas.isEmpty() || !schemas.addAll(needed(outline))) {
                Set<Long> reach = oids(AffectedTables.of(outline, requests));
                if (schemas.isEmpty()
                        || reach.isEmpty()
                        || !schemas.addAll(database.texts(CatalogQueries.script("tied-schemas"), array(reach)))) {
                    return detailed(outline, reach, requests, namespace, userPath);
                }
            }
        }
    }

    private Schema outline(ServerFacts server, Set<String> schemas) throws SQLException {
        String first = server.searchPath().stream().findFirst().orElse("");
        List<Table> tables;
        List<Routine> routines;
        if (schemas.isEmpty()) {
            tables = rows.read(Table.class, "tables", first);
            routines = rows.read(Routine.class, "routines");
        } else {
            OidArrays members = rows.read(OidArrays.class, "members", (Object) schemas.toArray(String[]::new))
                    .get(0);
            tables = rows.query(
                    Table.class, CatalogQueries.script("tables", "c.oid = ANY (?::oid[])"), first, members.relations());
            routines = rows.query(
                    Routine.class, CatalogQueries.script("routines", "p.oid = ANY (?::oid[])"), members.routines());
        }
        Set<Long> known = oids(tables);
        // Each query sees the catalog of its own moment, so a table that is newer than the first is left out of all.
        List<Column> columns = rows.read(Column.class, "columns", false, array(known));
        List<Constraint> foreignKeys = rows.read(Constraint.class, "constraints", "{f}", array(known)).stream()
                .filter(key -> known.contains(key.parent()))
                .toList();

        StoredState stored = new StoredReader(database).read(tables, columns);
        return new Schema(
                new Schema.Parts(server, tables, columns, foreignKeys, routines, stored, Schema.Details.NONE));
    }

    /** The schemas without which part of a catalog is not whole: those of its tables' parents, and of its runs' tables and copies. */
    private List<String> needed(Schema part) throws SQLException {
        List<String> schemas = new ArrayList<>(database.texts(
                CatalogQueries.script("parent-schemas"), array(oids(part.parts().tables()))));
        for (StoredState.StateRows state : part.parts().stored().states()) {
            schemas.add(StoredState.COPIES + state.head("mark"));
            state.tables().forEach(fields -> schemas.add(fields.getOrDefault("schema", "")));
        }
        part.parts().routines().stream()
                .filter(routine -> routine.name().startsWith(StoredState.LOG_FUNCTION))
                .forEach(routine -> schemas.add(routine.name().replace(StoredState.LOG_FUNCTION, StoredState.COPIES)));
        return schemas;
    }

    private static Set<Long> oids(Collection<Table> tables) {
        return tables.stream().map(Table::oid).collect(toSet());
    }

    private Schema detailed(
            Schema outline, Set<Long> reach, List<TableRequest> requests, String namespace, String userPath)
            throws SQLException {
        Schema.Parts parts = outline.parts();
        if (reach.isEmpty()) {
            return outline;
        }
        List<Column> detailed = rows.read(Column.class, "columns", true, array(reach));
        List<Column> columns = concat(
                detailed,
                parts.columns().stream()
                        .filter(column -> !reach.contains(column.table()))
                        .toList());
        Schema.Details details = details(
                outline, reach, detailed, layouts(parts.stored(), namespace), timeTypes(outline, requests, userPath));
        if (database.number("SELECT count(*) FROM pg_class WHERE oid = ANY (?::oid[])", array(reach)) < reach.size()) {
            throw new SQLException("tables kept being dropped while the catalog was read", UNDEFINED_TABLE);
        }
        return new Schema(new Schema.Parts(
                parts.server(),
                parts.tables(),
                columns,
                parts.foreignKeys(),
                parts.routines(),
                parts.stored(),
                details));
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
                        Template.of(Sql.resource(CatalogQueries.class, "signatures.sql"))
                                .with("signature", signature())
                                .fill(),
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
                database.holds("SELECT EXISTS (SELECT FROM pg_publication)")
                        ? rows.read(Publication.class, "publications", tables)
                        : List.of(),
                definitions.dependencies(),
                definitions.definitions(),
                rows
                        .read(
                                OidText.class,
                                "foreign-key-triggers",
                                array(oids(outline.parts().tables())))
                        .stream()
                        .collect(groupingBy(OidText::oid, mapping(OidText::text, toList()))),
                Map.copyOf(signatures),
                layouts,
                timeTypes,
                managed());
    }

    private Map<Long, String> managed() throws SQLException {
        Map<Long, String> managed = new HashMap<>();
        for (OidText catalog : rows.read(OidText.class, "extension-catalogs")) {
            rows.query(OidText.class, catalog.text()).forEach(table -> managed.put(table.oid(), table.text()));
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
            Optional<TimeSource> source =
                    request.time().filter(time -> time.kind() == TimeSource.SourceKind.EXPRESSION);
            if (table.isPresent() && source.isPresent()) {
                try {
                    types.put(request.table(), database.leavingNoTrace(() -> {
                        database.set("search_path", userPath);
                        database.set("row_security", "on");
                        // The CASE strips a domain, and the outer query gives a row although the inner reads none.
                        return database.text(Template.of(
                                        "SELECT pg_typeof((SELECT CASE WHEN true THEN <value> END FROM <table> LIMIT 0))::text")
                                .with("value", source.get().expression())
                                .with("table", table.get().sql())
                                .fill());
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

package io.firnid.migrations.internal.schema;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.firnid.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog at one moment. Every relation, column and foreign key of the user's is here, but for those of other
 * tenants. The rest is here for the
 * tables that the request reaches, and for what is built on them. Immutable.
 */
public final class Schema {
    /** The parts as they are read. */
    public record Parts(
            ServerFacts server,
            List<Table> tables,
            List<Column> columns,
            List<Constraint> foreignKeys,
            List<Routine> routines,
            StoredState stored,
            Details details) {}

    /**
     * What is read only for the tables in reach.
     *
     * @param foreignKeyTriggers by foreign key, expressions that spell how to give its triggers their states back
     * @param signatures by catalog and oid, a row of SQL by which a later look tells whether an object has changed
     * @param layouts by namespace, the layouts that the {@code firnid} schema records
     * @param timeTypes by table as it was named, the type of its time expression; or an exclamation mark and the error
     * @param managed by table, what it is if an extension keeps its rows elsewhere
     */
    public record Details(
            List<TableFacts> facts,
            List<TableStorage> storage,
            List<Index> indexes,
            List<Constraint> checks,
            List<Trigger> triggers,
            List<Sequence> sequences,
            List<Publication> publications,
            List<Dependency> dependencies,
            List<Definition> definitions,
            Map<Long, List<String>> foreignKeyTriggers,
            Map<String, String> signatures,
            Map<String, Layout> layouts,
            Map<String, String> timeTypes,
            Map<Long, String> managed) {
        public static final Details NONE = new Details(
                List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
                Map.of(), Map.of(), Map.of(), Map.of(), Map.of());
    }

    private final Parts parts;
    private final Map<Long, Table> tables = new HashMap<>();
    private final Map<List<String>, Table> byName = new HashMap<>();
    private final Map<Long, List<Table>> children = new HashMap<>();
    private final Map<Long, List<Column>> columns;
    private final Map<Long, List<Constraint>> constraints;
    private final Map<Long, List<Constraint>> incoming;
    private final Map<Long, List<Index>> indexes;
    private final Map<Long, List<Trigger>> triggers;
    private final Map<Long, List<TableFacts>> facts;
    private final Map<Long, List<TableStorage>> storage;
    private final Map<Long, List<Dependency>> dependencies;
    private final Map<Long, List<Definition>> definitions;
    private final Map<Long, List<StoredState.Comment>> records;
    private final Map<String, List<Sequence>> sequences;
    private final Map<String, List<Routine>> routines;

    public Schema(Parts parts) {
        this.parts = parts;
        for (Table table : parts.tables()) {
            tables.put(table.oid(), table);
            byName.put(List.of(table.schema(), table.name()), table);
            table.parents()
                    .forEach(parent -> children.computeIfAbsent(parent, absent -> new ArrayList<>())
                            .add(table));
        }
        Details details = parts.details();
        columns = by(parts.columns(), Column::table);
        constraints = by(concat(parts.foreignKeys(), details.checks()), Constraint::table);
        incoming = by(parts.foreignKeys(), Constraint::parent);
        indexes = by(details.indexes(), Index::table);
        triggers = by(details.triggers(), Trigger::table);
        facts = by(details.facts(), TableFacts::table);
        storage = by(details.storage(), TableStorage::table);
        dependencies = by(details.dependencies(), Dependency::base);
        definitions = by(details.definitions(), Definition::oid);
        records = by(parts.stored().records(), StoredState.Comment::table);
        sequences = by(details.sequences(), Sequence::name);
        routines = by(parts.routines(), Routine::name);
    }

    private static <K, T> Map<K, List<T>> by(List<T> items, Function<T, K> key) {
        return items.stream().collect(groupingBy(key, Collectors.toUnmodifiableList()));
    }

    public Parts parts() {
        return parts;
    }

    public Details details() {
        return parts.details();
    }

    public ServerFacts server() {
        return parts.server();
    }

    public Table table(long oid) {
        return requireNonNull(tables.get(oid));
    }

    public Optional<Table> relation(long oid) {
        return Optional.ofNullable(tables.get(oid));
    }

    /** The relation that a user means by a name. */
    public Optional<Table> find(String spelling) {
        return readings(spelling)
                .flatMap(name -> exactly(name.get(0), name.get(1)).stream())
                .findFirst();
    }

    /** Each schema and name that a user can mean, the likeliest first. */
    public Stream<List<String>> readings(String spelling) {
        return IdentifierParser.readings(spelling).stream()
                .flatMap(reading -> (reading.get(0).isEmpty() ? server().searchPath() : List.of(reading.get(0)))
                        .stream().map(schema -> List.of(schema, reading.get(1))));
    }

    public Optional<Table> exactly(String schema, String name) {
        return Optional.ofNullable(byName.get(List.of(schema, name)));
    }

    public List<Column> columns(Table table) {
        return columns.getOrDefault(table.oid(), List.of());
    }

    /** The column of exactly this name. */
    public Optional<TableColumn> column(Table table, String name) {
        return columns(table).stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .map(column -> new TableColumn(table, column));
    }

    /** The column that a user means: by its exact name, or else by SQL's rules for quotes and case. */
    public Optional<TableColumn> findColumn(Table table, String spelling) {
        return column(table, spelling).or(() -> column(table, IdentifierParser.unquote(spelling)));
    }

    /** The table, then its partitions and heirs at any depth, each after its parent. */
    public List<Table> family(Table table) {
        Set<Table> family = new LinkedHashSet<>(List.of(table));
        children.getOrDefault(table.oid(), List.of()).forEach(child -> family.addAll(family(child)));
        return List.copyOf(family);
    }

    /** The column in the table and in each of its partitions and heirs. */
    public List<TableColumn> family(TableColumn tableColumn) {
        return family(tableColumn.table()).stream()
                .flatMap(member -> column(member, tableColumn.name()).stream())
                .toList();
    }

    /** The members of the table's family that store rows. */
    public List<Table> leaves(Table table) {
        return family(table).stream().filter(member -> !member.isPartitioned()).toList();
    }

    /** Whether the table inherits or is inherited from, other than by partitioning. */
    public boolean usesInheritance(Table table) {
        return !table.partition()
                && (!table.parents().isEmpty() || (!table.isPartitioned() && children.containsKey(table.oid())));
    }

    /** Where a column can be altered: in the highest table that hands it down. */
    public TableColumn origin(Table table, String column) {
        for (long parent : table.parents()) {
            if (column(table(parent), column).isPresent()) {
                return origin(table(parent), column);
            }
        }
        return column(table, column).orElseThrow();
    }

    public TableFacts facts(Table table) {
        return requireNonNull(facts.get(table.oid()), table.name()).get(0);
    }

    public TableStorage storage(Table table) {
        return requireNonNull(storage.get(table.oid()), table.name()).get(0);
    }

    /** Whether a rewrite or a scan of so many bytes would take more than about a second. */
    public static boolean isLarge(long bytes) {
        return bytes > 16L << 20;
    }

    public boolean isLarge(Table table) {
        return isLarge(bytes(table));
    }

    /** The size of a table with its partitions and indexes. */
    public long bytes(Table table) {
        return family(table).stream().mapToLong(member -> facts(member).bytes()).sum();
    }

    public List<Index> indexes(Table table) {
        return indexes.getOrDefault(table.oid(), List.of());
    }

    /** Its foreign keys in the order in which they act, then its checks and NOT NULL constraints. */
    public List<Constraint> constraints(Table table) {
        return constraints.getOrDefault(table.oid(), List.of());
    }

    public List<Constraint> foreignKeysFrom(Table table) {
        return constraints(table).stream().filter(Constraint::isForeignKey).toList();
    }

    public List<Constraint> foreignKeysTo(Table table) {
        return incoming.getOrDefault(table.oid(), List.of());
    }

    public List<Trigger> triggers(Table table) {
        return triggers.getOrDefault(table.oid(), List.of());
    }

    /** What is built on a table or view, other than its indexes and constraints, or on a function. */
    public List<Dependency> dependencies(long oid, boolean function) {
        return dependencies.getOrDefault(oid, List.of()).stream()
                .filter(found -> found.onFunction() == function)
                .toList();
    }

    public Definition definition(Definition.ObjectKind kind, long oid) {
        return definitions.getOrDefault(oid, List.of()).stream()
                .filter(found -> found.kind() == kind)
                .findFirst()
                .orElseThrow();
    }

    public Optional<Sequence> sequence(@Nullable String name) {
        return name == null
                ? Optional.empty()
                : sequences.getOrDefault(name, List.of()).stream().findFirst();
    }

    /** The routines of this name, in any schema. */
    public List<Routine> routines(String name) {
        return routines.getOrDefault(name, List.of());
    }

    public Optional<StoredState.Comment> record(Table table) {
        return records.getOrDefault(table.oid(), List.of()).stream().findFirst();
    }
}

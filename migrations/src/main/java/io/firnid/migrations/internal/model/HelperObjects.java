package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.schema.TableFacts;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.state.RunState;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The names of what a run adds beside the user's objects: a map for each key and, online, a new column for each column
 * that changes, and twins of indexes and constraints.
 */
public final class HelperObjects {
    private static final Pattern ONLINE_TWIN = Pattern.compile(".*_(?:new|both|for_now)_[0-9a-f]{8}", Pattern.DOTALL);

    private final Migration migration;
    private final RunState state;
    private final Map<TableColumn, String> columns = new HashMap<>();
    private final Map<KeyChange, String> maps = new LinkedHashMap<>();
    private final Map<KeyChange, String> mapNames = new HashMap<>();
    private final Optional<String> soleOwner;
    private final Map<Table, Table> roots = new HashMap<>();

    public HelperObjects(Migration migration, RunState state, Findings findings) {
        this.migration = migration;
        this.state = state;
        FreeNames names = new FreeNames(schema());
        for (KeyChange key : migration.keys()) {
            if (online() || !key.keepsKeys()) {
                mapNames.put(
                        key,
                        state.entry(RunState.KEY, key.table().sql())
                                .find("map")
                                .orElseGet(() -> online()
                                        ? names.free(
                                                key.table(),
                                                "firnid_map_" + key.table().name(),
                                                "")
                                        : SqlText.name(
                                                "firnid_map_" + key.table().name(),
                                                "_%08x_%s"
                                                        .formatted(
                                                                SqlText.hash(key.table()
                                                                        .name()),
                                                                state.nameSuffix()))));
            }
            if (!key.keepsKeys()) {
                maps.put(key, requireNonNull(mapNames.get(key)));
            }
            if (online()) {
                columns.putAll(state.exists() ? stored(key) : chosen(key, findings));
            }
        }

        migration.tables().forEach(root -> schema().family(root).forEach(member -> roots.put(member, root)));
        List<TableFacts> facts =
                migration.tables().stream().map(schema()::facts).toList();
        soleOwner = facts.stream()
                .findFirst()
                .map(TableFacts::owner)
                .filter(owner -> facts.stream()
                        .allMatch(each ->
                                each.owner().equals(owner) && each.ownerMayCreate() && !each.forcesRowSecurity()));
    }

    /** The names that a request gives the new columns of an online run. */
    public Map<TableColumn, String> chosen(KeyChange key, Findings findings) {
        Map<TableColumn, String> names = new HashMap<>();
        key.references()
                .forEach(reference -> names.put(
                        reference.tableColumn(),
                        SqlText.name(reference.tableColumn().name(), "_snowflake")));
        key.request()
                .newReferences()
                .forEach((reference, name) -> new NameLookup(schema(), findings)
                        .column(ColumnName.parse(reference))
                        .filter(tableColumn -> names.replace(tableColumn, name) == null)
                        .ifPresent(tableColumn -> findings.add(
                                Code.INVALID_OPTION,
                                tableColumn,
                                tableColumn + " is no reference to " + key.table() + ", so it gets no new column.",
                                "Declare it, or name the new column on the table that it refers to.")));
        names.put(key.key(), key.request().value(Option.NEW_KEY).orElse("snowflake_id"));
        return names;
    }

    private Map<TableColumn, String> stored(KeyChange key) {
        Map<TableColumn, String> names = new HashMap<>(
                Map.of(key.key(), state.entry(RunState.KEY, key.table().sql()).text("new")));
        key.references()
                .forEach(reference -> names.put(
                        reference.tableColumn(),
                        state.entry(RunState.REFERENCE, entry(reference.tableColumn()))
                                .text("new")));
        return names;
    }

    /** The name of a column's row in the state. */
    public static String entry(TableColumn tableColumn) {
        return tableColumn.table().sql() + "." + tableColumn.sql();
    }

    public Migration migration() {
        return migration;
    }

    public Schema schema() {
        return migration.schema();
    }

    public RunState state() {
        return state;
    }

    public boolean online() {
        return migration.way() == Way.ONLINE;
    }

    /** The column that takes over from one; its own name if none does. */
    public String name(TableColumn tableColumn) {
        return columns.getOrDefault(tableColumn, tableColumn.name());
    }

    public String sql(TableColumn tableColumn) {
        return identifier(name(tableColumn));
    }

    public boolean exists(TableColumn tableColumn) {
        return schema().column(tableColumn.table(), name(tableColumn)).isPresent();
    }

    /** The partitioned table at the top of a member's family, or the table itself. */
    public Table root(Table member) {
        return roots.getOrDefault(member, member);
    }

    /** For each column of a table or partition that has a helper, the helper's name as SQL. */
    public Map<String, String> renames(Table member) {
        return migration.columns(root(member)).stream()
                .collect(toMap(column -> column.tableColumn().name(), column -> sql(column.tableColumn())));
    }

    /** The default that gives a key to a new row. */
    public String columnDefault(KeyChange key) {
        return key.timed().orElseThrow().columnDefault(schema().server().major());
    }

    /** The role that owns all the tables and could do the rest of the run, if there is one. */
    public Optional<String> soleOwner() {
        return soleOwner;
    }

    /** The keys whose values change, and the names of their maps of {@code old_key} and {@code new_key}. */
    public Map<KeyChange, String> maps() {
        return maps;
    }

    /** Online, a key that keeps its values has a map too, for children that come before their parents. */
    public Optional<String> mapName(KeyChange key) {
        return Optional.ofNullable(mapNames.get(key));
    }

    public String map(KeyChange key) {
        return key.table().inSameSchema(mapName(key).orElseThrow());
    }

    /** Whether the copies lie in a schema of their own. A role that may not make one keeps them beside the tables. */
    public boolean hasPrivateSchema() {
        return state.exists() ? state.head().is("private") : schema().server().mayCreateSchemas();
    }

    /** An index's or a check's text for a copy. Online the old columns stay as they are. */
    public String restated(String definition) {
        return online() ? definition : migration.widened(migration.restated(definition));
    }

    /** The type with which an online run adds a column. A domain's rules would refuse a row before its triggers complete it. */
    public static String addedType(ColumnChange column) {
        return column.tableColumn().column().plainDomain() ? column.type() : column.baseType();
    }

    /** SQL for the key that the map gives an old one. */
    public String mapped(KeyChange key, String oldKey) {
        return "(SELECT m.new_key FROM " + map(key) + " m WHERE m.old_key = " + oldKey + ")";
    }

    /** The name of something of which a table has only one. */
    public String fixedName(Table table, String stem, String role) {
        return state.nameFor(table.name(), stem, role);
    }

    /** How the name of a twin ends. It holds a hash of the definition, so a twin that is out of date is not found. */
    public String twinSuffix(Table table, String role, String definition) {
        String hash = "_%08x".formatted(SqlText.hash(state.name(), table.name(), role, definition));
        return "_" + role + hash;
    }

    /** Whether an index is one of this run's twins. */
    public boolean owns(Index index) {
        return owns(index.name(), index.uses(helperNames(index.table())));
    }

    public boolean owns(Constraint constraint) {
        return !constraint.type().equals("n") && owns(constraint.name(), usesHelper(constraint));
    }

    public boolean usesHelper(Constraint constraint) {
        return !Collections.disjoint(constraint.columns(), helperNames(constraint.table()))
                || (constraint.isForeignKey()
                        && !Collections.disjoint(constraint.parentColumns(), helperNames(constraint.parent())));
    }

    /** The names of the helper columns that a table or partition is to have. */
    public Set<String> helperNames(long table) {
        return migration.columns(root(schema().table(table))).stream()
                .map(column -> name(column.tableColumn()))
                .collect(toSet());
    }

    /** The user's own foreign keys from a referencing column straight to its key. */
    public List<Constraint> directForeignKeys(KeyChange key, TableColumn reference) {
        return schema().foreignKeysFrom(reference.table()).stream()
                .filter(found -> found.parent() == key.table().oid()
                        && found.columns().equals(List.of(reference.name()))
                        && found.parentColumns().equals(List.of(key.key().name())))
                .toList();
    }

    /** Whether no foreign key makes sure that the reference reaches a row. */
    public boolean lacksForeignKey(KeyChange key, Reference reference) {
        return directForeignKeys(key, reference.tableColumn()).stream().noneMatch(Constraint::enforced);
    }

    /** Whether an online run may have given an index or a constraint this name. */
    public static boolean isOwnName(String name) {
        return name.matches("(?s).*_(?:new|both|for_now|legacy|public_id|filled)_[0-9a-f]{8}");
    }

    private static boolean owns(String name, boolean usesHelper) {
        return usesHelper && ONLINE_TWIN.matcher(name).matches();
    }
}

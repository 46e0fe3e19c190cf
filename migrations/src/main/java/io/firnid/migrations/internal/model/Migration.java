package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Publication;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Definitions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The work that is still to do for a request, whichever way it is then done. What is done already is left out. */
public final class Migration {
    private final Schema schema;
    private final Way way;
    private final Map<Table, TableRequest> named;
    private final List<KeyChange> keys;
    private final List<PublicIdChange> publicIds;
    private final Additions additions;
    private final @Nullable Reversal reversal;
    private final Set<String> smallints;
    private final Map<Table, List<ColumnChange>> columns = new LinkedHashMap<>();
    private final Map<Table, PublicIdChange> publicIdByTable = new HashMap<>();

    /**
     * What a run does besides changing keys and adding public IDs.
     *
     * @param repairs the references that have yet to follow keys which changed earlier
     * @param disowned by migrated table, what its record has yet to say holds none of its keys
     */
    public record Additions(List<KeyChange> repairs, Map<Table, UnrelatedColumns> disowned, List<AuditTable> audits) {}

    /** What a revert does besides giving keys back: the type that each column gets, and the columns that go. */
    record Reversal(Map<TableColumn, String> types, List<TableColumn> dropped) {}

    public Migration(
            Schema schema,
            Way way,
            Map<Table, TableRequest> named,
            List<KeyChange> keys,
            List<PublicIdChange> publicIds) {
        this(schema, way, named, keys, publicIds, new Additions(List.of(), Map.of(), List.of()), null);
    }

    Migration(
            Schema schema,
            Way way,
            Map<Table, TableRequest> named,
            List<KeyChange> keys,
            List<PublicIdChange> publicIds,
            Additions additions,
            @Nullable Reversal reversal) {
        this.additions = additions;
        this.reversal = reversal;
        this.schema = schema;
        this.way = way;
        this.named = new LinkedHashMap<>(named);
        this.keys = List.copyOf(keys);
        this.publicIds = List.copyOf(publicIds);
        Map<TableColumn, List<ColumnChange.Link>> links = new LinkedHashMap<>();
        keys.forEach(key -> columns.put(key.table(), new ArrayList<>()));
        for (KeyChange key : concat(keys, additions.repairs())) {
            key.holders()
                    .forEach(holder -> links.computeIfAbsent(holder.tableColumn(), absent -> new ArrayList<>())
                            .add(new ColumnChange.Link(key, holder)));
        }
        links.forEach((tableColumn, its) -> columns.computeIfAbsent(tableColumn.table(), absent -> new ArrayList<>())
                .add(new ColumnChange(
                        tableColumn,
                        List.copyOf(its),
                        reversal == null ? null : reversal.types().get(tableColumn))));
        for (PublicIdChange publicId : publicIds) {
            columns.putIfAbsent(publicId.table(), List.of());
            publicIdByTable.put(publicId.table(), publicId);
        }
        additions.audits().forEach(audit -> columns.putIfAbsent(audit.table(), List.of()));
        smallints = links.keySet().stream()
                .filter(tableColumn ->
                        reversal == null && tableColumn.column().baseType().equals("smallint"))
                .map(TableColumn::name)
                .collect(toSet());
    }

    Migration reverting(Reversal how) {
        return new Migration(schema, way, named, keys, publicIds, additions, how);
    }

    /** Whether it undoes an earlier one. */
    public boolean reverts() {
        return reversal != null;
    }

    /** The columns that a revert drops. */
    public List<TableColumn> dropped() {
        return reversal == null ? List.of() : reversal.dropped();
    }

    public boolean drops(Table member, String column) {
        return schema.column(member, column).isPresent() && dropped().contains(schema.origin(member, column));
    }

    public Schema schema() {
        return schema;
    }

    public Way way() {
        return way;
    }

    /** The tables that the request names. */
    public List<Table> named() {
        return List.copyOf(named.keySet());
    }

    public TableRequest request(Table table) {
        return named.getOrDefault(table, TableRequest.of(table.sql()));
    }

    public List<KeyChange> keys() {
        return keys;
    }

    public List<PublicIdChange> publicIds() {
        return publicIds;
    }

    public Optional<PublicIdChange> publicId(Table table) {
        return Optional.ofNullable(publicIdByTable.get(table));
    }

    public boolean isEmpty() {
        return keys.isEmpty()
                && publicIds.isEmpty()
                && repairs().isEmpty()
                && disowned().isEmpty()
                && audits().isEmpty();
    }

    public List<KeyChange> repairs() {
        return additions.repairs();
    }

    public Map<Table, UnrelatedColumns> disowned() {
        return additions.disowned();
    }

    public List<AuditTable> audits() {
        return additions.audits();
    }

    /**
     * Whether any of the tables has held a row. A new database replays its history, in which a later migration mends what
     * this one leaves behind, so there only a function that breaks is reason to stop.
     */
    public boolean hasRows() {
        return families().stream().anyMatch(table -> !schema.facts(table).empty());
    }

    /** Every column of a table that holds the keys, whether or not it must change. */
    public List<ColumnChange> holders(Table table) {
        return columns.getOrDefault(table, List.of());
    }

    /** The columns of a table whose type or values change. Online every holder gets a new column. */
    public List<ColumnChange> columns(Table table) {
        return holders(table).stream()
                .filter(column -> way == Way.ONLINE || column.changes())
                .toList();
    }

    public List<ColumnChange> columns() {
        return columns.keySet().stream()
                .flatMap(table -> columns(table).stream())
                .toList();
    }

    /** The tables that are altered, those with keys first, without their partitions. */
    public List<Table> tables() {
        Set<Table> keyed = Stream.concat(
                        keys.stream().map(KeyChange::table), audits().stream().map(AuditTable::table))
                .collect(toSet());
        return columns.keySet().stream()
                .filter(table -> keyed.contains(table)
                        || publicId(table).isPresent()
                        || !columns(table).isEmpty())
                .toList();
    }

    /** The same, and those that are only read but force row security, which a run in place must lift. */
    public List<Table> locked() {
        return Stream.concat(
                        tables().stream(),
                        keys.stream()
                                .flatMap(key -> key.tableColumns().stream())
                                .map(TableColumn::table)
                                .filter(table -> schema.facts(table).forcesRowSecurity()))
                .distinct()
                .toList();
    }

    /** The tables that are altered, each followed by its partitions and heirs. */
    public List<Table> families() {
        return tables().stream()
                .flatMap(table -> schema.family(table).stream())
                .distinct()
                .toList();
    }

    /** The tables whose rows change, each with all that it is tied to by inheritance or partitioning, parents first. */
    public List<List<Table>> rewritten() {
        List<List<Table>> trees = new ArrayList<>();
        Set<Table> seen = new HashSet<>();
        for (Table table : tables()) {
            if ((!columns(table).isEmpty() || publicId(table).isPresent()) && !seen.contains(table)) {
                Set<Table> tree = new LinkedHashSet<>();
                gather(table, seen, tree);
                trees.add(List.copyOf(tree));
            }
        }
        return trees;
    }

    private void gather(Table table, Set<Table> seen, Set<Table> tree) {
        Set<Table> related = new LinkedHashSet<>();
        for (Deque<Table> next = new ArrayDeque<>(List.of(table)); !next.isEmpty(); ) {
            Table member = next.pop();
            if (seen.add(member)) {
                related.add(member);
                member.parents().forEach(parent -> next.add(schema.table(parent)));
                next.addAll(schema.family(member));
            }
        }
        related.stream().sorted(Comparator.comparingInt(this::generation)).forEach(tree::add);
    }

    private int generation(Table table) {
        return table.parents().stream()
                .mapToInt(parent -> 1 + generation(schema.table(parent)))
                .max()
                .orElse(0);
    }

    /** The table's own key, if that changes. */
    public Optional<KeyChange> key(Table table) {
        return holders(table).stream()
                .filter(ColumnChange::isKey)
                .map(column -> column.links().get(0).key())
                .findFirst();
    }

    /** The columns that an index of the table needs besides its own to be unique: those by which it is partitioned. */
    public List<String> partitionColumns(Table table) {
        return partitionColumns(schema, table);
    }

    static List<String> partitionColumns(Schema schema, Table table) {
        return schema.family(table).stream()
                .flatMap(member -> member.partitionColumns().stream())
                .distinct()
                .toList();
    }

    /** The dependents, less what a revert drops: the indexes and constraints of its columns, and the checks that carry records. */
    public Dependents withoutDropped(Dependents all) {
        return new Dependents(
                all.indexes().stream()
                        .filter(index ->
                                index.columns().stream().noneMatch(name -> drops(schema.table(index.table()), name)))
                        .toList(),
                all.foreignKeys(),
                all.checks().stream().filter(this::keeps).toList(),
                all.others(),
                all.triggers(),
                all.problems());
    }

    /** Whether a check is still there afterwards. */
    public boolean keeps(Constraint check) {
        return reversal == null
                || (check.columns().stream().noneMatch(name -> drops(schema.table(check.table()), name))
                        && keys.stream()
                                .flatMap(key -> key.restored().stream())
                                .noneMatch(old -> old.record().constraint().equals(check.name())));
    }

    /** What is taken down and put back: by a rewrite, or by the swap of whole tables. */
    public Dependents dependents() {
        return withoutDropped(
                way == Way.IN_PLACE
                        ? Dependents.of(schema, retyped())
                        : Dependents.ofTables(
                                schema,
                                rewritten().stream().flatMap(List::stream).toList()));
    }

    /** The columns whose dependents must be taken down and put back. */
    public List<TableColumn> retyped() {
        List<TableColumn> tableColumns = new ArrayList<>(
                columns().stream().map(ColumnChange::tableColumn).toList());
        for (PublicIdChange publicId : publicIds) {
            Column existing = publicId.existing();
            if (way == Way.IN_PLACE && existing != null && !existing.notNull()) {
                tableColumns.add(new TableColumn(publicId.table(), existing));
            }
        }
        return tableColumns;
    }

    /**
     * An index's or a check's text for the wider columns. The server prints the cast by which a {@code smallint} meets an
     * {@code integer}, and left in the text, that would narrow the new keys.
     */
    public String widened(String definition) {
        return Definitions.withoutIntegerCasts(definition, smallints);
    }

    /**
     * A definition's text as a revert puts it back. When a column is widened, PostgreSQL casts the constants beside it:
     * {@code id % 16} becomes {@code id % (16)::bigint}. Narrowing does not undo that, and an index on such an expression would stop
     * matching its queries. So the casts are removed wherever that gives a text whose hash is in a record, or keeps every value.
     */
    public String restated(String definition) {
        if (reversal == null) {
            return definition;
        }
        String original = Definitions.withoutAddedCasts(definition);
        String hash = Definitions.hash(original);
        return keys.stream()
                        .flatMap(key -> key.restored().stream())
                        .anyMatch(old -> List.of(old.record()
                                        .fields()
                                        .text("definitions")
                                        .split(" "))
                                .contains(hash))
                ? original
                : Definitions.withoutNeedlessCasts(
                        definition,
                        columns().stream()
                                .filter(column -> column.translated().isEmpty())
                                .map(column -> column.tableColumn().name())
                                .collect(toSet()));
    }

    /** Whether a table's new columns must be written by an update, since replication sends nothing else. With new keys its readers need a new copy anyway. */
    public boolean needsUpdate(Table table) {
        return (way == Way.ONLINE
                        || columns(table).stream()
                                .allMatch(column -> column.translated().isEmpty()))
                && !(publications(table).isEmpty() && schema.server().slots().isEmpty());
    }

    /** The publications that send the table's rows. */
    public List<Publication> publications(Table table) {
        Set<Long> family = schema.family(table).stream().map(Table::oid).collect(toSet());
        return schema.details().publications().stream()
                .filter(publication -> publication.tables().stream().anyMatch(family::contains))
                .toList();
    }
}

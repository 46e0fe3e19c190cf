package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.Text.concat;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Turns a request into a {@link Migration}. It resolves what it can, and adds a finding for what it cannot. */
public final class Resolver {
    private final Schema schema;
    private final Findings findings;
    private final KeySpace space;
    private final Way way;
    private final NameLookup lookup;
    private final References references;

    public Resolver(Schema schema, Findings findings, KeySpace space, Way way) {
        this.schema = schema;
        this.findings = findings;
        this.space = space;
        this.way = way;
        this.lookup = new NameLookup(schema, findings);
        this.references = new References(schema, findings);
    }

    /**
     * Resolves the named tables.
     *
     * @param added the tables whose public ID an unfinished run of this migration has added
     */
    public Migration resolve(Map<Table, TableRequest> named, Set<Table> added) {
        List<KeyChange> keys = new ArrayList<>();
        List<PublicIdChange> publicIds = new ArrayList<>();
        named.forEach((table, request) -> {
            if (way != Way.ONLINE && (request.has(Option.NEW_KEY) || request.has(Option.NEW_REFERENCES))) {
                findings.add(
                        Code.INVALID_OPTION,
                        table,
                        table + ": prepared or in place, columns keep their names.",
                        "Name no new columns, or use the online mode.");
            }
            Optional<KeyChange> key =
                    request.has(Option.PUBLIC_ID_ONLY) ? Optional.empty() : key(table, request, named);
            key.ifPresent(keys::add);
            request.publicIdColumn()
                    .flatMap(name -> publicId(table, name, key, added.contains(table)))
                    .ifPresent(publicIds::add);
        });
        return new Migration(schema, way, named, new TimeResolver(schema, findings, keys).resolveAll(), publicIds);
    }

    private Optional<KeyChange> key(Table table, TableRequest request, Map<Table, TableRequest> named) {
        KeyFormat format = KeyFormat.of(request, space);
        Optional<KeyRecord> record = KeyRecord.of(schema, table);
        if (record.isPresent()) {
            requireSame(record.get(), request, format);
            return Optional.empty();
        }
        Optional<RuleFinding> lost = KeyRecord.lost(schema, table);
        lost.ifPresent(findings::add);
        Optional<TableColumn> found = lost.isPresent() ? Optional.empty() : lookup.key(table);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        TableColumn key = found.get();
        Optional<TableColumn> leader = leader(key, named, new HashSet<>(Set.of(key)));
        if (leader.isPresent()) {
            findings.add(
                    Code.NO_OWN_KEY,
                    key,
                    key + " refers to " + leader.get() + ", so it takes that table's keys, not its own.",
                    "");
            if (!request.references().isEmpty() || !request.polymorphic().isEmpty()) {
                findings.add(
                        Code.INVALID_OPTION,
                        table,
                        "References to " + table + " hold the keys of "
                                + leader.get().table() + ".",
                        "Declare them on that table.");
            }
            return Optional.empty();
        }
        KeyChange change = new KeyChange(
                request, key, format, references.to(key, lookup.declared(request), format instanceof WideKeys), null);
        if (change.keepsKeys() && key.column().isUuid()) {
            return findings.refuse(
                    Code.UNSUPPORTED_KEY,
                    key,
                    key + " is a uuid, which can be neither widened nor kept beside Snowflake keys.",
                    "Name its created-at column instead.");
        }
        boolean wide = change.tableColumns().stream()
                .allMatch(tableColumn -> tableColumn.column().elementType().equals(WideKeys.TYPE)
                        && schema.sequence(tableColumn.column().sequence())
                                .filter(Sequence::isNarrow)
                                .isEmpty());
        return format instanceof WideKeys && wide ? Optional.empty() : Optional.of(change);
    }

    /** The key that this one merely repeats, if that is migrated now or was before. */
    private Optional<TableColumn> leader(
            TableColumn tableColumn, Map<Table, TableRequest> named, Set<TableColumn> seen) {
        for (TableColumn parent : references.parentsOf(tableColumn)) {
            if (seen.add(parent)) {
                TableRequest request = named.get(parent.table());
                boolean migrates = request != null && !request.has(Option.PUBLIC_ID_ONLY);
                Optional<TableColumn> above = leader(parent, named, seen);
                if (above.isPresent()) {
                    return above;
                }
                if (parent.inPrimaryKey()
                        && references.parentsOf(parent).isEmpty()
                        && (migrates || schema.record(parent.table()).isPresent())) {
                    return Optional.of(parent);
                }
            }
        }
        return Optional.empty();
    }

    private void requireSame(KeyRecord record, TableRequest request, KeyFormat format) {
        Table table = record.table();
        if (way == Way.ONLINE && !record.isOnline()) {
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    table,
                    table + " has been migrated in place, so it needs no new key.",
                    "Leave it out, or revert it first.");
        }
        if (format instanceof WideKeys || (way == Way.ONLINE && !request.described())) {
            return;
        }
        BiConsumer<String, String> differs = (was, asked) -> findings.add(
                Code.DIFFERENT_REQUEST,
                table,
                table + " was migrated " + was + ", not " + asked + ".",
                "Ask for the same, or revert it first.");
        KeyFormat.Timed recorded = KeyFormat.of(record.fields());
        if (!recorded.equals(format)) {
            differs.accept("with " + recorded, format.toString());
        }
        if (record.keptKeys() != request.has(Option.KEEP_KEYS)) {
            differs.accept(
                    record.keptKeys() ? "with keep-keys" : "without keep-keys",
                    record.keptKeys() ? "without" : "with it");
        } else {
            RecordedTime.difference(schema, record.key(), record.fields(), request)
                    .ifPresent(both -> differs.accept("by " + both.get(0), "by " + both.get(1)));
        }
        for (Reference reference : record.isOnline() ? List.<Reference>of() : lookup.declared(request)) {
            String value = reference instanceof Reference.Polymorphic typed ? typed.typeValue() : "";
            if (record.references().stream()
                    .noneMatch(known -> KeyRecord.names(known).equals(KeyRecord.names(reference.tableColumn()))
                            && known.text("type_value").equals(value))) {
                findings.add(
                        Code.DIFFERENT_REQUEST,
                        reference.tableColumn(),
                        table + " was migrated without the reference " + reference.tableColumn()
                                + ", which may still hold old keys.",
                        "Revert and migrate again, or translate that column through the legacy key yourself.");
            }
        }
    }

    private Optional<PublicIdChange> publicId(Table table, String name, Optional<KeyChange> key, boolean added) {
        Column source = key.filter(KeyChange::becomesPublicId)
                .map(change -> change.key().column())
                .orElse(null);
        Column existing = added
                ? null
                : schema.column(table, name).map(TableColumn::column).orElse(null);
        Set<String> unique = new HashSet<>(concat(List.of(name), Migration.partitionColumns(schema, table)));
        boolean indexed = existing != null && isIndexed(schema, table, name);
        String label = table + "." + name;
        if (existing != null && source != null) {
            return findings.refuse(
                    Code.NAME_TAKEN,
                    label,
                    label + " exists, so the old key cannot become the public ID.",
                    "If a revert left that column, drop it. Otherwise name another column, or choose no public ID, and the old key is kept as the legacy key.");
        }
        if (existing != null && (!existing.isUuid() || existing.generated())) {
            return findings.refuse(
                    Code.NAME_TAKEN,
                    label,
                    label + " exists and is not a plain uuid column.",
                    "Name another column for the public ID, or choose none.");
        }
        if (existing != null && existing.notNull() && indexed && existing.hasDefault()) {
            return Optional.empty();
        }
        if (!Text.fits(name)) {
            return findings.refuse(
                    Code.NAME_TAKEN,
                    label,
                    "The public ID's name " + name + " is longer than 63 bytes.",
                    "Choose a shorter one.");
        }
        if (table.partition()
                || schema.usesInheritance(table)
                || schema.family(table).stream()
                        .anyMatch(member -> schema.facts(member).partitionedByExpression())) {
            return findings.refuse(
                    Code.UNSUPPORTED_TABLE,
                    table,
                    table
                            + " is split over heirs or by an expression, or is itself a partition, so no index can keep a public ID unique.",
                    "Choose no public ID for it.");
        }
        if (unique.size() > 1) {
            findings.add(
                    Code.PARTITIONED_UNIQUE,
                    label,
                    label + " is unique only together with the partition key of " + table
                            + ", since a unique index must hold that.",
                    "");
        }
        return Optional.of(new PublicIdChange(table, name, existing, source, indexed));
    }

    /** Whether a column is under a unique index of its own, or together with nothing but its table's partition key. */
    public static boolean isIndexed(Schema schema, Table table, String column) {
        Set<String> unique = new HashSet<>(concat(List.of(column), Migration.partitionColumns(schema, table)));
        return schema.indexes(table).stream()
                .filter(index -> index.unique()
                        && index.valid()
                        && !index.deferrable()
                        && index.computed().isEmpty()
                        && !StoredState.isHelperColumn(index.name()))
                .anyMatch(index -> Set.copyOf(index.columns()).equals(unique)
                        || (index.columns().contains(column)
                                && table.uniqueColumns().contains(column)));
    }
}

package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;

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
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns a request into a {@link Migration}. It resolves what it can, and adds a finding for what it cannot. */
public final class Resolver {
    private final Schema schema;
    private final Findings findings;
    private final KeySpace space;
    private final Way way;
    private final NameLookup lookup;
    private final ReferenceResolver references;

    public Resolver(Schema schema, Findings findings, KeySpace space, Way way) {
        this.schema = schema;
        this.findings = findings;
        this.space = space;
        this.way = way;
        this.lookup = new NameLookup(schema, findings);
        this.references = new ReferenceResolver(schema, findings);
    }

    public Migration resolve(Map<Table, TableRequest> named) {
        List<KeyChange> keys = new ArrayList<>();
        List<PublicIdChange> publicIds = new ArrayList<>();
        Migration.Additions more = new Migration.Additions(new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>());
        named.forEach((table, request) -> {
            if (way != Way.ONLINE && (request.has(Option.NEW_KEY) || request.has(Option.NEW_REFERENCES))) {
                findings.add(
                        Code.INVALID_OPTION,
                        table,
                        table + ": prepared or in place, columns keep their names.",
                        "Name no new columns, or use the online mode.");
            }
            if (!lookup.isPlain(table)) {
                return;
            }
            if (way == Way.ONLINE && !request.audits().isEmpty()) {
                findings.add(
                        Code.NOT_ONLINE,
                        table,
                        table + " has an audit table, whose rows outlive those that they name.",
                        "Use `firnid prepare`.");
            }
            Optional<KeyRecord> record =
                    KeyRecord.of(schema, table).filter(found -> !request.has(Option.PUBLIC_ID_ONLY));
            record.ifPresent(found -> migrated(found, request, keys, more));
            Optional<KeyChange> key = request.has(Option.PUBLIC_ID_ONLY) || record.isPresent()
                    ? Optional.empty()
                    : key(table, request, named);
            key.ifPresent(keys::add);
            Optional<String> name = record.isPresent() && !request.treatsKey() && !request.has(Option.PUBLIC_ID)
                    ? record.get()
                            .fields()
                            .find("public_id")
                            .filter(found -> schema.column(table, found).isPresent())
                    : request.publicIdColumn();
            name.ifPresent(column -> {
                Optional<PublicIdChange> publicId = publicId(table, column, key);
                publicId.ifPresent(publicIds::add);
                more.audits().addAll(AuditTable.of(lookup, table, request, column, publicId.isPresent()));
            });
        });
        Map<Boolean, List<KeyChange>> late =
                references.sharing(keys).stream().collect(Collectors.partitioningBy(key -> key.legacy() != null));
        more.repairs().addAll(requireNonNull(late.get(true)));
        return new Migration(
                schema,
                way,
                named,
                new TimeResolver(schema, findings, requireNonNull(late.get(false))).resolveAll(),
                publicIds,
                more,
                null);
    }

    private void migrated(KeyRecord record, TableRequest request, List<KeyChange> keys, Migration.Additions more) {
        MigratedTable table = new MigratedTable(schema, findings, way, record, request);
        table.requireSame(KeyFormat.of(request, space));
        keys.addAll(record.isOnline() && way == Way.ONLINE ? List.of() : table.repairs());
        UnrelatedColumns disowned = UnrelatedColumns.of(schema, request);
        if (way == Way.IN_PLACE
                && (disowned.addsTo(record.fields())
                        || !references.withdrawn(record, request).isEmpty())) {
            more.disowned().put(record.table(), disowned.plus(record.fields()));
        }
    }

    private Optional<KeyChange> key(Table table, TableRequest request, Map<Table, TableRequest> named) {
        KeyFormat format = KeyFormat.of(request, space);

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
            if (request.declaresReferences()) {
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
                request, key, format, references.to(key, lookup.declared(request), format instanceof WideKeys));
        if (change.keepsKeys() && key.column().isUuid()) {
            return findings.refuse(
                    Code.UNSUPPORTED_KEY,
                    key,
                    key + " is a uuid, which can be neither widened nor kept beside Snowflake keys.",
                    "Name its created-at column instead.");
        }
        boolean wide = change.tableColumns().stream()
                .allMatch(tableColumn -> tableColumn.column().holds(WideKeys.TYPE)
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

    private Optional<PublicIdChange> publicId(Table table, String name, Optional<KeyChange> key) {
        Column source = key.filter(KeyChange::becomesPublicId)
                .map(change -> change.key().column())
                .orElse(null);
        Column existing = schema.column(table, name).map(TableColumn::column).orElse(null);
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
        if (!SqlText.fits(name)) {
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

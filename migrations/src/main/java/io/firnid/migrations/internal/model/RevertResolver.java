package io.firnid.migrations.internal.model;

import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a request into the {@link Migration} that undoes an earlier one. */
public record RevertResolver(Schema schema, Findings findings, Way way, RunOptions options) {
    /** The revert. {@code staysWide} holds the entries of columns that have turned out to hold keys which their old type cannot */
    public Migration resolve(Map<Table, TableRequest> named, Set<String> staysWide) {
        List<KeyChange> keys = new ArrayList<>();
        named.forEach((table, request) -> KeyRecord.of(schema, table)
                .map(record -> restored(record, request))
                .orElseGet(() -> narrowed(table, request))
                .ifPresent(keys::add));
        Set<List<String>> stillHeld = KeyRecord.all(schema).stream()
                .filter(record -> !named.containsKey(record.table()))
                .flatMap(record -> record.references().stream().map(KeyRecord::names))
                .collect(toSet());
        Migration migration = new Migration(schema, way, named, keys, List.of());
        Map<TableColumn, String> types = new HashMap<>();
        for (KeyChange key : keys) {
            for (TableColumn held : key.tableColumns()) {
                // A polymorphic column stays wide while it holds the keys of a table that is not reverted.
                boolean stays =
                        stillHeld.contains(KeyRecord.names(held)) || staysWide.contains(HelperObjects.entry(held));
                migration.holders(held.table()).stream()
                        .filter(column -> column.tableColumn().equals(held))
                        .forEach(column -> types.put(held, stays ? held.column().type() : oldType(column)));
            }
        }
        return migration.reverting(new Migration.Reversal(
                types, keys.stream().flatMap(key -> dropped(key).stream()).toList()));
    }

    private Optional<KeyChange> restored(KeyRecord record, TableRequest request) {
        Table table = record.table();
        Optional<TableColumn> legacy = record.legacyColumn(schema);
        if (record.isOnline()) {
            return findings.refuse(
                    Code.CANNOT_REVERT,
                    table,
                    table + " was migrated online.",
                    "Use rollback, which works until contract.");
        }
        if (narrows(request)) {
            return findings.refuse(
                    Code.DIFFERENT_REQUEST,
                    table,
                    table + " has new keys, and was not only widened.",
                    "Revert it without widen-only.");
        }
        if (!record.keptKeys() && legacy.isEmpty()) {
            return findings.refuse(
                    Code.CANNOT_REVERT,
                    table,
                    table + " has lost its legacy key column, so the old keys are gone.",
                    "Restore a backup.");
        }
        ReferenceResolver finder = new ReferenceResolver(schema, findings);
        List<Reference> references = finder.to(record, request);
        Set<TableColumn> history = new HashSet<>();
        references.stream().filter(Reference::audit).map(Reference::tableColumn).forEach(audit -> {
            history.add(audit);
            history.addAll(finder.followers(audit));
        });
        return Optional.of(new KeyChange(
                request.without(Option.KEEP_KEYS),
                record.key(),
                new OldKeys(record, legacy.orElse(null), sequence(record), history),
                references));
    }

    private @Nullable String sequence(KeyRecord record) {
        StoredFields fields = record.fields();
        Optional<String> recorded =
                fields.find("sequence").filter(name -> fields.find("identity").isEmpty());
        // The sequence that the column still owns may have been renamed since, as Rails does along with a table.
        Optional<Sequence> sequence = recorded.flatMap(name -> schema.sequence(name)
                        .or(() -> schema.sequence(record.key().column().sequence())))
                .filter(Sequence::usable);
        if (recorded.isPresent() && sequence.isEmpty()) {
            findings.add(
                    Code.CANNOT_REVERT,
                    record.key(),
                    record.key() + " drew its keys from the sequence " + recorded.get()
                            + ", which is gone or closed to this role.",
                    "Create it again, or grant SELECT and UPDATE on it.");
        }
        return sequence.map(Sequence::name).orElse(null);
    }

    private boolean narrows(TableRequest request) {
        return request.has(Option.WIDEN_ONLY) && options.is(RunOptions.Flag.NARROW);
    }

    /** A widening leaves no record, so only the user's word tells that there was one. */
    private Optional<KeyChange> narrowed(Table table, TableRequest request) {
        Optional<RuleFinding> lost = KeyRecord.lost(schema, table);
        if (lost.isPresent() || !narrows(request)) {
            findings.add(lost.orElse(Code.NO_OWN_KEY.of(
                    table,
                    table + " has no migrated key of its own, so there is nothing to revert in it.",
                    "If it was only widened, `firnid revert --widen-only` gives it an integer key again.")));
            return Optional.empty();
        }
        NameLookup lookup = new NameLookup(schema, findings);
        ReferenceResolver finder = new ReferenceResolver(schema, findings);
        return lookup.key(table)
                .filter(key -> key.column().isInteger())
                .map(key ->
                        new KeyChange(request, key, WideKeys.NARROWED, finder.to(key, lookup.declared(request), true)))
                .filter(key -> key.tableColumns().stream()
                        .anyMatch(held -> held.column().elementType().equals(WideKeys.TYPE)));
    }

    /** A column that is newer than the migration keeps its type if it can. */
    private String oldType(ColumnChange change) {
        Column column = change.tableColumn().column();
        Optional<OldKeys> first = change.links().stream()
                .flatMap(link -> link.key().restored().stream())
                .findFirst();
        if (first.isEmpty()) {
            Set<TableColumn> narrowed = change.links().stream()
                    .flatMap(link -> link.key().tableColumns().stream())
                    .collect(toSet());
            // One that also refers to a table which stays wide must hold that table's keys.
            return column.elementType().equals(WideKeys.TYPE)
                            && narrowed.containsAll(
                                    new ReferenceResolver(schema, findings).parentsOf(change.tableColumn()))
                    ? WideKeys.NARROWED.columnType() + (column.isArray() ? "[]" : "")
                    : column.type();
        }
        String wanted = change.links().stream()
                .flatMap(link -> link
                        .key()
                        .restored()
                        .flatMap(old -> link.isKey()
                                ? Optional.of(old.record().fields())
                                : old.record().reference(change.tableColumn()))
                        .flatMap(fields -> fields.find("type"))
                        .stream())
                .min(Comparator.comparing(type -> Column.INTEGER_TYPES.getOrDefault(type, Long.MAX_VALUE)))
                .orElse(
                        column.isText()
                                ? column.type()
                                : first.get().areUuids() == column.elementType().equals("uuid")
                                        ? column.baseType()
                                        : first.get().record().fields().text("type") + (column.isArray() ? "[]" : ""));
        return wanted.equals(column.baseType()) && !column.isText() ? column.type() : wanted;
    }

    /** The legacy key and, if that is asked for, the public ID with its copies in audit tables. */
    private List<TableColumn> dropped(KeyChange key) {
        List<TableColumn> columns = new ArrayList<>();
        key.restored().ifPresent(old -> {
            StoredFields fields = old.record().fields();
            Optional.ofNullable(old.legacy())
                    .filter(legacy -> !fields.text("legacy").equals(fields.text("public_id")))
                    .ifPresent(columns::add);
            fields.find("public_id")
                    .flatMap(name -> schema.column(key.table(), name))
                    .filter(publicId -> options.is(RunOptions.Flag.DROP_PUBLIC_IDS) && fields.is("public_id_added"))
                    .ifPresent(publicId -> {
                        columns.add(publicId);
                        key.references().stream()
                                .filter(Reference::audit)
                                .map(Reference::tableColumn)
                                .filter(audit -> audit.name().equals(key.key().name()))
                                .flatMap(audit -> schema.column(audit.table(), publicId.name()).stream())
                                .filter(copy -> AuditTable.isFilled(copy.column()))
                                .forEach(columns::add);
                    });
        });
        return columns;
    }
}

package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves a request for a table that is migrated already. It may add references, and must otherwise ask for what was done. */
record MigratedTable(Schema schema, Findings findings, Way way, KeyRecord record, TableRequest request) {
    void requireSame(KeyFormat format) {
        Table table = record.table();
        if (way == Way.ONLINE && !record.isOnline()) {
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    table,
                    table + " has been migrated in place, so it needs no new key.",
                    "Leave it out, or revert it first.");
        }
        if (format instanceof WideKeys || !request.treatsKey()) {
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
    }

    /** The declared references that the record lacks: those that may hold old keys, and those that can only hold new ones. */
    List<KeyChange> repairs() {
        // An online migration was declared with columns that it has dropped.
        List<Reference> forgotten = new NameLookup(schema, record.isOnline() ? new Findings(way) : findings)
                .declared(request).stream()
                        .filter(reference -> record.references().stream()
                                .filter(known -> new ReferenceResolver(schema, findings)
                                        .find(known)
                                        .isPresent())
                                .noneMatch(
                                        known -> KeyRecord.names(known).equals(KeyRecord.names(reference.tableColumn()))
                                                && known.text("type_value").equals(reference.typeValue())))
                        .toList();
        if (forgotten.isEmpty()) {
            return List.of();
        }
        Optional<TableColumn> legacy = record.legacyColumn(schema);
        TableColumn first = forgotten.get(0).tableColumn();
        if (way != Way.IN_PLACE || (!record.keptKeys() && legacy.isEmpty())) {
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    first,
                    record.table() + " was migrated without the reference " + first
                            + ", which may still hold old keys.",
                    way != Way.IN_PLACE
                            ? "Translate it first: run `firnid migrate --in-place` with only that table and its references."
                            : "Its legacy key has been dropped, so restore that column from a backup first.");
            return List.of();
        }
        Map<Boolean, List<Reference>> mayBeOld = forgotten.stream()
                .collect(Collectors.partitioningBy(reference -> legacy.isPresent()
                        && (ReferenceResolver.fits(legacy.get(), reference.tableColumn())
                                || !ReferenceResolver.fits(record.key(), reference.tableColumn()))));
        TableRequest bare = TableRequest.of(request.table()).in(request.form());
        for (Option orphans : List.of(Option.KEEP_ORPHANS, Option.NULL_ORPHANS)) {
            bare = request.has(orphans) ? bare.with(orphans, "") : bare;
        }
        return Stream.of(
                        repair(bare, legacy.orElse(record.key()), requireNonNull(mayBeOld.get(true))),
                        repair(bare.with(Option.KEEP_KEYS, ""), record.key(), requireNonNull(mayBeOld.get(false))))
                .filter(repair -> !repair.references().isEmpty())
                .toList();
    }

    /** A column that a foreign key ties to the table is right as it is. */
    private KeyChange repair(TableRequest options, TableColumn source, List<Reference> declared) {
        ReferenceResolver quiet = new ReferenceResolver(schema, new Findings(way));
        Set<TableColumn> tied = concat(quiet.to(record.key(), List.of()), quiet.to(source, List.of())).stream()
                .map(Reference::tableColumn)
                .collect(toSet());
        List<Reference> references = new ReferenceResolver(schema, findings)
                        .to(
                                source,
                                declared.stream()
                                        .filter(reference -> !tied.contains(reference.tableColumn()))
                                        .toList())
                        .stream()
                        .filter(reference -> !tied.contains(reference.tableColumn()))
                        .toList();
        return new KeyChange(options, record.key(), KeyFormat.of(record.fields()), references, null, source);
    }
}

package io.firnid.migrations.internal.model;

import static java.util.stream.Collectors.toMap;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Resolves an online run that is under way. Its keys and references are those that it stored, since a release has been
 * written against their new columns and, after the switch, the primary keys no longer tell. A table that has been
 * dropped since is left out.
 */
public record OnlineResolver(Schema schema, Findings findings, RunState state) {
    /** How the fields of a key's record start in the run's state. */
    public static final String RECORD = "record.";

    public Migration resolve(Map<Table, TableRequest> named) {
        Map<String, List<Reference>> references = new HashMap<>();
        for (StoredFields entry : state.entries(RunState.REFERENCE).values()) {
            tableColumn(entry)
                    .ifPresent(tableColumn -> references
                            .computeIfAbsent(entry.text("parent"), absent -> new ArrayList<>())
                            .add(new Reference.Single(tableColumn, entry.is("declared"))));
        }
        List<KeyChange> keys = new ArrayList<>();
        state.entries(RunState.KEY).forEach((name, entry) -> {
            if (entry.table(schema).isEmpty()) {
                gone(entry.text("table"));
            }
            tableColumn(entry).ifPresent(key -> {
                TableRequest request = named.getOrDefault(
                        key.table(), TableRequest.of(key.table().sql()));
                boolean kept = recorded(entry).find("legacy").isEmpty();
                keys.add(new KeyChange(
                        kept && request.time().isEmpty() && !request.has(Option.PUBLIC_ID_ONLY)
                                ? request.with(Option.KEEP_KEYS, "")
                                : request,
                        key,
                        new SnowflakeKeys(state.head().keySpace()),
                        references.getOrDefault(name, List.of())));
            });
        });
        List<PublicIdChange> publicIds = state.entries(RunState.PUBLIC_ID).values().stream()
                .flatMap(entry -> entry
                        .table(schema)
                        .map(table -> new PublicIdChange(
                                table,
                                entry.text("new"),
                                schema.column(table, entry.text("new"))
                                        .filter(found -> !state.swapped() && !state.hasHelperColumns())
                                        .map(TableColumn::column)
                                        .orElse(null),
                                null,
                                false))
                        .stream())
                .toList();
        return new Migration(
                schema,
                Way.ONLINE,
                named,
                state.swapped() || !needsTimes(keys) ? keys : new TimeResolver(schema, findings, keys).resolveAll(),
                publicIds);
    }

    /** Once the rows are numbered, the tables' names will do. Later rows then get keys of the time when they are copied. */
    private boolean needsTimes(List<KeyChange> keys) {
        List<KeyChange> derived = keys.stream().filter(key -> !key.keepsKeys()).toList();
        return derived.stream().anyMatch(key -> !state.isNumbered(schema, key.table()))
                || derived.stream().allMatch(key -> key.request().time().isPresent());
    }

    /** The start of a key's record. */
    public static StoredFields recorded(StoredFields entry) {
        return new StoredFields(entry.values().entrySet().stream()
                .filter(field -> field.getKey().startsWith(RECORD))
                .collect(toMap(field -> field.getKey().substring(RECORD.length()), Map.Entry::getValue)));
    }

    private Optional<TableColumn> tableColumn(StoredFields entry) {
        Optional<TableColumn> tableColumn =
                entry.table(schema).flatMap(table -> schema.column(table, entry.text("old")));
        if (tableColumn.isEmpty() && state.locate(schema, entry).isPresent()) {
            gone(entry.text("table") + "." + entry.text("old"));
        }
        return tableColumn;
    }

    private void gone(String what) {
        findings.add(
                Code.SCHEMA_CHANGED,
                what,
                what + " belongs to the online migration in " + state.sql() + ", but was renamed or dropped.",
                "Put it back until the migration is over, or roll the migration back.");
    }
}

package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.Rebuild;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The outcome of a prepared run: the columns have their new values under their old names, as after a run in place. */
public final class ReplacedColumns implements SwapTarget {
    private final HelperObjects helpers;
    private final Migration migration;
    private final Schema schema;
    private final RunState state;
    private final Acceptance accepted;
    private final List<Index> indexes = new ArrayList<>();
    private final Map<KeyChange, String> checks = new LinkedHashMap<>();

    public ReplacedColumns(HelperObjects helpers, RunOptions options) {
        this.helpers = helpers;
        this.migration = helpers.migration();
        this.schema = helpers.schema();
        this.state = helpers.state();
        this.accepted = options.accepted().plus(state.accepted().choices());
        FreeNames names = new FreeNames(schema);
        migration.publicIds().stream()
                .filter(publicId -> !publicId.indexed())
                .forEach(publicId -> indexes.addAll(
                        Rebuild.uniqueIndex(migration, publicId.table(), publicId.name(), names, indexes.size() + 1L)));
        for (KeyChange key : migration.keys()) {
            key.legacyColumn()
                    .filter(name -> !key.becomesPublicId())
                    .ifPresent(name -> indexes.addAll(
                            Rebuild.uniqueIndex(migration, key.table(), name, names, indexes.size() + 1L)));
            key.timed().ifPresent(format -> checks.put(key, RecordParts.checkName(key, format, names)));
        }
    }

    @Override
    public List<Index> newIndexes() {
        return indexes;
    }

    @Override
    public Map<KeyChange, String> recordChecks() {
        return checks;
    }

    @Override
    public List<String> sources() {
        return migration.keys().stream().flatMap(key -> source(key).stream()).toList();
    }

    private List<String> source(KeyChange key) {
        if (key.timed().isEmpty()) {
            return new KeyMaps(helpers)
                    .restored(key)
                    .map(source -> source.restore(migration))
                    .orElseGet(() -> RestoredSource.resize(migration, key));
        }
        return concat(
                isCopied(key) ? List.<String>of() : List.of(Ddl.dropDefault(key.key())),
                List.of(key.key().alter("SET DEFAULT " + helpers.columnDefault(key))),
                RecordParts.raisedSequence(schema, key).map(Ddl::widen).stream().toList());
    }

    @Override
    public List<String> finish() {
        List<String> sql = new ArrayList<>();
        migration.dropped().forEach(column -> sql.add(column.table().alter("DROP COLUMN " + column.sql())));
        checks.forEach((key, check) -> sql.addAll(record(key, check)));
        helpers.maps()
                .keySet()
                .forEach(key -> sql.add(
                        migration.reverts()
                                ? state.put(
                                        RunState.RENUMBERED, key.table().sql(), StoredFields.of(key.table(), Map.of()))
                                : "DROP TABLE " + helpers.map(key)));
        sql.add(state.note(Map.of("phase", Phase.SWITCH.name())));
        sql.add(AfterSwap.endIfDone(state));
        return sql;
    }

    private List<String> record(KeyChange key, String check) {
        Table table = key.table();
        List<String> sql = new ArrayList<>();
        if (!isCopied(key)) {
            sql.add(RecordParts.addCheck(key, table.sql(), check, key.key().sql(), "NULL", false));
            sql.add(Phases.unvalidated(state, table, check));
        }
        Map<String, Object> fields = RecordParts.revertible(
                migration,
                key,
                RecordParts.definitions(migration, Dependents.of(schema, migration.retyped())),
                accepted);
        fields.put("mode", "prepared");
        indexes.stream()
                .filter(index -> index.table() == table.oid()
                        && key.legacyColumn().equals(index.columns().stream().findFirst()))
                .forEach(index -> fields.put("legacy_index", index.name()));
        sql.add(RecordParts.fromState(helpers, key, check, fields));
        if (key.references().stream()
                .anyMatch(reference -> key.keepsKeys() || key.orphans(reference) == OnMissingKey.KEPT)) {
            sql.add(state.put(RunState.UNCOUNTED, table.sql(), StoredFields.of(table, Map.of())));
        }
        return sql;
    }

    private boolean isCopied(KeyChange key) {
        return migration.rewritten().stream().anyMatch(tree -> tree.contains(key.table()));
    }
}

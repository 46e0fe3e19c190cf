package io.firnid.migrations.internal.plan.online;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.plan.prepared.AfterSwap;
import io.firnid.migrations.internal.plan.prepared.SwapTarget;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.state.RunState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The outcome of an online run's swap: the tables have both kinds of column, and the triggers that keep them in step. */
record AddedColumns(HelperObjects helpers, OnlineTwins twins, RunOptions options) implements SwapTarget {
    @Override
    public List<Index> newIndexes() {
        return twins.all().indexes();
    }

    @Override
    public Map<KeyChange, String> recordChecks() {
        Map<KeyChange, String> checks = new LinkedHashMap<>();
        helpers.migration()
                .keys()
                .forEach(key -> checks.put(key, twins.notNullCheckName(key.table(), helpers.name(key.key()))));
        return checks;
    }

    @Override
    public List<String> sources() {
        return helpers.migration().keys().stream()
                .map(key -> key.table()
                        .alter("ALTER COLUMN " + helpers.sql(key.key()) + " SET DEFAULT " + helpers.columnDefault(key)))
                .toList();
    }

    @Override
    public List<String> finish() {
        Migration migration = helpers.migration();
        RunState state = helpers.state();
        boolean fire = options.is(RunOptions.Flag.FIRE_TRIGGERS) || state.head().is("fire_triggers");
        List<String> sql = new ArrayList<>();
        migration
                .columns()
                .forEach(column ->
                        sql.addAll(Ddl.copyColumnSettings(column.tableColumn(), helpers.name(column.tableColumn()))));
        recordChecks().forEach((key, check) -> sql.add(record(key, check)));
        for (KeyChange key : migration.keys()) {
            if (key.keepsKeys()) {
                sql.addAll(new KeyMaps(helpers).create(key));
                sql.add(KeyMaps.indexNewKeys(helpers.map(key)));
            }
        }
        for (Table table : migration.tables()) {
            TwoWayTriggers triggers = new TwoWayTriggers(helpers, table);
            sql.addAll(concat(triggers.ensure(), triggers.extendUserTriggers()));
            if (fire || migration.needsUpdate(table)) {
                String column = migration.columns(table).stream()
                        .map(change -> helpers.name(change.tableColumn()))
                        .filter(name -> migration.publicId(table).isEmpty())
                        .findFirst()
                        .orElseGet(() -> migration.publicId(table).orElseThrow().name());
                sql.add(AfterSwap.unsent(state, table, column, fire));
            }
        }
        sql.add(state.note(Map.of("swapped", true)));
        return sql;
    }

    private String record(KeyChange key, String check) {
        Table table = key.table();
        RunState state = helpers.state();
        Map<String, Object> fields = new HashMap<>(
                OnlineResolver.recorded(state.entry(RunState.KEY, table.sql())).values());
        fields.putAll(key.timed().orElseThrow().fields());
        fields.putAll(
                RecordParts.accepted(options.accepted().plus(state.accepted().choices())));
        fields.put("mode", "online");
        if (!key.keepsKeys()) {
            fields.put("legacy_index", helpers.fixedName(table, table.name(), "legacy"));
        }
        return RecordParts.fromState(helpers, key, check, fields);
    }
}

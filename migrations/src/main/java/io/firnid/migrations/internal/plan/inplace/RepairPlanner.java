package io.firnid.migrations.internal.plan.inplace;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.plan.Locks;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans what is added to a finished migration: the references that it left out, and what the user has disowned since. */
record RepairPlanner(Migration migration, Rewrite rewrite) {
    void plan() {
        migration.repairs().forEach(this::repair);
        ReferenceResolver references = new ReferenceResolver(migration.schema(), new Findings(migration.way()));
        migration.disowned().forEach((table, disowned) -> {
            KeyRecord record = record(table);
            rewrite.records.add(
                    record.amend(disowned.fields(), List.of(), references.withdrawn(record, migration.request(table))));
        });
    }

    private void repair(KeyChange repair) {
        rewrite.preparation.add(PlanStep.of(
                "Keep the rows of " + repair.table() + " as they are",
                Locks.statement(List.of(repair.table()), "SHARE")));
        if (!repair.keepsKeys()) {
            rewrite.newMap(repair, repair.oldType(), repair.format().columnType(), map(repair), map -> List.of());
        }
        for (Reference reference : repair.references()) {
            Orphans.after(repair, repair.key(), reference).ambiguityCheck().ifPresent(rewrite.verification::add);
        }
        rewrite.records.add(record(repair.table())
                .amend(
                        repair.request().has(Option.KEEP_ORPHANS) ? Map.of("keep_orphans", true) : Map.of(),
                        RecordParts.references(repair),
                        List.of()));
    }

    /** A column may hold new keys already, written since or translated by hand. Those map to themselves. */
    private static String map(KeyChange repair) {
        String held = repair.references().stream()
                .map(reference -> reference.values(repair.oldType()))
                .collect(joining(" UNION ALL "));
        return Stream.of(repair.source(), repair.key())
                .filter(column -> Orphans.typeOf(column).equals(repair.oldType()))
                .map(column -> Template.of(
                                "SELECT <old>::<type> AS old_key, <key>::<new> AS new_key FROM <table> WHERE <old> IN (<held>)")
                        .with("old", column.sql())
                        .with("type", repair.oldType())
                        .with("key", repair.key().sql())
                        .with("new", repair.format().columnType())
                        .with("table", repair.table().sql())
                        .with("held", held)
                        .fill())
                .collect(joining("\nUNION "));
    }

    /** Each value must come to reach the row that the map gives for it. */
    static void digest(Alteration alteration, ColumnChange.Link link, KeyMap map) {
        KeyChange repair = link.key();
        String type = repair.format().columnType();
        boolean kept = link.orphans() == OnMissingKey.KEPT;
        // Text may hold keys of the new type too, which the map does not know.
        if (!link.reference().isText() || type.equals(repair.oldType())) {
            alteration.was.through(
                    link.reference(),
                    new Digest.ValueLookup(map.table(), "old_key", repair.oldType(), "new_key", type),
                    kept);
            alteration.now.through(
                    link.reference(),
                    new Digest.ValueLookup(
                            repair.table().sql(),
                            repair.key().sql(),
                            type,
                            repair.key().sql(),
                            type),
                    kept);
        }
    }

    private KeyRecord record(Table table) {
        return KeyRecord.of(migration.schema(), table).orElseThrow();
    }
}

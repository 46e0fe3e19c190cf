package io.firnid.migrations.internal.plan.inplace;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OldKeys;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;

/** Plans the way back in place. */
record RevertPlanner(Migration migration) {
    PlanDraft.Steps plan(RunOptions options, List<Check> checks) {
        Rewrite rewrite = new Rewrite(migration, options, checks);
        for (KeyChange key : migration.keys()) {
            key.restored()
                    .ifPresentOrElse(
                            old -> key(rewrite, key, old),
                            () -> rewrite.of(key.table()).after.addAll(RestoredSource.resize(migration, key)));
        }
        migration
                .dropped()
                .forEach(column ->
                        rewrite.of(column.table()).before.add(column.table().alter("DROP COLUMN " + column.sql())));
        migration.columns().forEach(column -> column(rewrite, column));
        return rewrite.steps();
    }

    private void key(Rewrite rewrite, KeyChange key, OldKeys old) {
        // The numbering needs no map yet.
        KeyMap map = rewrite.newMap(
                key,
                key.oldType(),
                old.columnType(),
                new RestoredSource(old, "", old.sequence()).numbering(),
                made -> List.of());
        Alteration own = rewrite.of(key.table());
        own.before.add(key.table()
                .alter("DROP CONSTRAINT " + identifier(old.record().constraint()) + ", ALTER COLUMN "
                        + key.key().sql() + " DROP DEFAULT"));
        own.after.addAll(new RestoredSource(old, map.table(), old.sequence()).restore(migration));
        rewrite.records.add(RestoredSource.keepRenumbered(key.table(), map.table()));
    }

    private void column(Rewrite rewrite, ColumnChange column) {
        TableColumn held = column.tableColumn();
        Alteration alteration = rewrite.of(held.table());
        boolean mayStay = column.keepsHistory() && column.isRetyped();
        if (mayStay) {
            alteration.after.add(narrowIfItFits(held, column.type()));
        }
        alteration.translate(migration.schema(), column, mayStay ? held.column().type() : column.type(), rewrite::map);
        for (ColumnChange.Link link : column.translated()) {
            KeyChange key = link.key();
            String oldType = key.format().columnType();
            boolean kept = link.orphans() == OnMissingKey.KEPT;
            alteration.was.through(
                    link.reference(),
                    new Digest.ValueLookup(rewrite.map(key).table(), "old_key", key.oldType(), "new_key", oldType),
                    kept);
            if (link.isKey()) {
                alteration.now.plain("t." + held.sql(), oldType);
            } else {
                alteration.now.through(
                        link.reference(),
                        new Digest.ValueLookup(
                                key.table().sql(),
                                key.key().sql(),
                                oldType,
                                key.key().sql(),
                                oldType),
                        kept);
            }
        }
    }

    /** Only the rows can tell whether the old type is wide enough, and a plan does not read them. */
    private static String narrowIfItFits(TableColumn column, String type) {
        return SqlText.block(Template.of("""
                BEGIN
                  <narrow>;
                EXCEPTION WHEN numeric_value_out_of_range OR string_data_right_truncation THEN
                  RAISE NOTICE USING ERRCODE = '<state>', MESSAGE = <message>;
                END""")
                .with("narrow", column.alter("TYPE " + type + column.column().collation()))
                .with("state", Check.NOTE)
                .with(
                        "message",
                        literal(column + " stays " + column.column().type()
                                + ", because it holds keys of deleted rows that do not fit " + type + "."))
                .fill());
    }
}

package io.firnid.migrations.internal.plan.inplace;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.model.AuditTable;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.KeyFormat;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.RowTimes;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.model.TakenKeys;
import io.firnid.migrations.internal.plan.AuditIds;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.Rebuild;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans the in-place migration. */
public final class InPlacePlanner {
    private final Migration migration;
    private final Schema schema;
    private final Rewrite rewrite;
    private final FreeNames names;
    private final Ddl ddl;
    private final TakenKeys taken;
    private long serial;

    private InPlacePlanner(Migration migration, RunOptions options, List<Check> checks) {
        this.migration = migration;
        this.schema = migration.schema();
        this.rewrite = new Rewrite(migration, options, checks);
        this.names = new FreeNames(schema);
        this.ddl = new Ddl(schema);
        this.taken = new TakenKeys(migration);
    }

    /** The steps, with the checks that the rows must pass under the locks. */
    public static PlanDraft.Steps plan(Migration migration, RunOptions options, List<Check> checks) {
        return migration.reverts()
                ? new RevertPlanner(migration).plan(options, checks)
                : new InPlacePlanner(migration, options, checks)
                        .plan(RecordParts.definitions(migration, migration.dependents()), options.accepted());
    }

    private PlanDraft.Steps plan(String definitions, Acceptance accepted) {
        rewrite.preparation.add(PlanStep.of(
                "Install the firnid schema and record the layout",
                migration.keys().stream()
                        .flatMap(key -> key.timed().stream())
                        .distinct()
                        .flatMap(format -> format.installation().stream())
                        .toList()));
        migration.publicIds().forEach(this::publicId);
        for (KeyChange key : taken.order()) {

            key.timed()
                    .ifPresentOrElse(
                            format -> key(key, format, RecordParts.revertible(migration, key, definitions, accepted)),
                            () -> rewrite.of(key.table()).after.addAll(RestoredSource.resize(migration, key)));
        }
        new RepairPlanner(migration, rewrite).plan();
        migration.columns().forEach(this::column);
        for (AuditTable audit : migration.audits()) {
            AuditIds ids = new AuditIds(schema, audit);
            rewrite.of(audit.table()).after.addAll(ids.add());
            rewrite.additions.add(PlanStep.of("Fill " + audit, ids.fill()));
        }
        return rewrite.steps();
    }

    /** The figures of the key's record are gathered in a temporary table of one row, and checked against the result. */
    private void key(KeyChange key, KeyFormat.Timed format, Map<String, Object> fields) {
        Table table = key.table();
        Alteration own = rewrite.of(table);
        String figures = "pg_temp.firnid_figures_" + ++serial;
        String create = Template.of("CREATE TABLE <table> AS SELECT <highest> AS highest, <drawn> AS drawn, ")
                        .with("table", figures)
                        .with("highest", key.highest())
                        .with("drawn", RecordParts.sequencePosition(schema, key.key()))
                        .fill()
                + " ";
        own.before.add(Ddl.dropDefault(key.key()));
        RecordParts.raisedSequence(schema, key).map(Ddl::widen).ifPresent(own.after::add);
        own.after.add(key.key()
                .alter("SET DEFAULT " + format.columnDefault(schema.server().major())));
        String recorded = "(SELECT to_jsonb(figures) FROM " + figures + " figures)";
        Optional<Numbering> numbering = Numbering.of(key);
        if (numbering.isPresent()) {
            String fingerprint =
                    new Numbering.KeyPair("old_key", key.oldType(), "new_key", format.columnType()).fingerprint();
            rewrite.newMap(
                    key,
                    key.oldType(),
                    format.columnType(),
                    numbering.get().query("true", taken.of(key, rewrite::mapTable)),
                    map -> List.of(create
                            + Template.of(
                                            "count(*) AS rows, <floor> AS floor, <spill>, <fingerprint> AS fingerprint FROM <map>")
                                    .with("floor", format.floor(key.highest()))
                                    .with("spill", RecordParts.spill(format))
                                    .with("fingerprint", fingerprint)
                                    .with("map", map.table())
                                    .fill()));
            legacyKey(key, numbering.get(), fields, figures);
            if (key.becomesPublicId()) {
                // Later rows have a public ID too, so a verification can tell the migrated ones only by their keys.
                recorded += Template.of(
                                " || (SELECT jsonb_build_object('rows', count(*), 'fingerprint', <fingerprint>) FROM <map> WHERE <earlier>)")
                        .with("fingerprint", fingerprint)
                        .with("map", rewrite.map(key).table())
                        .with("earlier", format.derivedBy("new_key", "now()"))
                        .fill();
            }
        } else if (format instanceof SnowflakeKeys keys) {
            rewrite.preparation.add(PlanStep.of(
                    "Note the highest key of " + table, create + keys.floorAboveKept(key.highest()) + " AS floor"));
        }

        String check = RecordParts.checkName(key, format, names);
        own.after.add(RecordParts.addCheck(
                key, table.sql(), check, key.key().sql(), "(SELECT floor FROM " + figures + ")", true));
        rewrite.records.add(KeyRecord.write(table, check, fields, recorded, RecordParts.references(key)));
        rewrite.cleanUp.add("DROP TABLE " + figures);
    }

    private void legacyKey(KeyChange key, Numbering numbering, Map<String, Object> fields, String figures) {
        Table table = key.table();
        String name = key.legacyColumn().orElseThrow();
        String type = key.key().column().baseType();
        Alteration own = rewrite.of(table);
        if (!key.becomesPublicId()) {
            own.before.add(table.alter("ADD COLUMN " + identifier(name) + " " + type));
            own.retype(identifier(name), type, key.key().sql());
            rewrite.newIndexes.addAll(Rebuild.uniqueIndex(migration, table, name, names, ++serial));
        }
        rewrite.newIndexes.stream()
                .filter(index ->
                        index.table() == table.oid() && index.columns().get(0).equals(name))
                .forEach(index -> fields.put("legacy_index", index.name()));
        Optional<String> time = Optional.ofNullable(numbering.times().ownColumn())
                .filter(column -> fields.containsKey("time_column"))
                .flatMap(RowTimes.OwnColumn::instant);
        String audit = Numbering.audit(
                numbering.format(),
                table,
                new Numbering.KeyPair(
                        identifier(name), type, key.key().sql(), key.format().columnType()),
                "true",
                time,
                "(SELECT spill FROM " + figures + ")");
        rewrite.verification.add(new Check(
                Code.VERIFICATION,
                key.key().toString(),
                Template.of("""
                SELECT format('%s: %s', <label>, CASE WHEN audit.fingerprint <> figures.fingerprint
                         THEN 'not every row has the key that it was given.' ELSE 'not every key decodes to the time of its row.' END), ''
                FROM <table> figures, (<audit>) audit
                WHERE audit.fingerprint <> figures.fingerprint OR foreign_keys > 0 OR mistimed > replaced""")
                        .with("label", literal(key.key().toString()))
                        .with("table", figures)
                        .with("audit", audit)
                        .fill()));
        rewrite.notes.add(Template.of("""
                SELECT format('%s: %s verified; keys lie at most %s ms after their rows'' times%s.', <label>, <rows>, spill,
                              '; ' || nullif(replaced, 0) || ' times were clamped or replaced')
                FROM <table>""")
                .with("label", literal(table.label()))
                .with("rows", SqlText.rows("rows"))
                .with("table", figures)
                .fill());
    }

    private void column(ColumnChange column) {
        Alteration alteration = rewrite.of(column.table());
        TableColumn tableColumn = column.tableColumn();
        String own = "t." + tableColumn.sql();
        alteration.translate(schema, column, column.type(), rewrite::map);
        for (ColumnChange.Link link : column.translated()) {
            KeyChange key = link.key();
            if (key.legacy() != null) {
                RepairPlanner.digest(alteration, link, rewrite.map(key));
                continue;
            }
            String legacy = identifier(key.legacyColumn().orElseThrow());
            boolean keep = link.orphans() == OnMissingKey.KEPT
                    || (link.reference().isText() && link.orphans() != OnMissingKey.NULL);
            if (link.reference() instanceof Reference.Single
                    && link.missing() == OnMissingKey.IMPOSSIBLE
                    && !link.reference().isText()) {
                alteration.was.plain(own, key.oldType());
            } else {
                alteration.was.through(
                        link.reference(),
                        new Digest.ValueLookup(
                                key.table().sql(),
                                key.key().sql(),
                                key.oldType(),
                                key.key().sql(),
                                key.oldType()),
                        keep);
            }
            if (link.isKey()) {
                alteration.now.plain("t." + legacy, key.oldType());
            } else {
                alteration.now.through(
                        link.reference(),
                        new Digest.ValueLookup(
                                key.table().sql(), key.key().sql(), key.format().columnType(), legacy, key.oldType()),
                        keep);
            }
        }
    }

    private void publicId(PublicIdChange change) {
        Table table = change.table();
        Alteration own = rewrite.of(table);
        Column existing = change.existing();
        String add = "ADD COLUMN " + change.sql() + " uuid";
        String value = existing == null ? change.value("") : "coalesce(" + change.sql() + ", " + change.value("") + ")";
        boolean logged = migration.needsUpdate(table);
        if (existing == null && change.source() == null && !logged) {
            own.clause(add + " NOT NULL DEFAULT " + PublicIdChange.RANDOM);
        } else {
            List<String> added = existing == null ? List.of(table.alter(add)) : List.of();
            if (existing == null || !existing.notNull()) {
                if (logged) {
                    rewrite.preparation.add(PlanStep.of(
                            "Fill the public IDs of " + table + " by an update, which replication sends",
                            concat(
                                    added,
                                    ddl.withoutTriggers(
                                            table,
                                            "UPDATE " + table.sql() + " SET " + change.sql() + " = " + value + " WHERE "
                                                    + change.sql() + " IS NULL"))));
                } else {
                    own.before.addAll(added);
                    own.retype(change.sql(), existing == null ? "uuid" : existing.type(), value);
                }
                own.after.add(table.alter("ALTER COLUMN " + change.sql() + " SET NOT NULL"));
            }
            if (existing == null || !existing.hasDefault()) {
                own.after.add(table.alter("ALTER COLUMN " + change.sql() + " SET DEFAULT " + PublicIdChange.RANDOM));
            }
        }
        if (!change.indexed()) {
            rewrite.newIndexes.addAll(Rebuild.uniqueIndex(migration, table, change.name(), names, ++serial));
        }
    }
}

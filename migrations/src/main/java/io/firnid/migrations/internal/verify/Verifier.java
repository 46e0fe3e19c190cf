package io.firnid.migrations.internal.verify;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.inspect.Inspector;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyFormat;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.RecordedTime;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.model.Resolver;
import io.firnid.migrations.internal.model.RowTimes;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.report.VerificationResult;
import io.firnid.migrations.internal.rules.ReferenceChecks;
import io.firnid.migrations.internal.rules.Rules;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.Fields;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.survey.UndeclaredReferences;
import io.firnid.migrations.internal.trial.MigratedSchemas;
import io.firnid.migrations.internal.trial.Trial;
import io.firnid.migrations.report.Verification;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Examines migrated tables at any later time, without stopping their writers, against what their migration recorded. */
public final class Verifier {
    private record Audit(long rows, String fingerprint, long foreign, long mistimed) {}

    private final Session session;
    private final Database database;
    private final Schema schema;
    private final Findings findings = new Findings(Way.IN_PLACE);
    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    private final MigratedSchemas past;
    private final UndeclaredReferences undeclared;

    private Verifier(Session session, Schema schema) {
        this.session = session;
        this.database = session.database;
        this.schema = schema;
        this.past = new MigratedSchemas(schema);
        this.undeclared = new UndeclaredReferences(schema);
    }

    public static Verification verify(Session session, List<TableRequest> requests) throws SQLException {
        Verifier verifier = new Verifier(session, session.snapshot(requests));
        return session.reading(() -> verifier.verify(requests));
    }

    private Verification verify(List<TableRequest> requests) throws SQLException {
        Map<Table, TableRequest> named = new LinkedHashMap<>();
        requests.forEach(request ->
                new NameLookup(schema, findings).table(request.table()).ifPresent(table -> named.put(table, request)));
        Rules.requireNamesKept(schema, named.keySet(), findings);
        Set<List<String>> followers = Inspector.followers(schema);
        List<RunState> states = RunState.all(schema);
        Acceptance accepted = session.options.accepted();
        for (Map.Entry<Table, TableRequest> entry : named.entrySet()) {
            Table table = entry.getKey();
            TableRequest request = entry.getValue();
            Optional<KeyRecord> record = KeyRecord.of(schema, table);
            Optional<RunState> run =
                    states.stream().filter(state -> state.names(table)).findFirst();
            if (record.isPresent()) {
                key(record.get(), request, run.isEmpty());
                past.rekeyed(record.get(), request, run.isEmpty());
                accepted = accepted.plus(record.get().accepted().choices())
                        .plus(run.map(state -> state.accepted().choices()).orElse(Set.of()));
            } else if (run.filter(state -> state.way() == Way.PREPARED && !state.reached(Phase.SWITCH))
                    .isPresent()) {
                problems.add(table + " is being prepared, or waits for its cutover. Verify it once that is done.");
            } else if (run.filter(state -> state.way() == Way.ONLINE).isPresent()
                    && !request.has(Option.PUBLIC_ID_ONLY)) {
                problems.add(table + " is being migrated online. Verify it once constrain is done.");
            } else if (request.has(Option.WIDEN_ONLY)) {
                widened(table, request);
            } else if (request.has(Option.PUBLIC_ID_ONLY) || Inspector.follows(schema, table, followers)) {
                request.publicIdColumn().ifPresent(name -> publicId(table, name));
                request.publicIdColumn().ifPresent(name -> past.added(table, name));
            } else {
                problems.add(
                        KeyRecord.lost(schema, table).map(RuleFinding::text).orElse(table + " has not been migrated."));
            }
        }
        for (RunState state : states) {
            if (named.keySet().stream().anyMatch(state::names) && state.swapped()) {
                underWay(state);
            }
        }
        // That a run went ahead despite a holder of old keys does not make them right.
        for (RuleFinding found : concat(
                accepted.apply(Trial.after(database, past)),
                session.options
                        .accepted()
                        .apply(concat(undeclared.after(database), TwinKeys.find(database, schema, named.keySet()))))) {
            (found.blocks() ? problems : notes).add(found.text());
        }
        findings.all().stream().filter(RuleFinding::blocks).forEach(finding -> problems.add(finding.text()));
        return new VerificationResult(
                named.keySet().stream().map(Table::label).toList(),
                problems.stream().distinct().toList(),
                notes);
    }

    /** A run that is not over is planned once more, to see whether its helper objects still match the schema. */
    private void underWay(RunState state) throws SQLException {
        if (state.way() == Way.PREPARED || state.committed() || !state.reached(Phase.CONSTRAIN)) {
            problems.add("The cutover of " + state.summary(schema)
                    + " has committed, but what follows it is not done. Run `firnid " + state.command() + "` again.");
            return;
        }
        List<TableRequest> all = state.entries(RunState.TABLE).keySet().stream()
                .map(TableRequest::of)
                .toList();
        PlanDraft draft = new Driver(schema, all, session.options)
                .plan(Way.ONLINE, state.done().orElseThrow());
        session.options.accepted().plus(state.accepted().choices()).apply(draft.findings()).stream()
                .filter(finding -> finding.blocks() && finding.kind() != Code.PRIVILEGE)
                .forEach(finding -> problems.add(finding.text()));
        draft.steps().stream()
                .filter(step -> !step.routine())
                .findFirst()
                .ifPresent(step -> problems.add("The online migration of " + state.summary(schema)
                        + " no longer matches the schema, and needs the step \"" + step.description()
                        + "\". Run it again through " + state.done().orElseThrow() + "."));
        if (problems.isEmpty()) {
            HelperObjects helpers = new HelperObjects(draft.migration(), state, findings);
            session.examine(ReferenceChecks.of(helpers)).forEach(findings::add);
        }
    }

    private void widened(Table table, TableRequest request) {
        NameLookup lookup = new NameLookup(schema, findings);
        lookup.key(table).ifPresent(key -> {
            List<Reference> references =
                    new References(schema, new Findings(Way.IN_PLACE)).to(key, lookup.declared(request));
            undeclared.widened(key, request, references);
            for (TableColumn tableColumn : concat(
                    List.of(key),
                    references.stream().map(Reference::tableColumn).toList())) {
                requireType(tableColumn, WideKeys.TYPE, table);

                schema.sequence(tableColumn.column().sequence())
                        .filter(Sequence::isNarrow)
                        .ifPresent(sequence ->
                                problems.add(sequence.name() + " still stops at the end of a narrow type."));
            }
            notes.add(
                    table
                            + " has only been widened, which leaves no record. The types of its key and references were examined.");
        });
    }

    private void key(KeyRecord record, TableRequest request, boolean over) throws SQLException {
        TableColumn key = record.key();
        KeyFormat.Timed format = KeyFormat.of(record.fields());
        if (!key.column().baseType().equals(format.columnType())
                || !(key.inPrimaryKey() || (record.isOnline() && key.isUnique()))) {
            problems.add(key + " is no longer a " + format.columnType() + " primary key.");
            return;
        }
        if (!key.column().identity().isEmpty()
                || String.valueOf(key.column().defaultValue()).contains("nextval(")) {
            problems.add(key
                    + " draws from a sequence again, which can count into the range of the new keys and repeat one. Run: "
                    + Ddl.dropDefault(key) + "; "
                    + key.alter("SET DEFAULT "
                            + format.columnDefault(schema.server().major())));
        } else if (!format.isDefault(String.valueOf(key.column().defaultValue()))) {
            notes.add(key + " no longer has Firnid's default, so an insert must bring its key.");
        }
        if (format instanceof SnowflakeKeys keys
                && !keys.space()
                        .layout()
                        .equals(schema.details().layouts().get(keys.space().namespace()))) {
            problems.add(key + " has keys of " + keys
                    + ", which the firnid schema does not record. Restore that schema with the table.");
        }
        record.fields().find("public_id").ifPresent(name -> publicId(key.table(), name));
        if (readable(key.table())) {
            List<Reference> references = new References(schema, findings).to(record, request);
            if (over) {
                undeclared.migrated(record, request, references);
            }
            for (Reference reference : references) {
                requireType(reference.tableColumn(), format.columnType(), key.table());
                if (readable(reference.tableColumn().table())) {
                    orphans(record, reference);
                }
            }
            if (!record.keptKeys()) {
                legacyRows(record, format);
            }
        }
    }

    private void publicId(Table table, String name) {
        if (schema.column(table, name)
                .filter(tableColumn -> tableColumn.column().notNull() && Resolver.isIndexed(schema, table, name))
                .isEmpty()) {
            problems.add(table + "." + name + " is not a NOT NULL column with a unique index, as a public ID must be.");
        }
    }

    private void requireType(TableColumn tableColumn, String type, Table parent) {
        if (!tableColumn.column().holds(type)) {
            problems.add(tableColumn + " is too narrow for the keys of " + parent + ". Change it to " + type + ".");
        }
    }

    private void orphans(KeyRecord record, Reference reference) throws SQLException {
        TableColumn tableColumn = reference.tableColumn();
        Orphans orphans = new Orphans(record.key(), reference);
        long found = database.number("SELECT " + orphans.count());
        long known = record.references().stream()
                .filter(fields -> KeyRecord.names(fields).equals(KeyRecord.names(tableColumn))
                        && fields.text("type_value").equals(reference.typeValue()))
                .mapToLong(fields -> fields.number("orphans"))
                .sum();
        String counted =
                tableColumn + ": " + found + (found == 1 ? " reference reaches" : " references reach") + " no row";
        // Where orphans are a way of life (0 for none, an audit row of a deleted one), only new ones with old keys are
        // wrong.
        if (found > known
                && (record.fields().is("keep_orphans") || reference.audit())
                && (record.keptKeys()
                        || record.key().column().isUuid()
                        || database.number("SELECT count(*) " + orphans.from() + " WHERE orphan > 0 AND orphan < "
                                        + record.fields().number("floor"))
                                <= known)) {
            notes.add(counted + "; the migration kept " + known + ".");
        } else if (found > known) {
            problems.add(counted + " of " + record.table() + "; the migration left " + known + ". "
                    + remedy(record, orphans));
        } else {
            notes.add(tableColumn + ": every reference reaches a row"
                    + (found == 0 ? "." : ", but for " + found + (found == 1 ? " kept orphan." : " kept orphans.")));
        }
    }

    /** A declared column is translated only once, so legacy keys that were written to it since are left to the user. */
    private String remedy(KeyRecord record, Orphans orphans) throws SQLException {
        Optional<TableColumn> legacy = record.legacyColumn(schema)
                .filter(column -> Orphans.typeOf(column).equals(orphans.keyType()));
        long old = legacy.isEmpty()
                ? 0
                : database.number(template(
                        "SELECT count(*) <orphans> WHERE orphan IN (SELECT <legacy> FROM <table>)",
                        orphans.from(),
                        legacy.get().sql(),
                        record.table().sql()));
        return old == 0
                ? "Correct or delete the rows that hold such values."
                : old + (old == 1 ? " is a legacy key" : " are legacy keys")
                        + ". Stop whatever writes those, then run: " + translation(orphans, legacy.orElseThrow());
    }

    private static String translation(Orphans orphans, TableColumn legacy) {
        Reference reference = orphans.reference();
        TableColumn column = reference.tableColumn();
        String held = "r." + column.sql();
        String fresh = "k." + orphans.key().sql();
        String matching = " FROM " + legacy.table().sql() + " k WHERE k." + legacy.sql() + " = ";
        String update = "UPDATE " + column.table().sql() + " r SET " + column.sql() + " = ";
        if (reference instanceof Reference.Array) {
            return update
                    + Reference.Array.each(
                            held, each -> "coalesce((SELECT " + fresh + matching + each + "), " + each + ")")
                    + " WHERE EXISTS (SELECT" + matching + "ANY (" + held + "));";
        }
        return update + fresh + matching + reference.read(held, orphans.keyType())
                + (reference instanceof Reference.Polymorphic ? " AND " + reference.applies("r.") : "")
                + reference.otherKeys().stream()
                        .map(other -> " AND NOT EXISTS (SELECT FROM "
                                + other.table().sql() + " o WHERE o." + other.sql() + " = k." + legacy.sql() + ")")
                        .collect(joining())
                + ";";
    }

    private void legacyRows(KeyRecord record, KeyFormat.Timed format) throws SQLException {
        TableColumn key = record.key();
        Fields fields = record.fields();
        Optional<TableColumn> legacy = record.legacyColumn(schema);
        if (legacy.isEmpty()) {
            notes.add(key.table() + ": the legacy key has been dropped, so old rows cannot be examined or reverted.");
            return;
        }
        // Rows that came while the table was live have old keys too, and every new row has a public ID.
        boolean mixed = fields.find("mode").isPresent() || fields.text("legacy").equals(fields.text("public_id"));
        String rows = mixed
                ? format.predates(
                        key.sql(),
                        "timestamptz " + literal(fields.find("numbered_at").orElse(fields.text("at"))))
                : "true";
        Audit audit = database.list(
                        Numbering.audit(
                                format,
                                key.table(),
                                new Numbering.Pair(
                                        legacy.get().sql(),
                                        legacy.get().column().baseType(),
                                        key.sql(),
                                        format.columnType()),
                                rows,
                                RecordedTime.ownColumn(schema, key.table(), fields)
                                        .flatMap(RowTimes.OwnColumn::instant),
                                String.valueOf(fields.number("spill"))),
                        row -> new Audit(row.getLong(1), row.getString(2), row.getLong(3), row.getLong(4)))
                .get(0);
        long migrated = fields.number("rows");
        boolean intact = fields.text("fingerprint").equals(audit.fingerprint());
        long mistimed = audit.mistimed() - fields.number("replaced");
        String time = fields.text("time_column");
        notes.add(key.table() + ": " + audit.rows() + " of " + migrated + " migrated rows remain; keys lie at most "
                + fields.number("spill") + " ms after their rows' times.");
        if (audit.foreign() > 0) {
            problems.add(
                    key + ": " + audit.foreign() + " rows have a legacy key but not a key that the migration made.");
        } else if (!intact && audit.rows() >= migrated) {
            problems.add(key + ": some keys or legacy keys are not those that the migration left.");
        }
        if (mistimed > 0 && intact) {
            notes.add(key.table() + ": the time of " + mistimed
                    + " rows has been edited since; their keys are unchanged.");
        } else if (mistimed > 0 && audit.rows() < migrated) {
            notes.add(key.table() + ": " + mistimed + " keys do not decode to their row's time. Probably " + time
                    + " was edited; since rows were deleted, a changed key cannot be ruled out.");
        } else if (mistimed > 0) {
            problems.add(key + ": " + mistimed + " keys do not decode to their row's time. Either the keys or " + time
                    + " have changed since the migration.");
        }
    }

    private boolean readable(Table table) {
        boolean readable = schema.facts(table).seesAllRows();
        if (!readable) {
            problems.add(
                    table
                            + " cannot be verified, because this role does not see all its rows. Use a role that may read it and that row security does not restrict.");
        }
        return readable;
    }
}

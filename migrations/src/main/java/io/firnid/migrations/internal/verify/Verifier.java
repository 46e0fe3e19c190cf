package io.firnid.migrations.internal.verify;

import static io.firnid.migrations.internal.sql.SqlText.concat;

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
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.model.Resolver;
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
    private final Session session;
    private final Database database;
    private final Schema schema;
    private final Findings findings = new Findings(Way.IN_PLACE);
    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    private final MigratedSchemas migratedSchemas;
    private final UndeclaredReferences undeclared;

    private Verifier(Session session, Schema schema) {
        this.session = session;
        this.database = session.database;
        this.schema = schema;
        this.migratedSchemas = new MigratedSchemas(schema);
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
                checkKey(record.get(), request, run);
                migratedSchemas.rekeyed(record.get(), request, run.isEmpty());
                accepted = accepted.plus(record.get().accepted().choices())
                        .plus(run.map(state -> state.accepted().choices()).orElse(Set.of()));
            } else if (run.filter(state -> state.way() == Way.PREPARED && !state.reached(Phase.SWITCH))
                    .isPresent()) {
                problems.add(table + " is being prepared, or waits for its cutover. Verify it once that is done.");
            } else if (run.filter(state -> state.way() == Way.ONLINE).isPresent()
                    && !request.has(Option.PUBLIC_ID_ONLY)) {
                problems.add(table + " is being migrated online. Verify it once constrain is done.");
            } else if (request.has(Option.WIDEN_ONLY)) {
                checkWidened(table, request);
            } else if (request.has(Option.PUBLIC_ID_ONLY) || Inspector.follows(schema, table, followers)) {
                request.publicIdColumn().ifPresent(name -> checkPublicId(table, name));
                request.publicIdColumn().ifPresent(name -> migratedSchemas.added(table, name));
            } else {
                problems.add(
                        KeyRecord.lost(schema, table).map(RuleFinding::text).orElse(table + " has not been migrated."));
            }
        }
        for (RunState state : states) {
            if (named.keySet().stream().anyMatch(state::names) && state.swapped()) {
                checkUnfinishedRun(state);
            }
        }
        // A column that still holds old keys is reported even if the run had accepted it.
        for (RuleFinding found : concat(
                accepted.apply(Trial.after(database, migratedSchemas)),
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

    private static boolean lacksItsLastSteps(RunState state) {
        return state.swapped() && (state.way() == Way.PREPARED || state.committed() || !state.reached(Phase.CONSTRAIN));
    }

    /** A run that is not over is planned once more, to see whether its helper objects still match the schema. */
    private void checkUnfinishedRun(RunState state) throws SQLException {
        if (lacksItsLastSteps(state)) {
            problems.add("The cutover of " + state.summary(schema)
                    + " has committed, but what follows it is not done. Run the command that `firnid status` shows.");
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

    private void checkWidened(Table table, TableRequest request) {
        NameLookup lookup = new NameLookup(schema, findings);
        lookup.key(table).ifPresent(key -> {
            List<Reference> references =
                    new ReferenceResolver(schema, new Findings(Way.IN_PLACE)).to(key, lookup.declared(request));
            undeclared.addWidened(key, request, references);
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

    private void checkKey(KeyRecord record, TableRequest request, Optional<RunState> run) throws SQLException {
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
        record.fields().find("public_id").ifPresent(name -> checkPublicId(key.table(), name));
        // Until the last steps are done, the record lacks the counts that the rows are compared with.
        if (run.filter(Verifier::lacksItsLastSteps).isEmpty() && requireReadable(key.table())) {
            List<Reference> references = new ReferenceResolver(schema, findings).to(record, request);
            if (run.isEmpty()) {
                undeclared.addMigrated(record, request, references);
            }
            for (Reference reference : references) {
                requireType(reference.tableColumn(), format.columnType(), key.table());
                if (requireReadable(reference.tableColumn().table())) {
                    new OrphanCheck(database, schema, problems, notes).check(record, reference);
                }
            }
            if (!record.keptKeys()) {
                new MigratedRowsCheck(database, schema, problems, notes).check(record, format);
            }
        }
    }

    private void checkPublicId(Table table, String name) {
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

    private boolean requireReadable(Table table) {
        boolean readable = schema.facts(table).seesAllRows();
        if (!readable) {
            problems.add(
                    table
                            + " cannot be verified, because this role does not see all its rows. Use a role that may read it and that row security does not restrict.");
        }
        return readable;
    }
}

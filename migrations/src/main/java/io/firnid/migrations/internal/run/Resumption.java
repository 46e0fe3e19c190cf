package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;

import io.firnid.ConfigurationException;
import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.ChosenKeySpace;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import io.firnid.migrations.internal.state.StoredOptions;
import io.firnid.migrations.internal.state.StoredRequest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Completes a request from what its unfinished run has stored, so that a table's name is enough. */
public final class Resumption {
    private Resumption() {}

    /** The requests in full. The session gets the run's settings and search path. */
    public static List<TableRequest> of(Session session, List<TableRequest> requests, Way way, Phase goal)
            throws SQLException {
        session.goal = goal;
        if (session.options.is(Flag.AT_STARTUP) || !SchemaReader.hasStoredRun(session.database)) {
            return requests;
        }
        Schema schema = session.snapshot(List.of());
        RunState state = new Driver(schema, requests, session.options)
                .underWay(way)
                .filter(found -> found.reverts() == session.options.is(Flag.REVERT))
                .orElse(null);
        if (state == null) {
            return requests;
        }
        boolean described = requests.stream().anyMatch(TableRequest::treatsKey);
        if (!isTrusted(session.database, schema, state)) {
            if (described || state.entries(RunState.REQUEST).isEmpty()) {
                return requests;
            }
            throw new BlockedException(Code.PRIVILEGE.of(
                    state.name(),
                    "The options in " + state.sql() + " are not used, since its owner has no owner's rights on "
                            + state.summary(schema) + ".",
                    "Give the options yourself, or give that table to their owner."));
        }
        session.options = settings(session.options, state, goal, described);
        return described ? requests : tables(session, schema, state, requests);
    }

    /** What is stored decides what becomes of the tables and may hold SQL, so whoever could write it must have their owner's rights. */
    static boolean isTrusted(Database database, Schema schema, RunState state) throws SQLException {
        return database.holds(
                """
                SELECT NOT EXISTS (SELECT FROM pg_catalog.pg_class s, pg_catalog.pg_class t
                                   WHERE s.oid = ?::oid AND t.oid = ANY (?::oid[]) AND NOT pg_catalog.pg_has_role(s.relowner, t.relowner, 'USAGE'))""",
                schema.exactly(state.schema(), state.name()).orElseThrow().oid(),
                SchemaReader.array(state.named(schema).stream().map(Table::oid).toList()));
    }

    /** The statements that store what a later run needs. A setting that was not given stays as another terminal may have left it. */
    static List<String> store(PlanDraft draft, RunOptions options, Phase goal) {
        RunState state = requireNonNull(draft.state());
        Map<String, Long> settings = StoredOptions.fields(options, isCutover(state, goal));
        List<String> sql = new ArrayList<>(List.of(state.put(RunState.SETTINGS, "", settings)));
        Migration migration = draft.migration();
        if (state.reverts()
                || migration.reverts()
                || migration.named().stream().map(migration::request).anyMatch(TableRequest::treatsKey)) {
            for (Table table : migration.named()) {
                sql.add(state.remove(RunState.REQUEST, table.sql()));
                sql.add(state.put(
                        RunState.REQUEST,
                        table.sql(),
                        StoredRequest.fields(StoredRequest.qualified(draft.schema(), migration.request(table)))));
            }
            sql.add(state.note(
                    Map.of("search_path", join(draft.schema().server().searchPath(), Sql::identifier))));
        }
        return sql;
    }

    private static boolean isCutover(RunState state, Phase goal) {
        return state.way() == Way.PREPARED && goal == Phase.SWITCH;
    }

    /** The flags and the key space say what the run does, so a request that describes its tables gives them itself. */
    private static RunOptions settings(RunOptions given, RunState state, Phase goal, boolean described) {
        StoredFields stored = state.entry(RunState.SETTINGS, "");
        RunOptions options = given.with(given.pace().orElse(StoredOptions.pace(stored, isCutover(state, goal))));
        if (described) {
            return options;
        }
        KeySpace space = given.keySpace().orElse(state.head().keySpace());
        return StoredOptions.withFlags(stored, options).with(ChosenKeySpace.of(space));
    }

    private static List<TableRequest> tables(
            Session session, Schema schema, RunState state, List<TableRequest> requests) throws SQLException {
        List<TableRequest> all = new ArrayList<>(requests.stream()
                .map(request -> StoredRequest.qualified(schema, request))
                .toList());
        // An online run's later phases cannot be taken back, so each of its tables must be named for them.
        if (state.way() == Way.PREPARED || session.goal == null || session.goal.compareTo(Phase.CONSTRAIN) <= 0) {
            state.named(schema).stream()
                    .filter(table -> state.names(table)
                            && all.stream().noneMatch(request -> request.table().equals(table.sql())))
                    .toList()
                    .forEach(table -> all.add(
                            TableRequest.of(table.sql()).in(requests.get(0).form())));
        }
        if (state.swapped()) {
            return all;
        }
        try {
            all.replaceAll(request -> StoredRequest.read(state.entry(RunState.REQUEST, request.table()), request));
        } catch (ConfigurationException e) {
            throw new BlockedException(Code.DIFFERENT_REQUEST.of(
                    state.name(),
                    "The run of " + state.summary(schema) + " was begun with other options. " + e.getMessage(),
                    "Leave the option out, or roll the run back."));
        }
        if (session.options.tenant() == null && state.head().find("search_path").isPresent()) {
            session.usePath(state.head().text("search_path"));
        }
        return all;
    }
}

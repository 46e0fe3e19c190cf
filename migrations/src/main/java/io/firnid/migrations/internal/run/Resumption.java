package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.join;
import static java.util.Objects.requireNonNull;

import io.firnid.ConfigurationException;
import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Refusal;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Setting;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredRequest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Completes a request from what its unfinished run has stored, so that a table's name is enough. */
public final class Resumption {
    /** They say what the run does, so a request that describes its tables gives them itself. */
    private static final List<Setting> CHOICES =
            List.of(Setting.FIRE_TRIGGERS, Setting.DROP_PUBLIC_IDS, Setting.NARROW);

    private static final List<Setting> PACE = List.of(Setting.ROWS_PER_SECOND, Setting.MAX_LAG);

    /** A preparation's would be far too long for its cutover, so each has its own. */
    private static final List<Setting> WAITS =
            List.of(Setting.PATIENCE, Setting.LOCK_TIMEOUT, Setting.ONLINE_LOCK_TIMEOUT);

    private Resumption() {}

    /** The requests in full. The session gets the run's settings and search path. */
    public static List<TableRequest> of(Session session, List<TableRequest> requests, Way way, Phase goal)
            throws SQLException {
        session.goal = goal;
        if (session.options.is(Setting.UNDER_FLYWAY) || !SchemaReader.anyRun(session.database)) {
            return requests;
        }
        Schema schema = session.snapshot(List.of());
        RunState state = new Driver(schema, requests, session.options)
                .underWay(way)
                .filter(found -> found.reverts() == session.options.is(Setting.REVERT))
                .orElse(null);
        if (state == null) {
            return requests;
        }
        boolean described = requests.stream().anyMatch(TableRequest::treatsKey);
        if (!isTrusted(session.database, schema, state)) {
            if (described || state.entries(RunState.REQUEST).isEmpty()) {
                return requests;
            }
            throw new Refusal(Code.PRIVILEGE.of(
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
        Map<String, Long> settings = new HashMap<>();
        for (Setting setting : concat(CHOICES, PACE, WAITS)) {
            Optional.ofNullable(options.chosen().get(setting))
                    .filter(value -> value != 0)
                    .ifPresent(value -> settings.put(field(setting, state, goal), value));
        }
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

    private static String field(Setting setting, RunState state, Phase goal) {
        return (WAITS.contains(setting) && state.way() == Way.PREPARED && goal == Phase.SWITCH ? "CUTOVER_" : "")
                + setting.name();
    }

    private static RunOptions settings(RunOptions given, RunState state, Phase goal, boolean described) {
        RunOptions options = given;
        for (Setting setting : concat(described ? List.<Setting>of() : CHOICES, PACE, WAITS)) {
            long stored = state.entry(RunState.SETTINGS, "").number(field(setting, state, goal));
            if (stored != 0 && !given.is(setting)) {
                options = options.with(setting, stored);
            }
        }
        if (described) {
            return options;
        }
        KeySpace space = given.space();
        KeySpace stored = state.head().keySpace();
        return options.with(new KeySpace(
                (given.is(Setting.LAYOUT) ? space : stored).layout(),
                (given.is(Setting.NAMESPACE) ? space : stored).namespace(),
                (given.is(Setting.DATACENTER) ? space : stored).datacenter()));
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
            throw new Refusal(Code.DIFFERENT_REQUEST.of(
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

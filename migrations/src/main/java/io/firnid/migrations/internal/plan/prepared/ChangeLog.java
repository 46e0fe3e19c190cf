package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableStorage;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The log of the places at which the tables have changed, and the one trigger that writes it. An entry names no column, so
 * no change to a table can make the trigger fail, and a table needs no key.
 *
 * <p>An entry is {@code stuck} if its row could not be copied. One with {@code rows} tells of {@code keys} that came or went.
 */
public record ChangeLog(HelperObjects helpers) {
    private static final String TRIGGER = "firnid_log";
    private static final String IN_STEP = "firnid_in_step";

    public static String name(RunState state) {
        return "firnid_log_" + state.nameSuffix();
    }

    String sql() {
        return identifier(helpers.state().schema()) + "." + name(helpers.state());
    }

    String definition() {
        return sql()
                + " (rel oid, old tid, new tid, stuck boolean NOT NULL DEFAULT false, keys text[], rows bigint, fingerprint numeric)";
    }

    Optional<Table> table() {
        return helpers.schema()
                .exactly(helpers.state().schema(), name(helpers.state()))
                .filter(found -> helpers.state().exists());
    }

    /** The trigger's function names everything in full, since a search path of its own would slow every write. */
    List<String> create() {
        return concat(
                table().isPresent()
                        ? List.<String>of()
                        : concat(
                                List.of(
                                        "CREATE TABLE " + definition(),
                                        "ALTER TABLE " + sql() + " REPLICA IDENTITY FULL"),
                                Phases.ownTable(helpers, sql())),
                ensure(
                        RunState.LOG_FUNCTION,
                        "",
                        "",
                        "RETURNS trigger SECURITY DEFINER",
                        "BEGIN\n  INSERT INTO " + sql()
                                + " VALUES (TG_RELID, OLD.ctid, NEW.ctid);\n  RETURN NULL;\nEND"));
    }

    /** The trigger depends on the log, so that whoever drops that leaves no trigger to fail. */
    List<String> watch(TableCopy copy) {
        Table table = copy.table;
        return concat(
                unwatch(table),
                List.of(
                        "CREATE CONSTRAINT TRIGGER " + TRIGGER + " AFTER INSERT OR UPDATE OR DELETE ON " + table.sql()
                                + " FROM " + sql() + " FOR EACH ROW EXECUTE FUNCTION " + function(RunState.LOG_FUNCTION)
                                + "()",
                        table.alterOnly("ENABLE ALWAYS TRIGGER " + TRIGGER),
                        helpers.state()
                                .putJson(
                                        RunState.COPY,
                                        copy.entry(),
                                        CopyTree.stamp("places", String.valueOf(table.oid())))));
    }

    List<String> unwatch(Table table) {
        return helpers.schema().triggers(table).stream()
                        .anyMatch(trigger -> trigger.name().equals(TRIGGER))
                ? List.of("DROP TRIGGER IF EXISTS " + TRIGGER + " ON " + table.sql())
                : List.of();
    }

    /** The tables that have this run's trigger. */
    List<Table> watched() {
        return helpers.schema().details().triggers().stream()
                .filter(trigger -> trigger.functionName()
                        .equals(RunState.LOG_FUNCTION + helpers.state().nameSuffix()))
                .map(trigger -> helpers.schema().table(trigger.table()))
                .toList();
    }

    /** Installs the function that drains the log, or brings it up to date. */
    List<String> drainFunction(String body) {
        String path = Stream.concat(
                        helpers.schema().server().searchPath().stream()
                                .filter(name -> !name.startsWith("pg_temp"))
                                .map(Sql::identifier),
                        Stream.of("pg_temp"))
                .collect(joining(", "));
        return concat(
                ensure(
                        "firnid_drain_",
                        "firnid_runner boolean, firnid_whole boolean",
                        "boolean, boolean",
                        "RETURNS bigint SET search_path = " + path
                                + " SET timezone = 'UTC' SET row_security = off SET jit = off",
                        body),
                ensure(
                        "firnid_step_sync_",
                        "",
                        "",
                        "RETURNS trigger SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '100ms'",
                        Template.of(Sql.resource(ChangeLog.class, "in-step.sql"))
                                .with("log", sql())
                                .with("drain", function("firnid_drain_"))
                                .fill()));
    }

    /** @param whole whether to look through the key maps for rows that are gone */
    String drain(boolean whole) {
        return "SELECT " + function("firnid_drain_") + "(true, " + whole + ")";
    }

    /** Under a lock that keeps writers out: from its commit on, each writer brings the copies up to date as it commits. */
    List<String> startSyncOnCommit(Duration atMost) {
        return List.of(
                stopSyncOnCommit(),
                drain(false),
                SqlText.dynamic(Template.of(
                                "format('%s(%L, %L)', <create>, pg_current_xact_id(), extract(epoch FROM clock_timestamp()) + <seconds>)")
                        .with(
                                "create",
                                literal("CREATE CONSTRAINT TRIGGER " + IN_STEP + " AFTER INSERT ON " + sql()
                                        + " INITIALLY DEFERRED FOR EACH ROW WHEN (NOT NEW.stuck AND NEW.rows IS NULL) EXECUTE FUNCTION "
                                        + function("firnid_step_sync_")))
                        .with("seconds", atMost.toSeconds())
                        .fill()),
                "ALTER TABLE " + sql() + " ENABLE ALWAYS TRIGGER " + IN_STEP);
    }

    String stopSyncOnCommit() {
        return "DROP TRIGGER IF EXISTS " + IN_STEP + " ON " + sql();
    }

    /** SQL that is true while writers keep the copies up to date, when nobody else may drain without a lock. */
    String syncsOnCommit() {
        return "EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = " + literal(sql()) + "::regclass)";
    }

    /** A query of the tables {@code c} that are not as they were when their copies were made. More conditions may follow it. */
    String stale() {
        return Template.of("""
                SELECT FROM <state> s LEFT JOIN pg_catalog.pg_class c ON c.oid = (s.details ->> 'oid')::oid, LATERAL (SELECT <stamps>) stamps(places, columns)
                WHERE s.kind = <kind> AND (columns IS DISTINCT FROM s.details ->> 'columns' OR places <> s.details ->> 'places')""")
                .with("state", helpers.state().sql())
                .with("stamps", TableStorage.STAMPS)
                .with("kind", literal(RunState.COPY))
                .fill();
    }

    /** A statement that gives a step up, to be planned again, if a condition holds. */
    static String replanIf(String condition, String reason) {
        return SqlText.block(Template.of(
                        "BEGIN\n  IF <condition> THEN\n    RAISE EXCEPTION USING ERRCODE = '<state>', MESSAGE = <reason>;\n  END IF;\nEND")
                .with("condition", condition)
                .with("state", Check.FAILED)
                .with("reason", literal(reason))
                .fill());
    }

    private String function(String stem) {
        return identifier(helpers.state().schema()) + "." + stem
                + helpers.state().nameSuffix();
    }

    private List<String> ensure(String stem, String parameters, String types, String attributes, String body) {
        boolean current = helpers.state().exists()
                && helpers.schema().routines(stem + helpers.state().nameSuffix()).stream()
                        .anyMatch(routine -> routine.source().strip().equals(body.strip()));
        return current
                ? List.of()
                : concat(
                        List.of("CREATE OR REPLACE FUNCTION " + function(stem) + "(" + parameters + ") " + attributes
                                + " LANGUAGE plpgsql AS " + SqlText.quoted(body)),
                        Phases.ownFunction(helpers, function(stem) + "(" + types + ")"));
    }
}

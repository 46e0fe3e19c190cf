package io.firnid.migrations;

import static io.firnid.migrations.BrokenFunctionsTest.ENQUEUE;
import static io.firnid.migrations.BrokenFunctionsTest.SHOP;
import static io.firnid.migrations.BrokenFunctionsTest.TABLES;
import static io.firnid.migrations.BrokenFunctionsTest.messages;
import static io.firnid.migrations.BrokenFunctionsTest.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.trial.Trial;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Plan;
import io.firnid.testkit.PrivateServer;
import io.firnid.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** The trial leaves no trace, and says what it cannot judge. */
class TrialTest {
    @AutoClose
    private final Legacy legacy = new Legacy(TABLES + ENQUEUE);

    @Test
    void itRunsNothingAndNeedsNoLockOnTheTablesThatFunctionsUse() throws Exception {
        legacy.execute("""
                CREATE SEQUENCE tickets;
                CREATE FUNCTION ticket() RETURNS bigint IMMUTABLE LANGUAGE sql AS $$SELECT nextval('tickets')$$;
                CREATE FUNCTION busy() RETURNS void LANGUAGE plpgsql AS $$
                DECLARE n bigint := ticket();
                BEGIN
                  INSERT INTO shop (name) VALUES (ticket()); DELETE FROM item; TRUNCATE queue;
                  PERFORM pg_advisory_lock(7), nextval('tickets') FROM shop FOR UPDATE;
                  CREATE TEMP TABLE drawn AS SELECT nextval('tickets') FROM shop;
                  EXECUTE 'SELECT 1 FROM shop; END; DROP TABLE item; COMMIT';
                END $$""");
        String traces = """
                SELECT string_agg(sequencename || coalesce(last_value, 0), ' ' ORDER BY 1), (SELECT count(*) FROM pg_class),
                       (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory'),
                       (SELECT count(*) FROM item), (SELECT md5(string_agg(setting, '')) FROM pg_settings)
                FROM pg_sequences""";
        String before = legacy.text(traces);
        try (Connection application = legacy.db.connect()) {
            application.setAutoCommit(false);
            new Database(application).execute("LOCK queue; LOCK shop, item IN EXCLUSIVE MODE");
            Plan plan = plan(legacy.connection);
            assertThat(named(plan)).containsExactly("enqueue");
            assertThat(messages(plan, "not-checked")).isEmpty();
        }
        assertThat(legacy.text(traces)).isEqualTo(before);
    }

    @Test
    void anEventTriggerThatKeepsALogNeverHearsOfIt() throws Exception {
        String owner = owner();
        legacy.execute("""
                CREATE TABLE changes (id serial, tag text);
                CREATE FUNCTION log() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public
                  AS 'BEGIN INSERT INTO changes (tag) VALUES (tg_tag); END';
                CREATE EVENT TRIGGER logged ON ddl_command_end EXECUTE FUNCTION log()""");
        assertThat(named(plan(legacy.connection))).containsExactly("enqueue");
        legacy.execute("SET SESSION AUTHORIZATION " + owner);
        assertThat(messages(plan(legacy.connection), "not-checked"))
                .singleElement()
                .asString()
                .contains("public.enqueue()", "event trigger logged");
        assertThat(legacy.db.text("SELECT is_called FROM changes_id_seq")).isEqualTo("f");
    }

    @Test
    void anOrdinaryOwnerNeedsOnlyTheRightToTemporaryTablesAndIsToldIfItLacksThat() {
        String owner = owner();
        legacy.execute("ALTER TABLE item ADD CHECK (shop_id <> 77); SET SESSION AUTHORIZATION " + owner);
        assertThat(online())
                .map(Finding::code)
                .contains("broken-function", "key-literal")
                .doesNotContain("not-checked");

        legacy.db.execute("REVOKE TEMPORARY ON DATABASE " + legacy.db.name() + " FROM PUBLIC");
        assertThatThrownBy(this::online).hasMessageContaining("Grant it TEMPORARY on the database");
    }

    @Test
    void aDryRunOnAStandbySaysWhatItCouldNotTry() throws Exception {
        try (PrivateServer primary = PrivateServer.start()) {
            TestDatabase db = primary.createDatabase();
            db.execute(TABLES + ENQUEUE);
            try (PrivateServer standby = primary.startStandby(Map.of())) {
                PGSimpleDataSource source = db.dataSource();
                source.setPortNumbers(new int[] {standby.port()});
                try (Connection connection = source.getConnection()) {
                    assertThat(messages(Migrator.on(connection).plan(List.of(SHOP)), "not-checked"))
                            .singleElement()
                            .asString()
                            .contains("public.enqueue()", "a primary server");
                }
            }
        }
    }

    @Test
    void whatItCannotReadIsNamedIfItMayConcernTheTables() {
        legacy.execute("""
                CREATE LANGUAGE other HANDLER plpgsql_call_handler;
                CREATE FUNCTION foreign_trigger() RETURNS trigger LANGUAGE other AS 'return None';
                CREATE TRIGGER heard AFTER INSERT ON item FOR EACH ROW EXECUTE FUNCTION foreign_trigger();
                CREATE FUNCTION foreign_apart() RETURNS int LANGUAGE other AS 'return 1';
                CREATE FUNCTION filtered(condition text) RETURNS void LANGUAGE plpgsql
                  AS $$BEGIN EXECUTE 'DELETE FROM shop WHERE ' || condition; END$$;
                CREATE FUNCTION apart(condition text) RETURNS void LANGUAGE plpgsql
                  AS $$BEGIN EXECUTE 'DELETE FROM queue WHERE ' || condition; END$$""");
        assertThat(messages(plan(legacy.connection), "not-checked"))
                .satisfiesExactly(
                        text -> assertThat(text).contains("public.filtered(text)", "line 1 cannot be analysed"),
                        text -> assertThat(text)
                                .endsWith("function public.foreign_trigger(): it is written in other."));
    }

    @Test
    void whatIsLeftWhenTheTimeIsUpIsNamed() throws Exception {
        Database database = new Database(legacy.connection);
        List<TableRequest> requests = List.of(TableRequest.of("shop").with(Option.WIDEN_ONLY, ""));
        var draft =
                new Driver(SchemaReader.read(database, requests, "default"), requests, RunOptions.DEFAULT).inPlace();
        assertThat(Trial.before(database, draft.migration(), null, false, Duration.ZERO))
                .map(RuleFinding::message)
                .containsExactly(
                        "Firnid cannot tell whether the migration breaks the function public.enqueue(): the trial has used up its 0 s.");
    }

    @Test
    void oddNamesOtherSchemasTransitionTablesAndTheSimpleProtocolMakeNoDifference() throws Exception {
        legacy.execute("""
                CREATE SCHEMA "My App"; CREATE TABLE "My App"."Or""der's {x}" ("I:d ?" serial PRIMARY KEY, ":at" timestamptz);
                CREATE TABLE "My App".text ("re f" int); CREATE TABLE "My App".wide (ref bigint);
                CREATE FUNCTION "My App".rows() RETURNS trigger LANGUAGE plpgsql SET search_path = "My App"
                  AS $$BEGIN INSERT INTO text SELECT "I:d ?" FROM "Added" WHERE '{}'::jsonb ? 'a'; RETURN NULL; END$$;
                CREATE FUNCTION "My App".safe() RETURNS trigger LANGUAGE plpgsql
                  AS $$DECLARE t text; BEGIN INSERT INTO wide SELECT o."I:d ?" FROM "My App"."Or""der's {x}" o; RETURN NULL; END$$;
                CREATE TRIGGER a AFTER INSERT ON "My App"."Or""der's {x}" REFERENCING NEW TABLE AS "Added" EXECUTE FUNCTION "My App".rows();
                CREATE TRIGGER b AFTER INSERT ON queue EXECUTE FUNCTION "My App".safe()""");
        PGSimpleDataSource source = legacy.db.dataSource();
        source.setProperty("preferQueryMode", "simple");
        try (Connection connection = source.getConnection()) {
            Plan plan = Migrator.on(connection)
                    .accept("broken-function")
                    .plan(List.of(Rekey.table("My App.Or\"der's {x}").createdAt(":at")));
            assertThat(messages(plan, "broken-function"))
                    .singleElement()
                    .asString()
                    .contains("rows()", "I:d ? into My App.text.re f");
            assertThat(messages(plan, "not-checked")).isEmpty();
        }
    }

    @Test
    void plpgsqlCheckAddsWhatOnlyItCanRead(@TempDir Path folder) throws Exception {
        try (DebianServer server = new DebianServer(folder);
                Connection connection = server.connect()) {
            Database db = new Database(connection);
            db.execute(TABLES + ENQUEUE + """
                    CREATE FUNCTION labelled() RETURNS void LANGUAGE plpgsql AS $$
                    <<outer_block>> DECLARE n int := 0;
                    BEGIN
                      PERFORM helper(id) + outer_block.n FROM public.shop;
                    END $$;
                    CREATE FUNCTION fine() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM FROM item WHERE shop_id = NEW.id; RETURN NEW; END';
                    CREATE TRIGGER fine AFTER INSERT ON shop FOR EACH ROW EXECUTE FUNCTION fine();
                    CREATE SEQUENCE tickets;
                    CREATE FUNCTION ticket() RETURNS bigint IMMUTABLE LANGUAGE sql AS $$SELECT nextval('tickets') FROM pg_am LIMIT 1$$;
                    CREATE FUNCTION folded() RETURNS void LANGUAGE plpgsql AS 'BEGIN PERFORM ticket() FROM shop; END';
                    CREATE FUNCTION broken_already() RETURNS void LANGUAGE plpgsql AS 'BEGIN PERFORM FROM shop; PERFORM nowhere(); END'""");
            Plan without = plan(connection);
            assertThat(named(without)).containsExactly("enqueue");
            assertThat(messages(without, "not-checked"))
                    .singleElement()
                    .asString()
                    .contains("public.labelled()");

            db.execute("CREATE SCHEMA tools; CREATE EXTENSION plpgsql_check SCHEMA tools");
            Plan with = plan(connection);
            assertThat(named(with)).containsExactly("enqueue", "labelled");
            assertThat(messages(with, "broken-function"))
                    .anyMatch(text -> text.contains("line 4 fails, since function helper(bigint)"));
            assertThat(messages(with, "not-checked")).isEmpty();
            assertThat(db.holds("SELECT is_called FROM tickets")).isFalse();
        }
    }

    private String owner() {
        String owner = legacy.db.createRole().getUser();
        legacy.execute(
                "GRANT CREATE ON DATABASE %2$s TO %1$s; GRANT ALL ON SCHEMA public TO %1$s; ALTER TABLE shop OWNER TO %1$s; ALTER TABLE item OWNER TO %1$s"
                        .formatted(owner, legacy.db.name()));
        return owner;
    }

    private List<Finding> online() {
        legacy.db.execute(
                "CREATE OR REPLACE FUNCTION reads() RETURNS void LANGUAGE plpgsql AS 'BEGIN PERFORM shop_id FROM item; END'");
        return legacy.migrator()
                .accept("all")
                .online()
                .plan(List.of(SHOP), Phase.CONTRACT)
                .findings();
    }

    private static Plan plan(Connection connection) {
        return Migrator.on(connection).accept("broken-function", "not-checked").plan(List.of(SHOP));
    }
}

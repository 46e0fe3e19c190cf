package io.firnid.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("thorough")
class TenantsTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void tenants() {
        for (String schema : List.of("public", "t_1", "t_2", "\"t_3 's\"")) {
            database.execute("""
                    CREATE SCHEMA IF NOT EXISTS %1$s; SET search_path = %1$s;
                    CREATE TABLE orders (id serial PRIMARY KEY, at timestamptz DEFAULT '2020-01-01Z');
                    CREATE TABLE lines (order_id integer REFERENCES orders);
                    INSERT INTO orders DEFAULT VALUES; INSERT INTO lines VALUES (1)""".formatted(schema));
        }
    }

    private Run firnid(String arguments) {
        return Run.on(database, arguments.split(" "));
    }

    private List<String> narrow() {
        return database.rows("SELECT DISTINCT table_schema FROM information_schema.columns"
                + " WHERE table_name IN ('orders', 'lines') AND data_type = 'integer' ORDER BY 1");
    }

    @Test
    void everyMatchingSchemaIsPreparedShownCutOverAndVerified() {
        assertThat(firnid("prepare --all --widen-only --each-schema t_*").ok())
                .contains("3 groups in 3 schemas: 3 done");
        assertThat(firnid("status --each-schema t_?").ok())
                .contains("t_1.orders", "t_2.orders", "ready")
                .doesNotContain("t_3");

        firnid("migrate --table t_2.orders").ok();
        assertThat(narrow()).containsExactly("public", "t_1", "t_3 's");
        assertThat(firnid("verify --all --widen-only --each-schema t_*").out())
                .contains("failed", "t_1: ")
                .doesNotContain("t_2");

        firnid("migrate --all --widen-only --each-schema t_*").ok();
        assertThat(narrow()).containsExactly("public");
        firnid("verify --table orders --widen-only --each-schema t_*").ok();
    }

    @Test
    void theSchemasOfCopiesAreNoTenantsAndARollbackLeavesNone() {
        firnid("prepare --table orders --created-at at --each-schema *").ok();
        assertThat(firnid("prepare --table orders --each-schema *").ok()).contains("4 schemas: 4 nothing to do");
        firnid("rollback --all --each-schema *").ok();
        assertThat(database.rows("SELECT nspname FROM pg_namespace WHERE nspname ~ 'copies'"))
                .isEmpty();
    }

    @Test
    void aSpecServesEverySchemaAndSoDoesARevert(@TempDir Path folder) throws Exception {
        database.execute("CREATE TABLE t_1.notes AS SELECT 1 AS about; CREATE TABLE t_2.notes AS SELECT 1 AS about");
        Path spec = Files.writeString(
                folder.resolve("keys.yaml"),
                "tables:\n  orders:\n    created-at: at\n    referenced-by: [notes.about]\n");
        firnid("migrate --each-schema t_? --spec " + spec).ok();
        assertThat(database.number("SELECT legacy_id FROM t_2.notes JOIN t_2.orders ON id = about"))
                .isOne();
        assertThat(firnid("verify --each-schema t_?").ok()).contains("t_1.orders, t_2.orders");

        firnid("revert --all --each-schema t_?").ok();
        assertThat(narrow()).hasSize(4);
    }

    @Test
    void aPatternThatMatchesNothingChangesNothing() {
        assertThat(firnid("migrate --all --widen-only --each-schema t_%").refusal())
                .contains("No schema matches", "* stands for");
        assertThat(narrow()).hasSize(4);
    }

    @Test
    void aSchemaThatLacksTheTableIsNamedAndNoOtherTableTakesItsPlace() {
        database.execute("DROP TABLE t_1.orders, t_1.lines");
        Run run = firnid("migrate --table orders --widen-only --each-schema t_*");
        assertThat(run.refusal()).contains("For t_1:", "public.orders");
        assertThat(run.out()).contains("2 done, 1 failed");
        assertThat(narrow()).containsExactly("public");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAnotherTenantHasBuiltOnATableFollowsIt(boolean prepared) throws Exception {
        database.execute("""
                CREATE SCHEMA t_4; CREATE SCHEMA t_5; CREATE SCHEMA t_6;
                CREATE TABLE t_2.borrowed (order_id integer REFERENCES t_1.orders); INSERT INTO t_2.borrowed VALUES (1);
                CREATE VIEW t_4.seen AS SELECT id FROM t_1.orders;
                CREATE VIEW t_5.seen AS SELECT id FROM t_4.seen;
                CREATE TABLE t_6.guarded (n bigint);
                CREATE POLICY guard ON t_6.guarded USING (n IN (SELECT id FROM t_1.orders))""");
        try (Connection connection = database.connect()) {
            MigrationEngine tenant = requireNonNull(
                    new MigrationEngine(connection, RunOptions.DEFAULT.accepting(List.of("likely-reference")))
                            .eachSchema("t_*")
                            .get("t_1"));
            List<TableRequest> orders = List.of(TableRequest.of("orders").with(Option.COLUMN, "at"));
            if (prepared) {
                tenant.prepare(orders, Progress.NONE);
            }
            tenant.migrate(orders, Progress.NONE);
            assertThat(new Database(connection).text("SHOW search_path")).doesNotContain("t_1");
        }

        assertThat(database.number("SELECT count(*) FROM t_2.borrowed JOIN t_5.seen ON id = order_id WHERE id > 1"))
                .isOne();
        assertThat(database.rows("SELECT policyname FROM pg_policies")).containsExactly("guard");
    }

    @Test
    void aTenantsSnapshotHoldsOnlyTheTenantsThatAreTiedToIt() throws Exception {
        database.execute("CREATE VIEW t_2.seen AS SELECT id FROM t_1.orders");
        try (Connection connection = database.connect()) {
            Schema schema = SchemaReader.read(
                    new Database(connection), List.of(TableRequest.of("t_1.orders")), "default", List.of("t_1"));
            assertThat(schema.parts().tables().stream().map(Table::schema)).containsOnly("t_1", "t_2");
        }
    }

    @Test
    void tenantsThatOnceSharedASequenceNeverGetTheSameKey() {
        database.execute("""
                ALTER TABLE t_2.orders ALTER id SET DEFAULT nextval('t_1.orders_id_seq'); DROP SEQUENCE t_2.orders_id_seq;
                DELETE FROM t_2.lines; UPDATE t_2.orders SET id = DEFAULT""");
        firnid("migrate --table t_2.orders --created-at at --accept likely-reference")
                .ok();
        firnid("migrate --table orders --created-at at --accept likely-reference --each-schema t_?")
                .ok();
        assertThat(database.text("SELECT a.id <> b.id AND a.id > 2 FROM t_1.orders a, t_2.orders b"))
                .isEqualTo("t");
    }

    @Test
    void aSchemaThatMatchesButLacksTheTableIsSearchedForItsKeys() {
        database.execute("CREATE SCHEMA t_s; CREATE TABLE t_s.events AS SELECT 1 AS order_id");
        Run run = firnid("migrate --table orders --created-at at --each-schema t_?");
        assertThat(run.out() + run.err()).contains("t_s.events.order_id");
        assertThat(narrow()).hasSize(4);
    }

    @Test
    void aPartitionOfANarrowTableElsewhereIsNotPassedOver() {
        database.execute("CREATE TABLE public.visits (id serial PRIMARY KEY) PARTITION BY HASH (id);"
                + "CREATE TABLE t_1.visits PARTITION OF public.visits FOR VALUES WITH (MODULUS 1, REMAINDER 0)");
        Run run = firnid("migrate --all --widen-only --each-schema t_1");
        assertThat(run.out() + run.err()).contains("visits, which lies outside the schema");
    }

    @Test
    void aReferenceThatWasPreparedCannotBeDisownedAtTheCutover() {
        database.execute("CREATE TABLE t_1.notes AS SELECT 1 AS about");
        firnid("prepare --table t_1.orders --created-at at --referenced-by t_1.notes.about")
                .ok();
        assertThat(firnid("migrate --table t_1.orders --not-referenced-by t_1.notes.about")
                        .refusal())
                .contains("was declared as a reference");
    }
}

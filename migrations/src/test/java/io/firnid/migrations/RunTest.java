package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Verification;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

class RunTest {
    private static final List<Rekey> ORDERS =
            List.of(Rekey.table("orders").createdAt("at").referencedBy("notes.about"));
    private static final String KEYS = """
            SELECT id, legacy_id, (SELECT array_agg(n ORDER BY n) FROM lines WHERE order_id = id),
                   (SELECT array_agg(n ORDER BY n) FROM notes WHERE about = id) FROM orders ORDER BY id""";

    @AutoClose
    private final Legacy legacy = new Legacy("""
            CREATE TABLE orders (id serial PRIMARY KEY, at timestamptz NOT NULL);
            CREATE TABLE lines (n serial PRIMARY KEY, order_id int REFERENCES orders);
            CREATE TABLE notes (n serial, about int);
            INSERT INTO orders (at) SELECT timestamptz '2020-01-01Z' - g * interval '1 day' FROM generate_series(1, 9) g;
            INSERT INTO lines (order_id) SELECT id FROM orders; INSERT INTO notes (about) SELECT id FROM orders;
            CREATE MATERIALIZED VIEW totals AS SELECT order_id, count(*) FROM lines GROUP BY 1""");

    @Test
    void aRunKilledBeforeAnyStepLeavesTheDatabaseAsItWas() throws Exception {
        Snapshot before = legacy.snapshot();
        int steps = legacy.migrator().plan(ORDERS).steps().size();
        for (int last = 1; last <= steps; last++) {
            int fatal = last;
            try (Connection doomed = legacy.db.connect()) {
                int pid = doomed.unwrap(PGConnection.class).getBackendPID();
                assertThatThrownBy(() -> Migrator.on(doomed).migrate(ORDERS, (number, total, step) -> {
                            if (number == fatal) {
                                legacy.execute("SELECT pg_terminate_backend(" + pid + ", 60000)");
                            }
                        }))
                        .isInstanceOf(MigrationException.class);
            }
            legacy.snapshot().assertSameAs(before);
            assertThat(legacy.text("SELECT to_regnamespace('firnid')")).isEqualTo("null");
        }
        assertThat(legacy.migrator().migrate(ORDERS, Progress.NONE).steps()).hasSize(steps);
    }

    @Test
    void theScriptGivesTheSameResultAsTheRunAndSoDoesTheLookupThroughAnIndex() {
        String script = legacy.migrator().plan(ORDERS).sql();
        legacy.migrator().migrate(ORDERS, Progress.NONE);
        List<String> keys = legacy.rows(KEYS);
        String revert = legacy.migrator().dropPublicIds(true).planRevert(ORDERS).sql();

        legacy.execute(revert);
        legacy.execute(script);
        assertThat(legacy.rows(KEYS)).isEqualTo(keys);
        assertThat(legacy.migrator().plan(ORDERS).nothingToDo()).isTrue();

        legacy.migrator().lookupMemory(0).revert(ORDERS, Progress.NONE);
        legacy.migrator().lookupMemory(0).migrate(ORDERS, Progress.NONE);
        assertThat(legacy.rows(KEYS)).isEqualTo(keys);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INSERT INTO notes (about) VALUES (77)                          | such as 77
            UPDATE orders SET at = '1990-01-01Z'                           | 9 rows before the epoch
            CREATE TABLE late (o int REFERENCES orders)                    | is newer than this plan
            ALTER TABLE orders ADD legacy_id int                           | Plan again
            ALTER TABLE lines ALTER n TYPE bigint                          | Plan again
            COMMENT ON MATERIALIZED VIEW totals IS 'new'                   | has changed since this plan
            CREATE PUBLICATION feed FOR TABLE lines                        | is in the publication feed
            """)
    void theScriptChecksTheDatabaseThatItFinds(String change, String complaint) {
        String script = legacy.migrator().plan(ORDERS).sql();
        legacy.execute(change);
        Snapshot before = legacy.snapshot();

        assertThatThrownBy(() -> legacy.execute(script)).hasMessageContaining(complaint);

        legacy.execute("ROLLBACK");
        legacy.snapshot().assertSameAs(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DELETE FROM notes WHERE n = 1                                               | notes had 9 rows and now has 8
            UPDATE lines l SET order_id = o.order_id FROM lines o WHERE l.n + o.n = 3   | lines: not every reference reaches
            UPDATE notes SET about = 1 WHERE n = 1                                      | notes: not every reference reaches
            UPDATE orders SET at = at - interval '1 ms' WHERE legacy_id = 1             | not every key decodes
            """)
    void verificationInTheRunCatchesDamageAndRollsBack(String damage, String complaint) {
        Snapshot before = legacy.snapshot();
        assertThatThrownBy(() -> legacy.migrator().migrate(ORDERS, (number, total, step) -> {
                    if (step.description().startsWith("Verify")) {
                        legacy.execute(damage);
                    }
                }))
                .isInstanceOf(MigrationException.class)
                .hasMessageContainingAll(complaint, "Nothing was changed");
        legacy.snapshot().assertSameAs(before);
    }

    @Test
    void aLaterVerificationTellsDamageFromOrdinaryWrites() {
        assertThat(legacy.migrator().verify(ORDERS).problems()).containsExactly("orders has not been migrated.");
        legacy.migrator().migrate(ORDERS, Progress.NONE);
        legacy.execute("UPDATE orders SET at = now() WHERE legacy_id = 1; INSERT INTO orders (at) VALUES (now())");
        Verification edited = legacy.migrator().verify(legacy.migrated());
        assertThat(edited.problems()).isEmpty();
        assertThat(edited.notes()).anyMatch(note -> note.contains("has been edited since"));

        legacy.execute(
                "UPDATE notes SET about = 3 WHERE n = 3; UPDATE orders SET legacy_id = 50 WHERE legacy_id = 2; DROP INDEX orders_public_id_key");
        assertThat(String.join("\n", legacy.migrator().verify(ORDERS).problems()))
                .contains(
                        "notes.about: 1 reference reaches no row",
                        "not those that the migration left",
                        "orders.public_id is not");
    }

    @Test
    void aRevertIsRefusedWhereItWouldLoseOrMisdirectSomething() {
        legacy.migrator().migrate(ORDERS, Progress.NONE);
        legacy.execute("""
                CREATE INDEX both_keys ON orders (legacy_id, at); INSERT INTO notes (about) VALUES (firnid.next_id());
                SELECT setval('orders_id_seq', 2147483647); INSERT INTO orders (at) VALUES (now())""");
        assertThatThrownBy(legacy::revert)
                .isInstanceOf(MigrationRefusedException.class)
                .hasMessageContainingAll(
                        "index public.both_keys uses orders.legacy_id",
                        "notes.about: 1 row with an orphan",
                        "past the end of integer");

        legacy.execute(
                "DROP INDEX both_keys; SELECT setval('orders_id_seq', 9); ALTER TABLE notes RENAME about TO subject; ALTER TABLE orders RENAME legacy_id TO was");
        assertThatThrownBy(legacy::revert).hasMessageContaining("public.notes.about to orders is gone");
        legacy.migrator()
                .revert(
                        List.of(Rekey.table("orders")
                                .notReferencedBy("notes.about")
                                .referencedBy("notes.subject")
                                .nullOrphans()),
                        Progress.NONE);
        assertThat(
                        legacy.text(
                                "SELECT count(*) FILTER (WHERE subject = n), count(*) FILTER (WHERE subject IS NULL) FROM notes"))
                .isEqualTo("9|1");
    }

    @Test
    void aRunJoinsTheCallersTransactionAndLeavesItsSettingsAlone() throws Exception {
        String settings = "SELECT name, setting FROM pg_settings";
        legacy.connection.setAutoCommit(false);
        legacy.execute("SET LOCAL lock_timeout = 1234; SET LOCAL timezone = 'Asia/Tokyo'");
        List<String> before = legacy.rows(settings);

        legacy.migrator().migrate(ORDERS, Progress.NONE);
        assertThat(legacy.rows(settings)).containsAll(before);
        legacy.migrator().migrate(List.of(Rekey.table("lines").createdAtOfParent("order_id")), Progress.NONE);
        legacy.connection.rollback();

        assertThat(legacy.migrated()).isEmpty();
    }

    @Test
    void aTableInUseFailsTheRunAfterTheLockTimeout() throws Exception {
        try (Connection reader = legacy.db.connect()) {
            reader.setAutoCommit(false);
            new Database(reader).execute("SELECT FROM lines");
            assertThatThrownBy(() ->
                            legacy.migrator().lockTimeout(Duration.ofMillis(50)).migrate(ORDERS, Progress.NONE))
                    .isInstanceOf(MigrationException.class)
                    .hasMessageContainingAll("while locking", "lines", "more than 50 ms");
        }
    }

    @Test
    void ofTwoRunsAtOnceOneDoesTheWorkAndTheOtherPasses() throws Exception {
        try (Connection second = legacy.db.connect()) {
            CompletableFuture<Plan> other = CompletableFuture.supplyAsync(
                    () -> Migrator.on(second).lockTimeout(Duration.ofMinutes(5)).migrate(ORDERS, Progress.NONE));
            Plan own = legacy.migrator().lockTimeout(Duration.ofMinutes(5)).migrate(ORDERS, Progress.NONE);
            assertThat(own.nothingToDo())
                    .isNotEqualTo(other.get(5, TimeUnit.MINUTES).nothingToDo());
        }
    }
}

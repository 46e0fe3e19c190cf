package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.firnid.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrepareTest {
    private static final String REKEY = " --table orders --created-at created_at";
    private static final String WIDEN = " --table orders --widen-only";

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void legacy() {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, created_at timestamptz DEFAULT now());
                CREATE TABLE lines (order_id integer REFERENCES orders);
                INSERT INTO orders (created_at) VALUES ('2021-06-01Z'), ('2020-01-01Z');
                INSERT INTO lines VALUES (1), (2), (2)""");
    }

    private Run firnid(String arguments) {
        return Run.on(database, arguments.split(" "));
    }

    private List<String> columns() {
        return database.rows(
                "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = 'public' ORDER BY 1");
    }

    @Test
    void migrateCutsOverWhatWasPreparedWithTheRowsWrittenSince() {
        assertThat(firnid("prepare --rows-per-second 1000" + REKEY).ok()).contains("Plan: prepare", "firnid migrate");
        assertThat(firnid("status").ok()).containsPattern("orders .*5 of 5 .*prepare");
        database.execute("INSERT INTO orders DEFAULT VALUES; INSERT INTO lines VALUES (3)");

        assertThat(firnid("migrate --dry-run" + REKEY).ok()).contains("Plan: cutover");
        assertThat(firnid("migrate --patience 5s" + REKEY).ok()).contains("Done", "Plan: cutover");
        assertThat(database.rows("SELECT legacy_id FROM lines JOIN orders ON id = order_id ORDER BY id"))
                .containsExactly("2", "2", "1", "3");
        assertThat(firnid("migrate --patience 5s" + REKEY).ok()).contains("Nothing to do");
        firnid("verify").ok();
    }

    @Test
    void verifyCanBeToldThatADeclaredReferenceWasRenamed() {
        database.execute("CREATE TABLE notes AS SELECT 1 AS order_id");
        firnid("migrate" + REKEY + " --referenced-by notes.order_id").ok();
        database.execute("ALTER TABLE notes RENAME TO remarks");
        assertThat(firnid("verify").status()).isEqualTo(Firnid.FAILED);
        assertThat(firnid("verify --table orders --not-referenced-by notes.order_id --referenced-by remarks.order_id")
                        .ok())
                .contains("remarks.order_id");
    }

    @Test
    void aRevertsChoiceForOrphansOverrulesTheSpecFiles(@TempDir Path folder) throws Exception {
        database.execute("CREATE TABLE notes AS SELECT 1 AS about_id, 'Order' AS kind");
        Path spec = Files.writeString(folder.resolve("keys.yaml"), """
                tables:
                  orders:
                    created-at: created_at
                    keep-orphans: true
                    polymorphic-reference:
                      - notes.about_id:kind = Order
                """);
        firnid("migrate --spec " + spec).ok();
        database.execute("DELETE FROM lines; DELETE FROM orders WHERE legacy_id = 1");
        assertThat(firnid("revert --spec " + spec).refusal()).contains("old type", "null-orphans");
        firnid("revert --null-orphans --spec " + spec).ok();
        assertThat(database.text("SELECT about_id FROM notes")).isEqualTo("null");
    }

    @Test
    void aWideningChangesOnlyTheTypesAndIsVerifiedByName() {
        assertThat(firnid("verify" + WIDEN).status()).isEqualTo(Firnid.FAILED);
        firnid("prepare" + WIDEN).ok();
        firnid("migrate" + WIDEN).ok();
        assertThat(columns()).containsExactly("created_at|timestamp with time zone", "id|bigint", "order_id|bigint");
        assertThat(firnid("verify" + WIDEN).ok()).contains("Verified: orders");
        assertThat(firnid("verify --widen-only").refusal()).contains("--table");
    }

    @Test
    void aDryRunEstimatesDiskAndWalAndARollbackLeavesNothing() {
        List<String> before = columns();
        assertThat(firnid("prepare --dry-run" + REKEY).ok()).contains("Extra disk", "WAL", "Steps");
        JsonObject plan = firnid("prepare --dry-run --json" + REKEY).json().getAsJsonObject();
        assertThat(plan.get("walBytes").getAsLong()).isPositive();
        assertThat(plan.get("way").getAsString()).isEqualTo("prepare");
        assertThat(columns()).isEqualTo(before);

        firnid("prepare" + REKEY).ok();
        assertThat(firnid("rollback --table orders").ok()).contains("Rolled back");
        assertThat(columns()).isEqualTo(before);
    }

    @Test
    void migratePreparesALargeTableUnlessItIsToldToRewriteIt() {
        assertThat(firnid("migrate --dry-run" + WIDEN).ok()).contains("Plan: in place");
        database.execute(
                "ALTER TABLE orders ADD note text; INSERT INTO orders (note) SELECT repeat('x', 1000) FROM generate_series(1, 20000)");
        assertThat(firnid("migrate --dry-run --in-place" + WIDEN).ok()).contains("Plan: in place");
        assertThat(firnid("migrate --dry-run" + WIDEN).ok()).contains("Plan: cutover", "Copy orders");
        assertThat(firnid("migrate --rows-per-second 1000000" + WIDEN).ok()).contains("Plan: cutover", "RECONNECT");
        assertThat(database.text("SELECT count(*), min(pg_typeof(id)::text) FROM orders"))
                .isEqualTo("20002|bigint");
        assertThat(firnid("revert --table orders").ok())
                .contains("firnid revert --widen-only")
                .doesNotContain("already as asked");
    }

    @Test
    void followEndsWithTheCutover() throws Exception {
        firnid("prepare" + REKEY).ok();
        database.execute("INSERT INTO lines SELECT 1 FROM generate_series(1, 2000)");
        String full = firnid("status").ok();
        assertThat(full).containsPattern("(?s)LOG.*prepare +\\d+ kB").contains("none; the last was");
        CompletableFuture<Run> follower = CompletableFuture.supplyAsync(
                () -> firnid("prepare --follow" + REKEY), work -> new Thread(work).start());
        String log = database.text("SELECT tablename FROM pg_tables WHERE tablename ~ '^firnid_log'");
        for (int i = 0; database.number("SELECT count(*) FROM " + log) > 0; i++) {
            assertThat(i).isLessThan(600);
            Thread.sleep(50);
        }
        assertThat(follower).isNotDone();
        // Some looks fall in one of the follower's turns, and some between two.
        for (int look = 0; look < 10; look++) {
            assertThat(firnid("status").ok()).contains("orders: ready", "alive, with the backend");
        }
        firnid("migrate" + REKEY).ok();
        follower.get(1, TimeUnit.MINUTES).ok();
    }

    @Test
    void optionsThatContradictEachOtherChangeNothing() {
        List<String> before = columns();
        for (String option : List.of("--patience 1m", "--rows-per-second 10", "--max-replica-lag 1s", "--online")) {
            assertThat(firnid("migrate --in-place " + option + REKEY).refusal()).contains("--in-place locks");
        }
        assertThat(firnid("migrate --fire-triggers" + REKEY).refusal()).contains("Add --online");
        assertThat(firnid("prepare --print-sql" + REKEY).refusal()).contains("--dry-run");
        assertThat(columns()).isEqualTo(before);
    }

    @Test
    void aPublishedTableWaitsForItsSubscribers() {
        database.execute("CREATE PUBLICATION feed FOR TABLE orders");
        List<String> before = columns();
        assertThat(firnid("prepare" + WIDEN).refusal()).contains("feed", "--subscribers-ready");
        assertThat(firnid("prepare --print-subscriber-sql" + WIDEN).ok()).contains("ALTER TABLE", "orders", "bigint");
        assertThat(columns()).isEqualTo(before);
        firnid("prepare --subscribers-ready" + WIDEN).ok();
        firnid("migrate --subscribers-ready" + WIDEN).ok();
        assertThat(columns()).contains("id|bigint");
    }

    @Test
    void uuidKeysAndAPolymorphicReferenceCanBeTyped() {
        database.execute("CREATE TABLE notes (about_id integer, about_type text);"
                + " INSERT INTO notes VALUES (2, 'Shop::Order'), (2, 'User')");
        firnid(
                        "migrate" + REKEY
                                + " --polymorphic-reference notes.about_id:about_type=Shop::Order --not-referenced-by notes.about_id:about_type=User")
                .ok();
        assertThat(database.rows(
                        "SELECT about_id = (SELECT min(id) FROM orders), about_id = 2 FROM notes ORDER BY about_type"))
                .containsExactly("t|f", "f|t");

        database.execute("CREATE TABLE visits AS SELECT 1 AS id, now() AS at; ALTER TABLE visits ADD PRIMARY KEY (id)");
        firnid("migrate --table visits --created-at at --key-type UUID_v7").ok();
        assertThat(database.text("SELECT id FROM visits")).matches(".{8}-.{4}-7.*");
    }
}

package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.testkit.TestDatabase;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("thorough")
class OnCallTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void legacy() {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, at timestamptz);
                CREATE TABLE lines (order_id integer REFERENCES orders);
                INSERT INTO orders (at) SELECT timestamptz '2020-01-01Z' + n * interval '1 s' FROM generate_series(1, 3000) n;
                INSERT INTO lines VALUES (7)""");
    }

    private Run firnid(String arguments) {
        return Run.on(database, arguments.split(" "));
    }

    private CompletableFuture<Run> start(String arguments) {
        return CompletableFuture.supplyAsync(() -> firnid(arguments), work -> new Thread(work).start());
    }

    /** The first run's status, once a field of it has a text. */
    private JsonObject await(String field, String text) throws InterruptedException {
        for (int i = 0; ; i++) {
            Run status = firnid("status --json");
            for (JsonElement run : status.json().getAsJsonObject().getAsJsonArray("migrations")) {
                if (run.getAsJsonObject().get(field).toString().contains(text)) {
                    return run.getAsJsonObject();
                }
            }
            assertThat(i).as(status.out()).isLessThan(300);
            Thread.sleep(100);
        }
    }

    private static String error(Run run) {
        JsonObject error = run.json().getAsJsonObject().getAsJsonObject("error");
        return run.status() + " " + error.get("kind").getAsString() + " " + error.get("retry");
    }

    @Test
    void aRunIsPausedFromAnotherTerminalAndGoesOnAtAnotherRate() throws Exception {
        CompletableFuture<Run> run = start("prepare --table orders --widen-only --rows-per-second 10");
        await("activity", "Copy orders");
        firnid("pace --pause").ok();

        assertThat(await("state", "paused").get("secondsLeft").isJsonNull()).isTrue();
        assertThat(firnid("status").ok())
                .contains("alive", "firnid pace --continue --table public.orders", "10 rows a second");

        firnid("pace --table orders --continue --rows-per-second none").ok();
        assertThat(run.get(1, TimeUnit.MINUTES).err()).contains("Paused", "Going on");
        assertThat(firnid("status").ok()).contains("ready", "firnid migrate --table public.orders");
        assertThat(firnid("pace").refusal()).contains("--pause");
        assertThat(firnid("pace --table lines --pause").refusal()).contains("No preparation");
    }

    @Test
    void aDeadRunIsTroubleAndResumesByNameWithItsOptionsAndRate() throws Exception {
        database.execute("CREATE TABLE notes AS SELECT 7 AS about");
        CompletableFuture<Run> run =
                start("prepare --json --table orders --created-at-expression at+'1s' --referenced-by notes.about"
                        + " --legacy-key was --namespace shop --layout javascript --rows-per-second 10");
        database.execute("SELECT pg_terminate_backend("
                + await("activity", "Number the rows").get("backendPid") + ")");
        assertThat(error(run.get(1, TimeUnit.MINUTES))).isEqualTo("1 connection true");
        await("state", "dead");
        assertThat(firnid("status").out())
                .contains("Last moved", "the last was process", "firnid prepare --table public.orders");
        assertThat(error(firnid("status --json"))).isEqualTo("1 trouble false");

        for (String other : List.of("--legacy-key old", "--widen-only", "--namespace default", "--without-public-id")) {
            assertThat(firnid("prepare --table orders " + other).refusal()).contains("different-request");
        }
        await("state", "dead");

        run = start("prepare --table orders");
        assertThat(await("state", "running").get("rateLimit").getAsLong()).isEqualTo(10);
        assertThat(run).isNotDone();
        firnid("pace --rows-per-second none").ok();
        run.get(1, TimeUnit.MINUTES).ok();
        firnid("migrate --table orders").ok();
        assertThat(database.text("SELECT was, id < 2 ^ 53 FROM notes JOIN orders ON id = about"))
                .isEqualTo("7|t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE orders SET at = at WHERE id = 1", "LOCK orders IN SHARE MODE"})
    void theRunnerAndStatusSayForWhomARunWaits(String holding) throws Exception {
        try (Connection other = database.connect()) {
            other.setAutoCommit(false);
            long pid = new Database(other).number("SELECT pg_backend_pid()");
            new Database(other).execute(holding);
            CompletableFuture<Run> run = start("prepare --table orders --widen-only --patience 4s");

            assertThat(await("waitsFor", pid + " (idle in transaction, open for")
                            .get("state")
                            .getAsString())
                    .isEqualTo("waiting");
            assertThat(run.get(1, TimeUnit.MINUTES).refusal())
                    .containsPattern("(?s)Waiting.*" + pid + " \\(idle.*firnid: Failed.*" + pid);
            assertThat(await("state", "failed").get("lastError").getAsString()).contains(pid + " (idle");
        }
        firnid("prepare --table orders").ok();
        assertThat(firnid("status").ok()).doesNotContain("Last error");
    }

    @Test
    void aCutoverSaysWhoseSnapshotItWaitsFor() throws Exception {
        firnid("prepare --table orders --widen-only").ok();
        try (Connection other = database.connect()) {
            other.setAutoCommit(false);
            other.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            long pid = new Database(other).number("SELECT pg_backend_pid()");
            CompletableFuture<Run> run = start("migrate --table orders --patience 4s");
            await("waitsFor", pid + " (idle");
            assertThat(run.get(1, TimeUnit.MINUTES).refusal()).containsPattern("Waiting for .*" + pid);
        }
    }

    @Test
    void aRunnerIsStillAliveAfterItsSwap() throws Exception {
        List<Boolean> alive = new ArrayList<>();
        try (Connection connection = database.connect();
                Connection other = database.connect()) {
            Migrator migrator = Migrator.on(connection);
            migrator.prepare(List.of(Rekey.table("orders").widenOnly()), Progress.NONE);
            migrator.migrate(List.of(Rekey.table("orders")), (number, total, step) -> {
                if (step.description().contains("Validate")) {
                    alive.add(Migrator.on(other).status().get(0).running());
                }
            });
        }
        assertThat(alive).containsExactly(true);
    }

    @Test
    void optionsThatAStrangerCouldHaveStoredAreNotUsed() {
        firnid("prepare --table orders --created-at-expression at").ok();
        database.execute("ALTER TABLE firnid_prepare_orders OWNER TO "
                + database.createRole().getUser());
        assertThat(firnid("migrate --table orders").refusal()).contains("are not used");
        firnid("migrate --table orders --created-at-expression at").ok();
    }

    @Test
    void aDryRunEstimatesTheTimeAndHeedsTheRate() {
        database.execute("INSERT INTO orders (at) SELECT now() FROM generate_series(1, 27000); ANALYZE orders");
        assertThat(firnid("prepare --dry-run --table orders --widen-only").ok()).contains("Time: about");
        assertThat(firnid("prepare --dry-run --json --table orders --widen-only --rows-per-second 10")
                        .json()
                        .getAsJsonObject()
                        .get("estimatedSeconds")
                        .getAsDouble())
                .isBetween(3000.0, 3300.0);
    }

    @Test
    void theMapHoldsEachMigratedRowAndAfterARevertEachRenumberedOne() {
        assertThat(firnid("map --table orders").refusal()).contains("has no map");
        assertThat(firnid("map --table order").refusal()).contains("no table order");
        firnid("migrate --table orders --created-at at").ok();
        String newer = database.text("INSERT INTO orders DEFAULT VALUES RETURNING id || ',3001,' || public_id");

        assertThat(firnid("map --table orders").ok().lines())
                .startsWith("old_key,new_key,public_id")
                .hasSize(3001)
                .contains(database.text("SELECT '7,' || id || ',' || public_id FROM orders WHERE legacy_id = 7"));

        firnid("revert --table orders").ok();
        assertThat(firnid("map --table orders").ok().lines()).containsExactly("old_key,new_key,public_id", newer);
    }

    @Test
    void withJsonEveryFailureHasAKind() {
        assertThat(error(firnid("migrate --nonsense --json"))).isEqualTo("2 usage false");
        assertThat(error(firnid("migrate --json --all"))).isEqualTo("1 input false");
        assertThat(error(firnid("migrate --json --table orders"))).isEqualTo("1 refused false");
        assertThat(error(firnid("verify --json --table orders --widen-only"))).isEqualTo("1 trouble false");
        assertThat(error(firnid("status --json --url dbname=" + database.name() + "_absent")))
                .isEqualTo("1 access false");
        assertThat(firnid("status --json --pasword=hunter2").out())
                .contains("usage")
                .doesNotContain("hunter2");
    }

    @Test
    void aServerThatDoesNotAnswerIsWorthARetry() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(error(Run.of(
                            "status",
                            "--json",
                            "--url",
                            "postgres://a@127.0.0.1:" + silent.getLocalPort() + "/b?connect_timeout=1")))
                    .isEqualTo("1 connection true");
        }
    }
}

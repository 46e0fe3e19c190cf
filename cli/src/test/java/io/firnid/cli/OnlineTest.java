package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.firnid.testkit.TestDatabase;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OnlineTest {
    private static final String MIGRATE = "migrate --online --table orders --created-at created_at";

    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void legacy() {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, created_at timestamptz DEFAULT now());
                CREATE TABLE lines (order_id integer REFERENCES orders);
                INSERT INTO orders VALUES (1, '2021-06-01Z'), (2, '2020-01-01Z');
                INSERT INTO lines VALUES (1), (2), (2)""");
    }

    @AfterEach
    void drop() {
        database.close();
    }

    private Run firnid(String arguments) {
        return Run.on(database, arguments.split(" "));
    }

    private List<String> columns() {
        return database.rows(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = 'public' ORDER BY table_name, ordinal_position");
    }

    @Test
    void theDefaultRunEndsAtConstrainAndLaterPhasesNeedOnlyTheTable() {
        Run run = firnid(MIGRATE + " --new-key key --new-reference lines.order_id=order_key --rows-per-second 1000");
        assertThat(run.ok()).contains("Done through constrain");
        assertThat(run.err()).contains("fill: Copy orders", "2 of 5 rows").doesNotContain("\r");
        assertThat(firnid("status").ok()).contains("orders", "constrain", "5 of 5");
        firnid("verify").ok();

        firnid("migrate --online --table orders --through Switch").ok();
        JsonObject status = firnid("status --table public.orders --json")
                .json()
                .getAsJsonObject()
                .getAsJsonArray("migrations")
                .get(0)
                .getAsJsonObject();
        assertThat(status.get("phaseDone").getAsString()).isEqualTo("switch");

        firnid("migrate --online --table orders --through contract").ok();
        assertThat(columns()).containsExactly("order_key", "id", "created_at", "key", "public_id");
        assertThat(database.rows("SELECT id FROM lines JOIN orders ON key = order_key ORDER BY key"))
                .containsExactly("2", "2", "1");
        assertThat(firnid("rollback --table orders").refusal()).contains("past contract");
    }

    @Test
    void aDryRunAndARollbackLeaveTheTablesAsTheyWere() {
        List<String> before = columns();
        assertThat(firnid(MIGRATE + " --dry-run").ok()).contains("snowflake_id takes over from id", "index: Build");
        assertThat(firnid("status").ok()).contains("No online migration");
        firnid(MIGRATE + " --through switch").ok();
        assertThat(firnid("rollback --table orders --drop-public-ids").ok()).contains("Rolled back");
        assertThat(columns()).isEqualTo(before);
        assertThat(firnid("rollback --table orders").ok()).contains("Nothing to do");
    }

    @Test
    void badOptionsAreRefusedAndAForgottenOnlineNeverLocksTheTable() {
        List<String> before = columns();
        assertThat(firnid("migrate --table orders --created-at created_at --through fill")
                        .refusal())
                .contains("Add --online");
        assertThat(firnid("migrate --table orders --created-at created_at --new-key k")
                        .refusal())
                .contains("online mode");
        assertThat(firnid(MIGRATE + " --through swap").refusal()).contains("--through", "switch");
        assertThat(firnid(MIGRATE + " --rows-per-second 0").refusal()).contains("1 or more");
        assertThat(firnid(MIGRATE + " --new-reference lines.order_id").refusal())
                .contains("table.column=new_column");
        assertThat(firnid(MIGRATE + " --print-sql").refusal()).contains("--dry-run");
        assertThat(firnid("status --table order").refusal()).contains("There is no table order");
        assertThat(columns()).isEqualTo(before);
    }

    @Test
    void aTerminalGetsOneBarThatIsRedrawn() {
        StringWriter err = new StringWriter();
        try (ProgressLines ticks = new ProgressLines(
                new Terminal(
                        InputStream.nullInputStream(),
                        new PrintWriter(new StringWriter()),
                        new PrintWriter(err),
                        Map.of(),
                        true),
                true)) {
            ticks.filled(1000, 4000, 10);
            ticks.filled(2000, 4000, 20);
        }
        assertThat(err.toString())
                .isEqualToNormalizingNewlines("\r[#####---------------] 1,000 of 4,000 rows, 10/s, 0:05:00 left\033[K"
                        + "\r[##########----------] 2,000 of 4,000 rows, 20/s, 0:01:40 left\033[K\n");
    }
}

package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("thorough")
class GroupsTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void legacy() {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, at timestamptz DEFAULT '2020-01-01Z');
                CREATE TABLE lines (id serial PRIMARY KEY, order_id integer REFERENCES orders);
                CREATE TABLE visits (id serial PRIMARY KEY, at timestamptz DEFAULT '2020-01-01Z');
                CREATE TABLE wide (id bigserial PRIMARY KEY);
                CREATE TABLE flyway_schema_history (installed_rank integer PRIMARY KEY);
                INSERT INTO orders DEFAULT VALUES; INSERT INTO lines (order_id) VALUES (1);
                INSERT INTO visits (id) VALUES (2000000000)""");
    }

    private Run firnid(String arguments) {
        return Run.on(database, arguments.split(" "));
    }

    private List<String> narrow() {
        return database.rows("SELECT table_name || '.' || column_name FROM information_schema.columns"
                + " WHERE table_schema = 'public' AND data_type = 'integer' AND table_name !~ '^f' ORDER BY 1");
    }

    private static List<String> groups(Run run) {
        return run.json().getAsJsonObject().getAsJsonArray("groups").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(group -> group.get("tables").toString().replace("\"", "") + " "
                        + group.get("outcome").getAsString())
                .toList();
    }

    @Test
    void allWidensEveryNarrowTableAndTheFullestFirst() {
        database.execute("CREATE TABLE tags (wide_id integer REFERENCES wide)");
        assertThat(groups(firnid("migrate --all --widen-only --dry-run --json")))
                .containsExactly(
                        "[public.visits] planned", "[public.lines,public.orders] planned", "[public.wide] planned");
        assertThat(firnid("verify --all --widen-only").status()).isEqualTo(Firnid.FAILED);

        assertThat(firnid("migrate --all --widen-only").ok()).contains("3 groups: 3 done");

        assertThat(narrow()).isEmpty();
        assertThat(database.text("SELECT pg_typeof(max(installed_rank)) FROM flyway_schema_history"))
                .isEqualTo("integer");
        assertThat(firnid("migrate --all --widen-only").ok()).contains("Nothing to do");
        firnid("verify --all --widen-only").ok();
        assertThat(firnid("migrate --all").refusal()).contains("--widen-only");
        assertThat(firnid("migrate --all --widen-only --table orders").refusal())
                .contains("no --table");
    }

    @Test
    void aGroupThatFailsLeavesTheOthersDoneAndTheSameCommandGoesOn() throws Exception {
        firnid("prepare --all --widen-only").ok();
        try (Connection other = database.connect()) {
            other.setAutoCommit(false);
            other.createStatement().execute("LOCK lines IN ACCESS SHARE MODE");
            Run run = firnid("migrate --all --widen-only --patience 300ms --json");

            assertThat(run.refusal()).contains("public.lines, public.orders", "same command");
            assertThat(groups(run)).containsExactly("[public.lines,public.orders] failed", "[public.visits] done");
            assertThat(run.json().getAsJsonObject().get("error").toString()).contains("\"busy\"", "\"retry\":true");
        }
        assertThat(narrow()).containsExactly("lines.id", "lines.order_id", "orders.id");

        firnid("migrate --all --widen-only").ok();
        assertThat(narrow()).isEmpty();
    }

    @Test
    void aWrongNameOrARefusalOfNewKeysChangesNoGroup() {
        List<String> before = narrow();
        assertThat(firnid("migrate --table visits --table nothing --widen-only").refusal())
                .contains("no table nothing");
        database.execute("UPDATE orders SET at = NULL");
        assertThat(firnid("migrate --table visits --table orders --created-at at")
                        .refusal())
                .contains("nothing was changed", "orders");
        assertThat(narrow()).isEqualTo(before);
    }

    @Test
    void tablesThatShareASequenceGetNewKeysTogether() {
        database.execute(
                "ALTER TABLE visits ALTER id SET DEFAULT nextval('orders_id_seq'), ALTER id TYPE integer; DROP SEQUENCE visits_id_seq");
        assertThat(groups(firnid("migrate --table visits --table orders --widen-only --dry-run --json")))
                .hasSize(2);
        assertThat(groups(firnid("migrate --table visits --table orders --created-at at --json")))
                .containsExactly("[visits,orders] done");
        assertThat(database.number("SELECT count(*) FROM orders JOIN visits USING (id)"))
                .isZero();
    }

    @Test
    void anApplicationCutsOverAllThatWasPreparedApartOrNone() throws Exception {
        List<TableRequest> tables = List.of(
                TableRequest.of("visits").with(Option.COLUMN, "at"),
                TableRequest.of("orders").with(Option.COLUMN, "at"));
        firnid("prepare --table visits --created-at at --table orders --created-at at --without-public-id")
                .ok();
        try (Connection connection = database.connect()) {
            MigrationEngine engine = new MigrationEngine(connection, RunOptions.DEFAULT.with(Flag.AT_STARTUP, true));
            assertThat(engine.status()).hasSize(2);
            assertThatThrownBy(() -> engine.migrate(tables, Progress.NONE)).hasMessageContaining("no new public ID");
            assertThat(narrow()).contains("visits.id");

            engine.migrate(List.of(tables.get(0), tables.get(1).with(Option.NO_PUBLIC_ID, "")), Progress.NONE);
        }
        assertThat(narrow()).containsExactly("lines.id", "orders.legacy_id", "visits.legacy_id");
        firnid("verify").ok();
    }

    @Test
    void aRunThatWasStoredForUnconnectedTablesIsFinishedAsOne() throws Exception {
        try (Connection connection = database.connect()) {
            Migrator.on(connection)
                    .prepare(
                            List.of(
                                    Rekey.table("visits").widenOnly(),
                                    Rekey.table("lines").widenOnly()),
                            Progress.NONE);
        }
        assertThat(groups(firnid("migrate --table visits --table lines --widen-only --json")))
                .containsExactly("[visits,lines] done");
        assertThat(narrow()).containsExactly("lines.order_id", "orders.id");
    }
}

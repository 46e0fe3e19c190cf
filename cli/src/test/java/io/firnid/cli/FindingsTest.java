package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.firnid.testkit.TestDatabase;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FindingsTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Run firnid(String arguments) {
        return Run.on(database, arguments.split(" "));
    }

    @Test
    void findingsWithOneRemedyShareAHeadingAndAreAcceptedApart() {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, at timestamptz);
                INSERT INTO orders (at) VALUES (now());
                CREATE TABLE notes AS SELECT id AS order_id FROM orders;
                CREATE TABLE tags AS SELECT 'Order' AS subject_type, id AS subject_id FROM orders""");
        String migrate = "migrate --table orders --created-at at";
        assertThat(firnid(migrate).refusal())
                .containsOnlyOnce("Blocker")
                .contains("(2): Columns hold keys without a foreign key.")
                .contains("--accept likely-reference", "--accept likely-polymorphic");
        assertThat(firnid(migrate + " --accept likely-reference").refusal()).contains("Blocker likely-polymorphic (1)");
    }

    @Test
    void aBlockerRefusesUntilItIsAcceptedAndIsThenShownBeforeTheFirstStep() {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, at timestamptz);
                CREATE TABLE lines (order_id integer REFERENCES orders CHECK (order_id <> 7));
                INSERT INTO orders (at) VALUES (now())""");
        String migrate = "migrate --table orders --created-at at";
        assertThat(firnid(migrate).refusal()).contains("Blocker key-literal (1)", "--accept key-literal");
        JsonObject finding = firnid(migrate + " --json")
                .json()
                .getAsJsonObject()
                .getAsJsonArray("findings")
                .get(0)
                .getAsJsonObject();
        assertThat(finding.get("severity").getAsString()).isEqualTo("blocker");
        assertThat(firnid(migrate + " --accept key-literal:other").refusal()).contains("Blocker key-literal");
        assertThat(firnid(migrate + " --accept orphans").refusal()).contains("cannot be accepted");

        Run run = Run.on(
                database,
                "migrate",
                "--table",
                "orders",
                "--created-at",
                "at",
                "--accept",
                "key-literal:" + finding.get("subject").getAsString());
        assertThat(run.ok()).contains("Done");
        assertThat(run.err()).containsSubsequence("Going ahead despite key-literal", "[1/");
    }

    @Test
    void aPlanOfTwoHundredTablesOpensWithASummaryAndStaysShort() {
        StringBuilder migrate = new StringBuilder("migrate --dry-run --created-at at");
        StringBuilder schema = new StringBuilder("CREATE TABLE loose ();");
        for (int n = 1; n <= 200; n++) {
            migrate.append(" --table t" + n);
            schema.append("CREATE TABLE t%1$d (id int PRIMARY KEY, at timestamptz); ALTER TABLE loose ADD t%1$d_id int;"
                    .formatted(n));
        }
        database.execute(schema + "ALTER TABLE t200 ADD CHECK (id <> 7)");
        migrate.append(" --accept all");

        String plan = firnid(migrate.toString()).ok();
        assertThat(plan)
                .containsSubsequence(
                        "200 tables", "WAL", "despite key-literal (1)", "likely-reference (200)", "Tables", "188 more")
                .contains(IntStream.rangeClosed(1, 200)
                        .mapToObj(n -> "loose.t" + n + "_id")
                        .toList());
        assertThat(plan.lines()).hasSizeLessThan(150);
        assertThat(firnid(migrate + " --verbose").ok())
                .contains("t1, 0 rows", "t200, 0 rows")
                .doesNotContain("--verbose");
    }

    @Test
    void aTimeThatNoKeyCanHoldIsRefusedInPlainWords() {
        database.execute(
                "CREATE TABLE orders (id serial PRIMARY KEY, at timestamptz); INSERT INTO orders DEFAULT VALUES");
        assertThat(firnid("migrate --table orders --created-at at --fallback-time +999999999-01-01T00:00:00Z")
                        .refusal())
                .contains("fallback")
                .doesNotContain("overflow");
    }
}

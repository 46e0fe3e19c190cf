package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.IdParts;
import io.firnid.Layout;
import io.firnid.testkit.TestDatabase;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrateTest {
    private static final String JOINED = """
            SELECT o.note, l.item, a.what FROM orders o
            JOIN lines l ON l.order_id = o.id LEFT JOIN audit a ON a.subject = o.id ORDER BY 1, 2""";

    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void legacy() {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, note text, created_at timestamp);
                CREATE TABLE lines (id smallserial PRIMARY KEY, order_id integer REFERENCES orders, item text);
                CREATE TABLE audit (subject integer, what text);
                INSERT INTO orders VALUES (1, 'later', '2021-06-01 12:00'), (2, 'earlier', '2020-01-01 12:00');
                INSERT INTO lines VALUES (1, 1, 'tea'), (2, 2, 'cup'), (29491, 2, 'pot');
                INSERT INTO audit VALUES (1, 'paid')""");
    }

    @AfterEach
    void drop() {
        database.close();
    }

    private Run firnid(String arguments) {
        return Run.on(database, arguments.split(" "));
    }

    private void assertUntouched() {
        assertThat(database.rows("SELECT * FROM orders ORDER BY id"))
                .containsExactly("1|later|2021-06-01 12:00:00", "2|earlier|2020-01-01 12:00:00");
    }

    @Test
    void twoTablesMigrateVerifyAndRevert() {
        List<String> joined = database.rows(JOINED);
        String migrate = "migrate --table orders --created-at created_at --referenced-by audit.subject"
                + " --table lines --created-at-of-parent order_id --without-public-id --zone europe/berlin --epoch 2010-01-01";

        Run run = firnid(migrate);
        assertThat(run.ok()).contains("Done", "2 rows", "3 rows");
        assertThat(run.err()).contains("[1/");
        assertThat(database.rows(JOINED)).isEqualTo(joined);
        assertThat(database.rows("SELECT table_name FROM information_schema.columns WHERE column_name = 'public_id'"))
                .containsExactly("orders");
        assertThat(firnid("decode --layout database " + database.text("SELECT id FROM lines WHERE item = 'tea'"))
                        .ok())
                .contains("2021-06-01T10:00:00.000Z");
        assertThat(firnid(migrate).ok()).contains("Nothing to do");
        assertThat(firnid("verify").ok()).contains("Verified", "orders", "lines");

        assertThat(firnid("revert").refusal()).contains("--all");
        firnid("revert --all --drop-public-ids").ok();
        assertUntouched();
        assertThat(database.rows(JOINED)).isEqualTo(joined);
    }

    @Test
    void aDryRunShowsThePlanAndChangesNothing() {
        String dryRun = "migrate --created-at created_at --zone UTC --reference audit.subject --table orders --dry-run";
        assertThat(firnid(dryRun).ok())
                .contains("nothing was changed", "2 rows", "lines.order_id ->", "(declared)", "Locks", "Extra disk");
        assertThat(firnid(dryRun + " --json").json().getAsJsonObject().getAsJsonArray("references"))
                .hasSize(2);
        assertUntouched();
        assertThat(database.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'firnid'"))
                .isZero();
    }

    @Test
    void thePrintedScriptMigratesWhenItIsRun() {
        String script = firnid(
                        "migrate --table orders --created-at created_at --zone UTC --layout datacenters --datacenter 3 --print-sql")
                .ok();
        assertUntouched();
        database.execute(script);
        assertThat(Layout.DATACENTERS.decode(database.number("SELECT min(id) FROM orders")))
                .isEqualTo(new IdParts(Instant.parse("2020-01-01T12:00:00Z"), 3, 31, 0));
    }

    @Test
    void optionsAfterARunOfTablesConcernThemAll() {
        firnid("migrate --table orders --table lines --keep-keys").ok();
        assertThat(
                        database.text(
                                "SELECT pg_typeof(o.id), pg_typeof(l.id), o.id, l.id FROM orders o, lines l WHERE (note, item) = ('later', 'pot')"))
                .isEqualTo("bigint|bigint|1|29491");
    }

    @Test
    void aBrokenReferenceFailsVerification() {
        assertThat(firnid("verify").refusal()).contains("has been migrated");
        firnid("migrate --table orders --created-at created_at --zone UTC --referenced-by audit.subject")
                .ok();
        database.execute("UPDATE audit SET subject = 7");
        Run run = firnid("verify --table orders --json");
        assertThat(run.status()).isEqualTo(Firnid.FAILED);
        assertThat(run.out()).contains("\"passed\": false", "audit");
    }

    @Test
    void inspectShowsTimeColumnsAndHowFullKeysAre() {
        assertThat(firnid("inspect").ok())
                .containsPattern("lines .* id smallint +90.0%")
                .containsPattern("orders .* created_at timestamp")
                .doesNotContain("audit");
        assertThat(firnid("inspect --json").ok()).contains("\"highestKey\": \"29491\"");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--table orders --created-at created_at|zone",
                "--table orders --created-at created_at --zone Mars|Europe/Berlin",
                "--table orders --created-at created_at --zone UTC --epoch 2021-01-01|before the epoch",
                "--table orders --created-at created_at --zone UTC --datacenter 1|datacenter",
                "--table orders --created-at nope|nope",
                "--table nope --keep-keys|nope",
                "--table orders --created-at created_at --keep-keys|contradicts",
                "--table orders --created-at a --created-at b|given twice",
                "--table orders --table lines --keep-keys --referenced-by audit.subject|its own --table",
                "--keep-keys|--table"
            })
    void aRefusalNamesItsCauseAndChangesNothing(String options, String cause) {
        assertThat(firnid("migrate " + options).refusal()).contains(cause);
        assertUntouched();
    }
}

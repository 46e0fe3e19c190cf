package io.firnid.migrations;

import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that drew on one sequence, as those of a TABLE_PER_CLASS hierarchy do. */
@Tag("thorough")
class SharedSequenceTest {
    private static final Rekey CARD = Rekey.table("card").createdAt("at");
    private static final Rekey WIRE = Rekey.table("wire").createdAt("at");
    private static final String TWINS = "SELECT count(*) FROM card JOIN wire USING (id)";
    private static final String REFUNDED =
            "SELECT r.name, p.name FROM refund r LEFT JOIN (SELECT id, name FROM card UNION ALL SELECT id, name FROM wire) p ON p.id = payment_id ORDER BY 1";

    /** Hibernate draws keys itself, so its columns have no default. */
    private static Legacy payments(boolean defaults, int rows) {
        return new Legacy("""
                CREATE SEQUENCE payment_seq;
                CREATE TABLE card (id bigint PRIMARY KEY %1$s, at timestamptz DEFAULT '2024-01-01Z', name text);
                CREATE TABLE wire (LIKE card INCLUDING ALL);
                INSERT INTO card (id, name) SELECT n, 'c' || n FROM generate_series(1, %2$d, 2) n;
                INSERT INTO wire (id, name) SELECT n, 'w' || n FROM generate_series(2, %2$d, 2) n;
                SELECT setval('payment_seq', %2$d)""".formatted(defaults ? "DEFAULT nextval('payment_seq')" : "", rows));
    }

    @ParameterizedTest
    @CsvSource({"IN_PLACE, true", "IN_PLACE, false", "PREPARED, true", "PREPARED, false", "ONLINE, true"})
    void keysStayDistinctInOneRunOrInSeveral(Shops way, boolean defaults) throws Exception {
        // More rows than one millisecond holds.
        try (Legacy together = payments(defaults, 9000);
                Legacy apart = payments(defaults, 9000)) {
            way.migrate(together.migrator(), WIRE, CARD);
            way.migrate(apart.migrator(), CARD);
            way.migrate(apart.migrator(), WIRE);

            String keys =
                    "SELECT count(DISTINCT key), sum(key::numeric * length(name)) FROM (SELECT %1$s, name FROM card UNION ALL SELECT %1$s, name FROM wire) both_tables(key, name)"
                            .formatted(way.column("id"));
            assertThat(together.text(keys)).startsWith("9000|").isEqualTo(apart.text(keys));
        }
    }

    @Test
    void aRunGoesAroundOneThatIsOnlyPrepared() throws Exception {
        try (Legacy legacy = payments(true, 10)) {
            Shops.PREPARED.begin(legacy.migrator(), WIRE);
            legacy.migrate(CARD);
            legacy.migrate(WIRE);
            assertThat(legacy.text(TWINS)).isEqualTo("0");
        }
    }

    @ParameterizedTest
    @CsvSource({"IN_PLACE, true", "IN_PLACE, false", "PREPARED, true"})
    void oneColumnRefersToBoth(Shops way, boolean defaults) throws Exception {
        try (Legacy legacy = payments(defaults, 10)) {
            legacy.execute(
                    "CREATE TABLE refund AS SELECT id AS payment_id, name FROM (TABLE card UNION ALL TABLE wire) p");
            assertThat(legacy.refusal(CARD, WIRE))
                    .singleElement()
                    .asString()
                    .contains("refund.payment_id looks like a reference to card or wire");
            assertThat(legacy.refusal(CARD.referencedBy("refund.payment_id").keepOrphans(), WIRE))
                    .singleElement()
                    .asString()
                    .contains("reference to wire");

            Rekey[] both = {CARD.referencedBy("refund.payment_id"), WIRE.referencedBy("refund.payment_id")};
            way.begin(legacy.migrator(), both);
            legacy.execute("""
                    INSERT INTO refund VALUES (11, 'early'), (12, 'early too');
                    INSERT INTO card VALUES (11, now(), 'early'); INSERT INTO wire VALUES (12, now(), 'early too'), (13, now(), 'late');
                    INSERT INTO refund VALUES (13, 'late')""");
            List<String> before = legacy.rows(REFUNDED);
            way.finish(legacy.migrator(), both);
            assertThat(legacy.rows(REFUNDED)).isEqualTo(before).contains("c1|c1", "w2|w2", "early too|early too");

            legacy.revert();
            assertThat(legacy.rows(REFUNDED)).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"IN_PLACE", "PREPARED"})
    void oneColumnFollowsOneTableAfterTheOther(Shops way) throws Exception {
        try (Legacy legacy = payments(true, 10)) {
            legacy.execute(
                    "CREATE TABLE refund AS SELECT id AS payment_id, name FROM (TABLE card UNION ALL TABLE wire) p");
            List<String> before = legacy.rows(REFUNDED);
            way.migrate(
                    legacy.migrator(), CARD.referencedBy("refund.payment_id").keepOrphans());
            assertThat(refused(() -> legacy.migrate(WIRE))).containsExactly("likely-reference:refund.payment_id");
            way.migrate(legacy.migrator(), WIRE.referencedBy("refund.payment_id"));

            assertThat(legacy.rows(REFUNDED)).isEqualTo(before);
            assertThat(legacy.migrator().verify(legacy.migrated()).problems()).isEmpty();
        }
    }

    @Test
    void aValueThatIsAKeyOfBothIsRefused() throws Exception {
        try (Legacy legacy = payments(false, 10)) {
            legacy.execute("INSERT INTO wire VALUES (1); CREATE TABLE refund AS SELECT 1 AS payment_id");
            assertThat(legacy.refusal(CARD.referencedBy("refund.payment_id"), WIRE.referencedBy("refund.payment_id")))
                    .isNotEmpty()
                    .allMatch(problem -> problem.contains("1 row is a key both of"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void verificationFindsTwinsAndItsRemedyPartsThem(boolean defaults) throws Exception {
        try (Legacy legacy = payments(defaults, 10)) {
            // Out of sight and off its sequence, wire gets the keys that it would get alone.
            legacy.execute(
                    "CREATE SCHEMA away; ALTER TABLE wire SET SCHEMA away; ALTER TABLE away.wire ALTER id DROP DEFAULT");
            legacy.migrate(CARD, Rekey.table("away.wire").createdAt("at"));
            legacy.execute("ALTER TABLE away.wire SET SCHEMA public"
                    + (defaults ? "; ALTER SEQUENCE payment_seq OWNED BY wire.id" : ""));
            assertThat(legacy.text(TWINS)).isEqualTo("5");

            assertThat(legacy.migrator().verify(List.of(CARD)).problems())
                    .singleElement()
                    .asString()
                    .startsWith("card and wire had no key in common, and now have 5.");
            legacy.migrator().revert(List.of(CARD), Progress.NONE);
            legacy.migrate(CARD);
            assertThat(legacy.text(TWINS)).isEqualTo("0");
        }
    }
}

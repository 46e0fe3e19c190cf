package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.uuid.impl.UUIDUtil;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** UUIDv7 keys, as an independent library reads them; and random UUIDs as the old keys. */
class UuidKeysTest {

    private static final Rekey VERSION_7 = SHOP.keyType(KeyType.UUID_V7);

    private static Instant time(String key) {
        UUID uuid = UUID.fromString(key);
        assertThat(List.of(uuid.version(), uuid.variant())).containsExactly(7, 2);
        return Instant.ofEpochMilli(UUIDUtil.extractTimestamp(uuid));
    }

    @ParameterizedTest
    @EnumSource(names = {"IN_PLACE", "PREPARED"})
    void eachKeyHoldsItsRowsMillisecondAndTiesKeepTheirOrder(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("""
                INSERT INTO shop (created_at) SELECT '2024-01-01Z' FROM generate_series(1, 5000);
                UPDATE shop SET created_at = '1970-01-01Z' WHERE id = 9;
                UPDATE shop SET created_at = '1999-12-31 23:59:59.9999Z' WHERE id = 10""")) {
            List<String> joined = way.joined(legacy);
            List<String> order = legacy.rows("SELECT id FROM shop ORDER BY created_at, id");
            way.migrate(legacy.migrator(), VERSION_7);

            assertThat(way.joined(legacy)).isEqualTo(joined);
            assertThat(legacy.rows("SELECT legacy_id FROM shop ORDER BY id")).isEqualTo(order);
            assertThat(legacy.rows("SELECT id FROM shop").stream()
                            .map(UuidKeysTest::time)
                            .distinct())
                    .containsExactlyInAnyOrder(
                            Instant.EPOCH,
                            Instant.parse("1999-12-31T23:59:59.999Z"),
                            Instant.parse("2024-01-01T00:00:00Z"));
            assertThat(legacy.text("SELECT count(DISTINCT right(id::text, 8)) > 5000 FROM shop"))
                    .isEqualTo("t");
            assertThat(legacy.text("SELECT to_regnamespace('firnid')")).isEqualTo("null");

            String now = "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";
            long from = Long.parseLong(legacy.text(now));
            List<String> added =
                    legacy.rows("INSERT INTO shop (name) SELECT 'new' FROM generate_series(1, 50) RETURNING id");
            long to = Long.parseLong(legacy.text(now));
            assertThat(added)
                    .allSatisfy(key -> assertThat(time(key).toEpochMilli()).isBetween(from, to + 1));
            assertThat(legacy.text(
                                    "SELECT column_default FROM information_schema.columns WHERE table_name = 'shop' AND column_name = 'id'")
                            .equals("uuidv7()"))
                    .isEqualTo(legacy.connection.getMetaData().getDatabaseMajorVersion() >= 18);

            legacy.revert();
            assertThat(way.joined(legacy)).isEqualTo(joined);
            assertThat(legacy.text("SELECT max(id) FROM shop")).isEqualTo("5060");
        }
    }

    @ParameterizedTest
    @CsvSource({"IN_PLACE, SNOWFLAKE", "IN_PLACE, UUID_V7", "PREPARED, SNOWFLAKE", "PREPARED, UUID_V7"})
    void aRandomKeyBecomesThePublicId(Shops way, KeyType type) throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE shop (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), created_at timestamptz NOT NULL DEFAULT now(), name text);
                CREATE TABLE item (shop_id uuid REFERENCES shop, code text);
                INSERT INTO shop (name) SELECT 's' || n FROM generate_series(1, 10) n;
                INSERT INTO item SELECT id, name FROM shop""")) {
            way.begin(legacy.migrator(), SHOP.keyType(type));
            legacy.execute("INSERT INTO shop (name) VALUES ('meanwhile')");
            List<String> urls = legacy.rows("SELECT name, id FROM shop");
            way.finish(legacy.migrator(), SHOP.keyType(type));

            assertThat(legacy.rows("SELECT name, public_id FROM shop WHERE id::text <> public_id::text"))
                    .containsExactlyInAnyOrderElementsOf(urls);
            assertThat(legacy.text("SELECT count(*) FROM item JOIN shop ON id = shop_id AND name = code"))
                    .isEqualTo("10");
            String added = legacy.text("INSERT INTO shop (name) VALUES ('later') RETURNING name, public_id");
            legacy.revert();
            assertThat(legacy.rows("SELECT name, id FROM shop"))
                    .containsAll(urls)
                    .contains(added);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"IN_PLACE", "PREPARED"})
    void aTimeAfterTheRunsStartDoesNotHideAChangedKey(Shops way) throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE shop (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), created_at timestamptz NOT NULL);
                INSERT INTO shop (created_at) VALUES ('2024-01-01Z'), ('2024-01-02Z'), (now() + interval '2 minutes')""")) {
            way.migrate(legacy.migrator(), VERSION_7);
            assertThat(legacy.migrator().verify(List.of(VERSION_7)).notes())
                    .anyMatch(note -> note.contains("2 of 2 migrated rows remain"));

            legacy.execute("UPDATE shop SET public_id = gen_random_uuid() WHERE created_at = '2024-01-01Z'");
            assertThat(legacy.migrator().verify(List.of(VERSION_7)).problems())
                    .containsExactly("shop.id: some keys or legacy keys are not those that the migration left.");
        }
    }

    @Test
    void aRowThatComesJustBeforeTheNumberingIsNotTakenForAnEditedOne() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.migrator().prepare(List.of(VERSION_7), (number, total, step) -> {
                if (step.description().contains("Number the rows")) {
                    legacy.db.execute(
                            "INSERT INTO shop (created_at) VALUES (now() - interval '5 ms'); SELECT pg_sleep(0.002)");
                }
            });
            legacy.migrate(VERSION_7);

            assertThat(legacy.text("SELECT count(*) FROM shop")).isEqualTo("11");
            assertThat(legacy.migrator().verify(List.of(VERSION_7)).notes())
                    .anyMatch(note -> note.contains("10 of 10 migrated rows remain"))
                    .noneMatch(note -> note.contains("edited"));
        }
    }

    @Test
    void theOnlineModePointsToPrepare() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            assertThat(refused(() -> Shops.ONLINE.begin(legacy.migrator(), VERSION_7)))
                    .containsExactly("not-online:shop.id");
        }
    }
}

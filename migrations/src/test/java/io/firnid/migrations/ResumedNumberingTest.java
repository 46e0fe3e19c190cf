package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.Layout;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that are numbered after others of their millisecond have gone into the key map. */
@Tag("thorough")
class ResumedNumberingTest {
    /** Each millisecond has more rows than Snowflake keys, so rows of the map and rows that it lacks take turns. */
    private static final String TIES = """
            CREATE TABLE shop (id serial PRIMARY KEY, created_at timestamptz NOT NULL);
            INSERT INTO shop (created_at)
            SELECT timestamptz '2024-01-01Z' + (ARRAY[0, 1, 2, 20])[n % 4 + 1] * interval '1 ms' FROM generate_series(1, 30000) n""";

    private static final String DELETE = "DELETE FROM shop WHERE id <= 2000";

    @ParameterizedTest
    @CsvSource({"PREPARED, false", "PREPARED, true", "ONLINE, false", "ONLINE, true"})
    void snowflakeKeysAreThoseOfARunThatWasNotInterrupted(Shops way, boolean crash) throws Exception {
        try (Legacy resumed = new Legacy(TIES);
                Legacy whole = new Legacy(TIES)) {
            whole.migrate(SHOP);
            interrupt(resumed, way, SHOP, crash);
            resumed.execute(DELETE);
            way.migrate(resumed.migrator(), SHOP);

            String keys =
                    "SELECT count(*), md5(string_agg(%s || ' ' || %s, ',' ORDER BY %1$s)) FROM shop WHERE %1$s > 2000";
            assertThat(resumed.text(keys.formatted(way == Shops.ONLINE ? "id" : "legacy_id", way.column("id"))))
                    .isEqualTo(whole.text(keys.formatted("legacy_id", "id")));
        }
    }

    @ParameterizedTest
    @CsvSource({"false, true", "true, false"})
    void tiedUuidKeysKeepTheirOrder(boolean crash, boolean delete) throws Exception {
        Rekey version7 = SHOP.keyType(KeyType.UUID_V7);
        try (Legacy legacy = new Legacy(TIES)) {
            interrupt(legacy, Shops.PREPARED, version7, crash);
            if (delete) {
                legacy.execute(DELETE);
            }
            Shops.PREPARED.migrate(legacy.migrator(), version7);

            String order = "SELECT md5(string_agg(legacy_id::text, ',' ORDER BY %s)) FROM shop";
            assertThat(legacy.text(order.formatted("id")))
                    .isEqualTo(legacy.text(order.formatted("created_at, legacy_id")));
        }
    }

    @Test
    void aPartitionThatJoinsTakesTheNextFreeKeysOfItsTimes() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE shop (id serial, region int, created_at timestamptz NOT NULL DEFAULT '2024-01-01Z', PRIMARY KEY (id, region))
                  PARTITION BY LIST (region);
                CREATE TABLE shop_1 PARTITION OF shop FOR VALUES IN (1);
                INSERT INTO shop (region) SELECT 1 FROM generate_series(1, 4095)""")) {
            Shops.PREPARED.begin(legacy.migrator(), SHOP);
            legacy.execute("""
                    CREATE TABLE shop_2 (LIKE shop INCLUDING DEFAULTS);
                    INSERT INTO shop_2 (region) VALUES (2), (2);
                    ALTER TABLE shop ATTACH PARTITION shop_2 FOR VALUES IN (2)""");
            legacy.migrate(SHOP);

            Layout layout = Layout.DEFAULT;
            Instant time = Instant.parse("2024-01-01T00:00:00Z");
            assertThat(legacy.rows("SELECT id FROM shop_2 ORDER BY legacy_id").stream()
                            .map(Long::valueOf))
                    .containsExactly(
                            layout.encode(time, 0, layout.backfillMachine(), 4095),
                            layout.encode(time.plusMillis(1), 0, layout.backfillMachine(), 0));
        }
    }

    /** Fails the run while it copies into the map. A crash of the server also empties unlogged tables. */
    private static void interrupt(Legacy legacy, Shops way, Rekey table, boolean crash) {
        String tables =
                "SELECT relname FROM pg_class WHERE relkind = 'r' AND relname LIKE 'firnid_map%%' AND relpersistence = '%s'";
        Progress fault = (number, total, step) -> {
            if (step.description().contains("Number the rows")) {
                legacy.db.execute("ALTER TABLE " + legacy.text(tables.formatted("p"))
                        + " ADD CONSTRAINT fault CHECK (old_key < 29000)");
            }
        };
        Migrator paced = legacy.migrator().rowsPerSecond(100_000);
        assertThatThrownBy(() -> {
                    if (way == Shops.ONLINE) {
                        paced.online().migrate(List.of(table), Phase.FILL, fault);
                    } else {
                        paced.prepare(List.of(table), fault);
                    }
                })
                .hasMessageContaining("fault");
        String map = legacy.text(tables.formatted("p"));
        legacy.execute("ALTER TABLE " + map + " DROP CONSTRAINT fault");
        assertThat(legacy.db.number("SELECT count(*) FROM " + map)).isBetween(2001L, 28999L);
        if (crash) {
            legacy.execute("TRUNCATE " + legacy.text(tables.formatted("u")));
        }
    }
}

package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FillTest {
    private static final List<Rekey> ITEMS =
            List.of(Rekey.table("items").createdAt("at").withoutPublicId());

    private static Shop with(String type, String key, int rows) throws Exception {
        Shop shop = new Shop(TestDatabase.create(), """
                CREATE TABLE items (id %s PRIMARY KEY, at timestamptz NOT NULL, note text);
                INSERT INTO items SELECT %s, timestamptz '2024-01-01Z' - i * interval '1 minute', repeat('x', 20)
                FROM generate_series(1, %s) i""".formatted(type, key, rows));
        shop.execute("VACUUM ANALYZE items");
        return shop;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i - 1500",
                "3 * i",
                "1000 * i",
                "CASE WHEN i % 20 = 0 THEN 1000000 - i ELSE i END",
                "CASE WHEN i < 1000 THEN -9223372036854775807 + i ELSE i END"
            })
    void everyRowGetsTheKeyOfItsOwnTimeHoweverTheOldKeysLie(String key) throws Exception {
        try (Shop shop = with("bigint", key, 3000)) {
            shop.online(online -> online.accept("old-key-source").migrate(ITEMS, Phase.CONSTRAIN, Progress.NONE));
            assertThat(shop.db.number("SELECT count(*) FROM items WHERE firnid.id_time(snowflake_id) = at"))
                    .isEqualTo(3000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void indexedColumnsKeepTheirValuesAndTheirTriggersStaySilent(boolean fireTriggers) throws Exception {
        try (Shop shop = with("int", "i", 500)) {
            shop.execute("""
                    CREATE DOMAIN small AS int;
                    ALTER TABLE items ADD serial_number int GENERATED ALWAYS AS IDENTITY, ADD "size ?" small DEFAULT 9;
                    ALTER DOMAIN small ADD CHECK (VALUE < 5) NOT VALID;
                    CREATE INDEX ON items (note, at, serial_number, "size ?");
                    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''fired''; END';
                    CREATE TRIGGER refuse BEFORE UPDATE OF note ON items FOR EACH ROW EXECUTE FUNCTION refuse()""");
            String rows = "SELECT id, at, note, serial_number, \"size ?\" FROM items ORDER BY id";
            List<String> before = shop.db.rows(rows);
            shop.online(online -> online.accept("old-key-source")
                    .fireTriggers(fireTriggers)
                    .migrate(ITEMS, Phase.CONSTRAIN, Progress.NONE));
            assertThat(shop.db.rows(rows)).isEqualTo(before);
        }
    }

    @Test
    void theTableGrowsOnlyByItsNewColumn() throws Exception {
        try (Shop shop = with("smallint", "i - 15000", 30_000)) {
            String size = "SELECT pg_relation_size('items')";
            double before = (double) shop.db.number(size);
            shop.online(online -> online.accept("old-key-source").migrate(ITEMS, Phase.CONSTRAIN, Progress.NONE));
            assertThat((double) shop.db.number(size) / before).isBetween(1.0, 1.3);
        }
    }
}

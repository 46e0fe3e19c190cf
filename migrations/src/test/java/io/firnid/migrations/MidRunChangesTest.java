package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A schema that changes between two phases is honoured, or refused by name; and the run can always be rolled back. */
@Tag("thorough")
class MidRunChangesTest {

    private static final String EXTRAS = """
            CREATE INDEX by_shop ON item (shop_id);
            CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.updated_at := now(); RETURN NEW; END';
            CREATE TRIGGER touch BEFORE UPDATE ON item FOR EACH ROW EXECUTE FUNCTION touch();
            """;

    /** Each change, and the finding that refuses it in a prepared and in an online run; none if it is honoured. */
    private static final String CHANGES = """
            ALTER TABLE item RENAME CONSTRAINT item_shop_id_fkey TO renamed       |                |
            ALTER TABLE item DROP CONSTRAINT item_shop_id_fkey                    | likely-reference |
            DROP TABLE item                                                       |                |
            ALTER TABLE item DROP shop_id CASCADE                                 |                | schema-changed
            ALTER TABLE item RENAME TO article                                    |                | schema-changed
            ALTER TABLE shop RENAME TO store                                      | schema-changed | schema-changed
            ALTER TABLE item RENAME shop_id TO store_id                           |                | schema-changed
            ALTER TABLE shop RENAME id TO number                                  |                | schema-changed
            ALTER TABLE shop RENAME created_at TO opened_at                       |                |
            CREATE SCHEMA other; ALTER TABLE item SET SCHEMA other                |                | schema-changed
            CREATE SCHEMA z; ALTER TABLE item SET SCHEMA z; ALTER TABLE z.item RENAME shop_id TO s | | schema-changed
            ALTER TABLE item ALTER shop_id DROP NOT NULL                          |                |
            ALTER TABLE item ADD seller_id int DEFAULT 3 REFERENCES shop (id)     |                | uses-old-column
            CREATE TABLE late AS SELECT 4 AS s; ALTER TABLE late ADD FOREIGN KEY (s) REFERENCES shop (id) | | uses-old-column
            CREATE UNIQUE INDEX codes ON item (shop_id, code)                     |                |
            DROP TRIGGER touch ON item                                            |                |
            ALTER TRIGGER touch ON item RENAME TO "~~last"                        |                |
            CREATE VIEW sold AS SELECT shop_id, code FROM item                    |                | uses-old-column
            TRUNCATE item                                                         |                |
            CLUSTER item USING item_pkey                                          |                |
            """;

    static Stream<Arguments> changes() {
        return CHANGES.lines()
                .map(line -> line.split("\\s*\\|\\s*", -1))
                .flatMap(row -> Stream.of(
                        Arguments.of(Shops.PREPARED, row[0], row[1]), Arguments.of(Shops.ONLINE, row[0], row[2])));
    }

    private static Rekey table(String change) {
        return Rekey.table(change.endsWith(" TO store") ? "store" : "shop")
                .createdAt(change.endsWith(" TO opened_at") ? "opened_at" : "created_at");
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("changes")
    void aRollbackLeavesWhatTheChangeAloneWouldHave(Shops way, String change) throws Exception {
        try (Legacy run = Shops.with(EXTRAS);
                Legacy plain = Shops.with(EXTRAS + change)) {
            way.begin(run.migrator(), SHOP);
            run.execute(change);
            assertThat(run.migrator().dropPublicIds(true).rollback(List.of(table(change)), Progress.NONE))
                    .hasSize(1);
            assertThat(run.migrator().status()).isEmpty();
            run.snapshot().assertAlike(plain.snapshot());
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("changes")
    void theRunHonoursTheChangeOrRefusesItByName(Shops way, String change, String finding) throws Exception {
        try (Legacy run = Shops.with(EXTRAS)) {
            way.begin(run.migrator(), SHOP);
            run.execute(change);
            if (!finding.isEmpty()) {
                assertThat(refused(() -> way.finish(run.migrator(), table(change))))
                        .anyMatch(name -> name.startsWith(finding));
                return;
            }
            way.finish(run.migrator(), table(change));
            assertThat(run.rows("SELECT proname FROM pg_proc WHERE proname LIKE 'firnid%'"))
                    .isEmpty();
            if (way == Shops.PREPARED) {
                try (Legacy inPlace = Shops.with(EXTRAS + change)) {
                    inPlace.migrate(table(change));
                    run.snapshot().assertAlike(inPlace.snapshot());
                }
            }
        }
    }

    @Test
    void rowsWrittenWhileTheTriggersWereOffArePutRight() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            Shops.PREPARED.begin(legacy.migrator(), SHOP);
            legacy.execute("""
                    ALTER TABLE item DISABLE TRIGGER USER;
                    UPDATE item SET shop_id = 7 WHERE id < 5;
                    ALTER TABLE item ENABLE TRIGGER USER""");
            List<String> joined = Shops.PREPARED.joined(legacy);
            legacy.migrate(SHOP);
            assertThat(Shops.PREPARED.joined(legacy)).isEqualTo(joined);
        }
    }

    @Test
    void aCopyOfAPreparedTableLosesItsHelpers() throws Exception {
        String copy = "CREATE TABLE copied (LIKE item INCLUDING ALL)";
        try (Legacy run = Shops.with(EXTRAS);
                Legacy inPlace = Shops.with(EXTRAS + copy)) {
            Shops.PREPARED.begin(run.migrator(), SHOP);
            run.execute(copy);
            run.migrate(SHOP);
            inPlace.migrate(SHOP);
            run.snapshot().assertAlike(inPlace.snapshot());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void aForeignKeyThatNowRestrictsRefusesTheDelete(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            way.begin(legacy.migrator(), SHOP);
            legacy.execute("""
                    ALTER TABLE item DROP CONSTRAINT item_shop_id_fkey,
                    ADD CONSTRAINT item_shop_id_fkey FOREIGN KEY (shop_id) REFERENCES shop (id) ON DELETE RESTRICT""");
            assertThatThrownBy(() -> legacy.execute("DELETE FROM shop WHERE name = 's1'"))
                    .hasMessageContaining("\"item_shop_id_fkey\"");
            way.finish(legacy.migrator(), SHOP);
            assertThatThrownBy(() -> legacy.execute("DELETE FROM shop WHERE name = 's1'"))
                    .hasMessageContaining("item_shop_id_fkey");
            assertThat(legacy.text("SELECT count(*) FROM item")).isEqualTo("30");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void theTwinOfADroppedIndexGoesToo(Shops way) throws Exception {
        try (Legacy legacy = Shops.with(EXTRAS)) {
            way.begin(legacy.migrator(), SHOP);
            legacy.execute("DROP INDEX by_shop");
            way.finish(legacy.migrator(), SHOP);
            assertThat(legacy.rows("SELECT indexname FROM pg_indexes WHERE tablename = 'item'"))
                    .containsExactly("item_pkey");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void aNewPublicationIsTreatedAsItWouldBeAtTheStart(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            way.begin(legacy.migrator(), SHOP);
            legacy.execute("CREATE PUBLICATION p FOR TABLE shop, item");
            assertThat(refused(() -> way.finish(legacy.migrator(), SHOP))).containsExactly("replicated-keys:p");
            way.finish(legacy.migrator().accept("replicated-keys:p"), SHOP);
        }
    }
}

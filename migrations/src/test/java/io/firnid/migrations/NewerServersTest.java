package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.firnid.migrations.internal.sql.Database;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only PostgreSQL 17 and 18 have. CI runs it on both. */
@Tag("newer")
class NewerServersTest {

    private static Legacy since(int major, String more) throws SQLException {
        Legacy legacy = Shops.with("");
        boolean newer = legacy.connection.getMetaData().getDatabaseMajorVersion() >= major;
        if (!newer) {
            legacy.close();
        }
        assumeTrue(newer, "It needs PostgreSQL " + major);
        legacy.execute(more);
        return legacy;
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionTimeoutIsLiftedForTheRunAlone(Shops way) throws Exception {
        try (Legacy legacy = since(17, """
                CREATE FUNCTION slowly(at timestamptz) RETURNS timestamptz LANGUAGE sql AS 'SELECT at FROM pg_sleep(0.11)'""")) {
            legacy.execute("ALTER DATABASE " + legacy.db.name() + " SET transaction_timeout = '1s'");
            try (Connection connection = legacy.db.connect()) {
                way.migrate(Migrator.on(connection), Rekey.table("shop").createdAtExpression("slowly(created_at)"));
                assertThat(new Database(connection).text("SHOW transaction_timeout"))
                        .isEqualTo("1s");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void unenforcedAndUnvalidatedConstraintsAreCarried(Shops way) throws Exception {
        try (Legacy legacy = since(18, """
                CREATE TABLE note (shop_id int CONSTRAINT loose REFERENCES shop NOT ENFORCED);
                INSERT INTO note VALUES (3);
                ALTER TABLE note ADD CONSTRAINT required NOT NULL shop_id NOT VALID""")) {
            way.migrate(legacy.migrator(), SHOP);
            assertThat(
                            legacy.rows(
                                    "SELECT conname, conenforced, convalidated FROM pg_constraint WHERE conrelid = 'note'::regclass"))
                    .containsExactlyInAnyOrder("loose|f|f", "required|t|f");
            assertThat(legacy.text(
                            "SELECT name FROM note JOIN shop ON " + way.column("id") + " = " + way.column("shop_id")))
                    .isEqualTo("s3");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNullUnderAnUnvalidatedNotNullIsKept(Shops way) throws Exception {
        try (Legacy legacy = since(18, """
                CREATE TABLE note (shop_id int REFERENCES shop, topic text);
                INSERT INTO note VALUES (3, NULL), (NULL, 'none');
                ALTER TABLE note ADD NOT NULL shop_id NOT VALID, ADD NOT NULL topic NOT VALID""")) {
            way.migrate(legacy.migrator(), SHOP);
            assertThat(legacy.text("SELECT count(*), count(" + way.column("shop_id") + ") FROM note"))
                    .isEqualTo("2|1");
            assertThatThrownBy(() -> legacy.execute("INSERT INTO note (topic) VALUES ('late')"))
                    .hasMessageContaining("not-null");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTemporalKeyIsCarriedOrRefusedFirst(Shops way) throws Exception {
        try (Legacy legacy = since(18, """
                CREATE EXTENSION btree_gist;
                CREATE TABLE lease (shop_id int REFERENCES shop, during daterange, PRIMARY KEY (shop_id, during WITHOUT OVERLAPS));
                CREATE TABLE visit (shop_id int, during daterange, FOREIGN KEY (shop_id, PERIOD during) REFERENCES lease);
                INSERT INTO lease VALUES (3, '[2024-01-01,2025-01-01)');
                INSERT INTO visit VALUES (3, '[2024-02-01,2024-03-01)')""")) {
            Snapshot before = legacy.snapshot();
            if (way == Shops.ONLINE) {
                assertThat(refused(() -> way.begin(legacy.migrator(), SHOP))).contains("not-online:lease_pkey");
                legacy.snapshot().assertSameAs(before);
            } else {
                way.migrate(legacy.migrator(), SHOP);
                assertThat(legacy.text("SELECT name FROM visit JOIN shop ON id = shop_id"))
                        .isEqualTo("s3");
                legacy.revert();
                legacy.snapshot().assertAlike(before);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"IN_PLACE", "PREPARED"})
    void aPublicIdUnderAnUnvalidatedNotNullIsFilled(Shops way) throws Exception {
        try (Legacy legacy = since(18, """
                ALTER TABLE shop ADD public_id uuid UNIQUE;
                ALTER TABLE shop ALTER public_id SET DEFAULT gen_random_uuid(), ADD NOT NULL public_id NOT VALID""")) {
            way.migrate(legacy.migrator(), SHOP);
            assertThat(legacy.text("SELECT count(DISTINCT public_id) FROM shop"))
                    .isEqualTo("10");
        }
    }
}

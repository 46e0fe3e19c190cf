package io.firnid.migrations;

import static io.firnid.migrations.Shops.PREPARED;
import static io.firnid.migrations.Shops.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.jdbc.FirnidSchema;
import io.firnid.testkit.SchemaDump;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A prepared table behaves as it would without Firnid, and ends as a plain ALTER TABLE or a run in place leaves it. */
@Tag("thorough")
class PreparedTablesTest {
    private static final Rekey WIDE = Rekey.table("shop").widenOnly();
    private static final String COPIES =
            "SELECT pg_relation_filenode(oid) FROM pg_class WHERE relname ~ '^firnid_copy' AND relkind = 'r'";

    @Test
    void aWideningIsAPlainAlterTable() throws Exception {
        String stock = "CREATE TABLE stock (shop_id int REFERENCES shop, qty int);";
        try (Legacy legacy = Shops.with(stock);
                Legacy plain = Shops.with(stock + """
                        ALTER TABLE shop ALTER id TYPE bigint; ALTER SEQUENCE shop_id_seq AS bigint;
                        ALTER TABLE item ALTER shop_id TYPE bigint; ALTER TABLE stock ALTER shop_id TYPE bigint""")) {
            PREPARED.migrate(legacy.migrator(), WIDE);
            SchemaDump.assertAlike(legacy.db, plain.db);
            assertThat(legacy.text("INSERT INTO stock VALUES (3, 7) RETURNING shop_id, qty"))
                    .isEqualTo("3|7");
            assertThat(legacy.text("SELECT count(*) FROM pg_stats WHERE tablename = 'shop'"))
                    .isEqualTo("3");
            assertThat(legacy.migrator().planRevert(List.of(WIDE)).findings())
                    .anyMatch(finding -> finding.remedy().contains("revert --widen-only"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM item ORDER BY 1",
                "INSERT INTO shop (name) VALUES ('x'); CREATE TABLE seen AS SELECT lastval()#TABLE seen",
                "CREATE TABLE copied (LIKE item INCLUDING ALL); INSERT INTO copied SELECT * FROM item#SELECT count(*) FROM copied",
                "ALTER TABLE item RENAME shop_id TO store_id; INSERT INTO item (store_id) VALUES (1)#SELECT count(store_id) FROM item",
                "ALTER TABLE item DROP CONSTRAINT item_shop_id_fkey; DELETE FROM shop WHERE id = 5#SELECT count(*) FROM item",
                "UPDATE seat SET shop_id = 2 WHERE name = 'a'; UPDATE seat SET shop_id = 1 WHERE name = 'b'#TABLE seat ORDER BY 1"
            })
    void whilePreparedItBehavesAsWithoutFirnid(String script) throws Exception {
        String seats =
                "CREATE TABLE seat (shop_id int REFERENCES shop UNIQUE INITIALLY DEFERRED, name text); INSERT INTO seat VALUES (1, 'a'), (2, 'b')";
        int query = script.indexOf('#') + 1;
        try (Legacy legacy = Shops.with(seats);
                Legacy plain = Shops.with(seats)) {
            PREPARED.begin(legacy.migrator(), SHOP);
            Stream.of(legacy, plain).forEach(each -> each.execute(script.substring(0, Math.max(0, query - 1))));
            assertThat(legacy.rows(script.substring(query)))
                    .isNotEmpty()
                    .isEqualTo(plain.rows(script.substring(query)));
        }
    }

    static Stream<Arguments> shapes() {
        return Stream.of(
                        "CREATE TABLE held (shop_id int REFERENCES shop); CREATE TABLE heir (more text) INHERITS (held); INSERT INTO heir VALUES (4, 'x')",
                        "CREATE TABLE held (shop_id int REFERENCES shop, EXCLUDE USING btree (shop_id WITH =))",
                        "CREATE TABLE held (shop_id int REFERENCES shop UNIQUE DEFERRABLE)",
                        "CREATE DOMAIN ref AS bigint DEFAULT NULL CHECK (VALUE IS NOT NULL); CREATE TABLE held (shop_id ref REFERENCES shop)",
                        "CREATE TABLE held (shop_id int REFERENCES shop, qty int DEFAULT 1); INSERT INTO held VALUES (4, -1); ALTER TABLE held ADD CHECK (qty > 0) NOT VALID",
                        "CREATE TABLE held (shop_id int REFERENCES shop); CREATE RULE frozen AS ON UPDATE TO held DO INSTEAD NOTHING",
                        "CREATE UNLOGGED TABLE held (shop_id int REFERENCES shop, note text) WITH (fillfactor = 70, toast.autovacuum_enabled = false)")
                .flatMap(shape -> Stream.of(Arguments.of(shape, true), Arguments.of(shape, false)));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("shapes")
    void everyShapeEndsAsInPlace(String shape, boolean widen) throws Exception {
        Rekey table = widen ? WIDE : SHOP;
        String rows = "SELECT name, h::text FROM held h LEFT JOIN shop ON id = shop_id ORDER BY 1";
        try (Legacy legacy = Shops.with(shape + "; INSERT INTO held VALUES (3)");
                Legacy inPlace = Shops.with(shape + "; INSERT INTO held VALUES (3), (5)")) {
            PREPARED.begin(legacy.migrator(), table);
            legacy.execute("INSERT INTO held VALUES (5)");
            legacy.migrate(table);
            inPlace.migrate(table);
            legacy.snapshot().assertAlike(inPlace.snapshot());
            SchemaDump.assertAlike(legacy.db, inPlace.db);
            assertThat(legacy.rows(rows)).isEqualTo(inPlace.rows(rows)).noneMatch(row -> row.startsWith("null"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPartitionKeyMigrates(boolean widen) throws Exception {
        try (Legacy legacy = Shops.with("CREATE TABLE held (shop_id int REFERENCES shop, name text) PARTITION BY "
                + (widen
                        ? "RANGE (shop_id); CREATE TABLE low PARTITION OF held FOR VALUES FROM (0) TO (5); CREATE TABLE high PARTITION OF held DEFAULT;"
                        : "HASH (shop_id); CREATE TABLE low PARTITION OF held FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
                                + "CREATE TABLE high PARTITION OF held FOR VALUES WITH (MODULUS 2, REMAINDER 1);")
                + "CREATE INDEX ON held (shop_id); INSERT INTO held SELECT id, name FROM shop")) {
            PREPARED.begin(legacy.migrator(), widen ? WIDE : SHOP);
            legacy.execute(
                    "UPDATE held SET shop_id = 9, name = 's9' WHERE shop_id < 4; DELETE FROM held WHERE shop_id = 6");
            legacy.migrate(widen ? WIDE : SHOP);
            assertThat(
                            legacy.text(
                                    "SELECT sum((SELECT count(*) FROM held WHERE shop_id = shop.id AND name = shop.name)), (SELECT count(*) FROM held) FROM shop"))
                    .isEqualTo("9|9");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE item ADD colour text DEFAULT 'red'", "ALTER TABLE item DROP updated_at",
                        "ALTER TABLE item RENAME code TO label",
                "ALTER TABLE item ALTER code SET NOT NULL", "CREATE INDEX ON item (code)",
                        "ALTER TABLE item ADD CHECK (code <> '')",
                "ALTER TABLE item ALTER code TYPE varchar", "GRANT SELECT ON item TO PUBLIC"
            })
    void aChangeThatNeedsNoRewriteCostsNoNewCopy(String change) throws Exception {
        try (Legacy legacy = Shops.with("");
                Legacy inPlace = Shops.with(change)) {
            PREPARED.begin(legacy.migrator(), WIDE);
            List<String> files = legacy.rows(COPIES);
            legacy.execute(change);
            legacy.migrate(WIDE);
            inPlace.migrate(WIDE);
            assertThat(legacy.rows("SELECT relfilenode FROM pg_class WHERE relname IN ('shop', 'item')"))
                    .containsExactlyInAnyOrderElementsOf(files);
            legacy.snapshot().assertSameAs(inPlace.snapshot());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"^firnid_(copy|map)", "^firnid_log", "^firnid_"})
    void writesGoOnWhenItsWorkingTablesAreDroppedAndARollbackCleansUp(String names) throws Exception {
        try (Legacy legacy = Shops.with("");
                Legacy plain = Shops.with("")) {
            PREPARED.begin(legacy.migrator(), SHOP);
            legacy.execute(legacy.text(
                    "SELECT 'DROP TABLE ' || string_agg(schemaname || '.' || tablename, ', ') || ' CASCADE' FROM pg_tables WHERE tablename ~ '"
                            + names + "'"));
            Stream.of(legacy, plain).forEach(each -> each.execute("INSERT INTO item (shop_id) VALUES (1)"));
            assertThat(legacy.migrator().rollback(List.of(SHOP), Progress.NONE)).containsExactly("shop");
            legacy.snapshot().assertSameAs(plain.snapshot());
        }
    }

    @Test
    void aGeneratedColumnIsComputedFromTheNewKeys() throws Exception {
        try (Legacy legacy =
                Shops.with("ALTER TABLE item ADD rest bigint GENERATED ALWAYS AS (shop_id % 1000) STORED")) {
            PREPARED.migrate(legacy.migrator().accept("key-literal"), SHOP.notReferencedBy("item.rest"));
            assertThat(legacy.text("SELECT count(*) FROM item WHERE rest = shop_id % 1000 AND shop_id > 2147483647"))
                    .isEqualTo("30");
        }
    }

    @Test
    void aMaterialisedViewIsReadableAtEveryStep() throws Exception {
        try (Legacy legacy = Shops.with("""
                CREATE MATERIALIZED VIEW sold AS SELECT shop_id, count(*) FROM item GROUP BY 1;
                CREATE UNIQUE INDEX ON sold (shop_id); CREATE VIEW best AS SELECT * FROM sold""")) {
            PREPARED.begin(legacy.migrator(), SHOP);
            List<String> steps = new ArrayList<>();
            legacy.migrator().migrate(List.of(SHOP), (number, total, step) -> {
                steps.add(step.description());
                assertThat(
                                legacy.db.text(
                                        "SELECT sum(count) FROM best JOIN sold USING (shop_id, count) JOIN shop ON id = shop_id"))
                        .isEqualTo("30");
            });
            assertThat(steps).anyMatch(step -> step.contains("Refresh sold"));
            legacy.execute("REFRESH MATERIALIZED VIEW CONCURRENTLY sold");
        }
    }

    @Test
    void followingKeepsTheLogShortAndEndsWithTheCutover() throws Exception {
        try (Legacy legacy = Shops.with("");
                Connection second = legacy.db.connect()) {
            PREPARED.begin(legacy.migrator(), SHOP);
            legacy.execute("INSERT INTO item (shop_id) SELECT 1 FROM generate_series(1, 5000)");
            long full = legacy.migrator().status().get(0).logBytes();
            assertThat(full).isGreaterThan(100_000);
            CompletableFuture<Void> follower = CompletableFuture.runAsync(
                    () -> Migrator.on(second).follow(List.of(SHOP), Progress.NONE), work -> new Thread(work).start());
            for (int i = 0; i < 600 && legacy.migrator().status().get(0).logBytes() >= full; i++) {
                Thread.sleep(50);
            }
            assertThat(legacy.migrator().status().get(0).logBytes()).isLessThan(full);
            assertThat(follower).isNotDone();
            legacy.migrate(SHOP);
            follower.get(1, TimeUnit.MINUTES);
            assertThat(
                            legacy.rows(
                                    "SELECT classid FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()"))
                    .isEmpty();
            assertThat(legacy.text("SELECT count(*) FROM item JOIN shop ON shop.id = shop_id"))
                    .isEqualTo("5030");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCopyIsAsPrivateAsItsTable(boolean mayCreateSchemas) throws Exception {
        try (Legacy legacy = new Legacy("SELECT");
                Connection stranger = legacy.db.createRole().getConnection()) {
            String owner = legacy.db.createRole().getUser();
            legacy.execute(
                    FirnidSchema.sql() + "; GRANT CREATE ON SCHEMA public TO " + owner + ";"
                            + (mayCreateSchemas ? "GRANT CREATE ON DATABASE " + legacy.db.name() + " TO " + owner : "")
                            + "; SET SESSION AUTHORIZATION " + owner + ";" + Shops.SCHEMA
                            + "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC; ALTER DEFAULT PRIVILEGES GRANT ALL ON FUNCTIONS TO PUBLIC");
            PREPARED.begin(legacy.migrator(), SHOP);
            String named = "SELECT schemaname || '.' || tablename FROM pg_tables WHERE tablename ~ ";
            assertThat(legacy.rows(named + "'^firnid_(copy|log|map)'"))
                    .hasSize(4)
                    .allSatisfy(table -> assertThatThrownBy(
                                    () -> stranger.createStatement().execute("TABLE " + table))
                            .hasMessageContaining("permission denied"));
            legacy.execute("GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC");
            for (String copy : legacy.rows(named + "'^firnid_copy'")) {
                if (mayCreateSchemas) {
                    assertThatThrownBy(() -> stranger.createStatement().execute("TABLE " + copy))
                            .hasMessageContaining("permission denied");
                } else {
                    assertThat(stranger.createStatement()
                                    .executeQuery("TABLE " + copy)
                                    .next())
                            .isFalse();
                }
            }
            legacy.migrate(SHOP);
            assertThat(legacy.rows("SELECT nspname FROM pg_namespace WHERE nspname ~ '^firnid_'"))
                    .isEmpty();
        }
    }

    @Test
    void aBackupRoleReadsACopyUnlessRowSecurityGuardsItsTable() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            PGSimpleDataSource backup = legacy.db.createRole();
            PREPARED.begin(legacy.migrator(), SHOP);
            legacy.execute(
                    "GRANT pg_read_all_data TO " + backup.getUser() + "; ALTER TABLE item ENABLE ROW LEVEL SECURITY");
            PREPARED.begin(legacy.migrator(), SHOP);
            String copyOf =
                    "SELECT oid::regclass FROM pg_class WHERE relname ~ ('^firnid_copy_' || '%s'::regclass::oid || '_')";
            try (Connection connection = backup.getConnection()) {
                assertThat(connection
                                .createStatement()
                                .executeQuery("TABLE " + legacy.text(copyOf.formatted("item")))
                                .next())
                        .isFalse();
                connection.createStatement().execute("SET row_security = off");
                assertThat(connection
                                .createStatement()
                                .executeQuery("TABLE " + legacy.text(copyOf.formatted("shop")))
                                .next())
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ENABLE ROW LEVEL SECURITY",
                "REPLICA IDENTITY FULL",
                "ALTER code SET DEFAULT 'x'",
                "ALTER code SET NOT NULL"
            })
    void aScriptDoesNotUndoWhatWasChangedAfterItWasWritten(String change) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            PREPARED.begin(legacy.migrator(), WIDE);
            String script = legacy.migrator().plan(List.of(WIDE)).sql();
            legacy.execute("ALTER TABLE item " + change);
            assertThatThrownBy(() -> legacy.execute(script)).hasMessageContaining("changed");
        }
    }

    @Test
    void forcedRowSecurityAtTheOtherEndOfAForeignKeyIsRefusedFirst() throws Exception {
        try (Legacy legacy = new Legacy("")) {
            var owner = legacy.db.createRole();
            legacy.execute("GRANT CREATE ON SCHEMA public TO " + owner.getUser());
            try (Connection connection = owner.getConnection()) {
                connection
                        .createStatement()
                        .execute(Shops.SCHEMA + "ALTER TABLE shop ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
                assertThat(Shops.refused(() -> PREPARED.begin(
                                Migrator.on(connection), Rekey.table("item").widenOnly())))
                        .containsExactly("privilege:foreign keys");
            }
        }
    }
}

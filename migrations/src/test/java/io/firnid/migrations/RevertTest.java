package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.jdbc.FirnidSchema;
import io.firnid.migrations.report.Plan;
import io.firnid.testkit.SchemaDump;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The way back, in place and through copies. */
@Tag("thorough")
class RevertTest {
    private static final Rekey WIDE = Rekey.table("shop").widenOnly();
    private static final String BUILT_ON = """
            CREATE INDEX ON item ((shop_id % 16));
            CREATE UNIQUE INDEX ON item (coalesce(shop_id, 0), code);
            ALTER TABLE item ADD CHECK (shop_id % 1000 < 999);
            CREATE VIEW listing AS SELECT s.id, name, code FROM shop s JOIN item ON shop_id = s.id;
            CREATE TABLE card (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, at timestamptz DEFAULT '2024-01-01Z');
            INSERT INTO card SELECT FROM generate_series(1, 3);
            """;

    private static void revert(Legacy legacy, boolean prepared, Rekey... tables) {
        if (prepared) {
            legacy.revertPrepared(tables);
        } else {
            legacy.migrator().dropPublicIds(true).narrow(true).revert(List.of(tables), Progress.NONE);
        }
    }

    @ParameterizedTest
    @CsvSource({"widen, false", "widen, true", "snowflake, true", "keep, true", "uuid, true"})
    void thereAndBackGivesTheFirstDumpAndTheFirstRows(String treatment, boolean prepared) throws Exception {
        Function<String, Rekey> table = name -> switch (treatment) {
            case "widen" -> Rekey.table(name).widenOnly();
            case "keep" -> Rekey.table(name).keepKeys();
            default ->
                Rekey.table(name)
                        .createdAt(name.equals("shop") ? "created_at" : "at")
                        .keyType(treatment.equals("uuid") ? KeyType.UUID_V7 : KeyType.SNOWFLAKE);
        };
        String schema = treatment.equals("uuid") ? BUILT_ON.substring(BUILT_ON.indexOf("CREATE VIEW")) : BUILT_ON;
        try (Legacy legacy = Shops.with(schema);
                Legacy untouched = Shops.with(schema)) {
            legacy.accepted.add("key-literal");
            Stream.of(legacy, untouched)
                    .forEach(each -> each.execute(FirnidSchema.sql()
                            + "; SELECT firnid.use_layout('default', '2000-01-01Z', 41, 0, 10, 12)"));
            Rekey[] tables = {table.apply("shop"), table.apply("card")};
            legacy.migrate(tables);
            revert(legacy, prepared, tables);
            SchemaDump.assertAlike(legacy.db, untouched.db);
            for (Legacy each : List.of(legacy, untouched)) {
                each.execute("INSERT INTO shop DEFAULT VALUES; INSERT INTO card DEFAULT VALUES");
            }
            legacy.snapshot().assertSameAs(untouched.snapshot());
        }
    }

    @Test
    void rowsAddedBeforeAndDuringThePreparationGetTheNextNumbersAndLeaveTheirMap() throws Exception {
        try (Legacy legacy = Shops.with(BUILT_ON.substring(BUILT_ON.indexOf("CREATE TABLE card")))) {
            List<Rekey> tables = List.of(SHOP, Rekey.table("card").createdAt("at"));
            legacy.migrate(tables.toArray(Rekey[]::new));
            String add =
                    "INSERT INTO card DEFAULT VALUES; WITH added AS (INSERT INTO shop (name) VALUES ('#') RETURNING id) INSERT INTO item (shop_id, code) SELECT id, '#' FROM added";
            legacy.execute(add.replace("#", "before"));
            legacy.migrator().reverting().prepare(tables, Progress.NONE);
            legacy.execute(add.replace("#", "during"));
            legacy.execute("SELECT setval('shop_id_seq', max(id)) FROM shop");
            List<String> taken = legacy.rows("SELECT id FROM shop WHERE legacy_id IS NULL ORDER BY 1");
            legacy.migrator().revert(tables, Progress.NONE);
            legacy.execute(add.replace("#", "after"));

            assertThat(legacy.rows(
                            "SELECT s.id, name FROM shop s JOIN item ON shop_id = s.id AND code = name ORDER BY 1"))
                    .containsExactly("11|before", "12|during", "13|after");
            assertThat(legacy.text("SELECT string_agg(id::text, ' ' ORDER BY id) FROM card"))
                    .isEqualTo("1 2 3 4 5 6");
            assertThat(legacy.rows("TABLE "
                            + legacy.text(
                                    "SELECT oid::regclass FROM pg_class WHERE relname ~ '^firnid_renumbered_shop'")
                            + " ORDER BY 2"))
                    .containsExactly(taken.get(0) + "|11", taken.get(1) + "|12");
            assertThat(legacy.migrator().status()).isEmpty();
        }
    }

    @Test
    void aPreparedRevertIsRolledBackAndIsNotTakenForAMigration() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.migrate(SHOP);
            Snapshot migrated = legacy.snapshot();
            legacy.migrator().reverting().prepare(List.of(SHOP), Progress.NONE);
            assertThatThrownBy(() -> legacy.migrator().migrate(List.of(SHOP), Progress.NONE))
                    .hasMessageContaining("Finish it with `firnid revert`");
            legacy.migrator().rollback(List.of(SHOP), Progress.NONE);
            legacy.snapshot().assertSameAs(migrated);
        }
    }

    @Test
    void publicIdsStayIfOnlyThePreparationWasToldToDropThem() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.migrate(SHOP);
            String given = "SELECT name, public_id FROM shop ORDER BY 1";
            List<String> publicIds = legacy.rows(given);
            legacy.migrator().dropPublicIds(true).reverting().prepare(List.of(SHOP), Progress.NONE);
            legacy.migrator().revert(List.of(SHOP), Progress.NONE);
            assertThat(legacy.rows(given)).isEqualTo(publicIds);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFunctionThatTheRevertWouldBreakStopsIt(boolean prepared) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.migrate(SHOP);
            legacy.execute("""
                    CREATE FUNCTION keys() RETURNS TABLE (key bigint) LANGUAGE plpgsql AS 'BEGIN RETURN QUERY SELECT id FROM shop; END';
                    CREATE FUNCTION old_name(int) RETURNS text LANGUAGE sql AS 'SELECT name FROM shop WHERE legacy_id = $1';
                    CREATE FUNCTION harmless() RETURNS int LANGUAGE plpgsql AS 'DECLARE n int; BEGIN SELECT id INTO n FROM shop; RETURN n; END'""");
            assertThat(refused(() -> revert(legacy, prepared, SHOP)))
                    .containsExactlyInAnyOrder(
                            "broken-function:public.keys()", "broken-function:public.old_name(integer)");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO shop (id) VALUES (3000000000)", "SELECT setval('shop_id_seq', 3000000000)"})
    void valuesThatDoNotFitStopANarrowingWheneverTheyCome(String change) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.migrate(WIDE);
            Migrator migrator = legacy.migrator().narrow(true);
            migrator.reverting().prepare(List.of(WIDE), Progress.NONE);
            legacy.execute(change);
            assertThatThrownBy(() -> migrator.revert(List.of(WIDE), Progress.NONE))
                    .hasMessageMatching("(?s).*(does not fit|end of) integer.*");
            migrator.rollback(List.of(WIDE), Progress.NONE);
            assertThat(refused(() -> migrator.revert(List.of(WIDE), Progress.NONE)))
                    .singleElement()
                    .asString()
                    .startsWith("cannot-revert:");
            assertThat(legacy.text("SELECT pg_typeof(id) FROM shop LIMIT 1")).isEqualTo("bigint");
        }
    }

    @Test
    void aWidenedTableStaysWideUnlessNarrowingIsAskedFor() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.migrate(WIDE);
            Plan plan = legacy.migrator().revert(List.of(WIDE), Progress.NONE);
            assertThat(plan.nothingToDo()).isTrue();
            assertThat(plan.warnings()).singleElement().asString().contains("firnid revert --widen-only");
        }
    }

    @Test
    void anOrphanOrAChangedLegacyKeyStopsTheCutoverByName() throws Exception {
        try (Legacy legacy = Shops.with("CREATE TABLE note AS SELECT id AS shop_id FROM shop")) {
            legacy.migrate(SHOP.referencedBy("note.shop_id"));
            legacy.execute(
                    "WITH added AS (INSERT INTO shop (name) VALUES ('new') RETURNING id) INSERT INTO note TABLE added");
            List<Rekey> tables = List.of(Rekey.table("shop"));
            legacy.migrator().reverting().prepare(tables, Progress.NONE);
            legacy.execute("DELETE FROM shop WHERE name = 'new'");
            assertThatThrownBy(() -> legacy.migrator().revert(tables, Progress.NONE))
                    .hasMessageContaining("note.shop_id: 1 row with an orphan");

            List<Rekey> nulling = List.of(Rekey.table("shop").nullOrphans());
            legacy.execute("UPDATE shop SET legacy_id = 99 WHERE legacy_id = 1");
            assertThatThrownBy(() -> legacy.migrator().revert(nulling, Progress.NONE))
                    .hasMessageContaining("an old key that has changed");
            legacy.execute("UPDATE shop SET legacy_id = 1 WHERE legacy_id = 99");
            legacy.migrator().revert(nulling, Progress.NONE);
            assertThat(legacy.text("SELECT count(shop_id), count(*), max(shop_id) FROM note"))
                    .isEqualTo("10|11|10");
        }
    }

    @ParameterizedTest
    @CsvSource({"never, integer", "before, bigint", "during, bigint"})
    void anAuditColumnStaysWideOnlyIfItHoldsANewKeyOfADeletedRow(String deleted, String type) throws Exception {
        try (Legacy legacy = Shops.with("CREATE TABLE shop_aud AS SELECT id, name FROM shop")) {
            legacy.migrate(SHOP.auditedIn("shop_aud"));
            legacy.execute(
                    "WITH added AS (INSERT INTO shop (name) VALUES ('new') RETURNING id, name) INSERT INTO shop_aud TABLE added");
            String delete = "DELETE FROM shop WHERE name = 'new' AND '" + deleted + "' = ";
            legacy.execute(delete + "'before'");
            legacy.migrator().reverting().prepare(List.of(Rekey.table("shop")), Progress.NONE);
            legacy.execute(delete + "'during'");
            legacy.migrator().revert(List.of(Rekey.table("shop")), Progress.NONE);
            assertThat(legacy.text("SELECT pg_typeof(id), count(*) FROM shop_aud GROUP BY 1"))
                    .isEqualTo(type + "|11");
            assertThat(legacy.rows("SELECT name FROM shop EXCEPT SELECT name FROM shop JOIN shop_aud USING (id, name)"))
                    .isEmpty();
        }
    }

    @Test
    void aRowThatBringsItsOwnNumberMovesTheSequenceOrIsNamedIfThatWasGivenOut() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            List<Rekey> tables = List.of(Rekey.table("shop").keepKeys());
            legacy.migrate(tables.get(0));
            legacy.execute("INSERT INTO shop DEFAULT VALUES");
            legacy.migrator().reverting().prepare(tables, Progress.NONE);
            legacy.execute("INSERT INTO shop (id) VALUES (11), (20)");
            assertThatThrownBy(() -> legacy.migrator().revert(tables, Progress.NONE))
                    .hasMessageContainingAll("given to another row", "firnid rollback");
            legacy.execute("DELETE FROM shop WHERE id = 11");
            legacy.migrator().revert(tables, Progress.NONE);
            assertThat(legacy.text("INSERT INTO shop DEFAULT VALUES RETURNING id"))
                    .isEqualTo("21");
        }
    }

    @Test
    void droppingThePublicIdsCostsNoNewCopy() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            Snapshot first = legacy.snapshot();
            legacy.migrate(SHOP);
            legacy.migrator().reverting().prepare(List.of(SHOP), Progress.NONE);
            Plan plan = legacy.migrator().dropPublicIds(true).revert(List.of(SHOP), Progress.NONE);
            assertThat(plan.steps()).noneMatch(step -> step.description().contains("Copy shop"));
            legacy.snapshot().assertSameAs(first);
        }
    }
}

package io.firnid.migrations;

import static io.firnid.migrations.Shops.PREPARED;
import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the application and its operators do while a table is prepared. */
@Tag("thorough")
class PreparedWritesTest {

    private static final Rekey WIDE = Rekey.table("shop").widenOnly();

    /** In an old database a twin's triggers sort first, as 100000 does before 20000. The rename does the same. */
    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void aForeignKeyActsBeforeItsTwinWhateverTheirOids(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("""
                CREATE TABLE note (shop_id int CONSTRAINT mine REFERENCES shop ON DELETE SET NULL, version int DEFAULT 0);
                CREATE FUNCTION bump() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.version := OLD.version + 1; RETURN NEW; END';
                CREATE TRIGGER bump BEFORE UPDATE ON note FOR EACH ROW EXECUTE FUNCTION bump();
                INSERT INTO note VALUES (2);
                DO $$ BEGIN EXECUTE (SELECT string_agg(format('ALTER TRIGGER %I ON %s RENAME TO %I', tgname, tgrelid::regclass,
                                                              overlay(tgname PLACING '_9999' FROM 23 FOR 1)), ';')
                                     FROM pg_trigger WHERE tgisinternal); END $$""")) {
            if (way == PREPARED) {
                way.begin(legacy.migrator(), SHOP);
            } else {
                legacy.migrator().online().migrate(List.of(SHOP), Phase.CONSTRAIN, Progress.NONE);
            }
            legacy.execute("DELETE FROM shop WHERE id = 2");
            assertThat(legacy.text("SELECT shop_id, version FROM note")).isEqualTo("null|1");
            assertThatThrownBy(() -> legacy.execute("INSERT INTO note VALUES (99)"))
                    .hasMessageContaining("\"mine\"");
            way.finish(legacy.migrator(), SHOP);
            assertThat(legacy.rows("SELECT DISTINCT left(tgname, 22) FROM pg_trigger WHERE tgisinternal"))
                    .containsExactlyInAnyOrder("RI_ConstraintTrigger_a", "RI_ConstraintTrigger_c");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anOldRowThatIsWrittenBeforeItIsNumberedGetsTheKeyOfItsOwnTime(KeyType type) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.migrator().prepare(List.of(SHOP.keyType(type)), (number, total, step) -> {
                if (step.description().contains("Number the rows")) {
                    legacy.db.execute("""
                            UPDATE shop SET name = 'updated' WHERE id = 2;
                            INSERT INTO shop (id) VALUES (3) ON CONFLICT (id) DO UPDATE SET name = 'upserted';
                            INSERT INTO shop (created_at) VALUES (now())""");
                }
            });
            legacy.migrate(SHOP.keyType(type));
            assertThat(legacy.text("SELECT array_agg(legacy_id ORDER BY id) FROM shop"))
                    .isEqualTo("{1,2,3,4,5,6,7,8,9,10,11}");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void orphansAreThoseOfTheCutoverAndAChildBeforeItsParentIsNone(boolean keep) throws Exception {
        Rekey table = (keep ? SHOP.keepOrphans() : SHOP.nullOrphans()).referencedBy("audit.shop_id");
        try (Legacy legacy = Shops.with("""
                ALTER TABLE item ALTER CONSTRAINT item_shop_id_fkey DEFERRABLE INITIALLY DEFERRED;
                DELETE FROM shop WHERE id IN (2, 7);
                CREATE TABLE audit (shop_id int, what text);
                INSERT INTO audit VALUES (7, 'gone before'), (5, 'gone meanwhile')""")) {
            PREPARED.begin(legacy.migrator(), table);
            legacy.execute(
                    "DELETE FROM shop WHERE id = 5; UPDATE audit SET what = what; INSERT INTO audit VALUES (0, 'none'), (99, 'never')");
            legacy.migrator().migrate(List.of(table), (number, total, step) -> {
                if (step.description().endsWith("Cut over")) {
                    legacy.db.execute("""
                            INSERT INTO item (shop_id, code) VALUES (2, 'early');
                            INSERT INTO audit VALUES (2, 'early');
                            INSERT INTO shop (id, name) VALUES (2, 'late')""");
                }
            });
            assertThat(PREPARED.joined(legacy)).contains("early|late");
            assertThat(
                            legacy.rows(
                                    "SELECT coalesce(name, shop_id::text) FROM audit LEFT JOIN shop ON id = shop_id ORDER BY what"))
                    .isEqualTo(
                            keep
                                    ? List.of("late", "7", "5", "99", "0")
                                    : List.of("late", "null", "null", "null", "null"));
            assertThat(legacy.migrator().verify(List.of(table)).problems()).isEmpty();
        }
    }

    @Test
    void aWidenedIdentityKeepsItsRightsAndLimitsAsInPlace() throws Exception {
        String schema = """
                CREATE TABLE shop (id int GENERATED BY DEFAULT AS IDENTITY (MINVALUE -2147483648 START 1) PRIMARY KEY);
                GRANT SELECT ON shop_id_seq TO PUBLIC;
                ALTER DEFAULT PRIVILEGES GRANT USAGE ON SEQUENCES TO PUBLIC""";
        String sequence =
                "SELECT relacl, seqmin, seqmax FROM pg_class JOIN pg_sequence ON seqrelid = oid WHERE relname = 'shop_id_seq'";
        try (Legacy prepared = new Legacy(schema);
                Legacy inPlace = new Legacy(schema)) {

            PREPARED.migrate(prepared.migrator(), WIDE);
            inPlace.migrate(WIDE);
            String widened = inPlace.text(sequence);
            assertThat(prepared.text(sequence)).isEqualTo(widened);
            inPlace.migrate(Rekey.table("shop").keepKeys());
            inPlace.revert();
            assertThat(inPlace.text(sequence)).isEqualTo(widened);
        }
    }

    @Test
    void thePlanNamesWhatTheseTablesWillMakeTheApplicationNotice() throws Exception {
        try (Legacy legacy = Shops.with("""
                ALTER TABLE shop ALTER id SET DEFAULT nextval('shop_id_seq'::text);
                ALTER SEQUENCE shop_id_seq OWNED BY NONE""")) {
            assertThat(named(PREPARED.plan(legacy.migrator().accept("not-checked"), WIDE)
                            .findings()))
                    .contains("not-checked:shop.id", "running-release:prepared statements");
        }
    }

    @Test
    void aViewThatCannotBeRefreshedAfterTheCutoverNamesTheWayOut() throws Exception {
        try (Legacy legacy = Shops.with("CREATE MATERIALIZED VIEW scaled AS SELECT id * 1000 AS big FROM shop")) {
            String message = catchThrowable(
                            () -> PREPARED.migrate(legacy.migrator().accept("all"), SHOP))
                    .getMessage();
            assertThat(message).contains("Refresh scaled", "out of range");
            assertThatThrownBy(legacy::revert).hasMessageContaining("Finish it with `firnid migrate`");
            legacy.execute(message.replaceFirst(".*(DROP [^,]*).*", "$1"));
            legacy.migrate(SHOP);
            assertThat(legacy.text("SELECT to_regclass('scaled')")).isEqualTo("null");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void aRunWhoseTableWasDroppedCanBeRolledBack(Shops way) throws Exception {
        try (Legacy run = Shops.with("");
                Legacy plain = Shops.with("DROP TABLE shop CASCADE")) {
            way.begin(run.migrator(), SHOP);
            run.execute("DROP TABLE shop CASCADE");
            assertThat(run.migrator().rollback(List.of(SHOP), Progress.NONE)).containsExactly("shop");
            run.snapshot().assertAlike(plain.snapshot());
        }
    }
}

package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.MigrationRefusedException;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("thorough")
class ShapesTest {
    private static final List<Rekey> PARENT = List.of(Rekey.table("parent").createdAt("at"));
    private static final String SCHEMA = """
            CREATE TABLE parent (id serial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now());
            INSERT INTO parent (at) SELECT timestamptz '2024-01-01Z' - i * interval '1 day' FROM generate_series(1, 9) i;
            """;
    private static final String CHILD =
            "CREATE TABLE child (parent_id int REFERENCES parent, note text); INSERT INTO child VALUES (1), (2);";

    private static Shop with(String sql) throws SQLException {
        return new Shop(TestDatabase.create(), SCHEMA + sql);
    }

    /** For each child, its old reference and the old key of the row that its new one reaches. */
    private static List<String> reached(Shop shop) {
        return shop.db.rows(
                "SELECT parent_id, p.id FROM child LEFT JOIN parent p ON snowflake_id = parent_id_snowflake ORDER BY 1");
    }

    @Test
    void unsafeShapesAreAllRefusedBeforeAnyWrite() throws Exception {
        try (Shop shop = with("""
                CREATE TABLE split (parent_id int REFERENCES parent, n int) PARTITION BY LIST (n);
                CREATE TABLE defaulted (parent_id int DEFAULT 1 REFERENCES parent);
                CREATE TABLE profile (parent_id int PRIMARY KEY REFERENCES parent DEFERRABLE);
                CREATE TABLE photo (profile_id int REFERENCES profile);
                CREATE TABLE booked (parent_id int REFERENCES parent, EXCLUDE (parent_id WITH =), parent_id_snowflake text);
                CREATE TABLE hidden (parent_id int REFERENCES parent);
                ALTER TABLE hidden ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
                CREATE TABLE loose (parent_id int, n int);
                INSERT INTO loose VALUES (99, -1);
                ALTER TABLE loose ADD FOREIGN KEY (parent_id) REFERENCES parent NOT VALID, ADD CHECK (n > 0) NOT VALID;
                CREATE RULE frozen AS ON UPDATE TO loose DO INSTEAD NOTHING;
                CREATE TABLE history (LIKE parent);
                CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO history SELECT NEW.*; RETURN NEW; END';
                CREATE TRIGGER audit AFTER INSERT ON parent FOR EACH ROW EXECUTE FUNCTION audit()""")) {
            List<String> before = shop.catalog();
            assertThatThrownBy(() -> shop.migrate(PARENT, Phase.EXPAND))
                    .isInstanceOf(MigrationRefusedException.class)
                    .hasMessageContainingAll(
                            "split is split over partitions",
                            "defaulted.parent_id has a default",
                            "photo.profile_id reaches parent.id through",
                            "booked_parent_id_excl",
                            "booked.parent_id_snowflake cannot be added",
                            "hidden forces row security",
                            "loose.parent_id: 1 row with an orphan",
                            "The trigger audit of parent inserts whole rows",
                            "Use `firnid prepare`.");
            assertThat(shop.catalog()).isEqualTo(before);
        }
    }

    @Test
    void aRowMayArriveBeforeItsParentOrBeItsOwn() throws Exception {
        try (Shop shop = with(
                "ALTER TABLE parent ADD boss int REFERENCES parent; CREATE TABLE child (parent_id int REFERENCES parent INITIALLY DEFERRED)")) {
            int id = 100;
            for (Phase phase : List.of(Phase.CONSTRAIN, Phase.SWITCH)) {
                shop.migrate(PARENT, phase);
                shop.execute(
                        "BEGIN; INSERT INTO child VALUES (%1$s); INSERT INTO parent (id, boss) VALUES (%1$s, %1$s + 1), (%1$s + 1, %1$s + 1); COMMIT"
                                .formatted(id));
                assertThat(reached(shop)).contains(id + "|" + id);
                id += 100;
            }
            shop.execute("""
                    BEGIN;
                    INSERT INTO child (parent_id_snowflake) VALUES (1e18);
                    INSERT INTO parent (snowflake_id, boss_snowflake) VALUES (1e18, 1e18 + 1), (1e18 + 1, 1e18 + 1);
                    COMMIT""");
            assertThat(reached(shop)).containsExactly("10|10", "100|100", "200|200");
            assertThat(
                            shop.db.rows(
                                    "SELECT p.id, p.boss, b.id FROM parent p JOIN parent b ON b.snowflake_id = p.boss_snowflake ORDER BY 1"))
                    .containsExactly(
                            "10|12|12", "12|12|12", "100|101|101", "101|101|101", "200|201|201", "201|201|201");
        }
    }

    @Test
    void aReferenceToNoRowIsRefusedAndNeverBecomesNull() throws Exception {
        try (Shop shop = with(CHILD)) {
            shop.migrate(PARENT, Phase.CONSTRAIN);
            for (String column : List.of("parent_id", "parent_id_snowflake")) {
                assertThatThrownBy(() -> shop.execute("UPDATE child SET " + column + " = 77"))
                        .hasMessageContaining("violates foreign key");
                assertThatThrownBy(() -> shop.execute("INSERT INTO child (" + column + ") VALUES (77)"))
                        .hasMessageContaining("violates foreign key");
            }
        }
    }

    @Test
    void aRowWhoseOldKeyChangesIsFollowedAndKeepsTheKeyOfItsTime() throws Exception {
        try (Shop shop = with(CHILD.replace("REFERENCES parent", "REFERENCES parent ON UPDATE CASCADE"))) {
            shop.migrate(PARENT, Phase.EXPAND);
            shop.execute("UPDATE parent SET id = 50 WHERE id = 1");
            shop.migrate(PARENT, Phase.SWITCH);
            shop.execute("UPDATE parent SET id = 60 WHERE id = 50; UPDATE parent SET id = 1 WHERE id = 2");
            assertThat(reached(shop)).containsExactly("1|1", "60|60");
            assertThat(shop.db.text("SELECT bool_and(firnid.id_time(snowflake_id) = at) FROM parent"))
                    .isEqualTo("t");
        }
    }

    @Test
    void theUsersTriggersSeeAndMayChangeTheOldReferenceWhicheverReleaseWrites() throws Exception {
        try (Shop shop = with(CHILD + """
                CREATE FUNCTION redirect() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.parent_id := NEW.parent_id + 1; RETURN NEW; END';
                CREATE TRIGGER zz BEFORE INSERT ON child FOR EACH ROW EXECUTE FUNCTION redirect()""")) {
            shop.migrate(PARENT, Phase.SWITCH);
            shop.execute(
                    "INSERT INTO child VALUES (3); INSERT INTO child (parent_id_snowflake) SELECT snowflake_id FROM parent WHERE id = 6");
            assertThat(reached(shop)).containsExactly("1|1", "2|2", "4|4", "7|7");
            assertThatThrownBy(() -> shop.migrate(PARENT, Phase.CONTRACT))
                    .hasMessageContaining("function of the trigger zz uses child.parent_id");
        }
    }

    @Test
    void triggersHearOfTheFillOnlyWhenAskedAndAreRestoredExactly() throws Exception {
        try (Shop shop = with("""
                CREATE TABLE heard (name text);
                CREATE FUNCTION hear() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS 'BEGIN INSERT INTO heard VALUES (TG_NAME); RETURN NEW; END';
                CREATE TRIGGER " FOR EACH ROW " AFTER UPDATE ON parent FOR EACH ROW
                  WHEN (NEW.id = 1 AND CASE WHEN NEW.id < 0 THEN false ELSE ') EXECUTE FUNCTION ' <> '' END) EXECUTE FUNCTION hear('x');
                CREATE TRIGGER whole AFTER UPDATE ON parent REFERENCING NEW TABLE AS rows EXECUTE FUNCTION hear();
                CREATE CONSTRAINT TRIGGER late AFTER UPDATE ON parent INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hear();
                CREATE TRIGGER off BEFORE UPDATE ON parent FOR EACH ROW EXECUTE FUNCTION hear();
                ALTER TABLE parent DISABLE TRIGGER off, ENABLE ALWAYS TRIGGER whole;
                COMMENT ON TRIGGER late ON parent IS 'kept';
                GRANT SELECT, UPDATE ON parent TO PUBLIC""")) {
            List<String> triggers = shop.catalog().stream()
                    .filter(line -> line.contains("TRIGGER"))
                    .toList();
            shop.migrate(PARENT, Phase.FILL);
            assertThat(shop.db.rows("SELECT name FROM heard")).isEmpty();
            try (Connection stranger = shop.db.createRole().getConnection()) {
                stranger.createStatement().execute("UPDATE parent SET at = at WHERE id = 1");
            }
            assertThat(shop.db.rows("DELETE FROM heard RETURNING name"))
                    .containsExactlyInAnyOrder(" FOR EACH ROW ", "whole", "late");
            shop.migrate(PARENT, Phase.CONSTRAIN);
            assertThat(shop.catalog()).containsAll(triggers);
            shop.online(online -> online.rollback(PARENT, Progress.NONE));
            assertThat(shop.db.number("SELECT count(public_id) FROM parent")).isEqualTo(9);
            shop.online(online -> online.fireTriggers(true).migrate(PARENT, Phase.FILL, Progress.NONE));
            shop.migrate(PARENT, Phase.CONSTRAIN);
            assertThat(shop.db.number("SELECT count(*) FROM heard WHERE name = 'late'"))
                    .isEqualTo(9);
        }
    }

    @Test
    void aWriterNeedsNoNewRights() throws Exception {
        try (Shop shop = with(CHILD
                        + "GRANT INSERT (parent_id) ON child TO PUBLIC; ALTER TABLE parent ENABLE ROW LEVEL SECURITY");
                Connection writer = shop.db.createRole().getConnection()) {
            shop.migrate(PARENT, Phase.CONSTRAIN);
            writer.createStatement()
                    .execute(
                            "INSERT INTO child (parent_id) VALUES (3); INSERT INTO child (parent_id_snowflake) VALUES ("
                                    + shop.db.number("SELECT snowflake_id FROM parent WHERE id = 4") + ")");
            assertThat(reached(shop)).containsExactly("1|1", "2|2", "3|3", "4|4");
        }
    }

    @Test
    void contractWaitsForViewsAndKeepsEveryIndexAndConstraintWhateverItsName() throws Exception {
        try (Shop shop = with("""
                CREATE TABLE "Odd %s 'child'" ("P ""id"" ?" int NOT NULL CONSTRAINT up REFERENCES parent, note text NOT NULL,
                  CONSTRAINT once UNIQUE ("P ""id"" ?", note), CONSTRAINT sane CHECK ("P ""id"" ?" > 0 OR note = '"P ""id"" ?"'));
                ALTER TABLE "Odd %s 'child'" REPLICA IDENTITY USING INDEX once;
                INSERT INTO "Odd %s 'child'" VALUES (1, 'a');
                CREATE VIEW listing AS SELECT "P ""id"" ?" FROM "Odd %s 'child'";
                CREATE VIEW grouped AS SELECT id, at FROM parent GROUP BY id""")) {
            List<Rekey> tables = List.of(
                    PARENT.get(0).newKey("Key").withoutPublicId().newReference("Odd %s 'child'.P \"id\" ?", "parent"));
            assertThat(shop.migrate(tables, Phase.CONSTRAIN).warnings())
                    .anyMatch(warning -> warning.contains("view public.listing"));
            assertThatThrownBy(() -> shop.migrate(PARENT, Phase.SWITCH))
                    .hasMessageContainingAll(
                            "begun with the new key parent.Key", "view public.grouped relies on the primary key");
            shop.execute(
                    "DROP VIEW grouped; CREATE INDEX late ON \"Odd %s 'child'\" (abs(\"P \"\"id\"\" ?\")) WHERE note <> ' WHERE '");
            assertThatThrownBy(() -> shop.migrate(tables, Phase.CONTRACT))
                    .isInstanceOf(MigrationRefusedException.class)
                    .hasMessageContaining("view public.listing uses");
            shop.execute("DROP VIEW listing");
            shop.migrate(tables, Phase.CONTRACT);
            assertThat(shop.catalog())
                    .contains(
                            "up FOREIGN KEY (parent) REFERENCES parent(\"Key\")",
                            "once UNIQUE (parent, note)",
                            "sane CHECK (((parent > 0) OR (note = '\"P \"\"id\"\" ?\"'::text)))",
                            "CREATE UNIQUE INDEX once ON public.\"Odd %s 'child'\" USING btree (parent, note) t t f",
                            "CREATE INDEX late ON public.\"Odd %s 'child'\" USING btree (abs(parent)) WHERE (note <> ' WHERE '::text) t f f");
        }
    }

    @Test
    void aDeclaredReferenceFollowsAndAnOrphanInItStopsTheRun() throws Exception {
        try (Shop shop = with(CHILD.replace(" REFERENCES parent", ""))) {
            List<Rekey> tables = List.of(PARENT.get(0).referencedBy("child.parent_id"));
            shop.migrate(tables, Phase.SWITCH);
            shop.execute("INSERT INTO child VALUES (3), (77)");
            assertThatThrownBy(() -> shop.migrate(tables, Phase.CONTRACT))
                    .hasMessageContaining("do not reach the same row in 1 row");
            shop.execute("DELETE FROM child WHERE parent_id = 77");
            assertThat(reached(shop)).containsExactly("1|1", "2|2", "3|3");
            shop.migrate(tables, Phase.CONTRACT);
            assertThat(shop.migrate(tables, Phase.CONTRACT).nothingToDo()).isTrue();
        }
    }

    @Test
    void keptKeysAreWidenedAndAPublicIdCanComeAlone() throws Exception {
        try (Shop shop = with(CHILD)) {
            shop.migrate(
                    List.of(
                            Rekey.table("parent").keepKeys(),
                            Rekey.table("child").publicIdOnly()),
                    Phase.CONTRACT);
            assertThat(shop.db.rows("SELECT parent_id_snowflake FROM child WHERE public_id IS NOT NULL ORDER BY 1"))
                    .containsExactly("1", "2");
            assertThat(shop.db.number("INSERT INTO parent DEFAULT VALUES RETURNING snowflake_id"))
                    .isGreaterThan(Integer.MAX_VALUE);
        }
    }

    @Test
    void aPlanChangesNothingAndTheTwoModesNeverMix() throws Exception {
        try (Shop shop = with(CHILD);
                Connection connection = shop.owner.getConnection()) {
            List<String> before = shop.catalog();
            assertThat(shop.online(online -> online.plan(PARENT, Phase.CONTRACT)).steps().stream()
                            .map(step -> step.description().split(":", 2)[0])
                            .distinct())
                    .containsExactly("expand", "fill", "index", "constrain", "switch", "contract");
            assertThat(shop.catalog()).isEqualTo(before);
            Migrator migrator = Migrator.on(connection);
            assertThatThrownBy(() -> migrator.migrate(List.of(PARENT.get(0).newKey("k")), Progress.NONE))
                    .hasMessageContaining("in place, columns keep their names");
            migrator.online().migrate(PARENT, Phase.CONSTRAIN, Progress.NONE);
            assertThat(new Database(connection).text("SHOW lock_timeout")).isEqualTo("0");
            assertThatThrownBy(() -> migrator.migrate(PARENT, Progress.NONE))
                    .hasMessageContaining("unfinished online migration");
            assertThatThrownBy(() -> migrator.revert(PARENT, Progress.NONE)).hasMessageContaining("Use rollback");
            shop.execute("UPDATE firnid_online_parent SET details = details || '{\"format\": \"3\"}'");
            assertThatThrownBy(() -> shop.migrate(PARENT, Phase.SWITCH)).hasMessageContaining("Upgrade Firnid");
        }
    }

    @Test
    void untilConstrainTheTablesGainOneTriggerAndNothingElse() throws Exception {
        try (Shop shop = with(CHILD)) {
            List<String> before = shop.catalog();
            shop.migrate(PARENT, Phase.INDEX);
            assertThat(shop.catalog()).containsAll(before);
            assertThat(shop.catalog().stream().filter(line -> !before.contains(line)))
                    .filteredOn(line -> line.matches(".*\\b(parent|child)\\b.*"))
                    .allMatch(line -> line.startsWith("CREATE CONSTRAINT TRIGGER firnid_log "))
                    .hasSize(2);
        }
    }

    @Test
    void updateRulesUnvalidatedChecksAndADeferredKeyInAPrimaryKeyAreTaken() throws Exception {
        try (Shop shop = with("""
                CREATE TABLE child (parent_id int PRIMARY KEY REFERENCES parent INITIALLY DEFERRED, n int);
                INSERT INTO child VALUES (1, -1);
                SET CONSTRAINTS ALL IMMEDIATE;
                ALTER TABLE child ADD CHECK (n > 0) NOT VALID;
                CREATE RULE frozen AS ON UPDATE TO child DO INSTEAD NOTHING""")) {
            shop.migrate(PARENT, Phase.SWITCH);
            shop.execute("BEGIN; INSERT INTO child VALUES (40, 1); INSERT INTO parent VALUES (40); COMMIT");
            assertThat(reached(shop)).containsExactly("1|1", "40|40");
            shop.migrate(PARENT, Phase.CONTRACT);
            assertThat(shop.catalog()).contains("child_n_check CHECK ((n > 0)) NOT VALID");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CASCADE", "SET NULL"})
    void onceTheUsersForeignKeyIsDroppedNothingActsOnItsChildren(String action) throws Exception {
        for (Phase phase : List.of(Phase.INDEX, Phase.CONSTRAIN, Phase.SWITCH)) {
            try (Shop shop = with(CHILD.replace("REFERENCES parent", "REFERENCES parent ON DELETE " + action))) {
                shop.migrate(PARENT, phase);
                shop.execute("ALTER TABLE child DROP CONSTRAINT child_parent_id_fkey");
                if (phase != Phase.INDEX) {
                    assertThatThrownBy(() -> shop.execute("DELETE FROM parent WHERE id = 1"))
                            .hasMessageContaining("violates foreign key");
                    shop.migrate(PARENT, phase);
                }
                shop.execute("DELETE FROM parent WHERE id = 1");
                assertThat(shop.db.rows("SELECT parent_id FROM child ORDER BY 1"))
                        .containsExactly("1", "2");
            }
        }
    }
}

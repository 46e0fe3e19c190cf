package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A reference that a migration left out follows afterwards. */
@Tag("thorough")
class RepairTest {
    private static final Rekey NOTE = Rekey.table("shop").referencedBy("note.shop_id");

    @AutoClose
    private final Legacy legacy = Shops.with("CREATE TABLE note AS SELECT id AS shop_id, name FROM shop");

    private Migrator careless() {
        return legacy.migrator().accept("likely-reference", "likely-polymorphic");
    }

    private List<String> problems() {
        return legacy.migrator().verify(legacy.migrated()).problems();
    }

    private String joining(String key) {
        return legacy.text("SELECT count(*) FROM note n JOIN shop s ON s." + key + " = n.shop_id AND s.name = n.name");
    }

    @ParameterizedTest
    @EnumSource
    void verificationNamesItAndMigratingAgainTranslatesAndRecordsIt(Shops way) {
        way.begin(careless(), SHOP);
        if (way == Shops.ONLINE) {
            careless().online().migrate(List.of(SHOP), Phase.CONTRACT, Progress.NONE);
        } else {
            careless().migrate(List.of(SHOP), Progress.NONE);
        }
        assertThat(problems())
                .singleElement()
                .asString()
                .contains("note.shop_id still holds old keys of shop", ".referencedBy(\"note.shop_id\")");

        legacy.migrate(SHOP.referencedBy("note.shop_id"));
        assertThat(joining(way.column("id"))).isEqualTo("10");
        assertThat(problems()).isEmpty();
        assertThat(legacy.migrate(NOTE).nothingToDo()).isTrue();
        if (way != Shops.ONLINE) {
            legacy.revert();
            assertThat(legacy.text("SELECT max(shop_id), min(pg_typeof(shop_id)::text) FROM note"))
                    .isEqualTo("10|integer");
        }
    }

    @Test
    void newKeysThatWereWrittenMeanwhileStayAndOrphansNeedAChoice() {
        careless().migrate(List.of(SHOP.withoutPublicId()), Progress.NONE);
        legacy.execute("""
                ALTER TABLE note ALTER shop_id TYPE bigint;
                INSERT INTO shop (name) VALUES ('new');
                INSERT INTO note SELECT id, name FROM shop WHERE name IN ('new', 's1');
                INSERT INTO note VALUES (99, 'gone')""");
        assertThat(problems()).hasSize(1);
        assertThat(legacy.refusal(NOTE)).singleElement().asString().contains("1 row with an orphan value, such as 99");

        legacy.migrate(NOTE.nullOrphans());
        assertThat(joining("id")).isEqualTo("12");
        assertThat(legacy.text("SELECT * FROM shop LIMIT 1").split("\\|", -1))
                .as("no public ID was added")
                .hasSize(4);
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfReferenceIsRepaired(KeyType type) {
        legacy.execute(
                "CREATE TABLE mixed AS SELECT ARRAY[id, 1] AS stops, id::text AS shop_ref, 'Shop' AS about_type, id::text AS about_id, name FROM shop");
        careless().migrate(List.of(SHOP.keyType(type)), Progress.NONE);
        legacy.execute("INSERT INTO mixed SELECT NULL, id, 'Shop', id, name FROM shop WHERE name = 's1'");
        assertThat(problems()).hasSize(4);

        legacy.migrate(NOTE.referencedBy("mixed.stops")
                .referencedBy("mixed.shop_ref")
                .polymorphicReference("mixed.about_id", "about_type", "Shop"));
        assertThat(joining("id")).isEqualTo("10");
        assertThat(
                        legacy.text(
                                "SELECT count(*), count(stops) FROM mixed m JOIN shop s USING (name) WHERE s.id::text = ALL (ARRAY[shop_ref, about_id]) AND coalesce(s.id = stops[1], true)"))
                .isEqualTo("11|10");
    }

    @Test
    void aFewOldKeysAmongManyNewOnesAreNamedAndNeedNoChoiceAboutOrphans() {
        careless().migrate(List.of(SHOP), Progress.NONE);
        legacy.execute("""
                DELETE FROM note WHERE shop_id > 1; ALTER TABLE note ALTER shop_id TYPE bigint;
                INSERT INTO note SELECT id, name FROM shop, generate_series(1, 6000)""");
        assertThat(problems()).singleElement().asString().contains("`.referencedBy(\"note.shop_id\")`");
    }

    @Test
    void oldUuidKeysAreNamedTooButNotWhereTheyStandAsPublicIds() {
        legacy.execute("""
                CREATE TABLE kiosk (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), at timestamptz DEFAULT now());
                INSERT INTO kiosk DEFAULT VALUES;
                CREATE TABLE visit AS SELECT id AS kiosk_id, id AS kiosk_public_id FROM kiosk;
                CREATE TABLE kiosk_aud AS SELECT id FROM kiosk""");
        careless().migrate(List.of(Rekey.table("kiosk").createdAt("at")), Progress.NONE);
        assertThat(problems())
                .extracting(problem -> problem.substring(0, problem.indexOf(" still holds old keys")))
                .containsExactlyInAnyOrder("visit.kiosk_id", "kiosk_aud.id");

        legacy.migrate(Rekey.table("kiosk").referencedBy("visit.kiosk_id").auditedIn("kiosk_aud"));
        assertThat(problems()).isEmpty();
    }

    @Test
    void disowningIsRecordedLateToo() {
        careless().migrate(List.of(SHOP), Progress.NONE);
        Rekey disowned = Rekey.table("shop").notReferencedBy("note.shop_id");
        assertThat(legacy.migrate(disowned).nothingToDo()).isFalse();
        assertThat(problems()).isEmpty();
        assertThat(legacy.migrate(disowned).nothingToDo()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "DROP TABLE note, note.shop_id,",
        "ALTER TABLE note DROP shop_id, public.note.shop_id,",
        "ALTER TABLE note RENAME shop_id TO seller_id, NOTE.\"shop_id\", note.seller_id",
        "ALTER TABLE note RENAME TO memo, note.shop_id, memo.shop_id"
    })
    void aDeclaredColumnThatIsGoneLeavesTheRecordOnceItIsDisowned(String change, String old, String renamed) {
        legacy.migrate(SHOP.referencedBy("note.shop_id"));
        legacy.execute(change);
        assertThat(problems()).anyMatch(problem -> problem.contains("note.shop_id to shop is gone"));

        Rekey disowned = Rekey.table("shop").notReferencedBy(old);
        Rekey request = renamed == null ? disowned : disowned.referencedBy(renamed);
        assertThat(legacy.migrate(request).nothingToDo()).isFalse();
        assertThat(problems()).isEmpty();
        assertThat(legacy.migrate(request).nothingToDo()).isTrue();
        legacy.revert();
        if (renamed != null) {
            assertThat(legacy.text("SELECT max(" + renamed + ") FROM " + renamed.substring(0, 4)))
                    .isEqualTo("10");
        }
    }

    @Test
    void aPolymorphicReferenceIsDeclaredAgainWithItsRenamedTypeColumnOrDisownedByItsType() {
        legacy.execute("ALTER TABLE note ADD kind text DEFAULT 'Shop'");
        legacy.migrate(SHOP.polymorphicReference("note.shop_id", "kind", "Shop"));
        legacy.execute("ALTER TABLE note RENAME kind TO sort");
        legacy.migrate(Rekey.table("shop").polymorphicReference("note.shop_id", "sort", "Shop"));
        assertThat(problems()).isEmpty();
        assertThat(joining("id")).isEqualTo("10");

        legacy.execute("DROP TABLE note");
        legacy.migrate(Rekey.table("shop").notReferencedBy("note.shop_id", "sort", "Shop"));
        assertThat(problems()).isEmpty();
    }

    @Test
    void legacyKeysInADeclaredColumnComeWithTheUpdateThatTranslatesThem() {
        legacy.execute("""
                ALTER TABLE shop ADD parent_id int;
                CREATE TABLE mixed (stops int[], shop_ref text, about_type text, about_id int)""");
        legacy.migrate(SHOP.referencedBy("note.shop_id")
                .referencedBy("shop.parent_id")
                .referencedBy("mixed.stops")
                .referencedBy("mixed.shop_ref")
                .polymorphicReference("mixed.about_id", "about_type", "Shop")
                .notReferencedBy("mixed.about_id", "about_type", "Kiosk"));
        legacy.execute("""
                INSERT INTO note VALUES (3, 's3');
                UPDATE shop SET parent_id = 3;
                INSERT INTO mixed SELECT ARRAY[3, NULL, id], '3', 'Shop', 3 FROM shop WHERE name = 's4';
                INSERT INTO mixed VALUES (NULL, 'none', 'Kiosk', 3)""");
        List<String> problems = problems();
        assertThat(problems)
                .hasSize(5)
                .anyMatch(problem -> problem.startsWith("note.shop_id: 1 reference reaches no row"))
                .anyMatch(problem -> problem.startsWith("shop.parent_id: 10 references reach no row"));

        problems.forEach(problem -> legacy.execute(problem.substring(problem.indexOf("UPDATE "))));
        assertThat(problems()).isEmpty();
        assertThat(joining("id")).isEqualTo("11");
        assertThat(legacy.rows("SELECT shop_ref FROM mixed WHERE about_id = 3")).containsExactly("none");
        assertThat(
                        legacy.rows(
                                "SELECT name FROM mixed, shop WHERE id = ALL (ARRAY[stops[1], about_id]) AND id::text = shop_ref"))
                .containsExactly("s3");

        legacy.execute("INSERT INTO note VALUES (99, 'never')");
        assertThat(problems()).singleElement().asString().doesNotContain("UPDATE");
    }

    @Test
    void withoutTheLegacyKeyOrBesideAPreparationItIsRefused() {
        careless().migrate(List.of(SHOP), Progress.NONE);
        assertThat(refused(() -> legacy.migrator().prepare(List.of(NOTE), Progress.NONE)))
                .containsExactly("different-request:note.shop_id");
        legacy.execute("ALTER TABLE shop DROP legacy_id");
        assertThat(legacy.refusal(NOTE)).singleElement().asString().contains("legacy key has been dropped");
    }

    static class V2__Keys extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(SHOP);
        }

        @Override
        protected Migrator tune(Migrator migrator) {
            return migrator.accept("likely-reference:note.shop_id");
        }
    }

    static class V3__Notes_follow extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(Rekey.table("shop").referencedBy("note.shop_id"));
        }
    }

    @Test
    void aLaterFlywayMigrationRepairsIt() {
        Flyway.configure()
                .dataSource(legacy.db.dataSource())
                .baselineOnMigrate(true)
                .javaMigrations(new V2__Keys(), new V3__Notes_follow())
                .load()
                .migrate();
        assertThat(joining("id")).isEqualTo("10");
        assertThat(problems()).isEmpty();
    }
}

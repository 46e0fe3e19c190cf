package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever holds a table's keys without a foreign key stops a run until it is declared or disowned. */
@Tag("thorough")
class LooseReferencesTest {
    @AutoClose
    private final Legacy legacy = Shops.with("");

    private List<String> refusedFor(Rekey... tables) {
        try {
            legacy.migrator().plan(List.of(tables));
            return List.of();
        } catch (MigrationRefusedException refusal) {
            return Shops.named(refusal.findings());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aColumnWithoutAForeignKeyStopsEveryWayUntilItIsDeclared(Shops way) {
        legacy.execute("CREATE TABLE note AS SELECT id::bigint AS shop_id, name FROM shop");
        Snapshot before = legacy.snapshot();
        assertThatThrownBy(() -> way.migrate(legacy.migrator(), SHOP))
                .isInstanceOf(MigrationRefusedException.class)
                .hasMessageContainingAll(
                        "10 of its 10 sampled values are keys of shop",
                        "`.referencedBy(\"note.shop_id\")`",
                        "`.notReferencedBy(\"note.shop_id\")`");
        legacy.snapshot().assertSameAs(before);

        way.migrate(legacy.migrator(), SHOP.referencedBy("note.shop_id"));
        assertThat(legacy.text("SELECT count(*) FROM note n JOIN shop s ON s." + way.column("id") + " = n."
                        + way.column("shop_id") + " AND s.name = n.name"))
                .isEqualTo("10");
    }

    @ParameterizedTest
    @EnumSource
    void whatIsDisownedIsRememberedByLaterStepsAndByVerification(Shops way) {
        legacy.execute("CREATE TABLE note AS SELECT id AS shop_id FROM shop");
        way.begin(legacy.migrator(), SHOP.notReferencedBy("note.shop_id"));
        way.finish(legacy.migrator(), way == Shops.IN_PLACE ? SHOP.notReferencedBy("note.shop_id") : SHOP);

        assertThat(legacy.migrator().verify(legacy.migrated()).problems()).isEmpty();
        assertThat(legacy.text("SELECT max(shop_id) FROM note")).isEqualTo("10");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            "ShopID" bigint;            id
            "Shop Id" smallint;         id
            id_shop int;                id
            fk_shop numeric(12, 2);     id
            shopnr int;                 id
            shop int;                   id
            owning_shop varchar(8);     id
            shop_ref char(12);          id
            shops int[];                ARRAY[id]
            shop_ids text[];            ARRAY[id::text]
            shop_ids text;              id || ',' || id
            shop_ids jsonb;             jsonb_build_array(id)
            seller_id int;              id
            payload jsonb;              jsonb_build_object('shopId', id, 'n', 1)
            payload json;               json_build_object('shop_id', id::text)
            payload text;               json_build_object('shop_id', id)
            payload text;               json_build_object('a', repeat('x', 900), 'shop_id', id)
            shop_id real;               id
            shop_id serial;             id
            seller_id serial;           id
            legacy_shop_id int;         id
            """)
    void threeRowsAreEnoughInAnySpellingAndType(String column, String value) {
        legacy.execute("CREATE TABLE note (" + column + "); INSERT INTO note SELECT " + value
                + " FROM shop WHERE id BETWEEN 4 AND 6");
        assertThat(refusedFor(SHOP)).singleElement().asString().startsWith("likely-reference:note.");
    }

    @Test
    void aNameThatSaysNothingNeedsValuesThatAreNoAccident() {
        legacy.execute("""
                CREATE TABLE spread AS SELECT id AS outlet FROM shop;
                CREATE TABLE few AS SELECT id AS stars FROM shop WHERE id < 6;
                CREATE TABLE sparse (id int PRIMARY KEY, at timestamptz DEFAULT now());
                INSERT INTO sparse SELECT generate_series(500001, 500100);
                CREATE TABLE large AS SELECT id AS amount FROM sparse WHERE id < 500004;
                CREATE TABLE random (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), at timestamptz DEFAULT now());
                INSERT INTO random DEFAULT VALUES;
                CREATE TABLE one AS SELECT upper(id::text) AS remark FROM random""");
        assertThat(refusedFor(
                        SHOP,
                        Rekey.table("sparse").createdAt("at"),
                        Rekey.table("random").createdAt("at")))
                .containsExactlyInAnyOrder(
                        "likely-reference:spread.outlet",
                        "likely-reference:large.amount",
                        "likely-reference:one.remark");
    }

    @Test
    void otherValuesAndEmptyTablesStopNothing() {
        legacy.execute("""
                CREATE TABLE empty (shop_id bigint, subject_type text, subject_id bigint);
                CREATE TABLE note AS SELECT n + 100 AS shop_id, 'x' || n AS shop_ref, 0::bigint AS shop_key, NULL::int AS shop_no, n AS item_id,
                  n AS quantity, n AS shop_count, n * 3 AS target_id, n AS stripe_customer_id, jsonb_build_object('rating', n) AS payload
                FROM generate_series(1, 10) n;
                CREATE TABLE link AS SELECT 'Item' AS subject_type, id AS subject_id FROM shop;
                CREATE TABLE own (id int PRIMARY KEY); INSERT INTO own SELECT id FROM shop""");
        assertThat(legacy.migrate(SHOP).warnings()).isEmpty();
    }

    @Test
    void rareRowsOfALargeTableAreFound() {
        legacy.execute("""
                CREATE TABLE big AS SELECT NULL::int AS shop_id, 'Item' AS subject_type, 1 AS subject_id, '{"a": "b"}'::jsonb AS payload
                FROM generate_series(1, 60000);
                INSERT INTO big VALUES (3, 'Shop', 3, '{"shop_id": 3}')""");
        assertThat(refusedFor(SHOP))
                .containsExactly(
                        "likely-reference:big.shop_id",
                        "likely-polymorphic:big.subject_id",
                        "likely-reference:big.payload");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            3, 'Item', 1;    likely-reference:big.shop_id
            NULL, 'Shop', 3; likely-polymorphic:big.subject_id
            """)
    void oneRareRowIsFoundWhereTheSampleShowsAllElse(String row, String finding) {
        legacy.execute(
                "CREATE TABLE big AS SELECT NULL::int AS shop_id, 'Item' AS subject_type, generate_series(1, 60000) AS subject_id");
        assertThat(refusedFor(SHOP)).isEmpty();
        legacy.execute("INSERT INTO big VALUES (" + row + ")");
        assertThat(refusedFor(SHOP)).containsExactly(finding);
    }

    @Test
    void aRareTypeIsFoundBehindSeveralCommonOnes() {
        legacy.execute("""
                CREATE TABLE big AS SELECT 'Kind' || n / 25000 AS subject_type, 900 AS subject_id, jsonb_build_object('k' || n / 25000, 'b') AS payload
                FROM generate_series(1, 70000) n;
                INSERT INTO big VALUES ('Shop', 3, '{"k0": "b", "shop_id": 3}')""");
        assertThat(refusedFor(SHOP))
                .containsExactly("likely-polymorphic:big.subject_id", "likely-reference:big.payload");
    }

    @Test
    void aSearchThatIsCutShortStopsTheRunIfANamePointsAtTheTableAndWarnsOtherwise() {
        legacy.execute("""
                CREATE TYPE kind AS ENUM ('Item', 'Shop');
                CREATE TABLE big AS SELECT 'Item'::kind AS shop_type, 1 AS shop_id, 'Item'::kind AS subject_type, 1 AS subject_id
                FROM generate_series(1, 60000);
                INSERT INTO big VALUES ('Shop', 3, 'Shop', 3);
                CREATE FUNCTION timing_out(kind) RETURNS text LANGUAGE plpgsql
                  AS $$ BEGIN IF $1 = 'Shop' THEN RAISE query_canceled; END IF; RETURN 'Item'; END $$;
                CREATE CAST (kind AS text) WITH FUNCTION timing_out""");
        assertThat(legacy.refusal(SHOP)).singleElement().asString().contains("big.shop_id", "not in time");
        assertThat(legacy.migrator()
                        .plan(List.of(SHOP.notReferencedBy("big.shop_id")))
                        .warnings())
                .singleElement()
                .asString()
                .contains("The search of big for rare values of subject_type was cut short");
    }

    @Test
    void theIdOfATableWithoutAPrimaryKeyIsItsOwnUnlessSomethingMarksACopy() {
        legacy.execute("""
                CREATE TABLE reading AS SELECT id, 'x' AS remark FROM shop;
                CREATE TABLE workshop AS SELECT id, 'x' AS remark FROM shop WHERE id % 3 = 0""");
        assertThat(refusedFor(SHOP)).isEmpty();

        legacy.execute("""
                CREATE TABLE shop_aud AS TABLE reading;
                CREATE TABLE shop_history AS TABLE reading;
                CREATE TABLE shop_archive AS TABLE reading;
                CREATE TABLE closed_shops AS TABLE reading;
                CREATE TABLE revised AS SELECT *, 1 AS rev FROM reading;
                CREATE TABLE saved AS TABLE shop;
                CREATE TABLE repeated AS TABLE reading UNION ALL TABLE reading""");
        assertThat(refusedFor(SHOP))
                .containsExactlyInAnyOrder(
                        "likely-reference:shop_aud.id",
                        "likely-reference:shop_history.id",
                        "likely-reference:shop_archive.id",
                        "likely-reference:closed_shops.id",
                        "likely-reference:revised.id",
                        "likely-reference:saved.id",
                        "likely-reference:repeated.id");
    }

    @Test
    void aFewLiveKeysAmongThoseOfDeletedRowsAreFound() {
        legacy.execute("""
                SELECT setval('shop_id_seq', 60000);
                CREATE TABLE shop_aud AS SELECT generate_series(10, 60000) AS id;
                CREATE TABLE event AS SELECT 'Shop' AS about_type, id AS about_id FROM shop_aud;
                CREATE TABLE gone AS SELECT generate_series(11, 60000) AS shop_id""");
        assertThat(refusedFor(SHOP))
                .containsExactlyInAnyOrder("likely-reference:shop_aud.id", "likely-polymorphic:event.about_id");
    }

    @Test
    void aCopyThatHasTheKeysDefaultIsFoundAndALogWithItsOwnKeysIsNot() {
        legacy.execute("""
                CREATE TABLE shop_history (LIKE shop INCLUDING ALL); INSERT INTO shop_history SELECT * FROM shop;
                CREATE TABLE shop_archive (id int GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY);
                INSERT INTO shop_archive SELECT id FROM shop;
                CREATE TABLE shop_log (id serial PRIMARY KEY); INSERT INTO shop_log SELECT FROM shop""");
        assertThat(refusedFor(SHOP))
                .containsExactlyInAnyOrder("likely-reference:shop_history.id", "likely-reference:shop_archive.id");
    }

    @Test
    void theRowsThatAnAuditTriggerKeepsAreFoundUnderTheirTable() {
        legacy.execute("""
                CREATE EXTENSION hstore;
                CREATE TABLE logged AS SELECT 'shop' AS table_name, hstore(shop) AS row_data FROM shop;
                CREATE TABLE versions (id serial PRIMARY KEY, item_type text, object jsonb);
                INSERT INTO versions (item_type, object) SELECT 'Item', '{"id": 3}';
                CREATE TABLE changes AS SELECT unnest(ARRAY['shop', 'item']::regclass[]) AS relation, '3' AS pk""");
        assertThat(legacy.refusal(SHOP))
                .satisfiesExactlyInAnyOrder(
                        hstore -> assertThat(hstore).contains("The member \"id\" of logged.row_data"),
                        regclass -> assertThat(regclass)
                                .contains(".polymorphicReference(\"changes.pk\", \"relation\", \"shop\")"));
    }

    @Test
    void aDeclarationDoesNotHideTheListsInATextColumn() {
        legacy.execute("CREATE TABLE note AS SELECT unnest(ARRAY['1,2', '3']) AS outlets");
        assertThat(legacy.refusal(SHOP.referencedBy("note.outlets")))
                .singleElement()
                .asString()
                .contains("2 of its 2 sampled values", "does not translate keys inside JSON or a list");
    }

    @Test
    void rowsWithoutATypeAreNotPassedOver() {
        legacy.execute("""
                CREATE TABLE note AS SELECT unnest(ARRAY['Shop', NULL]) AS shop_type, 3 AS shop_id;
                CREATE TABLE att AS SELECT NULL::text AS record_type, 3 AS record_id""");
        assertThat(refusedFor(SHOP))
                .containsExactlyInAnyOrder("likely-reference:note.shop_id", "likely-reference:att.record_id");

        Rekey shop = SHOP.referencedBy("att.record_id");
        assertThat(legacy.refusal(shop.polymorphicReference("note.shop_id", "shop_type", "Shop")))
                .singleElement()
                .asString()
                .contains("where shop_type is NULL or empty", "`.referencedBy(\"note.shop_id\")`");
        legacy.migrate(shop.referencedBy("note.shop_id"));
        assertThat(legacy.text("SELECT count(*) FROM note JOIN shop ON id = shop_id"))
                .isEqualTo("2");
    }

    @Test
    void codesQuantitiesAndOtherTablesOwnKeysStopNothing() {
        legacy.execute("""
                CREATE TABLE note AS SELECT id AS status_id, id AS currency_id, id AS discount, id AS views FROM shop;
                CREATE TABLE t_ord (ord_id numeric(10) PRIMARY KEY); INSERT INTO t_ord SELECT id FROM shop;
                CREATE TABLE shop_category (id int PRIMARY KEY); INSERT INTO shop_category SELECT id FROM shop""");
        assertThat(refusedFor(SHOP)).isEmpty();
    }

    @Test
    void aColumnThatServesSeveralTenantsIsNotSimplyPutDownToOne() {
        legacy.execute("""
                CREATE SCHEMA other; CREATE TABLE other.shop (id int PRIMARY KEY);
                CREATE SCHEMA billing; CREATE TABLE billing.usage AS SELECT 3 AS shop_id""");
        assertThat(legacy.refusal(SHOP)).singleElement().asString().contains("Its name fits other.shop too");
    }

    @Test
    void aKeyThatIsAReferenceGetsNoValuesOfItsOwnUnlessItIsDisowned() {
        legacy.execute("""
                CREATE TABLE profile (shop_id int PRIMARY KEY, at timestamptz DEFAULT now());
                INSERT INTO profile SELECT id FROM shop""");
        Rekey profile = Rekey.table("profile").createdAt("at");
        assertThat(legacy.refusal(profile))
                .singleElement()
                .asString()
                .contains("looks like a reference to shop", "`.notReferencedBy(\"profile.shop_id\")`");
        assertThat(refusedFor(Rekey.table("profile").widenOnly())).isEmpty();
        legacy.migrate(profile.notReferencedBy("profile.shop_id"));
    }

    @Test
    void theKeysOfTenantsDoNotReferToEachOther() {
        legacy.execute("""
                CREATE SCHEMA t1; CREATE TABLE t1.client (client_id int PRIMARY KEY, at timestamptz DEFAULT now());
                CREATE SCHEMA t2; CREATE TABLE t2.client (LIKE t1.client INCLUDING ALL);
                INSERT INTO t1.client SELECT id FROM shop; INSERT INTO t2.client SELECT id FROM shop""");
        legacy.migrate(Rekey.table("t1.client").createdAt("at"));
        legacy.migrate(Rekey.table("t2.client").createdAt("at"));
    }

    @Test
    void aTableOfUsersDoesNotAccountForEveryOwnerAndApprover() {
        legacy.execute("""
                CREATE TABLE users (id int PRIMARY KEY); INSERT INTO users SELECT id FROM shop;
                CREATE TABLE employees (id int PRIMARY KEY, at timestamptz DEFAULT now()); INSERT INTO employees SELECT id FROM shop;
                CREATE TABLE note AS SELECT 3 AS owner_id, 3 AS approved_by""");
        assertThat(refusedFor(SHOP)).containsExactly("likely-reference:note.owner_id");
        assertThat(refusedFor(Rekey.table("employees").createdAt("at")))
                .containsExactly("likely-reference:note.owner_id", "likely-reference:note.approved_by");
    }

    @Test
    void aSubclassIsRefusedUntilItsTypeIsDeclaredOrDisowned() {
        legacy.execute(
                "CREATE TABLE att AS SELECT unnest(ARRAY['Shop', 'OutletShop', 'Kiosk', 'Item']) AS record_type, 3 AS record_id");
        Rekey shops = SHOP.polymorphicReference("att.record_id", "record_type", "Shop");
        assertThat(legacy.refusal(shops))
                .satisfiesExactly(
                        kiosk -> assertThat(kiosk)
                                .contains("`.notReferencedBy(\"att.record_id\", \"record_type\", \"Kiosk\")`"),
                        outlet -> assertThat(outlet)
                                .contains(
                                        "`.polymorphicReference(\"att.record_id\", \"record_type\", \"OutletShop\")`"));

        legacy.migrate(shops.polymorphicReference("att.record_id", "record_type", "OutletShop")
                .notReferencedBy("att.record_id", "record_type", "Kiosk"));
        assertThat(legacy.rows("SELECT record_type FROM att JOIN shop ON shop.id = record_id ORDER BY 1"))
                .containsExactly("OutletShop", "Shop");
        assertThat(legacy.migrator().verify(legacy.migrated()).problems()).isEmpty();
    }

    @Test
    void aDeclarationThatTheTypesContradictIsRefused() {
        legacy.execute("CREATE TABLE att AS SELECT unnest(ARRAY['Shop', 'Item']) AS record_type, 3 AS record_id");
        assertThat(legacy.refusal(SHOP.referencedBy("att.record_id")))
                .singleElement()
                .asString()
                .contains("\"Item\"", "is declared for another table");
    }

    @Test
    void aTableOfTypesIsUnderstoodAndTheProposedSpecKeepsEveryGenericKey() {
        legacy.execute("""
                CREATE TABLE django_content_type (id serial PRIMARY KEY, app_label text, model text);
                INSERT INTO django_content_type VALUES (7, 'store', 'shop'), (8, 'store', 'item');
                CREATE TABLE tag (content_type_id int REFERENCES django_content_type, object_id int CHECK (object_id >= 0), name text);
                INSERT INTO tag SELECT 7, id, name FROM shop UNION ALL SELECT 8, id, code FROM item;
                CREATE TABLE django_admin_log (content_type_id int REFERENCES django_content_type, object_id text, name text);
                INSERT INTO django_admin_log SELECT * FROM tag UNION ALL VALUES (7, 11, 'deleted')""");
        assertThat(legacy.refusal(SHOP))
                .hasSize(2)
                .allMatch(problem -> problem.contains("content_type_id is \"7\" (store.shop)"));

        String spec = legacy.proposeSpec(ZoneOffset.UTC);
        assertThat(spec)
                .contains(
                        "- tag.object_id:content_type_id=7  # guess: 10 of its 10 sampled values are keys of shop, and that type is store.shop");
        legacy.migrate(Rekey.fromStream("keys.yaml", new ByteArrayInputStream(spec.getBytes(UTF_8)))
                .toArray(Rekey[]::new));
        for (String table : List.of("tag", "django_admin_log")) {
            assertThat(legacy.text("""
                    SELECT count(s.legacy_id), count(i.id) FROM %s t
                    LEFT JOIN shop s ON content_type_id = 7 AND s.id::text = object_id::text AND s.name = t.name AND s.id > 10
                    LEFT JOIN item i ON content_type_id = 8 AND i.id::text = object_id::text AND i.code = t.name""".formatted(table))).isEqualTo("10|30");
        }
    }

    @Test
    void theLineOfASpecFileCanBePasted() {
        legacy.execute("""
                CREATE TABLE "odd: note" AS SELECT id AS shop_id FROM shop; DELETE FROM shop WHERE id = 3;
                CREATE TABLE att AS SELECT 'Admin::Shop' AS record_type, 4 AS record_id""");
        StringBuilder spec = new StringBuilder("tables:\n  shop:\n    created-at: created_at\n");
        Supplier<Rekey> table = () -> Rekey.fromStream(
                        "keys.yaml", new ByteArrayInputStream(spec.toString().getBytes(UTF_8)))
                .get(0);
        for (String problem : legacy.refusal(table.get())) {
            Pattern.compile("`([^`]+)`")
                    .matcher(problem.substring(0, problem.indexOf("If it holds something else")))
                    .results()
                    .forEach(line -> spec.append("    ").append(line.group(1)).append('\n'));
        }
        legacy.migrate(table.get());
        assertThat(
                        legacy.text(
                                "SELECT count(*) FROM shop WHERE id IN (SELECT shop_id FROM \"odd: note\") OR id IN (SELECT record_id FROM att)"))
                .isEqualTo("9");
    }

    @ParameterizedTest
    @CsvSource({"IN_PLACE, SNOWFLAKE", "PREPARED, SNOWFLAKE", "IN_PLACE, UUID_V7", "PREPARED, UUID_V7"})
    void textFollowsAsTextThereAndBack(Shops way, KeyType type) {
        legacy.execute("""
                CREATE TABLE note (n int PRIMARY KEY, shop_id varchar(8) COLLATE "C", kind text, about text);
                ALTER TABLE note ALTER about SET STORAGE MAIN;
                CREATE INDEX ON note (shop_id);
                INSERT INTO note VALUES (1, '3', 'Shop', '4'), (2, 'n/a', 'Url', '99999999999999999999'), (3, '', 'Item', '4'), (4, NULL, NULL, NULL)""");
        Rekey shop = SHOP.keyType(type).referencedBy("note.shop_id").polymorphicReference("note.about", "kind", "Shop");
        String joined = """
                SELECT coalesce(a.name, shop_id), coalesce(b.name, about) FROM note LEFT JOIN shop a ON a.id::text = shop_id
                LEFT JOIN shop b ON kind = 'Shop' AND b.id::text = about ORDER BY n""";
        String columns =
                "SELECT format_type(atttypid, atttypmod), attcollation::regcollation, attstorage FROM pg_attribute WHERE attrelid = 'note'::regclass AND attname IN ('shop_id', 'about') ORDER BY attname";
        way.begin(legacy.migrator(), shop);
        legacy.execute("INSERT INTO note VALUES (5, '11', 'Shop', '11'); INSERT INTO shop (name) VALUES ('late')");
        List<String> before = legacy.rows(joined);
        way.finish(legacy.migrator(), shop);

        assertThat(legacy.rows(joined)).isEqualTo(before).contains("s3|s4", "late|late");
        assertThat(legacy.rows(columns))
                .containsExactly(
                        "text|\"default\"|m", "character varying(" + (type == KeyType.UUID_V7 ? 36 : 19) + ")|\"C\"|x");
        legacy.revert();
        assertThat(legacy.rows(joined)).isEqualTo(before);
        assertThat(legacy.rows(columns)).containsExactly("text|\"default\"|m", "character varying(8)|\"C\"|x");
    }

    @Test
    void keysInJsonFailVerificationUntilTheManualsUpdateHasRun() throws IOException {
        legacy.execute("CREATE TABLE event AS SELECT jsonb_build_object('shop_id', id) AS payload, name FROM shop");
        assertThat(legacy.refusal(SHOP)).singleElement().asString().contains("The member \"shop_id\" of event.payload");
        legacy.migrator().accept("likely-reference:event.payload").migrate(List.of(SHOP), Progress.NONE);
        assertThat(legacy.migrator().verify(List.of(SHOP)).problems())
                .singleElement()
                .asString()
                .contains("event.payload still holds old keys");

        String page = Files.readString(Path.of(System.getProperty("firnid-test.root"), "docs", "dependents.md"));
        legacy.execute(page.substring(page.indexOf("UPDATE event"), page.indexOf("```", page.indexOf("UPDATE event"))));
        assertThat(legacy.migrator().verify(List.of(SHOP)).problems()).isEmpty();
        assertThat(
                        legacy.text(
                                "SELECT count(*) FROM event e JOIN shop s ON s.id::text = payload ->> 'shop_id' AND s.name = e.name"))
                .isEqualTo("10");
    }

    @Test
    void aNarrowReferenceIsNamedAfterAWideningAndStopsNewKeys() {
        legacy.execute("CREATE TABLE versions AS SELECT 'Shop' AS item_type, id AS item_id FROM shop");
        Rekey wide = Rekey.table("shop").widenOnly();
        legacy.migrator().migrate(List.of(wide), Progress.NONE);

        assertThat(legacy.migrator().verify(List.of(wide)).problems())
                .singleElement()
                .asString()
                .contains("versions.item_id", "too narrow");
        assertThat(legacy.migrator().inspect())
                .filteredOn(table -> table.table().equals("shop"))
                .singleElement()
                .satisfies(shop -> {
                    assertThat(shop.narrow()).isTrue();
                    assertThat(shop.keyUsed()).isEqualTo(10.0 / Integer.MAX_VALUE);
                    assertThat(shop.obstacles()).singleElement().asString().contains("versions.item_id");
                });
        assertThat(refusedFor(Rekey.table("shop").keepKeys())).containsExactly("likely-polymorphic:versions.item_id");
        legacy.migrate(wide.polymorphicReference("versions.item_id", "item_type", "Shop"));
    }

    @Test
    void aRevertIsStoppedByWhatHasComeToHoldTheNewKeys() {
        legacy.migrate(SHOP);
        legacy.execute("CREATE TABLE note AS SELECT id AS whatever FROM shop WHERE name = 's3'");
        assertThat(refused(legacy::revert)).containsExactly("likely-reference:note.whatever");

        legacy.migrator().revert(List.of(Rekey.table("shop").referencedBy("note.whatever")), Progress.NONE);
        assertThat(legacy.text("SELECT whatever FROM note")).isEqualTo("3");
    }

    @Test
    void anAuditColumnRefersToWhatTheColumnThatItRecordsDoes() throws Exception {
        try (Legacy tasks = Shops.with("""
        CREATE TABLE member (id serial PRIMARY KEY, created_at timestamptz DEFAULT '2024-01-01Z');
        INSERT INTO member (id) VALUES (1), (2);
        ALTER TABLE shop ADD reviewer_id int REFERENCES member;
        CREATE TABLE shop_aud AS SELECT id, 1 AS rev, 3 AS reviewer_id FROM shop""")) {
            Rekey shop = Shops.SHOP.auditedIn("shop_aud");
            Rekey member = Rekey.table("member").createdAt("created_at");
            assertThat(tasks.migrator().plan(List.of(shop, member)).findings())
                    .filteredOn(finding -> finding.subject().equals("shop_aud.reviewer_id"))
                    .singleElement()
                    .matches(finding -> finding.message().contains("looks like a reference to member,"));
            assertThat(tasks.refusal(shop.auditedIn("shop_aud.reviewer_id"), member))
                    .anyMatch(problem -> problem.contains("Declare it for member instead"));
            tasks.migrate(shop, member.auditedIn("shop_aud.reviewer_id"));
            assertThat(tasks.rows("SELECT DISTINCT reviewer_id FROM shop_aud")).containsExactly("3");
        }
    }
}

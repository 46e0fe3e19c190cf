package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.report.Step;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTablesTest {
    @AutoClose
    private final Legacy legacy = Shops.with("""
            CREATE TABLE shop_aud (id int, rev int, revtype smallint, name text, PRIMARY KEY (rev, id));
            CREATE TABLE item_aud (id int, rev int, shop_id int, PRIMARY KEY (rev, id));
            INSERT INTO shop_aud SELECT id, rev, 0, name FROM shop, generate_series(1, 2) rev;
            INSERT INTO item_aud SELECT id, 1, shop_id FROM item;
            DELETE FROM shop WHERE id IN (9, 10);
            CREATE FUNCTION never() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'append only'; END$$;
            CREATE TRIGGER frozen BEFORE UPDATE ON shop_aud FOR EACH ROW EXECUTE FUNCTION never()""");

    @Test
    void theRemedyIsOneLineForEachAuditTable() {
        assertThat(legacy.refusal(Internals.fromCommandLine("shop").createdAt("created_at")))
                .satisfiesExactly(
                        items -> assertThat(items).contains("add `--audited-in item_aud.shop_id` to"),
                        shops -> assertThat(shops).contains("add `--audited-in shop_aud` to"));
    }

    @ParameterizedTest
    @CsvSource({
        "IN_PLACE, new",
        "PREPARED, new",
        "IN_PLACE, kept",
        "PREPARED, kept",
        "IN_PLACE, alone",
        "PREPARED, alone"
    })
    void everyRevisionGetsItsRowsPublicIdAndThoseOfDeletedRowsKeepTheirKeys(Shops way, String keys) {
        Rekey shop = keys.equals("new")
                ? SHOP
                : keys.equals("kept")
                        ? Rekey.table("shop").keepKeys()
                        : Rekey.table("shop").publicIdOnly();
        Rekey audited = shop.auditedIn("shop_aud").auditedIn("item_aud.shop_id");
        way.migrate(legacy.migrator(), audited);

        assertThat(legacy.text("SELECT count(*) FROM shop_aud JOIN shop USING (id, name, public_id)"))
                .isEqualTo("16");
        assertThat(
                        legacy.rows(
                                "SELECT id, count(public_id), count(DISTINCT public_id) FROM shop_aud WHERE name IN ('s9', 's10') GROUP BY 1 ORDER BY 1"))
                .containsExactly("9|2|1", "10|2|1");
        assertThat(
                        legacy.text(
                                "SELECT count(*) FROM item_aud a JOIN shop_aud s ON s.id = shop_id AND s.rev = 1 AND name = 's' || a.id % 10 + 1"))
                .isEqualTo("30");
        assertThat(legacy.migrate(audited).nothingToDo()).isTrue();
        assertThatThrownBy(() -> legacy.execute("UPDATE shop_aud SET name = ''"))
                .hasMessageContaining("append only");
    }

    @Test
    void aRevertLeavesNothingBehind() {
        Snapshot before = legacy.snapshot();
        legacy.migrate(SHOP.auditedIn("shop_aud").auditedIn("item_aud.shop_id"));
        legacy.revert();
        legacy.snapshot().assertSameAs(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "keep", "null"})
    void aRevertKeepsTheHistoryOfAnEntityDeletedSinceInAColumnThatStaysWide(String orphans) {
        legacy.execute("""
                CREATE TABLE visit_aud AS SELECT 1 AS shop_id;
                CREATE TABLE tag_aud AS SELECT '3'::varchar(5) AS shop_id;
                CREATE VIEW history AS SELECT id, name FROM shop_aud""");
        legacy.migrate(SHOP.auditedIn("shop_aud")
                .auditedIn("item_aud.shop_id")
                .auditedIn("visit_aud.shop_id")
                .auditedIn("tag_aud.shop_id"));
        String deleted = legacy.text("DELETE FROM shop WHERE name = 's3' RETURNING id");
        Rekey shop = Rekey.table("shop");
        legacy.migrator()
                .revert(
                        List.of(
                                orphans.equals("keep")
                                        ? shop.keepOrphans()
                                        : orphans.equals("null") ? shop.nullOrphans() : shop),
                        Progress.NONE);

        assertThat(legacy.rows("SELECT id FROM history WHERE name IN ('s2', 's3', 's9') ORDER BY name"))
                .containsExactly("2", "2", deleted, deleted, "9", "9");
        assertThat(legacy.text("SELECT count(*) FROM item_aud WHERE shop_id = " + deleted))
                .isEqualTo("3");
        assertThat(legacy.text("SELECT shop_id FROM tag_aud")).isEqualTo(deleted);
        assertThat(legacy.text("SELECT shop_id, pg_typeof(shop_id) FROM visit_aud"))
                .isEqualTo("1|integer");
    }

    @Test
    void oldOrphansInTextDoNotBarARevert() {
        legacy.execute(
                "DROP TABLE shop_aud, item_aud; CREATE TABLE tag_aud AS SELECT unnest('{3,10}'::text[]) AS shop_id");
        legacy.roundTrip(() -> {}, SHOP.auditedIn("tag_aud.shop_id"));
    }

    @Test
    void aTableWhoseAuditColumnsStayedWideCanBeMigratedAgain() {
        Rekey audited = SHOP.auditedIn("shop_aud").auditedIn("item_aud.shop_id");
        legacy.migrate(audited);
        legacy.execute("DELETE FROM shop WHERE name = 's3'");
        legacy.migrator().dropPublicIds(true).revert(List.of(audited), new Progress() {
            @Override
            public void starting(int number, int total, Step step) {}

            @Override
            public void note(String text) {
                legacy.notes.add(text);
            }
        });
        assertThat(legacy.notes).anyMatch(note -> note.startsWith("shop_aud.id stays bigint"));
        legacy.migrate(audited);
        assertThat(
                        legacy.text(
                                "SELECT count(*), count(*) FILTER (WHERE a.name = s.name) FROM shop_aud a JOIN shop s USING (id)"))
                .isEqualTo("14|14");
    }

    @Test
    void theAuditTableOfASubclassKeepsItsHistoryToo() {
        legacy.execute("""
                CREATE TABLE outlet_aud (id int, rev int, PRIMARY KEY (rev, id), FOREIGN KEY (rev, id) REFERENCES shop_aud);
                INSERT INTO outlet_aud VALUES (3, 1), (4, 1)""");
        legacy.migrate(SHOP.auditedIn("shop_aud").auditedIn("item_aud.shop_id"));
        legacy.execute("DELETE FROM shop WHERE name = 's3'");
        legacy.revert();
        assertThat(legacy.rows("SELECT name FROM outlet_aud JOIN shop_aud USING (id, rev) ORDER BY 1"))
                .containsExactly("s3", "s4");
    }

    @Test
    void aRevertThatCannotKeepAnOrphanCitesOnlyThatAndOffersNoNullForANotNullColumn() {
        legacy.execute("CREATE TABLE note (shop_id int NOT NULL); INSERT INTO note VALUES (3), (9), (99)");
        Rekey shop = SHOP.auditedIn("shop_aud")
                .auditedIn("item_aud.shop_id")
                .referencedBy("note.shop_id")
                .keepOrphans();
        legacy.migrate(shop);
        String deleted = legacy.text("DELETE FROM shop WHERE name = 's3' RETURNING id");
        assertThatThrownBy(() -> legacy.migrator().revert(List.of(shop), Progress.NONE))
                .hasMessageContaining("note.shop_id: 1 row with an orphan value, such as " + deleted)
                .hasMessageNotContainingAny("null-orphans", "_aud");
        List<Rekey> nulling = List.of(Rekey.table("shop").nullOrphans());
        assertThatThrownBy(() -> legacy.migrator().revert(nulling, Progress.NONE))
                .hasMessageContaining("note.shop_id: 1 row with an orphan value, such as " + deleted);

        legacy.execute("DELETE FROM note WHERE shop_id = " + deleted);
        legacy.migrator().revert(nulling, Progress.NONE);
        assertThat(legacy.rows("SELECT shop_id FROM note ORDER BY 1")).containsExactly("9", "99");
    }

    @Test
    void anAuditTableIsAddedLaterAndAColumnMadeByHandIsFilled() {
        legacy.migrator().accept("likely-reference").migrate(List.of(SHOP), Progress.NONE);
        legacy.execute("ALTER TABLE shop_aud ADD public_id uuid");
        legacy.migrate(Rekey.table("shop").auditedIn("shop_aud").auditedIn("item_aud.shop_id"));
        assertThat(legacy.text("SELECT count(*) FROM shop_aud JOIN shop USING (id, name, public_id)"))
                .isEqualTo("16");
    }

    @ParameterizedTest
    @ValueSource(strings = {"int PRIMARY KEY", "serial", "int GENERATED BY DEFAULT AS IDENTITY"})
    void anAuditTablesOwnKeyIsNotTakenForTheReference(String ownKey) {
        legacy.execute(
                "DROP TABLE shop_aud, item_aud; CREATE TABLE shop_history (id " + ownKey + ", shop_id int);"
                        + "INSERT INTO shop_history VALUES (1, 2), (2, 2), (3, 9); SELECT setval(pg_get_serial_sequence('shop_history', 'id'), 3)");
        Rekey named = SHOP.auditedIn("shop_history.shop_id");

        assertThat(refused(() -> legacy.migrator()
                        .accept("reference-default")
                        .migrate(List.of(named.auditedIn("shop_history")), Progress.NONE)))
                .containsExactly("invalid-option:shop_history.id");

        legacy.migrate(named);
        assertThat(
                        legacy.rows(
                                "SELECT h.id, name FROM shop_history h LEFT JOIN shop ON shop.id = shop_id WHERE name IS NOT NULL ORDER BY 1"))
                .containsExactly("1|s2", "2|s2");
    }

    @Test
    void theHistoryOfDeletedRowsIsNoProblemWhileACutoverIsUnfinished() {
        Rekey audited = SHOP.auditedIn("shop_aud").auditedIn("item_aud.shop_id");
        Shops.PREPARED.begin(legacy.migrator(), audited);
        assertThatThrownBy(() -> legacy.migrator().migrate(List.of(audited), (number, total, step) -> {
                    if (step.description().contains("Count the orphans")) {
                        throw new IllegalStateException("stopped");
                    }
                }))
                .hasMessage("stopped");

        assertThat(legacy.migrator().verify(List.of(audited)).problems())
                .singleElement()
                .asString()
                .contains("what follows it is not done", "`firnid status`");

        legacy.migrate(audited);
        assertThat(legacy.migrator().verify(List.of(audited)).problems()).isEmpty();
    }

    @Test
    void whatCannotBeAnAuditTableIsRefused() {
        legacy.execute("CREATE TABLE other (name text); ALTER TABLE shop_aud ADD public_id text");
        assertThat(refused(() -> legacy.migrate(SHOP.auditedIn("shop_aud")
                        .auditedIn("item_aud.shop_id")
                        .auditedIn("other")
                        .auditedIn("nothing"))))
                .containsExactlyInAnyOrder(
                        "unknown-name:other.id", "unknown-name:nothing", "name-taken:shop_aud.public_id");
    }
}

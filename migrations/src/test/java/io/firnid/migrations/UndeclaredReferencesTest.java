package io.firnid.migrations;

import static io.firnid.migrations.BrokenFunctionsTest.TABLES;
import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** References that no foreign key declares: pairs of a type and an ID, and arrays. */
class UndeclaredReferencesTest {

    private static final Rekey[] TABLES = {
        SHOP.polymorphicReference("comment.subject_id", "subject_type", "Shop's")
                .referencedBy("route.stops")
                .notReferencedBy("comment.subject_id", "subject_type", "User"),
        Rekey.table("item").createdAt("updated_at").polymorphicReference("comment.subject_id", "subject_type", "Item")
    };

    private static final String FOLLOWED = """
            SELECT c.id || coalesce(s.name, i.code, '#' || subject_id, '-') FROM comment c
            LEFT JOIN shop s ON subject_type = 'Shop''s' AND s.id = subject_id
            LEFT JOIN item i ON subject_type = 'Item' AND i.id = subject_id
            UNION ALL
            SELECT concat(r.id, array_dims(stops), stops IS NULL, ARRAY(
              SELECT name FROM unnest(stops) WITH ORDINALITY u(key, place) LEFT JOIN shop ON shop.id = key ORDER BY place))
            FROM route r ORDER BY 1""";

    @AutoClose
    private final Legacy legacy = Shops.with("""
            CREATE TABLE comment (id int PRIMARY KEY, subject_type text, subject_id int);
            CREATE INDEX ON comment (subject_type, subject_id);
            INSERT INTO comment VALUES (1, 'Shop''s', 3), (2, 'Item', 3), (3, 'User', 3), (4, NULL, 3), (5, 'Item', NULL);
            CREATE TABLE route (id int PRIMARY KEY, stops int[]);
            CREATE INDEX ON route USING gin (stops);
            INSERT INTO route VALUES (1, '{9,2,9,NULL,1}'), (2, '{}'), (3, NULL)""");

    @ParameterizedTest
    @EnumSource(names = {"IN_PLACE", "PREPARED"})
    void theyFollowBothWays(Shops way) {
        way.begin(legacy.migrator(), TABLES);
        legacy.execute("""
                UPDATE comment SET subject_type = 'Shop''s' WHERE id = 4;
                INSERT INTO shop (name) VALUES ('new');
                UPDATE route SET stops = stops || 11 WHERE id = 2""");
        List<String> before = legacy.rows(FOLLOWED);
        way.finish(legacy.migrator(), TABLES);
        assertThat(legacy.rows(FOLLOWED)).isEqualTo(before).contains("1s3", "2c3", "3#3", "4s3");
        assertThat(legacy.text("SELECT min(id) > 2147483647 FROM shop")).isEqualTo("t");

        legacy.execute("""
                WITH added AS (INSERT INTO shop (name) VALUES ('newer') RETURNING id),
                     commented AS (INSERT INTO comment SELECT 6, 'Shop''s', id FROM added)
                INSERT INTO route SELECT 6, ARRAY[id, id] FROM added""");
        List<String> later = legacy.rows(FOLLOWED);
        legacy.revert();
        assertThat(legacy.rows(FOLLOWED)).isEqualTo(later).contains("6newer");
        assertThat(legacy.text("SELECT stops, pg_typeof(stops) FROM route WHERE id = 6"))
                .isEqualTo("{12,12}|integer[]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[0:1]={4,3}", "{{1,2},{3,4}}"})
    void anArrayWhoseShapeWouldBeLostIsRefusedEvenIfItComesLate(String array) {
        Shops.PREPARED.begin(legacy.migrator(), TABLES);
        legacy.execute("INSERT INTO route VALUES (4, '" + array + "')");
        assertThat(refused(() -> legacy.migrate(TABLES))).containsExactly("unsupported-reference:route.stops");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void orphansThatComeWhilePreparedShowInADryRunAndCanStillBeChosenFor(boolean keep) {
        Shops.PREPARED.begin(legacy.migrator(), TABLES);
        legacy.execute("DELETE FROM item WHERE id = 3");
        assertThat(refused(() -> legacy.migrator().plan(List.of(TABLES))))
                .containsExactly("orphans:comment.subject_id");
        legacy.migrate(TABLES[0], keep ? TABLES[1].keepOrphans() : TABLES[1].nullOrphans());
        assertThat(legacy.rows(FOLLOWED)).contains("1s3", keep ? "2#3" : "2-", "3#3");
    }

    @Test
    void orphansAreRefusedFirstAndFoundLater() {
        String orphans = "INSERT INTO comment VALUES (7, 'Item', 99); INSERT INTO route VALUES (7, '{99}')";
        legacy.execute(orphans);
        assertThat(refused(() -> legacy.migrate(TABLES)))
                .containsExactlyInAnyOrder("orphans:comment.subject_id", "orphans:route.stops");
        legacy.execute("DELETE FROM comment WHERE id = 7; DELETE FROM route WHERE id = 7");
        legacy.migrate(TABLES);
        legacy.execute(orphans);
        assertThat(legacy.migrator().verify(legacy.migrated()).problems())
                .hasSize(2)
                .allMatch(problem -> problem.contains("1 reference reaches no row"));
    }
}

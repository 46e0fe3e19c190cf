package io.firnid.migrations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Plan;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The functions that a migration breaks are named beforehand, and no others. Running them afterwards is the judge. */
@Tag("thorough")
class BrokenFunctionsTest {
    static final Rekey SHOP = Rekey.table("shop").createdAt("created_at");
    static final String TABLES = """
            CREATE TABLE shop (id serial PRIMARY KEY, created_at timestamptz NOT NULL DEFAULT now(), name text);
            CREATE TABLE item (id serial PRIMARY KEY, shop_id int NOT NULL REFERENCES shop ON DELETE CASCADE, stock int, code text);
            CREATE TABLE queue (ref int, wide bigint, short varchar(10), note text);
            INSERT INTO shop (name) SELECT 's' || n FROM generate_series(1, 10) n;
            INSERT INTO item (shop_id, stock, code) SELECT n % 10 + 1, 7, 'c' || n FROM generate_series(1, 30) n;
            CREATE FUNCTION helper(integer) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT 1';
            """;
    static final String ENQUEUE = """
            CREATE FUNCTION enqueue() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
              INSERT INTO queue (ref) VALUES (NEW.id);
              RETURN NEW;
            END $$;
            CREATE TRIGGER queued AFTER INSERT ON shop FOR EACH ROW EXECUTE FUNCTION enqueue();
            """;

    @AutoClose
    private final Legacy legacy = new Legacy(TABLES);

    /** For each function, the statement that exercises it. */
    private final Map<String, String> calls = new TreeMap<>();

    private void samples() throws Exception {
        legacy.execute(
                new String(getClass().getResourceAsStream("functions.sql").readAllBytes(), UTF_8));
        for (String row : legacy.rows("""
                SELECT proname, coalesce(obj_description(oid), format('SELECT count(*) FROM %I() f', proname))
                FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND proname ~ '^[ft]_'""")) {
            calls.put(row.split("\\|", 2)[0], row.split("\\|", 2)[1]);
        }
        assertThat(failing()).isEmpty();
    }

    /** Migrates despite the functions, and leaves records that do not say so, as a run that only warned of them did. */
    private Plan migratedUnheeded(List<Rekey> tables) {
        Plan plan = legacy.migrator().accept("broken-function").migrate(tables, Progress.NONE);
        legacy.execute(
                "UPDATE pg_description SET description = (description::jsonb - 'accepted')::text WHERE description LIKE '{%\"firnid\"%'");
        return plan;
    }

    @Test
    void inPlaceTheFunctionsThatAreNamedAreThoseThatFailAndVerificationNamesThemAgain() throws Exception {
        samples();
        Plan plan = migratedUnheeded(List.of(SHOP));

        assertThat(named(plan)).hasSizeGreaterThan(35).containsExactlyInAnyOrderElementsOf(failing());
        assertThat(messages(plan, "not-checked")).isEmpty();
        assertThat(plan.findings().get(0).code()).isEqualTo("broken-function");
        assertThat(legacy.migrator().verify(List.of(SHOP)).problems())
                .map(problem -> problem.replaceFirst("(?s)The function public.(\\w+).*", "$1"))
                .containsExactlyInAnyOrderElementsOf(named(plan));
    }

    @Test
    void widenedKeysBreakTheNamedFunctionsByTheTimeTheyOutgrowAnInteger() throws Exception {
        samples();
        Plan plan = legacy.migrator()
                .accept("all")
                .migrate(List.of(Rekey.table("shop").widenOnly()), Progress.NONE);
        legacy.execute("""
                SELECT setval('shop_id_seq', 3000000000); INSERT INTO shop (name) VALUES ('large');
                INSERT INTO item (shop_id) VALUES (3000000001)""");

        assertThat(named(plan)).containsExactlyInAnyOrderElementsOf(failing());
        assertThat(messages(plan, "broken-function")).anyMatch(text -> text.contains("once the keys outgrow it"));
    }

    @Test
    void afterAChangeToUuidsTheNamedFunctionsAreThoseThatFail() throws Exception {
        samples();
        List<Rekey> shop = List.of(SHOP.keyType(KeyType.UUID_V7));
        Plan plan = legacy.migrator().accept("broken-function").migrate(shop, Progress.NONE);
        calls.remove("f_passes_on"); // It fails only inside f_takes_wide, which is named.

        assertThat(named(plan)).containsExactlyInAnyOrderElementsOf(failing());
    }

    @Test
    void aCutoverKeepsTheOrderOfColumnsAndSoBreaksNothingMore() throws Exception {
        samples();
        Plan plan = legacy.migrator().accept("all").prepare(List.of(SHOP), Progress.NONE);
        legacy.migrator().migrate(List.of(SHOP), Progress.NONE);

        assertThat(named(plan)).doesNotContain("f_positional").containsExactlyInAnyOrderElementsOf(failing());
        assertThat(problems(legacy.migrator())).isEmpty();
    }

    @Test
    void aTriggerThatWouldFailIsRefusedInPlaceAndOneThatComesLaterFailsVerification() {
        legacy.execute(ENQUEUE);
        assertThat(legacy.refusal(SHOP))
                .containsExactly(
                        "The function public.enqueue(), which the trigger queued of shop runs, breaks with the migration:"
                                + " line 3 puts shop.id into queue.ref as integer, which is too narrow for the new keys."
                                + " Change it first.");
        legacy.execute("ALTER TABLE queue ALTER ref TYPE bigint");
        legacy.migrate(SHOP);
        legacy.execute("ALTER TABLE queue ALTER ref TYPE integer");
        assertThat(problems(legacy.migrator())).singleElement().asString().contains("trigger queued", "queue.ref");
        assertThat(problems(legacy.migrator().accept("broken-function:public.enqueue()")))
                .isEmpty();

        legacy.execute("ALTER TABLE queue ALTER ref TYPE bigint");
        assertThat(problems(legacy.migrator())).isEmpty();
    }

    @Test
    void aRunIsRefusedUnlessTheFunctionIsAcceptedWhichVerificationRemembers() {
        legacy.execute(ENQUEUE);
        assertThat(legacy.refusal(SHOP)).singleElement().asString().contains("public.enqueue()");
        Snapshot before = legacy.snapshot();
        assertThatThrownBy(() -> legacy.migrator()
                        .accept("broken-function:public.other()")
                        .prepare(List.of(SHOP), Progress.NONE))
                .isInstanceOf(MigrationRefusedException.class)
                .hasMessageContaining("public.enqueue()");
        legacy.snapshot().assertSameAs(before);

        legacy.migrator().accept("broken-function:public.enqueue()").migrate(List.of(SHOP), Progress.NONE);
        assertThat(problems(legacy.migrator())).isEmpty();
    }

    @Test
    void aTriggerThatComesWhileTheTablesArePreparedStopsTheCutover() {
        legacy.migrator().prepare(List.of(SHOP), Progress.NONE);
        legacy.execute(ENQUEUE);
        assertThat(legacy.refusal(SHOP)).singleElement().asString().contains("trigger queued");

        legacy.execute("ALTER TABLE queue ALTER ref TYPE bigint");
        legacy.migrate(SHOP);
    }

    @Test
    void aWholeRowCopyWorksThroughAWidening() {
        legacy.execute("""
                CREATE TABLE history (id bigint, created_at timestamptz, name text);
                CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO history SELECT OLD.*; RETURN NULL; END';
                CREATE TRIGGER kept AFTER DELETE ON shop FOR EACH ROW EXECUTE FUNCTION keep()""");
        List<Rekey> shop = List.of(Rekey.table("shop").widenOnly());
        assertThat(named(legacy.migrator().plan(shop))).isEmpty();
        legacy.migrator().prepare(shop, Progress.NONE);
        legacy.execute("DELETE FROM shop WHERE id = 1");
        legacy.migrator().migrate(shop, Progress.NONE);
        legacy.execute("DELETE FROM shop WHERE id = 2");
        assertThat(legacy.rows("SELECT id FROM history")).containsExactly("1", "2");
    }

    @Test
    void onlineWhatReadsAnOldColumnIsNamedFromTheStartAndFailsVerificationAfterContract() throws Exception {
        legacy.execute("""
                CREATE FUNCTION f_reads() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT max(shop_id) FROM item); END';
                CREATE FUNCTION f_counts() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT count(i.*) FROM item i); END';
                CREATE FUNCTION f_newest() RETURNS int LANGUAGE sql AS 'SELECT max(id) FROM shop'""");
        List.of("f_reads", "f_counts", "f_newest").forEach(name -> calls.put(name, "SELECT " + name + "()"));
        Rekey shop = SHOP.newReference("item.shop_id", "shop_key");
        OnlineMigrator online = legacy.migrator().online();
        Plan plan = online.migrate(List.of(shop), Phase.SWITCH, Progress.NONE);
        assertThat(messages(plan, "broken-function"))
                .singleElement()
                .asString()
                .contains("f_reads() breaks at contract");
        assertThat(messages(plan, "old-key-in-use")).singleElement().asString().contains("f_newest() uses shop.id");
        assertThat(problems(legacy.migrator())).isEmpty();
        assertThatThrownBy(() -> online.migrate(List.of(shop), Phase.CONTRACT, Progress.NONE))
                .hasMessageContaining("f_reads()");

        assertThat(Shops.refused(
                        () -> online.accept("broken-function").migrate(List.of(shop), Phase.CONTRACT, Progress.NONE)))
                .containsExactly("old-key-in-use:public.f_newest()");
        online.accept("broken-function", "old-key-in-use").migrate(List.of(shop), Phase.CONTRACT, Progress.NONE);
        assertThat(failing()).containsExactly("f_reads");
        assertThat(problems(legacy.migrator())).singleElement().asString().contains("f_reads()");
        legacy.execute(
                "CREATE OR REPLACE FUNCTION f_reads() RETURNS bigint LANGUAGE sql AS 'SELECT max(shop_key) FROM item'");
        assertThat(problems(legacy.migrator())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            SNOWFLAKE; NEW.shop_id := coalesce(NEW.shop_id, 1);                   will no longer be that row's key
            SNOWFLAKE; INSERT INTO queue (short) VALUES ('INV-' || NEW.id);       too narrow
            SNOWFLAKE; INSERT INTO queue (short) VALUES (to_hex(NEW.id));         too narrow
            SNOWFLAKE; INSERT INTO queue (wide) VALUES (NEW.id * 1000);           beyond the end of bigint
            SNOWFLAKE; NEW.id := coalesce((SELECT max(id) FROM item), 0) + 1;     no key of the new kind
            SNOWFLAKE; NEW.id := coalesce(NEW.id, nextval('item_id_seq'));        no key of the new kind
            UUID_V7;   NEW.id := gen_random_uuid();                               no key of the new kind
            """)
    void aTriggerThatMakesOrSpellsKeysInTheOldWayIsNamed(KeyType type, String statement, String words) {
        String key = type == KeyType.UUID_V7
                ? "DROP TABLE item; CREATE TABLE item (id uuid PRIMARY KEY, at timestamptz);"
                : "ALTER TABLE item ADD at timestamptz DEFAULT now();";
        legacy.execute(key + "CREATE FUNCTION old() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN " + statement
                + "; RETURN NEW; END$$;"
                + "CREATE TRIGGER old BEFORE INSERT ON item FOR EACH ROW EXECUTE FUNCTION old()");
        assertThat(messages(
                        legacy.migrator()
                                .accept("all")
                                .plan(List.of(
                                        SHOP,
                                        Rekey.table("item").createdAt("at").keyType(type))),
                        "broken-function"))
                .singleElement()
                .asString()
                .contains(words);
    }

    @Test
    void theSequenceOfAnIdentityIsGoneForEveryCaller() throws Exception {
        legacy.execute("""
                CREATE TABLE tag (id int GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, at timestamptz);
                CREATE FUNCTION f_draws() RETURNS bigint LANGUAGE plpgsql AS $$BEGIN RETURN nextval('public.tag_id_seq'); END$$;
                CREATE FUNCTION f_other() RETURNS bigint LANGUAGE plpgsql AS $$BEGIN RETURN nextval('shop_id_seq'); END$$""");
        List.of("f_draws", "f_other").forEach(name -> calls.put(name, "SELECT " + name + "()"));
        List<Rekey> tables = List.of(SHOP, Rekey.table("tag").createdAt("at"));

        assertThat(named(migratedUnheeded(tables)))
                .containsExactly("f_draws")
                .containsExactlyInAnyOrderElementsOf(failing());
        assertThat(legacy.migrator().verify(tables).problems())
                .singleElement()
                .asString()
                .contains("is dropped");
    }

    private List<String> problems(Migrator migrator) {
        return migrator.verify(List.of(SHOP)).problems();
    }

    static List<String> messages(Plan plan, String code) {
        return plan.findings().stream()
                .filter(finding -> finding.code().equals(code))
                .map(Finding::message)
                .toList();
    }

    static List<String> named(Plan plan) {
        return messages(plan, "broken-function").stream()
                .map(message -> message.replaceFirst("(?s)The function \\w+.(\\w+).*", "$1"))
                .sorted()
                .toList();
    }

    /** The calls are made in a new session, which has compiled no function yet, and are rolled back. */
    private List<String> failing() throws SQLException {
        List<String> failing = new ArrayList<>();
        try (Connection connection = legacy.db.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (String name : calls.keySet()) {
                statement.execute("DISCARD SEQUENCES; SET LOCAL test.trigger = '" + name + "'");
                try {
                    statement.execute(calls.get(name));
                } catch (SQLException e) {
                    failing.add(name);
                }
                connection.rollback();
            }
        }
        return failing;
    }
}

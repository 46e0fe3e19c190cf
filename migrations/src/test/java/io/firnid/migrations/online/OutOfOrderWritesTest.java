package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.report.Plan;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes in which a child does not simply follow a parent that stays. */
@Tag("thorough")
class OutOfOrderWritesTest {
    private static final Rekey NODE = Rekey.table("node").createdAt("at").withoutPublicId();
    private static final List<Phase> PHASES = List.of(Phase.CONSTRAIN, Phase.SWITCH);
    private static final String SCHEMA = """
            CREATE TABLE node (id serial PRIMARY KEY, name text, at timestamptz NOT NULL DEFAULT now());
            INSERT INTO node (name, at) SELECT 'n' || i, timestamptz '2024-01-01Z' + i * interval '1 day' FROM generate_series(1, 9) i;
            CREATE TABLE audit (what text);
            CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO audit VALUES (TG_OP); RETURN NULL; END';
            """;
    private static final String TREE = "ALTER TABLE node ADD up int REFERENCES node, ADD side int REFERENCES node;";
    private static final String AUDITED =
            "CREATE TRIGGER audit AFTER INSERT OR UPDATE ON node FOR EACH ROW EXECUTE FUNCTION audit();";

    private static Shop with(String sql) throws SQLException {
        return new Shop(TestDatabase.create(), SCHEMA + sql);
    }

    private static Rekey referencedBy(String foreignKey) {
        return foreignKey.isEmpty() ? NODE.referencedBy("leaf.node_id") : NODE;
    }

    /** The names of the rows that each leaf's old and new references reach. */
    private static List<String> leaves(Shop shop) {
        return shop.db.rows("""
                SELECT o.name, n.name FROM leaf LEFT JOIN node o ON o.id = node_id
                LEFT JOIN node n ON n.snowflake_id = node_id_snowflake ORDER BY 1""");
    }

    @Test
    void anEarlyChildOfTheOldReleaseNeedsNoSecondUpdate() throws Exception {
        try (Shop shop = with(
                TREE + AUDITED
                        + "CREATE TRIGGER z BEFORE UPDATE ON node FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()")) {
            List<String> before = shop.catalog();
            int id = 100;
            for (Phase phase : PHASES) {
                shop.migrate(List.of(NODE), phase);
                shop.execute("""
                        BEGIN;
                        INSERT INTO node (id, up, side) VALUES (%1$s, %1$s + 1, %1$s + 2), (%1$s + 1, NULL, NULL), (%1$s + 2, NULL, NULL);
                        UPDATE node SET id = id + 50 WHERE id = %1$s / 100;
                        COMMIT""".formatted(id));
                assertThat(shop.db.rows("DELETE FROM audit RETURNING what"))
                        .as("after %s", phase)
                        .containsExactly("INSERT", "INSERT", "INSERT", "UPDATE");
                assertThat(shop.db.rows("""
                        SELECT u.id, s.id FROM node n JOIN node u ON u.snowflake_id = n.up_snowflake
                        JOIN node s ON s.snowflake_id = n.side_snowflake WHERE n.id = %s""".formatted(id))).containsExactly((id + 1) + "|" + (id + 2));
                id += 100;
            }
            shop.migrate(List.of(NODE), Phase.CONTRACT);
            assertThat(shop.catalog())
                    .containsAll(before.stream()
                            .filter(line -> line.contains("TRIGGER"))
                            .toList());
        }
    }

    @Test
    void norDoesOneOfTheNewRelease() throws Exception {
        try (Shop shop = with(TREE + AUDITED)) {
            shop.migrate(List.of(NODE), Phase.CONSTRAIN);

            shop.execute("""
                    SET search_path = public;
                    BEGIN;
                    INSERT INTO node (snowflake_id, up_snowflake) VALUES (1e18, 1e18 + 1), (1e18 + 1, NULL);

                    INSERT INTO node (snowflake_id, up_snowflake) VALUES (1e18 + 2, 1e18 + 3), (1e18 + 3, NULL);
                    COMMIT""");
            assertThat(shop.db.rows("SELECT what, count(*) FROM audit GROUP BY 1 ORDER BY 1"))
                    .containsExactly("INSERT|4");
            assertThat(
                            shop.db.rows(
                                    "SELECT u.snowflake_id - n.snowflake_id FROM node n JOIN node u ON u.id = n.up AND u.snowflake_id = n.up_snowflake"))
                    .containsExactly("1", "1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(name) WHERE up IS NULL", "(name, coalesce(up, 0))"})
    void anEarlyChildIsNotTakenForARootByAUniqueIndex(String index) throws Exception {
        try (Shop shop = with(TREE + "CREATE UNIQUE INDEX roots ON node " + index)) {
            shop.migrate(List.of(NODE), Phase.SWITCH);
            shop.execute("INSERT INTO node (id, up, name) VALUES (20, 21, 'n1'), (21, NULL, 'root')");
            for (Phase phase : List.of(Phase.SWITCH, Phase.CONTRACT)) {
                shop.migrate(List.of(NODE), phase);
                assertThatThrownBy(() -> shop.execute("INSERT INTO node (name) VALUES ('root')"))
                        .hasMessageContaining("violates unique constraint \"roots\"");
            }
            assertThat(shop.catalog())
                    .filteredOn(line -> line.contains("INDEX roots"))
                    .hasSize(1);
        }
    }

    @Test
    void aDeleteThatNeedsOneForeignKeyToCascadeFirstKeepsWorking() throws Exception {
        try (Shop shop = with("""
                CREATE TABLE leaf (a int, z int REFERENCES node ON DELETE CASCADE);
                ALTER TABLE leaf ADD FOREIGN KEY (a) REFERENCES node;
                INSERT INTO leaf SELECT id, id FROM node""")) {
            int left = 9;
            for (Phase phase : Phase.values()) {
                shop.migrate(List.of(NODE), phase);
                shop.execute("DELETE FROM node WHERE id = " + left--);
                assertThat(shop.db.number("SELECT count(*) FROM leaf")).isEqualTo(left);
            }
        }
    }

    @Test
    void bothModesNameAForeignKeyOnAnotherColumnThatWouldOvertakeACascade() throws Exception {
        try (Shop shop = with("""
                ALTER TABLE node ADD UNIQUE (name);
                CREATE TABLE leaf (z int REFERENCES node ON DELETE CASCADE, name text REFERENCES node (name))""");
                Connection connection = shop.owner.getConnection()) {
            Migrator migrator = Migrator.on(connection).accept("foreign-key-order");
            for (Plan plan :
                    List.of(migrator.plan(List.of(NODE)), migrator.online().plan(List.of(NODE), Phase.SWITCH))) {
                assertThat(plan.warnings())
                        .anyMatch(warning ->
                                warning.contains("leaf_name_fkey of public.leaf will be checked before leaf_z_fkey"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REFERENCES node INITIALLY DEFERRED", ""})
    void childrenFollowTheRowThatTakesTheirParentsKey(String foreignKey) throws Exception {
        try (Shop shop = with("CREATE TABLE leaf (node_id int " + foreignKey + "); INSERT INTO leaf VALUES (1), (2)")) {
            List<Rekey> tables = List.of(referencedBy(foreignKey));
            List<String> before = shop.catalog();
            for (Phase phase : PHASES) {
                shop.migrate(tables, phase);
                shop.execute(
                        "BEGIN; DELETE FROM node WHERE id = 1; INSERT INTO node VALUES (1, '" + phase + "'); COMMIT");
                assertThat(leaves(shop)).contains(phase + "|" + phase);
            }
            // Two rows cannot have one new key, and Firnid changes no child by itself.
            assertThatThrownBy(() -> shop.execute(
                            "BEGIN; UPDATE node SET id = 30 WHERE id = 1; UPDATE node SET id = 1 WHERE id = 3; COMMIT"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            refusal -> assertThat(refusal.getSQLState()).isEqualTo("23503"));
            assertThat(leaves(shop)).containsExactlyInAnyOrder("n2|n2", "switch|switch");
            long key = shop.db.number("SELECT snowflake_id FROM node WHERE id = 2");
            shop.execute(
                    "BEGIN; DELETE FROM node WHERE snowflake_id = %1$s; INSERT INTO node (snowflake_id, name) VALUES (%1$s, 'again'); COMMIT"
                            .formatted(key));
            assertThat(leaves(shop)).containsExactly("again|again", "switch|switch");
            shop.online(online -> online.rollback(tables, Progress.NONE));
            assertThat(shop.catalog()).isEqualTo(before);
        }
    }

    @Test
    void aDeclaredReferenceFindsAParentThatComesInALaterTransactionOrAfterATruncate() throws Exception {
        try (Shop shop = with("CREATE TABLE leaf (node_id int); INSERT INTO leaf VALUES (1)")) {
            List<Rekey> tables = List.of(referencedBy(""));
            shop.migrate(tables, Phase.SWITCH);
            shop.execute("INSERT INTO leaf VALUES (40); INSERT INTO leaf (node_id_snowflake) VALUES (1e18)");
            shop.execute(
                    "INSERT INTO node VALUES (40, 'old'); INSERT INTO node (snowflake_id, name) VALUES (1e18, 'new')");
            assertThat(leaves(shop)).containsExactly("n1|n1", "new|new", "old|old");
            shop.execute(
                    "TRUNCATE node; INSERT INTO node SELECT node_id, (ARRAY['a', 'b', 'c'])[rank() OVER (ORDER BY node_id)] FROM leaf");
            assertThat(leaves(shop)).containsExactly("a|a", "b|b", "c|c");
            shop.migrate(tables, Phase.CONTRACT);
            assertThat(shop.catalog()).noneMatch(line -> line.contains("firnid_"));
            try (Connection connection = shop.owner.getConnection()) {
                assertThat(Migrator.on(connection).verify(tables).problems()).isEmpty();
            }
        }
    }

    @Test
    void aChildThatOverlappedItsParentIsReportedAndStopsBothContractAndRollback() throws Exception {
        try (Shop shop = with("CREATE TABLE leaf (node_id int)");
                Connection other = shop.owner.getConnection()) {
            List<Rekey> tables = List.of(referencedBy(""));
            shop.migrate(tables, Phase.EXPAND);
            assertThat(Migrator.on(other).verify(tables).problems())
                    .singleElement()
                    .asString()
                    .contains("once constrain is done");
            shop.migrate(tables, Phase.SWITCH);
            other.createStatement().execute("BEGIN; INSERT INTO node (snowflake_id, name) VALUES (1e18, 'late')");
            shop.execute("INSERT INTO leaf (node_id_snowflake) VALUES (1e18)");
            other.createStatement().execute("COMMIT");
            String problem = "do not reach the same row in 1 row";
            assertThat(Migrator.on(other).verify(tables).problems())
                    .singleElement()
                    .asString()
                    .contains(problem);
            assertThatThrownBy(() -> shop.migrate(tables, Phase.CONTRACT)).hasMessageContaining(problem);
            assertThatThrownBy(() -> shop.online(online -> online.rollback(tables, Progress.NONE)))
                    .hasMessageContaining(problem);
            shop.execute("UPDATE leaf SET node_id = id FROM node WHERE snowflake_id = node_id_snowflake");
            shop.online(online -> online.rollback(tables, Progress.NONE));
            assertThat(shop.db.rows("SELECT name FROM leaf JOIN node ON id = node_id"))
                    .containsExactly("late");
        }
    }

    @Test
    void anEarlyChildNeverTakesTheKeyOfADeletedRow() throws Exception {
        try (Shop shop = with(TREE)) {
            for (Phase phase : PHASES) {
                shop.migrate(List.of(NODE), phase);
                List<String> deleted = shop.db.rows("DELETE FROM node RETURNING snowflake_id");
                shop.execute("INSERT INTO node (id, up) VALUES (2, 1), (1, NULL)");
                assertThat(shop.db.rows("SELECT snowflake_id FROM node")).doesNotContainAnyElementsOf(deleted);
                assertThat(shop.db.rows("SELECT u.id FROM node n JOIN node u ON u.snowflake_id = n.up_snowflake"))
                        .containsExactly("1");
            }
        }
    }

    @Test
    void aForeignKeyCanStillBeDeferredByItsName() throws Exception {
        try (Shop shop = with("CREATE TABLE leaf (node_id int CONSTRAINT up REFERENCES node DEFERRABLE)")) {
            shop.migrate(List.of(NODE), Phase.SWITCH);
            shop.execute(
                    "BEGIN; SET CONSTRAINTS up DEFERRED; INSERT INTO leaf VALUES (20); INSERT INTO node VALUES (20, 'late'); COMMIT");
            assertThat(leaves(shop)).containsExactly("late|late");
            shop.migrate(List.of(NODE), Phase.CONTRACT);
            assertThat(shop.catalog())
                    .contains("up FOREIGN KEY (node_id_snowflake) REFERENCES node(snowflake_id) DEFERRABLE");
        }
    }

    @Test
    void aParentThatALaterPartOfTheStatementInsertsFiresNoUpdateTrigger() throws Exception {
        try (Shop shop =
                with("CREATE TABLE leaf (node_id int REFERENCES node);" + AUDITED.replace(" node ", " leaf "))) {
            shop.migrate(List.of(NODE), Phase.SWITCH);
            shop.execute("WITH parent AS (INSERT INTO node VALUES (20, 'late')) INSERT INTO leaf VALUES (20)");
            assertThat(leaves(shop)).containsExactly("late|late");
            assertThat(shop.db.rows("TABLE audit")).containsExactly("INSERT");
        }
    }

    @Test
    void aKeyThatTheWriterChoseIsNeverReplacedByOneThatWasSetAside() throws Exception {
        try (Shop shop = with("CREATE TABLE leaf (node_id int)")) {
            shop.migrate(List.of(referencedBy("")), Phase.CONSTRAIN);
            shop.execute("INSERT INTO leaf VALUES (40); INSERT INTO leaf (node_id_snowflake) VALUES (1e18)");
            for (String keys : List.of("40, 2e18", "50, 1e18")) {
                assertThatThrownBy(() -> shop.execute("INSERT INTO node (id, snowflake_id) VALUES (" + keys + ")"))
                        .hasMessageContaining("one of the two keys of this row of node");
            }
        }
    }
}

package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.MigrationRefusedException;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** The user's own triggers beside those of the migration. */
@Tag("thorough")
class UserTriggersTest {
    private static final List<Rekey> NODE =
            List.of(Rekey.table("node").createdAt("at").withoutPublicId());
    private static final String SCHEMA = """
            CREATE TABLE node (id serial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now());
            INSERT INTO node (at) SELECT timestamptz '2024-01-01Z' + i * interval '1 day' FROM generate_series(1, 3) i;
            CREATE TABLE leaf (node_id int REFERENCES node ON DELETE SET NULL INITIALLY DEFERRED, note text);
            INSERT INTO leaf VALUES (1), (2);
            SET CONSTRAINTS ALL IMMEDIATE;
            CREATE TABLE heard (name text);
            CREATE FUNCTION hear() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO heard VALUES (TG_NAME); RETURN NEW; END';
            """;

    private static Shop with(String sql) throws SQLException {
        return new Shop(TestDatabase.create(), SCHEMA + sql);
    }

    private static String trigger(String when, String body) {
        return "CREATE FUNCTION act() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN " + body + "; RETURN NEW; END$$;"
                + "CREATE TRIGGER act " + when + " FOR EACH ROW EXECUTE FUNCTION act()";
    }

    private static List<String> reached(Shop shop) {
        return shop.db.rows(
                "SELECT concat(node_id, '>', id) FROM leaf LEFT JOIN node ON snowflake_id = node_id_snowflake ORDER BY node_id");
    }

    @Test
    void aTriggerOnTheOldReferenceHearsOfBothReleasesAndFollowsAtContract() throws Exception {
        try (Shop shop =
                with("CREATE TRIGGER cleared AFTER UPDATE OF node_id ON leaf FOR EACH ROW EXECUTE FUNCTION hear()")) {
            List<String> before = shop.catalog();
            shop.migrate(NODE, Phase.SWITCH);
            shop.online(online -> online.rollback(NODE, Progress.NONE));
            assertThat(shop.catalog()).isEqualTo(before);
            shop.migrate(NODE, Phase.SWITCH);
            shop.execute("DELETE FROM node WHERE id = 1");
            assertThat(shop.db.rows("TABLE heard")).containsExactly("cleared");
            assertThat(reached(shop)).containsExactly("2>2", ">");
            shop.execute(
                    "UPDATE leaf SET node_id_snowflake = (SELECT snowflake_id FROM node WHERE id = 3) WHERE node_id = 2");
            assertThat(shop.db.rows("TABLE heard")).hasSize(2);
            shop.migrate(NODE, Phase.CONTRACT);
            assertThat(shop.catalog())
                    .anyMatch(line -> line.startsWith("CREATE TRIGGER cleared AFTER UPDATE OF node_id_snowflake ON"));
        }
    }

    @Test
    void whatATriggerWritesDuringTheFillIsKeptInStep() throws Exception {
        try (Shop shop = with(trigger("AFTER UPDATE ON node", "UPDATE leaf SET node_id = 3"))) {
            shop.migrate(NODE, Phase.EXPAND);
            shop.execute("INSERT INTO leaf VALUES (1)");
            shop.online(online -> online.fireTriggers(true).migrate(NODE, Phase.CONSTRAIN, Progress.NONE));
            assertThat(reached(shop)).containsExactly("3>3", "3>3", "3>3");
        }
    }

    @Test
    void aTriggerThatClearsTheOldReferenceClearsBoth() throws Exception {
        try (Shop shop = with(trigger("BEFORE INSERT OR UPDATE ON leaf", "NEW.node_id := NULL"))) {
            shop.migrate(NODE, Phase.CONSTRAIN);
            shop.execute("INSERT INTO leaf (node_id_snowflake) SELECT snowflake_id FROM node WHERE id = 3");
            assertThat(reached(shop)).containsExactly("1>1", "2>2", ">");
            shop.execute(
                    "BEGIN; INSERT INTO leaf (node_id_snowflake) VALUES (1e18); INSERT INTO node (snowflake_id) VALUES (1e18); COMMIT");
            assertThat(reached(shop)).containsExactly("1>1", "2>2", ">", ">");
        }
    }

    @Test
    void conditionsOfAnyFormAndCommentsComeBack() throws Exception {
        try (Shop shop = with("""
                CREATE TRIGGER a AFTER UPDATE ON leaf FOR EACH ROW WHEN (CASE WHEN NEW.note = '' THEN false ELSE true END) EXECUTE FUNCTION hear();
                CREATE TRIGGER b AFTER UPDATE OF note ON leaf FOR EACH ROW WHEN (CASE NEW.note WHEN 'x' THEN true END) EXECUTE FUNCTION hear();
                CREATE INDEX plain ON leaf (node_id); COMMENT ON INDEX plain IS 'one';
                ALTER TABLE leaf ADD CONSTRAINT once UNIQUE (node_id, note); COMMENT ON CONSTRAINT once ON leaf IS 'two';
                COMMENT ON INDEX node_pkey IS 'three'""")) {
            List<String> before = shop.catalog();
            shop.migrate(NODE, Phase.SWITCH);
            shop.online(online -> online.rollback(NODE, Progress.NONE));
            assertThat(shop.catalog()).isEqualTo(before);
            shop.migrate(NODE, Phase.CONTRACT);
            assertThat(shop.catalog())
                    .containsAll(before.stream()
                            .filter(line -> line.contains("TRIGGER"))
                            .toList());
            assertThat(shop.db.rows("SELECT description FROM pg_description WHERE objoid >= 16384"))
                    .contains("one", "two", "three");
        }
    }

    @Test
    void whatIsBuiltOnTheNewColumnsIsNamedBeforeARollback() throws Exception {
        try (Shop shop = with("")) {
            shop.migrate(NODE, Phase.CONSTRAIN);
            shop.execute(
                    "CREATE TRIGGER moved AFTER UPDATE OF node_id_snowflake ON leaf FOR EACH ROW EXECUTE FUNCTION hear()");
            shop.execute("CREATE TABLE later (node bigint REFERENCES node (snowflake_id))");
            assertThatThrownBy(() -> shop.online(online -> online.rollback(NODE, Progress.NONE)))
                    .isInstanceOf(MigrationRefusedException.class)
                    .hasMessageContainingAll(
                            "trigger moved on table public.leaf uses", "later_node_fkey of later refers to");
        }
    }

    @Test
    void aRoleThatHasBeenGivenEverythingGoesOnAndFiresNoTrigger() throws Exception {
        try (Shop shop = with("CREATE TRIGGER any_update AFTER UPDATE ON node FOR EACH ROW EXECUTE FUNCTION hear()")) {
            shop.migrate(NODE, Phase.EXPAND);
            PGSimpleDataSource heir = shop.db.createRole();
            shop.db.execute("REASSIGN OWNED BY " + shop.owner.getUser() + " TO " + heir.getUser()
                    + "; GRANT CREATE ON SCHEMA public TO " + heir.getUser());
            try (Connection connection = heir.getConnection()) {
                Migrator.on(connection).online().migrate(NODE, Phase.CONSTRAIN, Progress.NONE);
            }
            assertThat(shop.db.rows("TABLE heard")).isEmpty();
        }
    }

    @Test
    void aTriggerThatHasBeenMovedToTheNewReferenceSetsBoth() throws Exception {
        try (Shop shop = with("")) {
            shop.migrate(NODE, Phase.SWITCH);
            shop.execute(trigger(
                    "BEFORE INSERT OR UPDATE ON leaf",
                    "NEW.node_id_snowflake := (SELECT snowflake_id FROM node WHERE id::text = NEW.note)"));
            shop.execute(
                    "INSERT INTO leaf (note) VALUES ('3'); UPDATE leaf SET note = '3' WHERE node_id = 1; UPDATE leaf SET note = 'none' WHERE node_id = 2");
            assertThat(reached(shop)).containsExactly("3>3", "3>3", ">");
        }
    }

    @Test
    void anIndexOnANewColumnIsNeverDroppedUnseen() throws Exception {
        try (Shop shop = with("ALTER TABLE leaf ADD other int REFERENCES node")) {
            shop.migrate(NODE, Phase.SWITCH);
            shop.execute(
                    "CREATE UNIQUE INDEX mixed ON leaf (other, node_id_snowflake); ALTER TABLE leaf ADD CONSTRAINT sane CHECK (other_snowflake > 0)");
            assertThatThrownBy(() -> shop.online(online -> online.rollback(NODE, Progress.NONE)))
                    .hasMessageContainingAll("index public.mixed uses", "constraint sane of leaf uses");
            shop.migrate(NODE, Phase.CONTRACT);
            assertThat(shop.catalog())
                    .contains(
                            "CREATE UNIQUE INDEX mixed ON public.leaf USING btree (other_snowflake, node_id_snowflake) t f f");
        }
    }
}

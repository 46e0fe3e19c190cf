package io.firnid.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.firnid.ConfigurationException;
import io.firnid.internal.text.ShortKeyFormat;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShortKeysTest {
    private final TestDatabase database = TestDatabase.create();
    private final DataSource dataSource = database.dataSource();

    @AfterEach
    void drop() {
        database.close();
    }

    @Test
    void aKeyIsCommittedBeforeItIsHandedOut() {
        try (ShortKeys keys = ShortKeys.open(dataSource)) {
            ShortKeySpace links = keys.space("links");
            String key = links.next(); // such as x7Gq0Zb
            double fullness = links.fullness();

            assertThat(ShortKeyFormat.parse(key, 7)).isEqualTo(key);
            assertThat(database.rows("SELECT key FROM firnid.short_keys"))
                    .contains(key)
                    .hasSize(16);
            assertThat(links.capacity()).isEqualTo(3_521_614_606_208L);
            assertThat(fullness).isEqualTo(16.0 / links.capacity());
            assertThat(keys.space("links", 10).next()).hasSize(10);
        }
    }

    @Test
    void nodesThatFillATinySpaceTogetherShareNoKeyAndAreRefusedAtNineTenths() throws Exception {
        List<List<String>> perNode = Together.run(4, () -> {
            try (ShortKeys keys = ShortKeys.open(dataSource)) {
                return drain(keys.space("tiny", 2), "3459 of its 3844 keys");
            }
        });
        assertThat(perNode.stream().flatMap(List::stream)).hasSize(3459).doesNotHaveDuplicates();
        try (ShortKeys keys = ShortKeys.open(dataSource)) {
            assertThat(keys.space("tiny", 2).fullness()).isEqualTo(3459.0 / 3844);
            assertThat(keys.space("tiny", 3).next()).hasSize(3);
        }
    }

    @Test
    void threadsOfOneNodeShareNoKey() throws Exception {
        try (ShortKeys keys = ShortKeys.open(dataSource)) {
            List<List<String>> perThread = Together.run(
                    8,
                    () -> Stream.generate(keys.space("links", 3)::next)
                            .limit(1000)
                            .toList());
            assertThat(perThread.stream().flatMap(List::stream).distinct()).hasSize(8000);
        }
    }

    @Test
    void keysMadeElsewhereAndKeysOfEarlierProcessesAreNeverHandedOut() {
        List<String> taken = new ArrayList<>(List.of("a", "B", "7"));
        database.execute(FirnidSchema.sql());
        assertThat(database.number("SELECT firnid.adopt_short_keys('tiny', '{a,B,7,7,abc,not-a-key,NULL}')"))
                .isEqualTo(4);
        for (int process = 0; process < 5; process++) {
            try (ShortKeys keys = ShortKeys.open(dataSource)) {
                taken.add(keys.space("tiny", 1).next());
            }
        }
        try (ShortKeys keys = ShortKeys.open(dataSource)) {
            taken.addAll(drain(keys.space("tiny", 1), "55 of its 62 keys"));
        }
        assertThat(taken).hasSize(55).doesNotHaveDuplicates();
    }

    @Test
    void aRoleWithNoRightsReservesOutsideItsTransactionOnAnExhaustedPool() throws SQLException {
        database.execute(FirnidSchema.sql());
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(database.createRole());
            pool.setMaximumPoolSize(1);
            pool.setAutoCommit(false);
            try (Connection only = pool.getConnection();
                    Statement statement = only.createStatement();
                    ShortKeys keys = ShortKeys.open(pool)) {
                statement.execute("SELECT pg_current_xact_id()");
                String key = keys.space("links").next();
                assertThatThrownBy(() -> statement.execute("SELECT key FROM firnid.short_keys"))
                        .hasMessageContaining("permission denied");
                only.rollback();
                assertThat(database.rows("SELECT key FROM firnid.short_keys")).contains(key);
            }
        }
    }

    @Test
    void aConnectionThatDiedWhileIdleCostsNoKey() {
        try (ShortKeys keys = ShortKeys.open(dataSource)) {
            assertThat(database.rows("""
                    SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
                    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'""")).contains("t");
            assertThat(keys.space("links").next()).hasSize(7);
        }
    }

    @Test
    void aReservationThatDoesNotCommitGivesNoKey() {
        try (ShortKeys keys = ShortKeys.open(dataSource)) {
            database.execute("""
                    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'disk full'; END $$;
                    CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON firnid.short_keys INITIALLY DEFERRED
                        FOR EACH ROW EXECUTE FUNCTION fail()""");
            assertThatThrownBy(keys.space("links")::next)
                    .isInstanceOf(ShortKeyException.class)
                    .hasMessageContaining("disk full");

            database.execute("DROP FUNCTION fail CASCADE");
            String key = keys.space("links").next();
            assertThat(database.rows("SELECT key FROM firnid.short_keys")).contains(key);
        }
    }

    @Test
    void wrongArgumentsAndUseAfterCloseAreRefused() {
        ShortKeys keys = ShortKeys.open(dataSource);
        keys.close();
        assertThatThrownBy(() -> keys.space("links", 11)).hasMessageContaining("1 to 10");
        assertThatThrownBy(() -> keys.space("a'; DROP")).isInstanceOf(ConfigurationException.class);
        assertThatThrownBy(keys.space("links")::next).hasMessageContaining("closed");
    }

    private static List<String> drain(ShortKeySpace space, String refusal) {
        List<String> keys = new ArrayList<>();
        assertThatThrownBy(() ->
                        Stream.generate(space::next).limit(space.capacity()).forEach(keys::add))
                .isInstanceOf(ShortKeyException.class)
                .hasMessageContainingAll(refusal, "Raise the length");
        return keys;
    }
}

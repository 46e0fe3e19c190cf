package io.firnid.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.LeaseException;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.SnowflakeListener;
import io.firnid.internal.Settings;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresLeasesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    private final TestDatabase database = TestDatabase.create();

    @AfterEach
    void drop() {
        database.close();
    }

    private static Snowflake.Builder node(DataSource dataSource) {
        return Snowflake.builder().machineIds(PostgresLeases.in(dataSource));
    }

    private static int machine(Snowflake ids) {
        return ids.layout().decode(ids.nextId()).machine();
    }

    private HikariDataSource pool(String user, String password) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database.url());
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setMaximumPoolSize(1);
        return pool;
    }

    private void awaitRenewals(int count) {
        long revision = database.number("SELECT max(revision) FROM firnid.leases");
        await().atMost(PATIENCE)
                .until(() -> database.number("SELECT max(revision) FROM firnid.leases") >= revision + count);
    }

    @Test
    void aGeneratorInstallsTheSchemaLeasesAndReleases() {
        DataSource dataSource = database.dataSource();
        long id;
        try (Snowflake ids =
                Snowflake.builder().machineIds(PostgresLeases.in(dataSource)).build()) {
            id = ids.nextId();
            assertThat(database.rows("SELECT machine, expires_at > now() FROM firnid.leases"))
                    .containsExactly("0|t");
        }
        assertThat(database.text("SELECT ceiling, expires_at > now() FROM firnid.leases"))
                .isEqualTo(Layout.DEFAULT.decode(id).time().toEpochMilli() + "|f");
    }

    @Test
    void thirtyTwoNodesInstallAndClaimAtOnceUnderSerializableIsolationWithAutocommitOff() throws Exception {
        database.execute("ALTER DATABASE " + database.name() + " SET default_transaction_isolation = serializable");
        try (HikariDataSource pool = pool(database.user(), database.password())) {
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            List<Snowflake> nodes = Together.run(32, () -> node(pool).build());
            try {
                assertThat(nodes.stream().map(PostgresLeasesTest::machine))
                        .hasSize(32)
                        .doesNotHaveDuplicates();
            } finally {
                nodes.forEach(Snowflake::close);
            }
        }
    }

    @Test
    void aRoleWithNoRightsIsToldWhoMustInstallAndThenLeases() throws SQLException {
        DataSource runtime = database.createRole();
        assertThatThrownBy(node(runtime)::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("firnid install");

        database.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC");
        try (Connection owner = database.connect()) {
            FirnidSchema.install(owner);
        }
        try (Snowflake ids = node(runtime).build()) {
            assertThat(machine(ids)).isZero();
        }
    }

    @Test
    void anotherRoleCannotLowerAHoldersCeiling() throws SQLException {
        try (Snowflake ids = node(database.dataSource())
                        .leaseDuration(Duration.ofMinutes(10))
                        .build();
                Connection other = database.createRole().getConnection();
                Statement statement = other.createStatement()) {
            long ceiling = database.number("SELECT ceiling FROM firnid.leases");
            for (int write = 0; write < 2; write++) {
                statement.execute("""
                        SELECT firnid._write_lease(NULL, stamp, 'guess', 0, namespace, datacenter, machine, token, stamp,
                                                   revision, 0, 'other', 0) FROM firnid.leases""");
            }
            assertThat(database.text("SELECT holder, ceiling FROM firnid.leases"))
                    .isEqualTo("other|" + ceiling);
            assertThatThrownBy(() -> statement.execute("UPDATE firnid.leases SET ceiling = 0"))
                    .hasMessageContaining("permission denied");
        }
    }

    @Test
    void theLeaseHoldsWhileTheApplicationsPoolIsExhausted() throws SQLException {
        try (HikariDataSource pool = pool(database.user(), database.password());
                Connection only = pool.getConnection();
                Snowflake ids = node(pool).leaseDuration(Duration.ofSeconds(2)).build()) {
            awaitRenewals(4);
            assertThat(ids.nextId()).isPositive();
        }
    }

    @Test
    void theLeaseConnectionFollowsRotatedCredentials() {
        PGSimpleDataSource first = database.createRole();
        PGSimpleDataSource second = database.createRole();
        database.execute(FirnidSchema.sql());
        try (HikariDataSource pool = pool(first.getUser(), first.getPassword());
                Snowflake ids = node(pool).leaseDuration(Duration.ofSeconds(2)).build()) {
            pool.getHikariConfigMXBean().setUsername(second.getUser());
            pool.getHikariConfigMXBean().setPassword(second.getPassword());
            database.execute("ALTER ROLE " + first.getUser() + " NOLOGIN");
            database.rows("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = ?", first.getUser());
            awaitRenewals(2);
            assertThat(database.number("SELECT count(*) FROM pg_stat_activity WHERE usename = ?", second.getUser()))
                    .isOne();
        }
    }

    @Test
    void theLeaseConnectionIsRetiredWithThePoolsOwnAndAsksASubclassForItsCredentials() {
        PGSimpleDataSource role = database.createRole();
        database.execute(FirnidSchema.sql());
        try (HikariDataSource pool = new HikariDataSource() {
            @Override
            public Credentials getCredentials() {
                return Credentials.of(role.getUser(), role.getPassword());
            }
        }) {
            pool.setJdbcUrl(database.url());
            pool.setMaxLifetime(1);
            try (Snowflake ids = node(pool).leaseDuration(Duration.ofSeconds(2)).build()) {
                Set<String> sessions = new HashSet<>();
                await().atMost(PATIENCE).until(() -> {
                    sessions.addAll(
                            database.rows("SELECT pid FROM pg_stat_activity WHERE usename = ?", role.getUser()));
                    return sessions.size() > 1;
                });
            }
        }
    }

    @Test
    void aLeaseConnectionThatWasOpenedDuringAReadOnlySpellIsNotKept() throws SQLException {
        String readOnly = "ALTER DATABASE " + database.name() + " SET default_transaction_read_only = ";
        try (HikariDataSource pool = pool(database.user(), database.password());
                Snowflake ids = node(pool).leaseDuration(Duration.ofSeconds(2)).build();
                Connection operator = database.connect();
                Statement statement = operator.createStatement()) {
            statement.execute(readOnly + "on");
            statement.execute("""
                    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                    WHERE datname = current_database() AND pid <> pg_backend_pid()""");
            await().atMost(PATIENCE)
                    .until(() -> !ids.status().ready()
                            && ids.status().problem().orElse("").contains("read-only"));
            statement.execute(readOnly + "off");
            await().atMost(PATIENCE).until(() -> ids.status().ready());
        }
    }

    @Test
    void leaseWritesCommitSynchronouslyWhateverTheDefault() {
        database.execute(FirnidSchema.sql());
        database.execute("""
                ALTER DATABASE %s SET synchronous_commit = off;
                CREATE TABLE modes (mode text);
                CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
                    $$ BEGIN INSERT INTO public.modes VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;
                CREATE CONSTRAINT TRIGGER note AFTER INSERT OR UPDATE ON firnid.leases INITIALLY DEFERRED
                    FOR EACH ROW EXECUTE FUNCTION note()""".formatted(database.name()));
        node(database.dataSource()).build().close();
        assertThat(database.rows("SELECT mode FROM modes")).containsExactly("on", "on");
    }

    @Test
    void aDeletedLeaseStopsIssuingAndKeepsItsCeiling() {
        List<String> losses = new CopyOnWriteArrayList<>();
        try (Snowflake ids =
                node(database.dataSource()).leaseDuration(Duration.ofSeconds(6)).build()) {
            ids.addListener(new SnowflakeListener() {
                @Override
                public void leaseLost(int machineId, String reason) {
                    losses.add(machineId + ": " + reason);
                }
            });
            long before = ids.nextId();
            database.execute("DELETE FROM firnid.leases");
            try (Snowflake newcomer = node(database.dataSource()).build()) {
                assertThat(machine(newcomer)).isOne();
                await().atMost(PATIENCE).until(() -> !losses.isEmpty());
                assertThat(losses.get(0)).startsWith("0: ").contains("given up");
                assertThat(ids.nextId()).isGreaterThan(before);
                assertThat(machine(ids)).isEqualTo(2);
            }
        }
    }

    @Test
    void afterTheSchemaIsDroppedANodeTakesBackItsOwnMachineIdAndNewcomersAreFenced() {
        try (Snowflake first = node(database.dataSource()).build();
                Snowflake second = node(database.dataSource())
                        .leaseDuration(Duration.ofSeconds(6))
                        .build()) {
            database.execute("DROP SCHEMA firnid CASCADE");
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> database.number("SELECT count(*) FROM firnid.leases") > 0);
            assertThat(machine(second)).isOne();
            assertThat(database.text("SELECT firnid._time(fence) > now() FROM firnid.namespaces"))
                    .isEqualTo("t");
        }
    }

    @Test
    void aNamespaceKeepsTheLayoutOfItsFirstUse() throws SQLException {
        Layout early = Layout.DEFAULT.withEpoch(Instant.parse("1990-01-01T00:00:00Z"));
        try (Connection connection = database.connect()) {
            FirnidSchema.install(connection);
            assertThat(FirnidSchema.layout(connection, "default")).isEmpty();
            node(database.dataSource()).layout(early).build().close();
            assertThat(FirnidSchema.layout(connection, "default")).contains(early);
        }
        assertThatThrownBy(node(database.dataSource())::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("1990-01-01", "2000-01-01", "firnid.layout");
        node(database.dataSource()).namespace("other").build().close();
    }

    @Test
    void aFixedMachineIdIsPinnedByDefaultAndItsSecondHolderIsRefused() {
        Settings settings = Settings.of(Map.of("firnid.machine-id", "7", "firnid.lease-duration", "6s"));
        try (Snowflake first = settings.builder(database.dataSource()).build()) {
            assertThat(machine(first)).isEqualTo(7);
            assertThatThrownBy(settings.builder(database.dataSource())::build)
                    .isInstanceOf(LeaseException.class)
                    .hasMessageContainingAll(
                            "machine ID 7", ProcessHandle.current().pid() + "@");
        }
    }

    @Test
    void regionsAreRememberedEvenWhenRetired() {
        MachineIds leases = PostgresLeases.in(database.dataSource());
        Snowflake.Builder builder = Snowflake.builder().machineIds(leases).layout(Layout.DATACENTERS);
        try (Snowflake ids = builder.region("us", Map.of("eu", 1, "us", 2)).build()) {
            assertThat(ids.layout().decode(ids.nextId()).datacenter()).isEqualTo(2);
        }
        assertThatThrownBy(builder.region("asia", Map.of("asia", 1))::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("remembers eu as 1");
        assertThatThrownBy(Snowflake.builder().machineIds(leases).layout(Layout.DATACENTERS)::build)
                .hasMessageContaining("names none");
    }

    @Test
    void aSchemaFromANewerReleaseIsRefused() {
        database.execute(FirnidSchema.sql());
        database.execute("UPDATE firnid.schema_version SET version = 99");
        assertThatThrownBy(node(database.dataSource())::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("version 99", "Upgrade");
        assertThatThrownBy(() -> database.execute(FirnidSchema.sql())).hasMessageContaining("version 99");
    }

    @Test
    void aReadOnlyDatabaseIsNamedWithTheSettingThatHelps() {
        database.execute(FirnidSchema.sql());
        database.execute("ALTER DATABASE " + database.name() + " SET default_transaction_read_only = on");
        assertThatThrownBy(node(database.dataSource())::build)
                .isInstanceOf(LeaseException.class)
                .hasMessageContaining("firnid.read-only=true");
    }
}

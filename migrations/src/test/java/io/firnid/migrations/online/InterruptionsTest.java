package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.MigrationException;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.report.Step;
import io.firnid.testkit.PrivateServer;
import io.firnid.testkit.TestDatabase;
import java.io.BufferedReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class InterruptionsTest {
    @FunctionalInterface
    private interface Moment {
        void bringAbout(Process runner) throws Exception;
    }

    private static void kill(Shop shop, String line, Moment moment) throws Exception {
        Process runner = SteppingRunner.start(shop, "online");
        try {
            List<String> lines = new ArrayList<>();
            BufferedReader out = runner.inputReader();
            for (String read = out.readLine(); read == null || !read.startsWith(line); read = out.readLine()) {
                assertThat(read).as("the line %s after %s", line, lines).isNotNull();
                lines.add(read);
                SteppingRunner.proceed(runner);
            }
            moment.bringAbout(runner);
        } finally {
            runner.destroyForcibly().waitFor();
        }
    }

    static void await(TestDatabase db, String query) throws InterruptedException {
        for (int i = 0; db.rows(query).isEmpty(); i++) {
            assertThat(i).as(query).isLessThan(2400);
            Thread.sleep(50);
        }
    }

    @Test
    void aRunnerKilledInEveryPhaseIsContinuedAndNoWriterNotices() throws Exception {
        try (Shop shop = new Shop(2000);
                Writer old = new Writer(shop, Release.OLD, 0)) {
            kill(shop, "expand: Number the rows of orders", SteppingRunner::proceed);
            kill(shop, "filled", SteppingRunner::proceed);
            assertThat(shop.status().phaseDone()).contains(Phase.EXPAND);
            assertThat(shop.status().rowsDone()).isBetween(1L, 9000L);
            kill(shop, "index: Build", SteppingRunner::proceed);
            kill(shop, "constrain: Wait for older snapshots", runner -> old.awaitWrites());
            kill(shop, "constrain: Cut over", SteppingRunner::proceed);
            kill(shop, "constrain: Validate the constraint orders_customer_id_fkey_both", runner -> old.awaitWrites());
            assertThat(shop.status().phaseDone()).contains(Phase.INDEX);
            shop.migrate(Phase.CONSTRAIN);
            try (Writer fresh = new Writer(shop, Release.NEW, 1)) {
                kill(shop, "switch: Move", SteppingRunner::proceed);
                kill(shop, "switch: Validate the constraint orders_customer_id_fkey", runner -> old.awaitWrites());
                assertThat(shop.status().phaseDone()).contains(Phase.CONSTRAIN);
                shop.migrate(Phase.SWITCH);
                old.close();
                shop.assertReferencesRight(Release.OLD);
                shop.assertMigrated();
                kill(shop, "contract: Validate", SteppingRunner::proceed);
                fresh.awaitWrites();
                shop.migrate(Phase.CONTRACT);
                fresh.awaitWrites();
            }
            shop.assertMigrated();
            assertThat(shop.db.number("SELECT max(touched) FROM customers WHERE lane = 3"))
                    .isZero();
        }
    }

    @Test
    void aFillContinuesAfterTheServerRestarts() throws Exception {
        try (PrivateServer server = PrivateServer.start();
                Shop shop = new Shop(server.createDatabase(), 3000)) {
            Writer before = new Writer(shop, Release.OLD, 0);
            assertThatThrownBy(() -> shop.online(online -> online.migrate(Shop.TABLES, Phase.CONSTRAIN, new Progress() {
                        @Override
                        public void starting(int number, int total, Step step) {}

                        @Override
                        public void filled(long rows, long total, double rowsPerSecond) {
                            before.close();
                            server.stop();
                        }
                    })))
                    .isInstanceOf(MigrationException.class)
                    .hasMessageContainingAll("fill: Copy customers", "run it again");
            server.resume();
            assertThat(shop.status().running()).isFalse();
            assertThat(shop.status().rowsDone()).isBetween(1L, 2999L);
            try (Writer after = new Writer(shop, Release.OLD, 0)) {
                shop.migrate(List.of(Rekey.table("orders"), Rekey.table("customers")), Phase.SWITCH);
                after.awaitWrites();
            }
            shop.assertReferencesRight(Release.OLD);
            shop.assertMigrated();
        }
    }

    @Test
    void theFillPausesWhileAReplicaLags() throws Exception {
        try (PrivateServer primary = PrivateServer.start()) {
            Shop shop = new Shop(primary.createDatabase(), 100);
            shop.db.execute("GRANT pg_monitor TO " + shop.owner.getUser());
            try (PrivateServer standby = primary.startStandby(Map.of(
                            "primary_conninfo",
                            "postgresql://postgres@127.0.0.1:" + primary.port(),
                            "wal_receiver_status_interval",
                            "1"));
                    Connection replica = DriverManager.getConnection(
                            "jdbc:postgresql://127.0.0.1:" + standby.port() + "/postgres?user=postgres")) {
                replica.createStatement().execute("SELECT pg_wal_replay_pause()");
                shop.migrate(Phase.EXPAND);
                await(shop.db, "SELECT FROM pg_stat_replication WHERE replay_lag > '1 s'");
                assertThatThrownBy(() -> fill(shop, Duration.ofSeconds(1)))
                        .hasMessageContaining("a replica lagged by more than 1000 ms");
                assertThat(shop.status().rowsDone()).isZero();
                replica.createStatement().execute("SELECT pg_wal_replay_resume()");
                fill(shop, Duration.ofMinutes(2));
                assertThat(shop.status().rowsDone()).isEqualTo(500);
            }
        }
    }

    private static void fill(Shop shop, Duration patience) {
        shop.online(online -> online.maxReplicaLag(Duration.ofSeconds(1))
                .patience(patience)
                .migrate(Shop.TABLES, Phase.FILL, Progress.NONE));
    }
}

package io.firnid.faults.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.firnid.Layout;
import io.firnid.contract.Trial;
import io.firnid.contract.servers.Link;
import io.firnid.contract.servers.Server;
import io.firnid.contract.servers.Servers;
import io.firnid.testkit.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A node whose clock is ahead issues IDs, and the store comes back without its claim. A newcomer with a true clock then
 * asks for the same machine ID, and would walk through the same milliseconds.
 */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
@ExtendWith(Trial.Resolver.class)
class StoreLossTest {
    private static final Duration LEAD = Duration.ofSeconds(12);
    private static final Duration LEASE = Duration.ofSeconds(4);
    private static final String FENCED = "may have lost claims";

    enum Loss {
        PROMOTION,
        SNAPSHOT,
        DUMP,
        SCHEMA_ONLY_DUMP,
        TABLES_ONLY_DUMP
    }

    /** Who tells a store of a loss that it cannot see for itself. */
    enum Informant {
        RUNNING_NODE,
        OPERATOR
    }

    /** The newcomer is the first to reach the new server, and no role there may ask for its timeline or its identifier. */
    @ParameterizedTest
    @EnumSource
    void postgresNoticesALossByItself(Loss loss, Trial trial) throws Exception {
        HostedDatabase old = HostedDatabase.start(trial).hidingItsIdentity();
        Nodes nodes = new Nodes(trial, old.port(), port -> Map.of("url", HostedDatabase.url(port, "app")));
        nodes.useTheStoreOnce();
        assertThat(nodes.newcomer.logged("The witness timeline is off")).isTrue();

        HostedDatabase next = switch (loss) {
            case PROMOTION -> new HostedDatabase(trial.keep(old.server().startStandby(Map.of())));
            case SNAPSHOT -> new HostedDatabase(trial.keep(old.server().startSnapshot()));
            default -> HostedDatabase.start(trial).hidingItsIdentity();
        };
        if (loss == Loss.DUMP) {
            old.dumpInto(next);
        } else if (loss == Loss.SCHEMA_ONLY_DUMP) {
            old.dumpInto(next, "--schema-only");
        }
        nodes.issueAhead();
        if (loss == Loss.PROMOTION) {
            next.run("postgres", "SELECT pg_promote()");
        } else if (loss == Loss.TABLES_ONLY_DUMP) {
            old.run(
                    "app",
                    "CREATE TABLE orders (id bigint PRIMARY KEY); INSERT INTO orders VALUES (" + nodes.ledger.highest()
                            + ")");
            old.dumpInto(next, "--table=orders");
        }
        nodes.cutOff();

        nodes.startNewcomer(next.port());
        nodes.reconnect(next.port());
        nodes.check();
    }

    /** A snapshot that was taken while the server was stopped looks like a clean restart. */
    @ParameterizedTest
    @EnumSource
    void postgresIsToldOfAColdSnapshot(Informant informant, Trial trial) throws Exception {
        HostedDatabase old = HostedDatabase.start(trial);
        Nodes nodes = new Nodes(trial, old.port(), port -> Map.of("url", HostedDatabase.url(port, "app")));
        nodes.useTheStoreOnce();
        old.server().stop();
        HostedDatabase next = new HostedDatabase(trial.keep(old.server().startSnapshot()));
        old.server().resume();
        nodes.issueAhead();
        nodes.cutOff(informant);

        nodes.resume(informant, next.port(), () -> next.run("app", "SELECT firnid.raise_fence()"));
    }

    @ParameterizedTest
    @CsvSource({
        "ZOOKEEPER, true, RUNNING_NODE", "ZOOKEEPER, true, OPERATOR",
        "ZOOKEEPER, false, RUNNING_NODE", "ZOOKEEPER, false, OPERATOR",
        "ETCD, true, RUNNING_NODE", "ETCD, true, OPERATOR",
        "ETCD, false, RUNNING_NODE", "ETCD, false, OPERATOR"
    })
    void anotherStoreIsToldThatItCameBackEmptyOrOlder(
            Store store, boolean empty, Informant informant, Trial trial, @TempDir Path backup) throws Exception {
        Server server = trial.keep(store == Store.ETCD ? Servers.etcd(null) : Servers.zooKeeper(null));
        assumeTrue(server.folder().isPresent(), "A container's data cannot be restored.");
        Path data = server.folder().orElseThrow().resolve("data");
        String setting = store == Store.ETCD ? "firnid.etcd.endpoints" : "firnid.zookeeper.servers";
        Nodes nodes = new Nodes(trial, server.port(), port -> Map.of(setting, "127.0.0.1:" + port));
        nodes.useTheStoreOnce();
        if (!empty) {
            server.stop();
            Folders.copy(data, backup);
            server.resume();
        }
        nodes.issueAhead();
        nodes.cutOff(informant);
        server.stop();
        Folders.delete(data);
        Folders.copy(backup, Files.createDirectory(data));
        server.resume();

        nodes.resume(informant, server.port(), () -> raiseFence(store, server.port(), empty));
    }

    /** What the runbook's commands do. */
    private static void raiseFence(Store store, int port, boolean empty) throws Exception {
        if (store == Store.ETCD) {
            try (Client etcd = Client.builder()
                    .endpoints("http://127.0.0.1:" + port)
                    .waitForReady(true)
                    .build()) {
                etcd.getKVClient()
                        .put(ByteSequence.from("/firnid/default/history", UTF_8), ByteSequence.from("fence", UTF_8))
                        .get();
            }
            return;
        }
        try (CuratorFramework zooKeeper =
                CuratorFrameworkFactory.newClient("127.0.0.1:" + port, new RetryNTimes(50, 100))) {
            zooKeeper.start();
            if (empty) {
                zooKeeper.create().forPath("/firnid", "fence".getBytes(UTF_8));
            } else {
                zooKeeper.delete().forPath("/firnid/default/clock");
            }
        }
    }

    private interface Command {
        void run() throws Exception;
    }

    /** The two processes, each behind a link of its own. */
    private static final class Nodes {
        final Ledger ledger = new Ledger();
        final Child newcomer;
        private final Child running;
        private final Link newcomersLink;
        private final Link runningLink;
        private Instant lostAt;

        Nodes(Trial trial, int port, IntFunction<Map<String, String>> store) throws IOException {
            runningLink = trial.keep(new Link(port));
            newcomersLink = trial.keep(new Link(port));
            running = trial.keep(start(store.apply(runningLink.port())));
            newcomer = trial.keep(start(store.apply(newcomersLink.port())));
            running.shiftClock(LEAD);
        }

        private Child start(Map<String, String> store) throws IOException {
            Map<String, String> settings = new HashMap<>(store);
            settings.put("firnid.lease-duration", LEASE.toString());
            settings.put("batch", "100");
            return new Child(settings, "UTC", ledger);
        }

        void useTheStoreOnce() {
            newcomer.join();
            newcomer.awaitIds();
            newcomer.leave();
            assertThat(newcomer.logged(FENCED))
                    .as("a first installation is fenced")
                    .isFalse();
        }

        void issueAhead() {
            running.join();
            running.awaitIds();
            running.awaitIdsAfter(Duration.ofSeconds(2));
            assertThat(running.logged(FENCED)).as("a restart is fenced").isFalse();
        }

        /** The running node goes on issuing until its lease ends. */
        void cutOff() {
            runningLink.cut();
            lostAt = Instant.now();
        }

        /** Where a running node is to tell of the loss, the newcomer becomes that node, on another machine ID. */
        void cutOff(Informant informant) {
            if (informant == Informant.RUNNING_NODE) {
                newcomer.join();
                newcomer.awaitIds();
                newcomersLink.cut();
            }
            cutOff();
        }

        void startNewcomer(int port) {
            newcomersLink.redirect(port);
            newcomersLink.mend();
            newcomer.join();
            newcomer.awaitIds();
        }

        void reconnect(int port) {
            runningLink.redirect(port);
            runningLink.mend();
        }

        void resume(Informant informant, int port, Command raiseFence) throws Exception {
            if (informant == Informant.OPERATOR) {
                raiseFence.run();
            } else {
                startNewcomer(port);
                // IDs from beyond its old lease show that it has reached the store. Then it starts afresh.
                newcomer.awaitIdsAfter(Duration.between(Instant.now(), lostAt.plus(LEASE)));
                newcomer.leave();
            }
            startNewcomer(port);
            reconnect(port);
            check();
        }

        /** Both nodes must issue again, the newcomer until it has passed all that the other issued before the loss. */
        void check() {
            running.awaitIds();
            newcomer.awaitIdsAfter(Duration.between(Instant.now(), lostAt.plus(LEAD)));
            ledger.check(Layout.DEFAULT, Instant.now().plus(LEAD));
            // On a slow machine the newcomer may come too late to repeat anything, with or without a fence.
            assertThat(newcomer.logged(FENCED)).as("the fence was raised").isTrue();
        }
    }
}

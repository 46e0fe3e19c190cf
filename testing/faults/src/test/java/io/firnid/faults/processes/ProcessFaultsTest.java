package io.firnid.faults.processes;

import static io.firnid.contract.Trial.SHORT;

import io.firnid.Layout;
import io.firnid.Refusal;
import io.firnid.Snowflake;
import io.firnid.contract.Trial;
import io.firnid.contract.servers.Link;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.PrivateServer;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Real processes against real stores. By default each store meets each fault once. With {@code -Dfirnid-test.ids=N} the
 * faults go on, in shuffled rounds, until each store's fleet has issued N IDs.
 */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
@ExtendWith(Trial.Resolver.class)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGSTOP.")
class ProcessFaultsTest {
    private static final long WANTED_IDS = Long.getLong("firnid-test.ids", 0);
    private static final int BATCH = WANTED_IDS == 0 ? 100 : 2000;

    @ParameterizedTest
    @EnumSource
    void noIdRepeatsThroughAnyFaultAndEveryNodeRecovers(Store store, Trial trial) throws Exception {
        Fleet fleet = new Fleet(store.start(trial), BATCH);
        List<Fault> round = new ArrayList<>(List.of(Fault.values()));
        Random random = new Random(store.name().hashCode());
        int faults = 0;
        try (fleet) {
            fleet.settle();
            do {
                for (Fault fault : round) {
                    fault.strike(fleet);
                    fleet.settle();
                    faults++;
                }
                fleet.check();
                Collections.shuffle(round, random);
            } while (fleet.ledger.count() < WANTED_IDS);
        }
        fleet.check();
        System.out.printf("%s: %,d IDs through %d faults, none repeated%n", store, fleet.ledger.count(), faults);
    }

    /** The standby has the record of one namespace, but has never heard of the other. It has the claims of neither. */
    @Test
    void claimsLostInAFailoverToALaggingStandbyRepeatNoId(Trial trial) throws Exception {
        PrivateServer primary = trial.keep(PrivateServer.start());
        Snowflake.builder()
                .machineIds(PostgresLeases.in(database(primary)))
                .namespace("known")
                .leaseDuration(SHORT)
                .build()
                .close();
        PrivateServer standby = trial.keep(primary.startStandby(Map.of()));
        Link holders = trial.keep(new Link(primary.port()));
        Ledger known = new Ledger();
        Ledger unknown = new Ledger();
        try (Child first = pinned("known", holders.port(), known);
                Child second = pinned("unknown", holders.port(), unknown);
                Child firstsRival = pinned("known", standby.port(), known);
                Child secondsRival = pinned("unknown", standby.port(), unknown)) {
            List<Child> old = List.of(first, second);
            List<Child> rivals = List.of(firstsRival, secondsRival);
            old.forEach(Child::join);
            old.forEach(Child::awaitIds);

            holders.cut();
            primary.stop();
            promote(standby);
            rivals.forEach(Child::join);
            rivals.forEach(Child::awaitIds);

            holders.redirect(standby.port());
            holders.mend();
            first.awaitRefusal(Refusal.NO_LEASE);
            rivals.forEach(Child::leave);
            old.forEach(Child::awaitIds);
        }
        known.check(Layout.DEFAULT, Instant.now());
        unknown.check(Layout.DEFAULT, Instant.now());
    }

    /** Its lease is long enough that it still issues, cut off, while its rival asks for the same machine ID. */
    private static Child pinned(String namespace, int port, Ledger ledger) throws Exception {
        Map<String, String> settings = Map.of(
                "url",
                Store.url(port),
                "firnid.namespace",
                namespace,
                "firnid.store",
                "postgres",
                "firnid.machine-id",
                "0",
                "firnid.lease-duration",
                "12s",
                "batch",
                Integer.toString(BATCH));
        return new Child(settings, "UTC", ledger);
    }

    private static void promote(PrivateServer standby) throws Exception {
        try (Connection connection = database(standby).getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT pg_promote()");
        }
    }

    private static PGSimpleDataSource database(PrivateServer server) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(Store.url(server.port()));
        return source;
    }
}

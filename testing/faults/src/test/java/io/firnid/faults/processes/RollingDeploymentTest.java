package io.firnid.faults.processes;

import static io.firnid.contract.Trial.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.contract.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The real jars of the last release beside this one's, on two machine IDs that they take from each other. */
@Tag("rolling")
@ExtendWith(Trial.Resolver.class)
class RollingDeploymentTest {
    private static final String REVISED = "SELECT to_regprocedure('firnid._revision()') IS NOT NULL";
    private static final String INSERT = "INSERT INTO orders SELECT FROM generate_series(1, 20000)";

    private final Ledger ledger = new Ledger();

    @Test
    void theLastReleaseStartsRenewsAndIssuesBesideThisOneOnAnUpgradedSchema(Trial trial) throws Exception {
        HostedDatabase database = HostedDatabase.start(trial);
        database.run("postgres", "CREATE ROLE runtime LOGIN");
        Child oldRunning = trial.keep(lastRelease(database, "app"));
        Child oldStarting = trial.keep(lastRelease(database, "runtime"));
        Child newWithoutRights = trial.keep(new Child(settings(database, "runtime"), "UTC", ledger));
        Child newOwner = trial.keep(new Child(settings(database, "app"), "UTC", ledger));
        oldStarting.shiftClock(Fleet.SKEW);
        newOwner.shiftClock(Fleet.SKEW.negated());

        issue(oldRunning);
        database.run("app", "CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT firnid.next_id()); " + INSERT);
        String token = database.run("app", "SELECT token FROM firnid.leases");

        issue(newWithoutRights);
        assertThat(newWithoutRights.logged("The firnid schema stays at revision 1"))
                .isTrue();
        assertThat(database.run("app", REVISED)).isEqualTo("f");
        newWithoutRights.leave();

        issue(newOwner);
        assertThat(database.run("app", REVISED)).isEqualTo("t");
        database.run("app", INSERT);
        awaitRenewals(database);
        assertThat(database.run("app", "SELECT token FROM firnid.leases WHERE machine = 0"))
                .isEqualTo(token);

        // Each handover goes to a clock that differs by two seconds, so only the ceiling keeps the releases apart.
        for (int round = 0; round < 3; round++) {
            newOwner.leave();
            issue(oldStarting);
            oldStarting.leave();
            issue(newOwner);
        }
        assertThat(database.run("app", "SELECT fence FROM firnid.namespaces")).isEqualTo("0");

        // The last release obeys the new fence, and both agree on the history, or the record would never come to rest.
        newOwner.leave();
        Instant raised = Instant.now();
        database.run("app", "SELECT firnid.raise_fence()");
        issue(oldStarting);
        assertThat(Instant.now()).isAfter(raised.plusSeconds(15));
        oldStarting.leave();
        String revision = database.run("app", "SELECT revision FROM firnid.namespaces");
        issue(newOwner);
        awaitRenewals(database);
        assertThat(database.run("app", "SELECT revision FROM firnid.namespaces"))
                .isEqualTo(revision);

        oldRunning.awaitIds();
        assertThat(oldRunning.logged("These witnesses"))
                .as("the old process runs new code")
                .isFalse();
        ledger.check(Fleet.LAYOUT, Instant.now().plus(Fleet.SKEW));
        System.out.printf("Two releases issued %,d IDs, none repeated%n", ledger.count());
    }

    private static void issue(Child node) {
        node.join();
        node.awaitIds();
        node.awaitIdsAfter(Duration.ofSeconds(1));
    }

    private static void awaitRenewals(HostedDatabase database) throws Exception {
        String query = "SELECT revision FROM firnid.leases WHERE machine = 0";
        long before = Long.parseLong(database.run("app", query));
        eventually().until(() -> Long.parseLong(database.run("app", query)) >= before + 2);
    }

    private Child lastRelease(HostedDatabase database, String role) throws IOException {
        String jars =
                Objects.requireNonNull(System.getProperty("firnid-test.baseline"), "Run this through .ci/rolling.");
        return Child.withJars(
                Path.of(jars),
                "(core|jdbc|zookeeper|etcd).target|firnid-(core|jdbc|zookeeper|etcd)",
                settings(database, role),
                ledger);
    }

    private static Map<String, String> settings(HostedDatabase database, String role) {
        return Map.of(
                "url", HostedDatabase.url(database.port(), role),
                "pool", "hikari",
                "firnid.layout", Fleet.LAYOUT.toString(),
                "firnid.lease-duration", "6s",
                "batch", "100");
    }
}

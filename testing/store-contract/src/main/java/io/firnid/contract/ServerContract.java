package io.firnid.contract;

import static io.firnid.contract.Trial.LONG;
import static io.firnid.contract.Trial.eventually;
import static io.firnid.contract.Trial.firstId;
import static io.firnid.contract.Trial.lease;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.Layout;
import io.firnid.LeaseException;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.contract.servers.Link;
import io.firnid.lease.LeaseStore;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The whole contract for a store across a network, where links fail and operators delete things. */
public interface ServerContract extends RecordContract, ClaimContract, HandoverContract {
    /** The server's port on loopback. */
    int port();

    /** Machine IDs leased from the same records, through another port on loopback. */
    MachineIds leasesThrough(int port);

    /** Deletes a lease's record in datacenter 0, as an operator would with the store's own tools. */
    void delete(String namespace, int machine) throws Exception;

    @Test
    default void aNewNodeFailsClearlyAndWithinABoundWhenTheStoreIsSilent(Trial trial) {
        Link link = trial.keep(new Link(port()));
        link.cut();
        FutureTask<Snowflake> start = new FutureTask<>(trial.node(leasesThrough(link.port()))::build);
        new Thread(start).start();

        assertThat(start)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .havingCause()
                .isInstanceOf(LeaseException.class)
                .withMessageContaining("Check that");
    }

    @Test
    default void aRunningNodeGoesOnUntilItsLeaseEndsAndRecoversWhenTheLinkIsMended(Trial trial) {
        Link link = trial.keep(new Link(port()));
        Snowflake ids =
                trial.startPatiently(trial.node(leasesThrough(link.port())).leaseDuration(Duration.ofSeconds(9)));
        eventually().until(() -> ids.status().leaseTimeLeft().orElseThrow().toSeconds() >= 7);

        link.cut();
        long during = ids.nextId();
        eventually().until(() -> !ids.status().ready());
        assertThatThrownBy(ids::nextId).isInstanceOf(LeaseException.class);
        link.mend();

        assertThat(firstId(ids)).isGreaterThan(during);
    }

    @Test
    default void theHolderOfADeletedRecordHearsOfItAndItsIdsKeepRising(Trial trial) throws Exception {
        Snowflake ids = trial.start(trial.node(leases()).leaseDuration(Duration.ofSeconds(9)));
        long before = ids.nextId();

        delete(trial.namespace(), 0);

        eventually().until(() -> !trial.losses().isEmpty());
        assertThat(firstId(ids)).isGreaterThan(before);
    }

    @Test
    default void aNewcomerStartsAboveTheCeilingOfADeletedRecord(Trial trial) throws Exception {
        Host host = new Host(this).shift(Duration.ofSeconds(5));
        host.crash(trial.start(host.pinned(trial)));
        long ceiling = trial.entry(trial.keep(open()), 7).lease().ceiling();

        delete(trial.namespace(), 7);

        Snowflake newcomer =
                trial.start(new Host(this).shift(Duration.ofSeconds(4)).pinned(trial));
        assertThat(Layout.DEFAULT.decode(firstId(newcomer)).time()).isAfter(Instant.ofEpochMilli(ceiling));
    }

    @Test
    default void aClaimMadeOnAReadFromBeforeARecordCameAndWentFails(Trial trial) throws Exception {
        LeaseStore slow = trial.keep(open());
        slow.read(trial.namespace());
        trial.keep(open()).write(trial.namespace(), null, lease(0, 900), LONG);
        delete(trial.namespace(), 0);

        assertThat(slow.write(trial.namespace(), null, lease(0, 100), LONG)).isFalse();
        assertThat(slow.read(trial.namespace()).leases())
                .allMatch(entry -> entry.lease().ceiling() == 900);
    }
}

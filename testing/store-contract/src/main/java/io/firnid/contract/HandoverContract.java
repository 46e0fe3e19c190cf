package io.firnid.contract;

import static io.firnid.contract.Trial.LONG;
import static io.firnid.contract.Trial.SHORT;
import static io.firnid.contract.Trial.eventually;
import static io.firnid.contract.Trial.firstId;
import static io.firnid.contract.Trial.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ClockException;
import io.firnid.Layout;
import io.firnid.LeaseException;
import io.firnid.Snowflake;
import io.firnid.internal.lease.StoredNamespace;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** How a machine ID passes from holder to holder without a repeated ID, through pauses, crashes and wrong clocks. */
public interface HandoverContract extends StoreUnderTest {
    @Test
    default void aHolderThatResumesWithSixteenThreadsMidCallStaysBelowItsSuccessor(Trial trial) throws Exception {
        Host paused = new Host(this).shift(Duration.ofSeconds(2));
        Snowflake holder = trial.start(paused.pinned(trial));
        long earlier = firstId(holder);
        paused.freeze();
        FutureTask<List<Long>> calls = new FutureTask<>(() -> together(16, unused -> {
            try {
                return holder.nextId();
            } catch (LeaseException refused) {
                return earlier;
            }
        }));
        new Thread(calls).start();
        eventually().until(() -> paused.threadsInTheClock() >= 16);

        Snowflake successor = trial.start(new Host(this).pinned(trial).leaseDuration(LONG));
        long first = firstId(successor);
        paused.thaw();

        assertThat(calls.get()).allMatch(id -> id < first);
        eventually().until(() -> !trial.losses().isEmpty());
        assertThatThrownBy(holder::nextId).isInstanceOf(LeaseException.class);
    }

    @Test
    default void aProcessThatSleepsPastItsLeaseGetsAnIdFromItsFirstCall(Trial trial) {
        Host laptop = new Host(this);
        Snowflake ids = trial.start(laptop.node(trial));
        long before = firstId(ids);
        LeaseStore store = trial.keep(open());
        laptop.freeze();
        eventually().until(() -> store.read(trial.namespace()).leases().stream().noneMatch(StoreView.Entry::live));

        laptop.thaw();

        assertThat(ids.nextId()).isGreaterThan(before);
    }

    @Test
    default void aHolderThatIssuedNothingLeavesTheEarlierCeilingForANodeWhoseClockIsBehind(Trial trial) {
        long last = lastIdOfAHolder(trial);
        new Host(this).pinned(trial).build().close();

        Snowflake behind =
                trial.start(new Host(this).shift(Duration.ofSeconds(-1)).pinned(trial));

        assertThat(firstId(behind)).isGreaterThan(last);
    }

    @Test
    default void aReleaseGivesBackTheTimeThatWasNotUsed(Trial trial) {
        long last = lastIdOfAHolder(trial);

        StoreView.Entry released = trial.entry(trial.keep(open()), 7);

        assertThat(released.live()).isFalse();
        assertThat(released.lease().ceiling())
                .isEqualTo(Layout.DEFAULT.decode(last).time().toEpochMilli());
    }

    @Test
    default void aRestartAfterACrashWithTheClockFurtherBehindThanALeaseIssuesAboveEveryOldId(Trial trial) {
        Host host = new Host(this);
        Snowflake crashing = trial.start(host.pinned(trial));
        long last = firstId(crashing);
        host.crash(crashing);

        Snowflake restarted =
                trial.start(new Host(this).shift(SHORT.multipliedBy(-2)).pinned(trial));

        assertThat(firstId(restarted)).isGreaterThan(last);
    }

    @Test
    default void aClockThatStepsBackBetweenTheClaimAndTheFirstIdRepeatsNothing(Trial trial) {
        long last = lastIdOfAHolder(trial);
        Host host = new Host(this);
        Snowflake ids = trial.start(host.pinned(trial));

        host.shift(Duration.ofSeconds(-2));

        assertThat(firstId(ids)).isGreaterThan(last);
    }

    @Test
    default void aClockThatJumpsAYearAheadIsRefusedAndPoisonsNothing(Trial trial) {
        Host host = new Host(this);
        Snowflake ids = trial.start(host.pinned(trial));

        host.shift(Duration.ofDays(365));
        eventually()
                .untilAsserted(
                        () -> assertThat(ids.status().problem().orElse("")).contains("ahead of"));
        assertThatThrownBy(ids::nextId).isInstanceOf(ClockException.class);
        host.shift(Duration.ZERO);

        assertThat(Layout.DEFAULT.decode(firstId(ids)).time())
                .isBefore(Instant.now().plusMillis(1));
        host.crash(ids);
        Snowflake next = trial.start(new Host(this).pinned(trial));
        assertThat(Layout.DEFAULT.decode(firstId(next)).time())
                .isBefore(Instant.now().plusMillis(1));
    }

    @Test
    default void aNodeThatStartsAYearAheadIsRefusedOrElseBlocksOnlyItsOwnMachineId(Trial trial) {
        Snowflake.Builder ahead = new Host(this).shift(Duration.ofDays(365)).node(trial);
        if (tellsTime()) {
            assertThatThrownBy(ahead::build).isInstanceOf(ClockException.class);
        } else {
            try (Snowflake unnoticed = ahead.leaseDuration(LONG).build()) {
                unnoticed.nextId();
            }
        }

        Snowflake next = trial.start(trial.node(leases()));

        assertThat(Layout.DEFAULT.decode(next.nextId()).machine()).isEqualTo(tellsTime() ? 0 : 1);
    }

    @Test
    default void aPauseWhileTheStoresAnswerIsOnItsWayIsNotTakenForAClockThatIsAhead(Trial trial) {
        Host host = new Host(this);
        host.delayNextAnswer(Duration.ofSeconds(16));

        Snowflake ids = trial.start(host.node(trial).leaseDuration(LONG));

        assertThat(ids.status().ready()).isTrue();
    }

    /** etcd restarts every lease of a restored backup, and a standby whose clock is behind makes old ones look live. */
    @Test
    default void aLapsedHolderWhoseRecordComesBackLiveStaysAboveItsLostSuccessor(Trial trial) {
        Host paused = new Host(this);
        Snowflake holder = trial.start(paused.pinned(trial));
        LeaseStore store = trial.keep(open());
        paused.freeze();
        LeaseRecord backup = eventually()
                .until(() -> trial.entry(store, 7), entry -> !entry.live())
                .lease();
        Host lost = new Host(this).shift(Duration.ofSeconds(5));
        lost.crash(trial.start(lost.pinned(trial)));
        LeaseRecord successor = trial.entry(store, 7).lease();
        NamespaceRecord old =
                Objects.requireNonNull(store.read(trial.namespace()).namespace());
        NamespaceRecord fenced = new StoredNamespace(
                old.revision() + 1, old.layout(), true, old.regions(), old.history(), successor.ceiling(), old.reach());
        assertThat(store.write(trial.namespace(), old, fenced)).isTrue();
        assertThat(store.write(trial.namespace(), successor, backup, SHORT)).isTrue();
        paused.outdateLastRead();

        paused.thaw();

        long ceiling = Layout.DEFAULT.highestId(Instant.ofEpochMilli(backup.ceiling()));
        long next = eventually().until(holder::nextId, id -> id > ceiling);
        assertThat(Layout.DEFAULT.decode(next).time()).isAfter(Instant.ofEpochMilli(successor.ceiling()));
    }

    private long lastIdOfAHolder(Trial trial) {
        try (Snowflake ids = new Host(this)
                .pinned(trial)
                .leaseDuration(Duration.ofSeconds(30))
                .build()) {
            return ids.nextId();
        }
    }
}

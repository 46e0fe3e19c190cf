package io.firnid.contract;

import io.firnid.LeaseException;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The machine that one generator runs on: its clock can be shifted, and it can freeze or crash. The store stays real. */
final class Host implements InstantSource {
    private final StoreUnderTest store;
    private final AtomicInteger stopped = new AtomicInteger();
    private volatile Duration shift = Duration.ZERO;
    private volatile CompletableFuture<Boolean> running = CompletableFuture.completedFuture(true);
    private volatile Duration delay = Duration.ZERO;
    private volatile boolean crashed;
    private volatile boolean outdated;
    private volatile boolean losesReply;

    Host(StoreUnderTest store) {
        this.store = store;
    }

    /** A node that leases any machine ID. */
    Snowflake.Builder node(Trial trial) {
        return trial.node(leases()).clock(this).leaseDuration(Trial.SHORT);
    }

    /** A node that is pinned to machine ID 7, so that each holder follows the one before. */
    Snowflake.Builder pinned(Trial trial) {
        return node(trial).machineIds(MachineIds.fixed(7).pinnedIn(leases()));
    }

    Host shift(Duration offset) {
        shift = offset;
        return this;
    }

    /** Each thread stops just after it has read the clock, or just before it calls the store. */
    void freeze() {
        running = new CompletableFuture<Boolean>().orTimeout(2, TimeUnit.MINUTES);
    }

    int threadsInTheClock() {
        return stopped.get();
    }

    void thaw() {
        running.complete(true);
    }

    /** Ends the generator without a word to the store. */
    void crash(Snowflake ids) {
        crashed = true;
        ids.close();
    }

    /** The next write of a lease takes effect, but its caller hears only of a failure. */
    void loseNextReply() {
        losesReply = true;
    }

    /** The answer to the next read of all leases takes this long to reach its caller, as if the process had paused. */
    void delayNextAnswer(Duration pause) {
        delay = pause;
    }

    /** As after a change of the store's history, writes of a lease fail until it has been read again. */
    void outdateLastRead() {
        outdated = true;
    }

    @Override
    public Instant instant() {
        Instant now = Instant.now().plus(shift);
        stopped.incrementAndGet();
        running.join();
        stopped.decrementAndGet();
        return now;
    }

    private MachineIds leases() {
        return MachineIds.leasedFrom(() -> new Connection(store.open()));
    }

    private final class Connection implements LeaseStore {
        private final LeaseStore real;

        Connection(LeaseStore real) {
            this.real = real;
        }

        private LeaseStore reach() {
            running.join();
            if (crashed) {
                throw new LeaseException("The host has crashed.");
            }
            return real;
        }

        @Override
        public StoreView read(String namespace) {
            StoreView view = reach().read(namespace);
            long pause = delay.toMillis();
            delay = Duration.ZERO;
            return pause == 0
                    ? view
                    : new CompletableFuture<StoreView>()
                            .completeOnTimeout(view, pause, TimeUnit.MILLISECONDS)
                            .join();
        }

        @Override
        public StoreView read(String namespace, int datacenter, int machine) {
            LeaseStore reached = reach();
            outdated = false;
            return reached.read(namespace, datacenter, machine);
        }

        @Override
        public boolean write(String namespace, @Nullable NamespaceRecord expected, NamespaceRecord next) {
            return reach().write(namespace, expected, next);
        }

        @Override
        public boolean write(String namespace, @Nullable LeaseRecord expected, LeaseRecord next, Duration timeToLive) {
            LeaseStore reached = reach();
            boolean written = !outdated && reached.write(namespace, expected, next, timeToLive);
            if (losesReply) {
                losesReply = false;
                throw new LeaseException("The reply was lost.");
            }
            return written;
        }

        @Override
        public void close() {
            real.close();
        }
    }
}

package io.firnid.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.firnid.FirnidException;
import io.firnid.LeaseException;
import io.firnid.SnowflakeStatus;
import io.firnid.internal.lease.LeaseProtocol.Holding;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the {@link LeaseProtocol} runs and what becomes of its failures. It has no thread and no clock of its own,
 * so a simulation can drive it exactly as the {@link Renewer} does. One thread at a time runs it; any may ask its status.
 */
public final class LeaseKeeper {
    private static final long STORE_PATIENCE = SECONDS.toNanos(5);

    private final LeaseProtocol protocol;
    private final long renewalPause;
    private final long retryPause;
    private volatile @Nullable FirnidException failure;

    public LeaseKeeper(LeaseProtocol protocol) {
        this.protocol = protocol;
        renewalPause = protocol.node.leaseDuration().toNanos() / 3;
        retryPause = Math.min(renewalPause / 4, SECONDS.toNanos(1));
    }

    /**
     * Makes the first claim, and returns the nanoseconds until the first {@link #step}. It waits while a dead holder's
     * lease or a fence runs out, and throws as soon as waiting cannot help.
     */
    public long start(BooleanSupplier abandoned) {
        long began = protocol.ticker.nanoTime();
        long answered = began;
        long nap = MILLISECONDS.toNanos(2);
        Vacancies first = null;
        boolean retrying = false;
        while (!abandoned.getAsBoolean()) {
            Vacancies none;
            try {
                none = protocol.renewOrClaim();
            } catch (LeaseException e) {
                // The first attempt also connects and loads classes, which alone can use up the patience.
                if (retrying && protocol.ticker.nanoTime() - answered >= STORE_PATIENCE) {
                    throw e;
                }
                retrying = true;
                protocol.ticker.park(retryPause);
                continue;
            }
            if (none == null) {
                return untilRenewal();
            }
            retrying = false;
            answered = protocol.ticker.nanoTime();
            first = first == null ? none : first;
            if (!none.worthWaiting(first) || answered - began > MILLISECONDS.toNanos(none.longestWait())) {
                throw new LeaseException(none.whyNone());
            }
            if (nap == retryPause) {
                protocol.events.warn("start", "Waiting for a machine ID. " + none.whyNone());
            }
            protocol.ticker.park(nap);
            nap = Math.min(nap * 4, retryPause);
        }
        throw new LeaseException("The generator was closed before it had a machine ID.");
    }

    /** Renews or claims once, and returns the nanoseconds until the next step is due. It reports failures itself. */
    public long step() {
        protocol.sealIfOverdue();
        try {
            Vacancies none = protocol.renewOrClaim();
            failed(none == null ? null : new LeaseException(none.whyNone()));
        } catch (FirnidException e) {
            failed(e);
        } catch (RuntimeException e) {
            failed(new LeaseException("The lease store failed: " + e, e));
        }
        protocol.sealIfOverdue();
        return failure == null ? untilRenewal() : retryPause;
    }

    /** Counts from when the last renewal began, so that a slow one does not put off the next. */
    private long untilRenewal() {
        Holding held = protocol.holding;
        return held == null ? 0 : Math.max(0, held.deadline() - 2 * renewalPause - protocol.ticker.nanoTime());
    }

    private void failed(@Nullable FirnidException latest) {
        failure = latest;
        protocol.issuer.waitPolicy().leaseFailure(latest);
        if (latest != null) {
            protocol.events.renewalFailed(latest);
        }
    }

    /** Stops issuing and gives the machine ID back. If the store fails, the lease is left to expire. */
    public void release() {
        if (failure != null && protocol.holding == null) {
            // The issuer is sealed and the lease is over. Asking a store that is down would only hold up the shutdown.
            return;
        }
        try {
            protocol.release();
        } catch (RuntimeException e) {
            protocol.events.warn(
                    "release", "The lease could not be released and will expire instead. " + e.getMessage());
        }
    }

    public SnowflakeStatus status() {
        Holding held = protocol.holding;
        Optional<String> whyNotReady = protocol.issuer.whyNotReady();
        return new StatusSnapshot(
                whyNotReady.isEmpty(),
                whyNotReady.or(() -> Optional.ofNullable(failure).map(Throwable::getMessage)),
                protocol.node.namespace(),
                protocol.node.datacenter(),
                held == null ? OptionalInt.empty() : OptionalInt.of(held.machine()),
                protocol.issuer.issued(),
                Optional.of(
                        Duration.ofNanos(held == null ? 0 : Math.max(0, held.deadline() - protocol.ticker.nanoTime()))),
                protocol.clockOffset,
                protocol.machineIdsInUse,
                protocol.witnesses);
    }
}

package io.firnid.internal.issue;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.firnid.ClockException;
import io.firnid.ClockPolicy;
import io.firnid.FirnidException;
import io.firnid.LeaseException;
import io.firnid.Refusal;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a call that cannot have its ID just now waits or is refused. Times are milliseconds since 1970. */
public final class WaitPolicy {
    private static final long LEASE_PATIENCE = SECONDS.toNanos(3);
    private static final long STALL_PATIENCE = SECONDS.toNanos(1);
    private static final long TOTAL_PATIENCE = SECONDS.toNanos(10);
    private static final long LEASE_NAP = MILLISECONDS.toNanos(2);
    private static final long CLOCK_NAP = MICROSECONDS.toNanos(250);

    /** A nap that took longer was a pause of the whole process, in which the renewer could do nothing either. */
    private static final long LONGEST_COUNTED_NAP = MILLISECONDS.toNanos(100);

    private final Node node;
    private final Ticker ticker;
    private final Events events;
    private final long epoch;
    private final long end;
    private final long toleratedStep;
    private volatile Runnable renewer = () -> {};
    private volatile @Nullable String closed;
    private volatile @Nullable FirnidException leaseFailure;
    private volatile long latestPlausibleTime = Long.MAX_VALUE;

    WaitPolicy(Node node, Ticker ticker, Events events) {
        this.node = node;
        this.ticker = ticker;
        this.events = events;
        epoch = node.layout().epoch().toEpochMilli();
        end = node.layout().end().toEpochMilli();
        toleratedStep = node.clockPolicy() == ClockPolicy.REFUSE
                ? 0
                : node.maxClockWait().toMillis();
    }

    /** Sets what a call that finds no lease runs, to wake the renewer. */
    public void onDemand(Runnable wakeRenewer) {
        renewer = wakeRenewer;
    }

    /** From now on, a call that finds no lease is refused at once with this message. */
    public void close(String message) {
        closed = message;
    }

    /** Records how the last claim or renewal ended: with this failure, or with none. */
    public void leaseFailure(@Nullable FirnidException failure) {
        leaseFailure = failure;
    }

    /** Records the latest time that the store would have accepted at the last contact. */
    public void latestPlausibleTime(long time) {
        latestPlausibleTime = time;
    }

    /** Throws if the time lies outside the layout. */
    public void requireInsideLayout(long now) {
        if (outsideLayout(now)) {
            throw new ClockException(whyOutside(now));
        }
    }

    private boolean outsideLayout(long now) {
        return now < epoch || now >= end;
    }

    private String whyOutside(long now) {
        return "The clock reads " + Instant.ofEpochMilli(now) + ", outside the layout, which runs from "
                + node.layout().epoch() + " until " + node.layout().end() + ". Correct the clock or the epoch.";
    }

    String whyNoLease(long now) {
        String closedBecause = closed;
        if (closedBecause != null) {
            return closedBecause;
        }
        if (outsideLayout(now)) {
            return whyOutside(now);
        }
        FirnidException failure = leaseFailure;
        return "No lease on a machine ID covers the time " + Instant.ofEpochMilli(now) + ". "
                + (failure == null ? "The lease store has not answered yet; check it." : failure.getMessage());
    }

    Optional<String> steppedTooFar(long now, long last) {
        return last - now <= toleratedStep
                ? Optional.empty()
                : Optional.of("The clock is " + (last - now) + " ms behind the last time used, "
                        + Instant.ofEpochMilli(last) + ", and the clock policy " + node.clockPolicy() + " waits out "
                        + toleratedStep
                        + " ms at most. IDs resume once it catches up; let NTP slew the clock, not step it.");
    }

    Wait newWait() {
        return new Wait();
    }

    /** The waiting of one call. Each method naps briefly, or throws if the call must give up. */
    final class Wait {
        private long total;
        private long stalled;
        private long stalledAt = Long.MIN_VALUE;

        void forLease(long now) {
            if (closed != null) {
                throw refuse(Refusal.CLOSED, new LeaseException(whyNoLease(now)));
            }
            refuseOutsideLayout(now);
            renewer.run();
            FirnidException failure = leaseFailure;
            if (failure instanceof ClockException && now > latestPlausibleTime) {
                throw refuse(Refusal.CLOCK_AHEAD, new ClockException(whyNoLease(now)));
            }
            if (total >= LEASE_PATIENCE) {
                throw refuse(Refusal.NO_LEASE, new LeaseException(whyNoLease(now), failure));
            }
            nap(LEASE_NAP, true);
        }

        void forClock(long now, long last) {
            refuseOutsideLayout(now);
            Optional<String> step = steppedTooFar(now, last);
            if (step.isPresent()) {
                throw refuse(Refusal.CLOCK_BACK, new ClockException(step.get()));
            }
            if (last != stalledAt) {
                stalledAt = last;
                stalled = 0;
            }
            long allowed = MILLISECONDS.toNanos(toleratedStep);
            if (stalled >= STALL_PATIENCE + allowed || total >= TOTAL_PATIENCE + allowed) {
                throw refuse(
                        now < last ? Refusal.CLOCK_BACK : Refusal.SEQUENCE_SPENT,
                        new ClockException("No millisecond with a free ID came after " + Instant.ofEpochMilli(last)
                                + " in " + total / 1_000_000 + " ms of waiting; the clock reads "
                                + Instant.ofEpochMilli(now)
                                + ". Check that it runs, or use a layout with more sequence bits."));
            }
            stalled += nap(CLOCK_NAP, false);
        }

        void end() {
            events.waited(total);
        }

        private void refuseOutsideLayout(long now) {
            if (outsideLayout(now)) {
                throw refuse(Refusal.OUTSIDE_LAYOUT, new ClockException(whyOutside(now)));
            }
        }

        private long nap(long nanos, boolean forLease) {
            if (Thread.currentThread().isInterrupted()) {
                throw refuse(
                        Refusal.INTERRUPTED,
                        forLease
                                ? new LeaseException("The thread was interrupted while it waited for a lease.")
                                : new ClockException("The thread was interrupted while it waited for the clock."));
            }
            long start = ticker.nanoTime();
            ticker.park(nanos);
            long counted = Math.min(ticker.nanoTime() - start, LONGEST_COUNTED_NAP);
            total += counted;
            return counted;
        }

        private FirnidException refuse(Refusal cause, FirnidException refusal) {
            events.refused(cause, refusal);
            return refusal;
        }
    }
}

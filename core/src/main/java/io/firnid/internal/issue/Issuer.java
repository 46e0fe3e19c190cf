package io.firnid.internal.issue;

import io.firnid.ClockPolicy;
import io.firnid.Layout;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes IDs inside the current {@link IssueRange}. Threads may share it; only opening and sealing a range take a lock.
 * Public methods take and return milliseconds since 1970.
 */
public final class Issuer {
    private static final int BACK_OFF_SPINS = 64;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final InstantSource clock;
    private final long epoch;
    private final long lastOfLayout;
    private final int timeShift;
    private final int sequenceBits;
    private final long sequenceMask;
    private final long spreadMask;
    private final long datacenterBits;
    private final boolean holds;
    private final WaitPolicy waitPolicy;

    /** With the open range's sequence, the count of IDs. It changes once a millisecond, not once an ID. */
    private final AtomicLong counted = new AtomicLong();

    private long reported;
    private volatile IssueRange range = new IssueRange(0, IssueRange.SEALED, -1);
    private long lastSealed = -1;
    private boolean retired;

    public Issuer(Node node, Ticker ticker, Events events) {
        Layout layout = node.layout();
        clock = node.clock();
        epoch = layout.epoch().toEpochMilli();
        lastOfLayout = layout.end().toEpochMilli() - 1 - epoch;
        sequenceBits = layout.sequenceBits();
        timeShift = layout.datacenterBits() + layout.machineBits() + sequenceBits;
        sequenceMask = (1L << sequenceBits) - 1;
        spreadMask = Math.min(15, sequenceMask >> 2);
        datacenterBits = (long) node.datacenter() << (layout.machineBits() + sequenceBits);
        holds = node.clockPolicy() == ClockPolicy.HOLD;
        waitPolicy = new WaitPolicy(node, ticker, events);
    }

    public long nextId() {
        long now = clock.millis() - epoch;
        IssueRange current = range;
        long state = current.state;
        if (state >> sequenceBits != now || sequenceSpent(state)) {
            return take(now, 1);
        }
        return current.advance(state, state + 1) ? id(current, state + 1) : takeAfterLosingARace(now);
    }

    private long takeAfterLosingARace(long now) {
        backOff();
        return take(now, 1);
    }

    /** Standing back for a moment lets the other core keep the state's cache line for a run of IDs. */
    private static void backOff() {
        for (int spin = 0; spin < BACK_OFF_SPINS; spin++) {
            Thread.onSpinWait();
        }
    }

    public void nextIds(long[] ids) {
        int filled = 0;
        while (filled < ids.length) {
            int wanted = ids.length - filled;
            long id = take(clock.millis() - epoch, wanted);
            for (int end = filled + granted(id, wanted); filled < end; filled++) {
                ids[filled] = id++;
            }
        }
    }

    /** Takes up to {@code wanted} consecutive IDs of one millisecond, and returns the first. */
    private long take(long firstReading, int wanted) {
        long now = firstReading;
        WaitPolicy.Wait wait = null;
        while (true) {
            IssueRange current = range;
            long state = current.state;
            long first = nextState(current, state, now, wanted);
            if (first < 0) {
                // The reading may be older than the state. Only one taken after it can show that the clock is behind.
                now = clock.millis() - epoch;
                first = nextState(current, state, now, wanted);
            }
            if (first < 0) {
                wait = wait == null ? waitPolicy.newWait() : wait;
                if (lacksLease(current, state, now)) {
                    wait.forLease(now + epoch);
                } else {
                    wait.forClock(now + epoch, (state >> sequenceBits) + epoch);
                }
                now = clock.millis() - epoch;
            } else if (current.advance(state, first + granted(first, wanted) - 1)) {
                if (first >> sequenceBits != state >> sequenceBits) {
                    counted.addAndGet((state & sequenceMask) + 1 - (first & sequenceMask));
                }
                if (wait != null) {
                    wait.end();
                }
                return id(current, first);
            }
        }
    }

    /** Whether it is the lease that stands in the way at this reading of the clock. */
    private boolean lacksLease(IssueRange current, long state, long now) {
        return state == IssueRange.SEALED || now > Math.max(current.ceiling, state >> sequenceBits);
    }

    /** The state of the next ID, or -1 if there can be none at this reading of the clock. */
    private long nextState(IssueRange current, long state, long now, int wanted) {
        long last = state >> sequenceBits;
        if (now > last) {
            return state != IssueRange.SEALED && now <= current.ceiling
                    ? (now << sequenceBits) | firstSequence(state, now, wanted)
                    : -1;
        }
        return !sequenceSpent(state) && (now == last || holds) ? state + 1 : -1;
    }

    /**
     * A quiet node would end every ID in zero bits and fill one hash partition, so its milliseconds start at a small,
     * evenly scattered sequence. Under load they start at 0, which keeps the full rate reachable.
     */
    private long firstSequence(long state, long now, int wanted) {
        boolean busy = (state & sequenceMask) + wanted > sequenceMask / 2;
        return busy ? 0 : ((now * GOLDEN_RATIO) >>> 60) & spreadMask;
    }

    private int granted(long first, int wanted) {
        return (int) Math.min(wanted, sequenceMask - (first & sequenceMask) + 1);
    }

    private boolean sequenceSpent(long state) {
        return (state & sequenceMask) == sequenceMask;
    }

    private long id(IssueRange current, long state) {
        return (state >> sequenceBits << timeShift) | current.nodeBits | (state & sequenceMask);
    }

    /** Starts issuing above the floor, and above every ID of earlier ranges. The previous range must be sealed. */
    public synchronized void open(int machine, long floor, long ceiling) {
        if (retired) {
            return;
        }
        long last = Math.max(lastSealed, sinceEpoch(floor));
        counted.addAndGet(-sequenceMask - 1);
        range = new IssueRange(
                datacenterBits | ((long) machine << sequenceBits),
                (last << sequenceBits) | sequenceMask,
                sinceEpoch(ceiling));
    }

    /** Raises the open range's ceiling. */
    public void extend(long ceiling) {
        IssueRange current = range;
        current.ceiling = Math.max(current.ceiling, sinceEpoch(ceiling));
    }

    /** Stops issuing, also in calls under way, and returns the last millisecond that any ID or floor has had. */
    public synchronized long seal() {
        long state = range.seal();
        if (state != IssueRange.SEALED) {
            lastSealed = state >> sequenceBits;
            counted.addAndGet((state & sequenceMask) + 1);
        }
        return lastSealed + epoch;
    }

    /** Seals for good, so that a renewal still under way cannot open another range. */
    public synchronized void retire() {
        retired = true;
        seal();
    }

    private long sinceEpoch(long time) {
        return Math.max(epoch - 1, Math.min(time, epoch + lastOfLayout)) - epoch;
    }

    /** Where whoever grants the ranges says why there is none. */
    public WaitPolicy waitPolicy() {
        return waitPolicy;
    }

    /** Why a call made now would be refused or would wait for a lease; empty if it would not. */
    public Optional<String> whyNotReady() {
        IssueRange current = range;
        long state = current.state;
        long now = clock.millis() - epoch;
        if (lacksLease(current, state, now)) {
            return Optional.of(waitPolicy.whyNoLease(now + epoch));
        }
        return nextState(current, state, now, 1) >= 0
                ? Optional.empty()
                : waitPolicy.steppedTooFar(now + epoch, (state >> sequenceBits) + epoch);
    }

    public synchronized long issued() {
        long before = counted.get();
        long state = range.state;
        reported = Math.max(reported, before + (state == IssueRange.SEALED ? 0 : (state & sequenceMask) + 1));
        return reported;
    }
}

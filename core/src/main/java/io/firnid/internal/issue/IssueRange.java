package io.firnid.internal.issue;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * One machine ID and a span of milliseconds in which to issue. Times are milliseconds since the layout's epoch.
 *
 * <p>{@code state} is the millisecond and sequence of the last ID, and only a compare-and-set on it makes an ID. It
 * starts at the floor with its sequence spent, moves to a new millisecond only at or below the ceiling, and ends as
 * {@link #SEALED}. So whatever a paused thread believed, it either got its ID before the seal and the sealer saw that
 * ID, or its compare-and-set fails. The ceiling only rises, which is why a stale reading of it is safe.
 */
final class IssueRange {
    /** Negative, and with every sequence bit set, so that no path takes it for a millisecond with room left. */
    static final long SEALED = Long.MIN_VALUE | Integer.MAX_VALUE;

    private static final AtomicLongFieldUpdater<IssueRange> STATE =
            AtomicLongFieldUpdater.newUpdater(IssueRange.class, "state");

    final long nodeBits;
    volatile long state;
    volatile long ceiling;

    IssueRange(long nodeBits, long state, long ceiling) {
        this.nodeBits = nodeBits;
        this.state = state;
        this.ceiling = ceiling;
    }

    boolean advance(long from, long to) {
        return STATE.compareAndSet(this, from, to);
    }

    /** Ends the range and returns its last state. */
    long seal() {
        return STATE.getAndSet(this, SEALED);
    }
}

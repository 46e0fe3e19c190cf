package io.firnid;

/** Why a call for an ID was refused. Later releases may add causes. */
public enum Refusal {
    /** The clock is further behind the last ID than the {@link ClockPolicy} allows. */
    CLOCK_BACK,
    /** The clock is too far ahead of the lease store's. */
    CLOCK_AHEAD,
    /** No millisecond with a free sequence number came in time: the clock stands still, or demand is too high. */
    SEQUENCE_SPENT,
    /** The clock is before the layout's epoch or past its end. */
    OUTSIDE_LAYOUT,
    /** No lease could be had in time. */
    NO_LEASE,
    /** The calling thread was interrupted while it waited. Its interrupt flag stays set. */
    INTERRUPTED,
    /** The generator is closed or read-only. */
    CLOSED
}

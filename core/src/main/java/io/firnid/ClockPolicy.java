package io.firnid;

/** What a generator does while its clock is behind the last ID it issued. IDs stay unique and rising under all three. */
public enum ClockPolicy {
    /** Throw at once, naming the size of the step. */
    REFUSE,
    /** Wait out a step of up to {@link Snowflake.Builder#maxClockWait}, and refuse a larger one. The default. */
    WAIT,
    /** Go on in the last millisecond used. Once its sequence is spent, behave as {@link #WAIT}. */
    HOLD
}

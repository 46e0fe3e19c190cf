package io.firnid.internal.lease;

import io.firnid.ClockException;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.time.Instant;

/**
 * The time against which a node's clock is judged: the store's, or, for a store that tells none, the node's own clock
 * as it stood at start-up, carried forward by the monotonic clock.
 */
final class StoreClock {
    /** How many milliseconds a node's clock may be ahead. */
    static final long MAX_LEAD = 15_000;

    private final Node node;
    private final Ticker ticker;
    private long anchorMillis;
    private long anchorNanos;

    StoreClock(Node node, Ticker ticker) {
        this.node = node;
        this.ticker = ticker;
        anchorNanos = ticker.nanoTime();
        anchorMillis = node.clock().millis();
    }

    /** Both clocks just after a read, in milliseconds since 1970. */
    record Reading(long node, long store, boolean told) {
        long offset() {
            return node - store;
        }

        boolean ahead() {
            return offset() > MAX_LEAD;
        }

        ClockException refusal() {
            return new ClockException("This node's clock reads " + Instant.ofEpochMilli(node) + ", which is "
                    + Duration.ofMillis(offset()) + " ahead of "
                    + (told
                            ? "the lease store's. Correct whichever is wrong"
                            : "the time that has passed since start-up. Correct it, or restart the node if it is right")
                    + "; at most " + MAX_LEAD / 1000 + " seconds are allowed.");
        }
    }

    Reading read(StoreView view) {
        long now = node.clock().millis();
        Instant told = view.time();
        if (told != null) {
            return new Reading(now, told.toEpochMilli(), true);
        }
        long nanos = ticker.nanoTime();
        Reading reading = new Reading(now, anchorMillis + (nanos - anchorNanos) / 1_000_000, false);
        // Small forward steps are followed so that they never add up to a refusal. Backward ones are not, or their
        // correction would look like a jump.
        if (reading.offset() > 0 && !reading.ahead()) {
            anchorMillis = now;
            anchorNanos = nanos;
        }
        return reading;
    }
}

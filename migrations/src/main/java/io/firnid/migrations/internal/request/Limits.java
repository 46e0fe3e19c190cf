package io.firnid.migrations.internal.request;

import java.time.Duration;

/** How much a run may take: the wait for each lock, rows rewritten, and server memory for looking keys up. */
public record Limits(Duration lockTimeout, long maxRows, long lookupBytes) {
    public static final Limits DEFAULT = new Limits(Duration.ofSeconds(30), Long.MAX_VALUE, 768L << 20);
}

package io.firnid.migrations.internal.spec;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.Code;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is asked of a run besides its tables.
 *
 * @param maxRows the most rows that may be rewritten in place
 * @param lookupBytes the server memory for looking keys up
 */
public record RunOptions(
        ChosenKeySpace keySpace,
        ChosenPace pace,
        Acceptance accepted,
        Set<Flag> flags,
        long maxRows,
        long lookupBytes,
        @Nullable Tenant tenant) {
    public static final RunOptions DEFAULT = new RunOptions(
            ChosenKeySpace.NONE, ChosenPace.NONE, Acceptance.NONE, Set.of(), Long.MAX_VALUE, 768L << 20, null);

    /** The options that are on or off. Each is off by default. */
    public enum Flag {
        FIRE_TRIGGERS,
        DROP_PUBLIC_IDS,
        /** A revert gives tables that were only widened an {@code integer} key again. */
        NARROW,
        /** Tables that a rewrite would lock for more than about a second are prepared first. */
        PREPARE_IF_LARGE,
        /** The run undoes an earlier one. */
        REVERT,
        /** The run only keeps a preparation up to date, and never begins one. */
        FOLLOW,
        /** The run is part of an application's start, so it refuses to finish the slow work of a preparation. */
        AT_STARTUP,
        /** The open transaction is Flyway's, for this migration alone. */
        OWNS_TRANSACTION
    }

    public RunOptions {
        flags = Set.copyOf(flags);
    }

    public RunOptions with(ChosenKeySpace other) {
        return new RunOptions(other, pace, accepted, flags, maxRows, lookupBytes, tenant);
    }

    public RunOptions with(ChosenPace other) {
        return new RunOptions(keySpace, other, accepted, flags, maxRows, lookupBytes, tenant);
    }

    public RunOptions with(Tenant other) {
        return new RunOptions(keySpace, pace, accepted, flags, maxRows, lookupBytes, other);
    }

    public RunOptions with(Flag flag, boolean on) {
        Set<Flag> other = new HashSet<>(flags);
        if (on) {
            other.add(flag);
        } else {
            other.remove(flag);
        }
        return new RunOptions(keySpace, pace, accepted, other, maxRows, lookupBytes, tenant);
    }

    public RunOptions withMaxRows(long rows) {
        return new RunOptions(keySpace, pace, accepted, flags, rows, lookupBytes, tenant);
    }

    public RunOptions withLookupBytes(long bytes) {
        if (bytes < 0) {
            throw new ConfigurationException("The lookup memory is " + bytes + " bytes. Choose 0 or more.");
        }
        return new RunOptions(keySpace, pace, accepted, flags, maxRows, bytes, tenant);
    }

    /** Also accepts these findings, as the user typed them. */
    public RunOptions accepting(List<String> findings) {
        return with(accepted.plusTyped(findings));
    }

    public RunOptions withSubscribersReady(boolean ready) {
        String code = Code.SUBSCRIBERS_NOT_READY.toString();
        Set<String> others = new HashSet<>(accepted.choices());
        others.remove(code);
        return with(new Acceptance(others).plus(ready ? List.of(code) : List.of()));
    }

    public RunOptions with(Acceptance other) {
        return new RunOptions(keySpace, pace, other, flags, maxRows, lookupBytes, tenant);
    }

    public boolean is(Flag flag) {
        return flags.contains(flag);
    }

    /** The key space, with defaults for what was not chosen. */
    public KeySpace space() {
        return keySpace.orElse(KeySpace.DEFAULT);
    }

    /** The wait for each lock of a run that stops the application anyway. */
    public Duration lockTimeout() {
        return pace.inPlaceLockTimeout();
    }

    public Pace onlinePace() {
        return pace.online();
    }

    public Pace preparingPace() {
        return pace.preparing();
    }

    public Pace cutoverPace() {
        return pace.cutover();
    }
}

package io.firnid.migrations.report;

import io.firnid.migrations.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Where an online or a prepared migration stands. Immutable. Only Firnid implements it. */
public interface OnlineStatus {
    /** The tables that were named for it. */
    List<String> tables();

    /** Whether it is a prepared run and not an online one. It is ready for its cutover once constrain is done. */
    boolean prepared();

    /** The last phase that is complete; empty until the first is. */
    Optional<Phase> phaseDone();

    /** Whether a runner is at work on it now. */
    boolean running();

    /** What that runner is doing, or was doing when it stopped; empty between runs. */
    String activity();

    /** The rows filled, over the named tables and those that refer to them. */
    long rowsDone();

    /** The rows to fill: an estimate until the fill is complete. */
    long rowsTotal();

    /** The size of a preparation's log of changes, which grows until it is drained; 0 for an online run. */
    long logBytes();

    /** The fill's recent rate; 0 unless it is running, and neither waits nor is paused. */
    double rowsPerSecond();

    /** How long the fill still needs at its recent rate; empty unless it is running. */
    Optional<Duration> timeLeft();
}

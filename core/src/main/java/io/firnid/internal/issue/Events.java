package io.firnid.internal.issue;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.firnid.FirnidException;
import io.firnid.Refusal;
import io.firnid.SnowflakeListener;
import io.firnid.Witness;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Tells the listeners of every event, and the log of each kind of trouble at most once in ten seconds. */
public final class Events {
    private static final System.Logger LOG = System.getLogger("io.firnid.Snowflake");
    private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();

    private final List<SnowflakeListener> listeners = new CopyOnWriteArrayList<>();
    private final Map<String, WarningLimit> limits = new ConcurrentHashMap<>();
    private final Ticker ticker;

    public Events(Ticker ticker) {
        this.ticker = ticker;
    }

    public void add(SnowflakeListener listener) {
        listeners.add(listener);
    }

    public void acquired(Node node, int machine) {
        LOG.log(
                INFO,
                () -> "Issuing IDs as machine " + machine + " of datacenter " + node.datacenter() + " in the namespace "
                        + node.namespace() + ". The layout is " + node.layout() + " and runs out in "
                        + node.layout().end().atOffset(ZoneOffset.UTC).getYear() + ".");
        tell(listener -> listener.leaseAcquired(machine));
    }

    public void lost(int machine, String reason) {
        warn("lost", "Stopped issuing as machine " + machine + ": " + reason + ". Trying for a lease again.");
        tell(listener -> listener.leaseLost(machine, reason));
    }

    public void witnesses(List<Witness> witnesses) {
        LOG.log(
                INFO,
                () -> "These witnesses would notice a failover or a restore of the lease store: "
                        + witnesses.stream()
                                .filter(Witness::working)
                                .map(Witness::name)
                                .toList() + ".");
        witnesses.stream()
                .filter(witness -> !witness.working())
                .forEach(witness ->
                        LOG.log(WARNING, () -> "The witness " + witness.name() + " is off. " + witness.description()));
    }

    public void fenced(Node node, long until) {
        LOG.log(
                WARNING,
                () ->
                        "The lease store may have lost claims in a failover, a crash, a restore or a copy. New leases in the namespace "
                                + node.namespace() + " start after " + Instant.ofEpochMilli(until) + ".");
    }

    public void renewalFailed(FirnidException failure) {
        warn("renewal", "No lease was claimed or renewed, and Firnid will try again. " + failure.getMessage());
        tell(listener -> listener.renewalFailed(failure));
    }

    void waited(long nanos) {
        if (!listeners.isEmpty()) {
            tell(listener -> listener.waited(Duration.ofNanos(nanos)));
        }
    }

    void refused(Refusal cause, FirnidException refusal) {
        warn(cause.name(), "An ID was refused. " + refusal.getMessage());
        tell(listener -> listener.refused(cause, refusal));
    }

    /** Logs a warning, unless one of the same kind was logged lately. */
    public void warn(String kind, String message) {
        long now = ticker.nanoTime();
        WarningLimit limit =
                limits.computeIfAbsent(kind, unused -> new WarningLimit(new AtomicLong(now), new AtomicLong()));
        long quietUntil = limit.quietUntil().get();
        if (now - quietUntil >= 0 && limit.quietUntil().compareAndSet(quietUntil, now + QUIET_NANOS)) {
            long skipped = limit.skipped().getAndSet(0);
            LOG.log(WARNING, skipped == 0 ? message : message + " (" + skipped + " more like this were not logged.)");
        } else {
            limit.skipped().incrementAndGet();
        }
    }

    private void tell(Consumer<SnowflakeListener> event) {
        for (SnowflakeListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                warn("listener", "The listener " + listener.getClass().getName() + " threw " + e);
            }
        }
    }

    private record WarningLimit(AtomicLong quietUntil, AtomicLong skipped) {}
}

package io.firnid.micrometer;

import io.firnid.FirnidException;
import io.firnid.Refusal;
import io.firnid.Snowflake;
import io.firnid.SnowflakeListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The meters that a generator's events feed. All start at zero, so that an alert sees the first event as a rise. */
final class EventMeters implements SnowflakeListener {
    private final Snowflake snowflake;
    private final MeterRegistry registry;
    private final Tags tags;
    private final Timer waits;
    private final Counter renewalFailures;
    private final Counter losses;
    private final Map<Refusal, Counter> refusals = new EnumMap<>(Refusal.class);
    private @Nullable Gauge held;

    private EventMeters(Snowflake snowflake, MeterRegistry registry, Tags tags) {
        this.snowflake = snowflake;
        this.registry = registry;
        this.tags = tags;
        waits = Timer.builder("firnid.waits")
                .description("Calls that waited for the clock or a lease")
                .tags(tags)
                .register(registry);
        renewalFailures = counter(registry, "firnid.renewal.failures", "Failed renewals and claims", tags);
        losses = counter(registry, "firnid.lease.losses", "Leases lost", tags);
        for (Refusal cause : Refusal.values()) {
            Tags withCause = tags.and("cause", cause.name().toLowerCase(Locale.ROOT));
            refusals.put(cause, counter(registry, "firnid.refusals", "Calls refused", withCause));
        }
    }

    static void follow(Snowflake snowflake, MeterRegistry registry, Tags tags) {
        EventMeters meters = new EventMeters(snowflake, registry, tags);
        snowflake.addListener(meters);
        meters.labelFirstLease();
    }

    private static Counter counter(MeterRegistry registry, String name, String description, Tags tags) {
        return Counter.builder(name).description(description).tags(tags).register(registry);
    }

    private synchronized void labelFirstLease() {
        if (held == null) {
            snowflake.status().machineId().ifPresent(this::leaseAcquired);
        }
    }

    /** The machine ID labels this one gauge alone, so that a new lease starts no other series afresh. */
    @Override
    public synchronized void leaseAcquired(int machineId) {
        if (held != null) {
            registry.remove(held);
        }
        OptionalInt mine = OptionalInt.of(machineId);
        held = Gauge.builder(
                        "firnid.machine.held",
                        snowflake,
                        ids -> ids.status().machineId().equals(mine) ? 1 : 0)
                .description("1 while this node holds the machine ID in the label")
                .tags(tags.and("id.machine", String.valueOf(machineId)))
                .register(registry);
    }

    @Override
    public void leaseLost(int machineId, String reason) {
        losses.increment();
    }

    @Override
    public void renewalFailed(FirnidException failure) {
        renewalFailures.increment();
    }

    @Override
    public void waited(Duration time) {
        waits.record(time);
    }

    @Override
    public void refused(Refusal cause, FirnidException refusal) {
        Counter counter = refusals.get(cause);
        if (counter != null) {
            counter.increment();
        }
    }
}

package io.firnid.micrometer;

import io.firnid.Snowflake;
import io.firnid.SnowflakeStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * The {@code firnid.*} meters of one generator. They are read from its status or fed by its rare events, so they add
 * nothing to the cost of an ID. Threads may share it.
 */
public final class SnowflakeMetrics implements MeterBinder {
    private final Snowflake snowflake;

    /** Measures the given generator. A registry has room for one generator of each namespace and datacenter. */
    public SnowflakeMetrics(Snowflake snowflake) {
        this.snowflake = snowflake;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        SnowflakeStatus first = snowflake.status();
        // A bare "namespace" or "datacenter" would clash with the labels of Kubernetes and Consul.
        Tags tags = Tags.of("id.namespace", first.namespace(), "id.datacenter", String.valueOf(first.datacenter()));
        Gauges gauges = new Gauges(snowflake, registry, tags);

        FunctionCounter.builder("firnid.ids.issued", snowflake, ids ->
                        (double) ids.status().issued())
                .description("IDs issued")
                .tags(tags)
                .register(registry);
        gauges.number("firnid.ready", "1 while the generator can issue", status -> status.ready() ? 1 : 0);
        gauges.number(
                "firnid.machine.ids.used",
                "Live leases in this datacenter",
                status -> status.machineIdsInUse().isPresent()
                        ? status.machineIdsInUse().getAsInt()
                        : Double.NaN);
        // The machine IDs below the two reserved ones.
        int leasable = snowflake.layout().databaseMachine();
        gauges.number("firnid.machine.ids.limit", "Machine IDs that a datacenter can lease", status -> leasable);
        gauges.number(
                "firnid.witnesses.off",
                "Witnesses of a failover or a restore that do not work on this store",
                status -> (double) status.witnesses().stream()
                        .filter(witness -> !witness.working())
                        .count());
        gauges.time("firnid.lease.remaining", "Time left without a renewal", SnowflakeStatus::leaseTimeLeft);
        gauges.time("firnid.clock.offset", "How far this clock is ahead of the store's", SnowflakeStatus::clockOffset);
        gauges.time(
                "firnid.layout.remaining",
                "Time until the layout runs out",
                status -> Optional.of(
                        Duration.between(Instant.now(), snowflake.layout().end())));

        EventMeters.follow(snowflake, registry, tags);
    }

    private record Gauges(Snowflake snowflake, MeterRegistry registry, Tags tags) {
        void number(String name, String description, ToDoubleFunction<SnowflakeStatus> value) {
            Gauge.builder(name, snowflake, ids -> value.applyAsDouble(ids.status()))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        void time(String name, String description, Function<SnowflakeStatus, Optional<Duration>> value) {
            TimeGauge.builder(
                            name,
                            snowflake,
                            TimeUnit.SECONDS,
                            ids -> value.apply(ids.status())
                                    .map(time -> time.toSeconds() + time.toNanosPart() / 1e9)
                                    .orElse(Double.NaN))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }
    }
}

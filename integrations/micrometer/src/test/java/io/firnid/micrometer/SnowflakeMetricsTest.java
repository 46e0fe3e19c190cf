package io.firnid.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ClockException;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.ManualClock;
import io.firnid.testkit.TestDatabase;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SnowflakeMetricsTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Snowflake measured(Snowflake.Builder builder) {
        Snowflake snowflake = builder.build();
        new SnowflakeMetrics(snowflake).bindTo(registry);
        return snowflake;
    }

    private double gauge(String name) {
        return registry.get(name).gauge().value();
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 1200 && !condition.getAsBoolean(); i++) {
            Thread.sleep(50);
        }
        assertThat(condition.getAsBoolean()).isTrue();
    }

    @Test
    void aLeasedGeneratorShowsItsIdsLeaseAndClock() {
        try (TestDatabase database = TestDatabase.create();
                Snowflake ids = measured(Snowflake.builder()
                        .machineIds(PostgresLeases.in(database.dataSource()))
                        .leaseDuration(Duration.ofMinutes(5))
                        .clock(InstantSource.offset(InstantSource.system(), Duration.ofSeconds(8))))) {
            ids.nextId();
            ids.nextIds(new long[9]);
            assertThat(registry.get("firnid.ids.issued").functionCounter().count())
                    .isEqualTo(10);
            assertThat(gauge("firnid.ready")).isOne();
            assertThat(gauge("firnid.lease.remaining")).isBetween(200.0, 300.0);
            assertThat(gauge("firnid.clock.offset")).isBetween(4.0, 12.0);
            assertThat(gauge("firnid.machine.ids.used")).isOne();
            assertThat(gauge("firnid.machine.ids.limit")).isEqualTo(1022);
            assertThat(gauge("firnid.witnesses.off")).isZero();
            assertThat(registry.scrape())
                    .contains("firnid_machine_held{id_datacenter=\"0\",id_machine=\"0\",id_namespace=\"default\"} 1.0");
        }
        assertThat(gauge("firnid.ready")).isZero();
        assertThat(gauge("firnid.machine.held")).isZero();
    }

    @Test
    void aWitnessThatDoesNotWorkIsCounted() {
        try (TestDatabase database = TestDatabase.create()) {
            var owner = database.createRole();
            database.execute("GRANT CREATE ON DATABASE " + database.name() + " TO " + owner.getUser()
                    + "; REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn() FROM PUBLIC");
            try (Snowflake ids = measured(Snowflake.builder().machineIds(PostgresLeases.in(owner)))) {
                assertThat(gauge("firnid.witnesses.off")).isOne();
            }
        }
    }

    @Test
    void waitsAndRefusalsAreCountedByCause() {
        ManualClock clock = new ManualClock(Instant.parse("2026-01-01T00:00:00Z"));
        AtomicInteger staleReadings = new AtomicInteger();
        InstantSource stepping = () -> clock.instant().minusMillis(staleReadings.getAndDecrement() > 0 ? 2 : 0);
        try (Snowflake ids = measured(Snowflake.builder()
                .machineIds(MachineIds.fixed(1))
                .maxClockWait(Duration.ofSeconds(5))
                .clock(stepping))) {
            clock.advance(Duration.ofMillis(10));
            ids.nextId();
            staleReadings.set(5);
            ids.nextId();
            assertThat(registry.get("firnid.waits").timer().count()).isOne();

            clock.advance(Duration.ofMinutes(-1));
            assertThatThrownBy(ids::nextId).isInstanceOf(ClockException.class);
            assertThat(registry.get("firnid.refusals")
                            .tag("cause", "clock_back")
                            .counter()
                            .count())
                    .isOne();
            assertThat(registry.get("firnid.refusals")
                            .tag("cause", "no_lease")
                            .counter()
                            .count())
                    .isZero();
            assertThat(gauge("firnid.lease.remaining")).isNaN();
        }
    }

    @Test
    void aLostLeaseIsCountedAndTheLabelFollowsTheNextOne() throws InterruptedException {
        try (TestDatabase database = TestDatabase.create();
                Snowflake ids = measured(Snowflake.builder()
                        .machineIds(PostgresLeases.in(database.dataSource()))
                        .leaseDuration(Duration.ofSeconds(2)))) {
            database.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                    + " WHERE datname = current_database() AND pid <> pg_backend_pid()");
            await(() -> registry.get("firnid.renewal.failures").counter().count() > 0);

            database.execute("UPDATE firnid.leases SET token = 'other', stamp = 'other', revision = revision + 1,"
                    + " expires_at = now() + interval '1 hour'");
            await(() ->
                    registry.find("firnid.machine.held").tag("id.machine", "1").gauge() != null);
            assertThat(registry.get("firnid.machine.held").gauges()).hasSize(1);
            assertThat(registry.get("firnid.lease.losses").counter().count()).isPositive();
        }
    }

    @Test
    void theManualListsTheMetersThatPrometheusScrapes() throws IOException {
        try (Snowflake ids = measured(Snowflake.builder().machineIds(MachineIds.fixed(1)))) {
            String page = Files.readString(Path.of(System.getProperty("firnid-test.root"), "docs", "reference.md"));
            assertThat(Pattern.compile("(?<=`)firnid_\\w+")
                            .matcher(page)
                            .results()
                            .map(MatchResult::group))
                    .hasSameElementsAs(Pattern.compile("(?m)^firnid_\\w+(?<!_sum|_max)(?=\\{)")
                            .matcher(registry.scrape())
                            .results()
                            .map(MatchResult::group)
                            .toList());
        }
    }

    @Test
    void everyNameInTheAlertRulesIsOneThatPrometheusScrapes() throws IOException {
        try (Snowflake ids = measured(Snowflake.builder().machineIds(MachineIds.fixed(1)))) {
            String scrape = registry.scrape();
            assertThat(Pattern.compile("\\b(firnid|id)_\\w+")
                            .matcher(Files.readString(AlertRulesTest.FOLDER.resolve("firnid-alerts.yml")))
                            .results()
                            .map(MatchResult::group))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(scrape).containsPattern("\\b" + name + "[{=]"));
        }
    }
}

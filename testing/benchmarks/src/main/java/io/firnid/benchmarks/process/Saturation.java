package io.firnid.benchmarks.process;

import static io.firnid.benchmarks.Figure.named;

import com.github.f4b6a3.tsid.TsidFactory;
import io.firnid.Snowflake;
import io.firnid.benchmarks.Figure;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.TestDatabase;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;

/** One thread asks for more than the default layout's 4,096 IDs a millisecond. */
public final class Saturation {
    private static final int IDS = 4_096_000;
    private static final int ROUNDS = 5;

    private Saturation() {}

    @SuppressWarnings("JavaUtilDate") // Hutool takes its epoch as a Date.
    public static void run(TestDatabase database) throws Exception {
        try (Snowflake firnid = Snowflake.builder()
                .machineIds(PostgresLeases.in(database.dataSource()))
                .build()) {
            TsidFactory tsid = TsidFactory.builder()
                    .withCustomEpoch(Instant.ofEpochMilli(Peers.EPOCH))
                    .withNodeBits(10)
                    .withNode(1)
                    .build();
            Map<String, LongSupplier> generators = Map.of(
                    "firnid", firnid::nextId,
                    "cosId", Peers.leasedCosId(10, 12)::generate,
                    "hutool", new cn.hutool.core.lang.Snowflake(new Date(Peers.EPOCH), 1, 1, false)::nextId,
                    "tsidCreator", () -> tsid.create().toLong());
            Map<String, Figure> costs = new TreeMap<>();
            Map<String, Callable<Double>> contestants = new TreeMap<>();
            generators.forEach((name, generator) -> {
                Figure cpu = new Figure(name + " CPU", "ns an ID", new ArrayList<>());
                Figure lead = new Figure(name + " ahead of the clock", "ms", new ArrayList<>());
                costs.putAll(Map.of(cpu.name(), cpu, lead.name(), lead));
                contestants.put(name, () -> rate(generator, cpu.samples(), lead.samples()));
            });
            Map<String, Figure> rates = Figure.inRounds(1, ROUNDS, "M/s", contestants);
            for (Figure cost : costs.values()) {
                cost.samples().remove(0);
                cost.print();
            }
            named(rates, "firnid").printOver(new Figure("the layout's limit", "M/s", List.of(4.096)), "0.98");
            named(costs, "firnid CPU").printOver(named(costs, "cosId CPU"), "at most 0.5");
        }
    }

    private static double rate(LongSupplier generator, List<Double> cpu, List<Double> lead) {
        long cpuBefore = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        long start = System.nanoTime();
        long last = 0;
        for (int i = 0; i < IDS; i++) {
            last = generator.getAsLong();
        }
        long nanos = System.nanoTime() - start;
        lead.add((double) Math.max(0, (last >>> 22) + Peers.EPOCH - System.currentTimeMillis()));
        cpu.add((ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - cpuBefore) / (double) IDS);
        return IDS * 1e3 / nanos;
    }
}

package io.firnid.benchmarks.process;

import com.fasterxml.uuid.Generators;
import com.fasterxml.uuid.NoArgGenerator;
import com.github.f4b6a3.tsid.TsidFactory;
import io.firnid.Layout;
import io.firnid.Snowflake;
import io.firnid.benchmarks.Login;
import io.firnid.jdbc.PostgresLeases;
import io.hypersistence.tsid.TSID;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;
import java.util.logging.Logger;
import me.ahoo.cosid.snowflake.SnowflakeId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One shared generator each, with a 20-bit sequence so that the code is the limit and not the layout. */
@State(Scope.Benchmark)
public class NextId {
    private static final int BLOCK = 1000;

    private final AtomicLong counter = new AtomicLong();
    private final Snowflake firnid;
    private final SnowflakeId cosId = Peers.leasedCosId(2, 20);
    private final TSID.Factory hypersistence =
            TSID.Factory.builder().withNodeBits(2).withNode(1).build();
    private final TsidFactory tsidCreator =
            TsidFactory.builder().withNodeBits(2).withNode(1).build();
    private final NoArgGenerator uuidV7 = Generators.timeBasedEpochGenerator();

    /** A thread's array for bulk calls. */
    @State(Scope.Thread)
    public static class Block {
        final long[] ids = new long[BLOCK];
    }

    public NextId() {
        Logger.getLogger("").setLevel(Level.SEVERE);
        firnid = Snowflake.builder()
                .machineIds(PostgresLeases.in(Login.dataSource()))
                .layout(Layout.parse("41/0/2/20"))
                .build();
    }

    @TearDown
    public void close() {
        firnid.close();
    }

    @Benchmark
    public long clockRead() {
        return System.currentTimeMillis();
    }

    /** The least that threads can share a generator with, if it never runs ahead of the clock. */
    @Benchmark
    public long clockReadAndSwap() {
        long now = System.currentTimeMillis();
        long last = counter.get();
        return counter.compareAndSet(last, last + 1) ? now : last;
    }

    @Benchmark
    public long firnid() {
        return firnid.nextId();
    }

    @Benchmark
    @OperationsPerInvocation(BLOCK)
    public long[] firnidBulk(Block block) {
        firnid.nextIds(block.ids);
        return block.ids;
    }

    @Benchmark
    public long cosId() {
        return cosId.generate();
    }

    @Benchmark
    public long hypersistenceTsid() {
        return hypersistence.generate().toLong();
    }

    @Benchmark
    public long tsidCreator() {
        return tsidCreator.create().toLong();
    }

    @Benchmark
    public UUID uuidV7() {
        return uuidV7.generate();
    }
}

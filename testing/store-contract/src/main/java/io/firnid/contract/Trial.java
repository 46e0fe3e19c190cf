package io.firnid.contract;

import io.firnid.FirnidException;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.SnowflakeListener;
import io.firnid.internal.lease.StoredLease;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.StoreView;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** One test's namespace, and the things that are closed when the test ends. Threads may share it. */
public final class Trial {
    /** A lease that a test can wait out. */
    public static final Duration SHORT = Duration.ofSeconds(2);

    /** A lease that outlasts any test. */
    public static final Duration LONG = Duration.ofMinutes(10);

    private final String namespace = "test-" + UUID.randomUUID();
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
    private final List<String> losses = new CopyOnWriteArrayList<>();

    /** Gives a test method its trial. */
    public static final class Resolver extends TypeBasedParameterResolver<Trial> {
        @Override
        public Trial resolveParameter(ParameterContext parameter, ExtensionContext context) {
            Trial trial = new Trial();
            context.getStore(ExtensionContext.Namespace.GLOBAL).put(trial, (AutoCloseable) trial::end);
            return trial;
        }
    }

    /** A namespace that no other test uses. */
    public String namespace() {
        return namespace;
    }

    /** Closes the resource when the test ends. */
    public <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    /** A builder for this namespace, whose generator reports to {@link #losses}. */
    public Snowflake.Builder node(MachineIds machineIds) {
        return Snowflake.builder().namespace(namespace).machineIds(machineIds).addListener(new SnowflakeListener() {
            @Override
            public void leaseLost(int machineId, String reason) {
                losses.add(reason);
            }
        });
    }

    /** Builds a generator that is closed when the test ends. */
    public Snowflake start(Snowflake.Builder builder) {
        return keep(builder.build());
    }

    /** As {@link #start}, but tries again: a new server or a new client can take long on a busy machine. */
    public Snowflake startPatiently(Snowflake.Builder builder) {
        return eventually().until(() -> start(builder), ids -> true);
    }

    /** The reasons for which this test's generators have lost leases. */
    public List<String> losses() {
        return losses;
    }

    /** The stored lease of a machine ID in datacenter 0. */
    public StoreView.Entry entry(LeaseStore store, int machine) {
        return store.read(namespace, 0, machine).leases().get(0);
    }

    /** A lease in datacenter 0 with a fresh stamp. */
    public static LeaseRecord lease(int machine, long ceiling) {
        return new StoredLease(0, machine, "token", UUID.randomUUID().toString(), 1, ceiling, "1@host", 0);
    }

    /** Waits for long enough on a busy machine. A refusal counts as not yet. */
    public static ConditionFactory eventually() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(2))
                .ignoreExceptionsInstanceOf(FirnidException.class);
    }

    /** Claims and releases once, so that no test's first call has to wait for a cold client or server. */
    public static void warmUp(MachineIds leases) {
        Snowflake.Builder node = Snowflake.builder().machineIds(leases).namespace("warm-up");
        eventually().until(node::build, ids -> true).close();
    }

    /** The first ID that the generator does not refuse. */
    public static long firstId(Snowflake ids) {
        return eventually().until(ids::nextId, id -> true);
    }

    /** All that a log would show of a failure. */
    public static String printed(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    /** Runs the work on that many threads, all let go at once. */
    static <T> List<T> together(int threads, IntFunction<T> work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            CyclicBarrier gate = new CyclicBarrier(threads);
            List<Callable<T>> calls = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                int index = i;
                calls.add(() -> {
                    gate.await();
                    return work.apply(index);
                });
            }
            List<T> results = new ArrayList<>();
            for (Future<T> result : pool.invokeAll(calls)) {
                results.add(result.get());
            }
            return results;
        } finally {
            pool.shutdownNow();
        }
    }

    private void end() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }
}

package io.firnid;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

@EnabledForJreRange(minVersion = 21)
class VirtualThreadsTest {
    @TempDir
    Path folder;

    /** Parks inside a class initialiser, which pins on every Java version. */
    private static final class Pinning {
        static {
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Test
    void virtualThreadsThatWaitForTheClockNeverPinTheirCarrier() throws Exception {
        LongAdder waits = new LongAdder();
        Set<Long> all = ConcurrentHashMap.newKeySet();
        try (Snowflake ids = Snowflake.builder()
                .machineIds(MachineIds.fixed(1).pinnedIn(folder.resolve("state")))
                .layout(Layout.parse("41/0/10/4"))
                .build()) {
            ids.addListener(new SnowflakeListener() {
                @Override
                public void waited(Duration time) {
                    waits.increment();
                }
            });
            Callable<Object> task = () -> all.add(ids.nextId()) && PublicId.random() != null;
            // Loading a class can pin too, and is not what this test is about.
            pinnings(2000, task);
            waits.reset();
            assertThat(pinnings(2000, task)).isEmpty();
        }
        assertThat(all).hasSize(4000);
        assertThat(waits.sum()).isPositive();
    }

    @Test
    void theRecordingDoesSeePinning() throws Exception {
        assertThat(pinnings(1, Pinning::new)).isNotEmpty();
    }

    private List<RecordedEvent> pinnings(int threads, Callable<Object> task) throws Exception {
        ExecutorService executor = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        Path file = folder.resolve("pinning.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.VirtualThreadPinned").withoutThreshold();
            recording.start();
            for (Future<Object> result : executor.invokeAll(Collections.nCopies(threads, task))) {
                result.get();
            }
            recording.dump(file);
        } finally {
            executor.shutdown();
        }
        return RecordingFile.readAllEvents(file);
    }
}

package io.firnid.faults.simulation;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.firnid.ClockPolicy;
import io.firnid.FirnidException;
import io.firnid.Layout;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import io.firnid.internal.issue.Events;
import io.firnid.internal.issue.Issuer;
import io.firnid.testkit.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Lincheck's model checker switches threads at every shared read and write inside the issuer. */
@Isolated("Lincheck rewrites the classes of the whole JVM")
class SealingRaceTest {
    private static final Layout LAYOUT = Layout.parse("41/0/2/2@1970-01-01");
    private static final int INTERLEAVINGS = 500;

    /** A call that would wait is abandoned: these tests are about the calls that return. */
    private static final class WouldWait extends FirnidException {
        WouldWait() {
            super("The call would wait.");
        }
    }

    private static final Ticker IMPATIENT = new Ticker() {
        @Override
        public long nanoTime() {
            return 0;
        }

        @Override
        public void park(long nanos) {
            throw new WouldWait();
        }
    };

    private static final class Race {
        final ManualClock clock = new ManualClock(LAYOUT.epoch().plusMillis(10));
        final Issuer issuer = new Issuer(
                new Node(
                        LAYOUT,
                        "default",
                        null,
                        Map.of(),
                        0,
                        Duration.ofSeconds(1),
                        clock,
                        ClockPolicy.WAIT,
                        Duration.ofMillis(5)),
                IMPATIENT,
                new Events(IMPATIENT));
        final List<Long> singles = new ArrayList<>();
        final List<Long> bulk = new ArrayList<>();
        long sealedAt;

        /** Runs two callers against the renewer's work, and returns every ID that they got. */
        List<Long> against(Runnable renewer) {
            issuer.open(0, 9, 11);
            List<Thread> threads =
                    List.of(new Thread(this::takeSingles), new Thread(this::takeBulk), new Thread(renewer));
            threads.forEach(Thread::start);
            for (Thread thread : threads) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
            assertTrue(singles.size() < 2 || singles.get(0) < singles.get(1), "IDs rise");
            List<Long> all = new ArrayList<>(singles);
            all.addAll(bulk);
            assertTrue(new HashSet<>(all).size() == all.size(), "no ID repeats");
            return all;
        }

        private void takeSingles() {
            try {
                singles.add(issuer.nextId());
                clock.advance(Duration.ofMillis(1));
                singles.add(issuer.nextId());
            } catch (WouldWait expected) {
                // The range was sealed or spent.
            }
        }

        private void takeBulk() {
            try {
                long[] ids = new long[2];
                clock.advance(Duration.ofMillis(1));
                issuer.nextIds(ids);
                bulk.addAll(List.of(ids[0], ids[1]));
            } catch (WouldWait expected) {
                // The range was sealed or spent.
            }
        }
    }

    private static long time(long id) {
        return LAYOUT.decode(id).time().toEpochMilli();
    }

    @Test
    void noIdPassesTheMillisecondThatSealingReports() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Race race = new Race();
            List<Long> ids = race.against(() -> {
                race.issuer.extend(12);
                race.sealedAt = race.issuer.seal();
            });
            assertTrue(ids.stream().allMatch(id -> time(id) <= race.sealedAt), "each ID is inside its range");
        });
    }

    @Test
    void idsKeepRisingAndStayInTheirRangesWhenTheLeaseIsReplaced() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Race race = new Race();
            List<Long> ids = race.against(() -> {
                race.sealedAt = race.issuer.seal();
                race.issuer.open(1, 0, 12);
            });
            assertTrue(
                    ids.stream()
                            .allMatch(id -> LAYOUT.decode(id).machine() == 0
                                    ? time(id) <= Math.min(11, race.sealedAt)
                                    : time(id) > race.sealedAt),
                    "each ID is inside its range");
        });
    }
}

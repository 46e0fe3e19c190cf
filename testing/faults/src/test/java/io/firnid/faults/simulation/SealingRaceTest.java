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
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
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

    /** Two callers against the renewer's work, each on a thread of its own. */
    public abstract static class Race {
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
        private boolean tookSingles;
        private boolean tookBulk;
        private boolean renewed;

        Race() {
            issuer.open(0, 9, 11);
        }

        abstract void renewersWork();

        abstract boolean isInsideItsRange(long id);

        @Operation(runOnce = true)
        public void takeSingles() {
            try {
                singles.add(issuer.nextId());
                clock.advance(Duration.ofMillis(1));
                singles.add(issuer.nextId());
            } catch (WouldWait expected) {
                // The range was sealed or spent.
            }
            tookSingles = true;
        }

        @Operation(runOnce = true)
        public void takeBulk() {
            try {
                long[] ids = new long[2];
                clock.advance(Duration.ofMillis(1));
                issuer.nextIds(ids);
                bulk.addAll(List.of(ids[0], ids[1]));
            } catch (WouldWait expected) {
                // The range was sealed or spent.
            }
            tookBulk = true;
        }

        @Operation(runOnce = true)
        public void renew() {
            renewersWork();
            renewed = true;
        }

        @Validate
        public void check() {
            assertTrue(tookSingles && tookBulk && renewed, "each thread ran to its end");
            assertTrue(singles.size() < 2 || singles.get(0) < singles.get(1), "IDs rise");
            List<Long> all = new ArrayList<>(singles);
            all.addAll(bulk);
            assertTrue(new HashSet<>(all).size() == all.size(), "no ID repeats");
            for (long id : all) {
                assertTrue(isInsideItsRange(id), "each ID is inside its range");
            }
        }
    }

    public static final class Sealing extends Race {
        @Override
        void renewersWork() {
            issuer.extend(12);
            sealedAt = issuer.seal();
        }

        @Override
        boolean isInsideItsRange(long id) {
            return time(id) <= sealedAt;
        }
    }

    public static final class Replacing extends Race {
        @Override
        void renewersWork() {
            sealedAt = issuer.seal();
            issuer.open(1, 0, 12);
        }

        @Override
        boolean isInsideItsRange(long id) {
            return LAYOUT.decode(id).machine() == 0 ? time(id) <= Math.min(11, sealedAt) : time(id) > sealedAt;
        }
    }

    /** Two callers in a millisecond that has begun, so that both take the short path and one loses. */
    public static final class Crowding {
        private final Issuer issuer = new Sealing().issuer;
        private final long opening = issuer.nextId();
        private long first;
        private long second;

        @Operation(runOnce = true)
        public void takeFirst() {
            first = issuer.nextId();
        }

        @Operation(runOnce = true)
        public void takeSecond() {
            second = issuer.nextId();
        }

        @Validate
        public void check() {
            assertTrue(first > opening && second > opening && first != second, "no ID repeats");
        }
    }

    private static long time(long id) {
        return LAYOUT.decode(id).time().toEpochMilli();
    }

    private static void explore(Class<?> race, int threads) {
        new ModelCheckingOptions()
                .iterations(1)
                .actorsBefore(0)
                .threads(threads)
                .actorsPerThread(1)
                .actorsAfter(0)
                .minimizeFailedScenario(false)
                .invocationsPerIteration(INTERLEAVINGS)
                // Backing off is a bounded spin on nothing shared, which the checker would take for a hang.
                .addGuarantee(ManagedStrategyGuaranteeKt.forClasses(Issuer.class.getName())
                        .methods("backOff")
                        .ignore())
                // The first run includes rewriting the classes, which on a busy machine outlasts the default limit.
                .invocationTimeout$lincheck(Duration.ofMinutes(5).toMillis())
                .check(race);
    }

    @Test
    void noIdPassesTheMillisecondThatSealingReports() {
        explore(Sealing.class, 3);
    }

    @Test
    void idsKeepRisingAndStayInTheirRangesWhenTheLeaseIsReplaced() {
        explore(Replacing.class, 3);
    }

    @Test
    void aCallerThatLosesARaceGetsAnotherId() {
        explore(Crowding.class, 2);
    }
}

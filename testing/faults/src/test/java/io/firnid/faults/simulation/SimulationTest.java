package io.firnid.faults.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.faults.simulation.Simulation.Outcome;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

// A thread of its own has a short stack, which keeps the many refusals cheap.
@Timeout(value = 3, unit = TimeUnit.HOURS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("firnid-test.seed", 0);
    private static final long SCHEDULES = Long.getLong("firnid-test.schedules", 10_000);

    @Test
    void idsAreUniqueAndRiseUnderEveryScheduleAndNodesRecover() {
        long ids = 0;
        long processes = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
            Outcome outcome = Simulation.smallFleet(seed);
            ids += outcome.ids();
            processes += outcome.processes();
        }
        System.out.println("Simulated " + SCHEDULES + " schedules: " + processes + " processes, " + ids + " IDs");
        assertThat(ids).isGreaterThanOrEqualTo(SCHEDULES);
    }

    @Test
    void aThousandNodesChurnWithoutARepeat() {
        for (long seed = 0; seed < 2; seed++) {
            Outcome outcome = Simulation.thousandNodes(seed);
            assertThat(outcome.processes()).isGreaterThan(2000);
            assertThat(outcome.ids()).isGreaterThan(3000);
        }
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(Simulation.smallFleet(7)).isEqualTo(Simulation.smallFleet(7)).isNotEqualTo(Simulation.smallFleet(9));
    }
}

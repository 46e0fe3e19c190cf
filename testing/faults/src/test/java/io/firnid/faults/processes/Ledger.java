package io.firnid.faults.processes;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Layout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Every ID that a fleet has reported, as runs of consecutive numbers. Threads may share it. */
final class Ledger {
    private record Run(long first, long last, long process) {}

    private final List<Run> runs = new ArrayList<>();
    private long count;

    synchronized void add(long process, long first, int length) {
        runs.add(new Run(first, first + length - 1, process));
        count += length;
    }

    synchronized long highest() {
        return runs.stream().mapToLong(Run::last).max().orElseThrow();
    }

    synchronized long count() {
        return count;
    }

    /**
     * Checks exactly that no ID repeats. It also checks that no two processes used one machine ID in the same
     * millisecond, which would be a repeat if they had been busier, and that no ID is from after the given time.
     */
    synchronized void check(Layout layout, Instant latest) {
        runs.sort(Comparator.comparingLong(Run::first));
        for (int i = 1; i < runs.size(); i++) {
            Run before = runs.get(i - 1);
            Run run = runs.get(i);
            if (run.first() <= before.last()) {
                throw new AssertionError("An ID was issued twice: " + layout.decode(run.first()));
            }
            boolean sameSlot = run.first() >> layout.sequenceBits() == before.last() >> layout.sequenceBits();
            if (sameSlot && run.process() != before.process()) {
                throw new AssertionError("Two processes shared a millisecond: " + layout.decode(run.first()));
            }
        }
        assertThat(runs).as("the IDs reported").isNotEmpty();
        assertThat(layout.decode(runs.get(runs.size() - 1).last()).time())
                .as("the newest ID")
                .isBefore(latest);
    }
}

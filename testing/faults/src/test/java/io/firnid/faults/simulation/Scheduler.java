package io.firnid.faults.simulation;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;

/**
 * True time and everything that happens in it, on one real thread. A simulated thread is descheduled by letting time
 * pass in the middle of its call: whatever falls due meanwhile runs on top of it, before the call goes on.
 */
final class Scheduler {
    static final long START_MILLIS = 1_800_000_000_000L;
    private static final int DEEPEST = 5;

    private record Event(long due, long order, Runnable action) {}

    final Random random;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::due).thenComparingLong(Event::order));
    private long elapsed;
    private long scheduled;
    private int depth;

    Scheduler(long seed) {
        // The first draws of java.util.Random are alike for neighbouring seeds.
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    /** True time, in milliseconds since 1970. */
    long now() {
        return START_MILLIS + elapsed;
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    <T> T oneOf(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    void after(long millis, Runnable action) {
        events.add(new Event(elapsed + millis, scheduled++, action));
    }

    void pass(long millis) {
        long until = elapsed + millis;
        depth++;
        while (depth <= DEEPEST && !events.isEmpty() && events.peek().due() <= until) {
            Event event = events.remove();
            elapsed = Math.max(elapsed, event.due());
            event.action().run();
        }
        depth--;
        elapsed = Math.max(elapsed, until);
    }
}

package io.firnid.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.testkit.ManualClock;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RandomUuidsTest {
    private final ManualClock clock = new ManualClock(Instant.parse("2026-01-01T00:00:00Z"));

    /** Stands for the operating system's source: two of one seed are a process and its clone, until they are reseeded. */
    private static final class Replayable extends SecureRandom {
        private final Random bytes = new Random(1);

        @Override
        public void nextBytes(byte[] into) {
            bytes.nextBytes(into);
        }
    }

    @Test
    void threadsInABurstShareNoIdAndAll122BitsAreEven() {
        RandomUuids ids = new RandomUuids(new SecureRandom(), clock);
        List<UUID> made =
                IntStream.range(0, 100_000).parallel().mapToObj(i -> ids.next()).toList();

        assertThat(new HashSet<>(made)).hasSize(100_000).allMatch(id -> id.version() == 4 && id.variant() == 2);
        // The bounds are twelve standard deviations wide.
        assertThat(IntStream.range(0, 128)
                        .mapToLong(bit -> made.stream()
                                .filter(id -> ((bit < 64 ? id.getLeastSignificantBits() : id.getMostSignificantBits())
                                                        >>> (bit % 64)
                                                & 1)
                                        == 1)
                                .count())
                        .filter(ones -> ones > 48_000 && ones < 52_000))
                .hasSize(122);
    }

    @Test
    void aCloneRepeatsNothingOnceTheMillisecondOfItsBurstIsOver() {
        Replayable cloneSource = new Replayable();
        RandomUuids original = new RandomUuids(new Replayable(), clock);
        RandomUuids clone = new RandomUuids(cloneSource, clock);
        assertThat(take(clone, RandomUuids.UNBATCHED + 1)).isEqualTo(take(original, RandomUuids.UNBATCHED + 1));

        cloneSource.bytes.setSeed(2);
        clock.advance(Duration.ofMillis(1));
        assertThat(take(clone, RandomUuids.BATCH)).doesNotContainAnyElementsOf(take(original, RandomUuids.BATCH));
    }

    private static List<UUID> take(RandomUuids ids, int count) {
        return Stream.generate(ids::next).limit(count).toList();
    }
}

package io.firnid.uuid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ClockException;
import io.firnid.MalformedIdException;
import io.firnid.testkit.ManualClock;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WideKeysTest {
    private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");

    /** PostgreSQL compares the bytes without sign, as the hexadecimal text does and {@link UUID#compareTo} does not. */
    private static final Comparator<UUID> AS_POSTGRES = Comparator.comparing(UUID::toString);

    private final ManualClock clock = new ManualClock(NOON);

    private MonotonicKeys source(String kind) {
        return kind.equals("ulid") ? Ulids.UlidLibrary.on(clock) : UuidV7.UuidLibrary.on(clock);
    }

    @Test
    void thePublishedVectorsDecode() {
        assertThat(UuidV7.time(UUID.fromString("017F22E2-79B0-7CC3-98C4-DC0C0C07398F")))
                .isEqualTo("2022-02-22T19:22:22.000Z");
        UUID ulid = Ulids.decode("01ARYZ6S41TSV4RRFFQ69G5FAV");
        assertThat(ulid).hasToString("01563df3-6481-d676-4c61-efb99302bd5b");
        assertThat(Ulids.time(ulid).toEpochMilli()).isEqualTo(1469918176385L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"uuid", "ulid"})
    void aHundredThousandKeysInOneMillisecondRise(String kind) {
        List<UUID> keys = Stream.generate(source(kind)::next).limit(100_000).toList();
        assertThat(keys)
                .isSortedAccordingTo(AS_POSTGRES)
                .allMatch(key -> Timestamps.of(key).equals(NOON));
        assertThat(new HashSet<>(keys)).hasSize(100_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"uuid", "ulid"})
    void keysRiseWhileTheClockStepsBothWays(String kind) {
        MonotonicKeys source = source(kind);
        List<UUID> keys = new Random(5)
                .longs(10_000, -60_000, 60_000)
                .mapToObj(step -> {
                    clock.advance(Duration.ofMillis(step));
                    return source.next();
                })
                .toList();
        assertThat(keys).isSortedAccordingTo(AS_POSTGRES).doesNotHaveDuplicates();
    }

    @Test
    void boundsEncloseTheirMillisecondAndNoOther() {
        new Random(9)
                .longs(2000, 1, 1L << 47)
                .sorted()
                .mapToObj(Instant::ofEpochMilli)
                .forEach(time -> {
                    clock.set(time);
                    UUID uuid = source("uuid").next();
                    UUID ulid = source("ulid").next();
                    assertThat(List.of(
                                    UuidV7.highestId(time.minusMillis(1)),
                                    UuidV7.lowestId(time),
                                    uuid,
                                    UuidV7.highestId(time),
                                    UuidV7.lowestId(time.plusMillis(1))))
                            .isSortedAccordingTo(AS_POSTGRES);
                    assertThat(List.of(
                                    Ulids.highestId(time.minusMillis(1)),
                                    Ulids.lowestId(time),
                                    ulid,
                                    Ulids.highestId(time),
                                    Ulids.lowestId(time.plusMillis(1))))
                            .isSortedAccordingTo(AS_POSTGRES);
                    assertThat(UuidV7.time(UuidV7.parse(uuid.toString()))).isEqualTo(time);
                    assertThat(Ulids.decode(Ulids.encode(ulid))).isEqualTo(ulid);
                });
        assertThat(UuidV7.highestId(NOON).toString()).endsWith("-7fff-bfff-ffffffffffff");
        assertThat(UuidV7.lowestId(NOON).toString()).endsWith("-7000-8000-000000000000");
        assertThatThrownBy(() -> Ulids.lowestId(Instant.MAX)).isInstanceOf(ClockException.class);
    }

    @Test
    void theProcessMakesKeysOfThePresent() {
        Instant start = Instant.now().minusSeconds(60);
        UUID key = UuidV7.next();
        Instant made = UuidV7.time(key);
        UUID from = UuidV7.lowestId(start); // WHERE id >= ?
        String text = Ulids.encode(Ulids.next()); // such as 01ARYZ6S41TSV4RRFFQ69G5FAV

        assertThat(made).isAfter(start);
        assertThat(List.of(from, key, UuidV7.next())).isSortedAccordingTo(AS_POSTGRES);
        assertThat(Ulids.time(Ulids.decode(text))).isAfter(start);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8ZZZZZZZZZZZZZZZZZZZZZZZZZ",
                "01aryz6s41tsv4rrffq69g5fav",
                "O1ARYZ6S41TSV4RRFFQ69G5FAV",
                "01ARYZ6S41TSV4RRFFQ69G5FAÄ",
                "017F22E2-79B0-7CC3-98C4-DC0C0C07398F",
                "17f22e2-79b0-7cc3-98c4-dc0c0c07398f",
                "017f22e2-79b0-4cc3-98c4-dc0c0c07398f"
            })
    void overflowAndSecondSpellingsAreRefused(String text) {
        assertThatThrownBy(() -> Ulids.decode(text)).isInstanceOf(MalformedIdException.class);
        assertThatThrownBy(() -> UuidV7.parse(text)).isInstanceOf(MalformedIdException.class);
    }

    @Test
    void aRandomUuidHasNoTime() {
        assertThatThrownBy(() -> UuidV7.time(UUID.randomUUID())).isInstanceOf(MalformedIdException.class);
    }

    @ParameterizedTest
    @CsvSource({"UuidV7, com.fasterxml.uuid:java-uuid-generator", "Ulids, com.github.f4b6a3:ulid-creator"})
    void withoutItsLibraryAKindNamesTheDependencyAndStillGivesBounds(String kind, String artifact) throws Exception {
        URL[] coreAlone = {UuidV7.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(coreAlone, ClassLoader.getPlatformClassLoader())) {
            Class<?> type = loader.loadClass("io.firnid.uuid." + kind);
            assertThat(Timestamps.of(
                            (UUID) type.getMethod("lowestId", Instant.class).invoke(null, NOON)))
                    .isEqualTo(NOON);
            assertThatThrownBy(() -> type.getMethod("next").invoke(null))
                    .cause()
                    .hasMessageContaining(artifact);
        }
    }
}

package io.firnid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @ParameterizedTest
    @CsvSource({
        "41/5/5/12@1288834974657, 1541815603606036480, 2022-06-28T16:07:40.105Z, 11, 26, 0",
        "42/5/5/12@1420070400000, 175928847299117063, 2016-04-30T11:18:25.796Z, 1, 0, 7",
        "41/0/13/10@1314220021721, 1787135824035452364, 2018-05-25T15:46:53.635Z, 0, 133, 460",
        "42/0/10/12@1577836800000, 38390726480144748, 2020-04-15T22:31:02.458Z, 0, 74, 2412"
    })
    void publishedIdsDecode(String layout, long id, Instant time, int datacenter, int machine, int sequence) {
        assertThat(Layout.parse(layout).decode(id)).isEqualTo(new IdParts(time, datacenter, machine, sequence));
    }

    @Test
    void everyIdRoundTripsAndLiesWithinTheBoundsOfItsTime() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            Layout layout = Layout.of(
                    Instant.ofEpochMilli(random.nextLong(-4_000_000_000_000L, 4_000_000_000_000L)),
                    random.nextInt(2, 43),
                    random.nextInt(4),
                    random.nextInt(2, 9),
                    random.nextInt(1, 12));
            long id = random.nextLong(layout.highestId(layout.end().minusMillis(1)));
            IdParts parts = layout.decode(id);
            assertThat(layout.encode(parts.time(), parts.datacenter(), parts.machine(), parts.sequence()))
                    .isEqualTo(id);
            assertThat(id).isBetween(layout.lowestId(parts.time().plusNanos(999_999)), layout.highestId(parts.time()));
            assertThat(Layout.parse(layout.toString())).isEqualTo(layout);
        }
    }

    @Test
    void aDaysKeysLieBetweenTwoBounds() {
        Layout layout = Layout.of(Instant.parse("1990-01-01T00:00:00Z"), 41, 0, 10, 12);
        long from = layout.lowestId(Instant.parse("2026-03-01T00:00:00Z"));
        long until = layout.lowestId(Instant.parse("2026-03-02T00:00:00Z"));

        assertThat(until - from).isEqualTo(86_400_000L << 22);
    }

    @Test
    void timesOutsideTheLayoutAreRefused() {
        Layout layout = Layout.DEFAULT;
        assertThat(layout.lowestId(layout.epoch())).isZero();
        assertThat(layout.highestId(layout.end().minusNanos(1))).isEqualTo(Long.MAX_VALUE);
        for (Instant time : List.of(layout.epoch().minusNanos(1), layout.end(), Instant.MIN, Instant.MAX)) {
            assertThatThrownBy(() -> layout.lowestId(time))
                    .isInstanceOf(ClockException.class)
                    .hasMessageContaining("2069-09-06");
        }
    }

    @Test
    void aLayoutOfSixtyFourBitsEndsBeforeItsIdsTurnNegative() {
        assertThat(Layout.parse("42/0/10/12").end()).isEqualTo(Layout.DEFAULT.end());
    }

    @Test
    void numbersThatAreNoIdAreRefused() {
        assertThatThrownBy(() -> Layout.DEFAULT.decode(-1)).isInstanceOf(MalformedIdException.class);
        assertThatThrownBy(() -> Layout.JAVASCRIPT.decode(1L << 53)).isInstanceOf(MalformedIdException.class);
        assertThatThrownBy(() -> Layout.DEFAULT.encode(Layout.DEFAULT.epoch(), 0, 1024, 0))
                .hasMessageContaining("0 to 1023");
    }

    @ParameterizedTest
    @CsvSource({
        "default, 41/0/10/12, 1022",
        "' Datacenters ', 41/5/5/12, 30",
        "MANY_MACHINES, 41/0/12/10, 4094",
        "javascript, 41/0/5/7, 30"
    })
    void presetsKeepTheirShape(String name, String bits, int machines) {
        Layout layout = Layout.parse(name);
        assertThat(layout).hasToString(bits + "@2000-01-01T00:00:00Z");
        assertThat(layout.databaseMachine()).isEqualTo(machines);
        assertThat(layout.end().atOffset(ZoneOffset.UTC).toLocalDate()).hasToString("2069-09-06");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "41/10/12",
                "41/5/10/12",
                "41/0/1/12",
                "41/0/10/0",
                "default@soon",
                "default@2000-01-01T00:00:00.0001Z"
            })
    void impossibleLayoutsAreRefused(String text) {
        assertThatThrownBy(() -> Layout.parse(text)).isInstanceOf(ConfigurationException.class);
    }
}

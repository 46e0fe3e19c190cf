package io.firnid.uuid;

import io.firnid.ClockException;
import java.time.Instant;
import java.util.UUID;

/** The 48 bits of milliseconds since 1970 with which both a UUIDv7 and a ULID begin. */
final class Timestamps {
    private static final Instant END = Instant.ofEpochMilli(1L << 48);

    private Timestamps() {}

    static long millis(Instant time) {
        if (time.isBefore(Instant.EPOCH) || !time.isBefore(END)) {
            throw new ClockException(
                    time + " does not fit a UUIDv7 or a ULID. Use a time from 1970 until " + END + ".");
        }
        return time.toEpochMilli();
    }

    static UUID at(Instant time, int nextSixteenBits, long lowBits) {
        return new UUID((millis(time) << 16) | nextSixteenBits, lowBits);
    }

    static Instant of(UUID key) {
        return Instant.ofEpochMilli(key.getMostSignificantBits() >>> 16);
    }
}

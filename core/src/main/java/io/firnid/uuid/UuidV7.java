package io.firnid.uuid;

import com.fasterxml.uuid.Generators;
import io.firnid.MalformedIdException;
import io.firnid.internal.UserText;
import java.time.Instant;
import java.time.InstantSource;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Version 7 UUIDs (RFC 9562). A key shows its time, and within a millisecond the next key is the previous one plus one,
 * so it is no secret. Threads may share all of this class.
 */
public final class UuidV7 {
    private static final OptionalLibrary LIBRARY =
            OptionalLibrary.of("com.fasterxml.uuid:java-uuid-generator", "com.fasterxml.uuid.Generators");
    private static final Pattern TEXT =
            Pattern.compile("[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}");

    private UuidV7() {}

    /**
     * A key above every one that this process has made, as PostgreSQL orders them. While the clock is behind, keys keep
     * the latest time used.
     *
     * @throws io.firnid.ConfigurationException if java-uuid-generator is not on the class path
     */
    public static UUID next() {
        LIBRARY.require();
        return UuidLibrary.PROCESS.next();
    }

    /**
     * Reads what {@link UUID#toString} writes for a version 7 UUID, and nothing else.
     *
     * @throws MalformedIdException for any other text, upper case included
     */
    public static UUID parse(CharSequence text) {
        if (!TEXT.matcher(text).matches()) {
            throw new MalformedIdException(UserText.quote(text)
                    + " is not a UUIDv7 in lower case, such as 017f22e2-79b0-7cc3-98c4-dc0c0c07398f.");
        }
        return UUID.fromString(text.toString());
    }

    /**
     * When the key was made.
     *
     * @throws MalformedIdException if it is another kind of UUID
     */
    public static Instant time(UUID key) {
        if (key.version() != 7 || key.variant() != 2) {
            throw new MalformedIdException(key + " is not a version 7 UUID, so its first bits are not its time.");
        }
        return Timestamps.of(key);
    }

    /** The lowest key of the millisecond that holds the given time, for range queries and partition bounds. */
    public static UUID lowestId(Instant time) {
        return Timestamps.at(time, 0x7000, 0x8000_0000_0000_0000L);
    }

    /** The highest key of the millisecond that holds the given time. */
    public static UUID highestId(Instant time) {
        return Timestamps.at(time, 0x7FFF, 0xBFFF_FFFF_FFFF_FFFFL);
    }

    static final class UuidLibrary {
        static final MonotonicKeys PROCESS = on(InstantSource.system());

        private UuidLibrary() {}

        static MonotonicKeys on(InstantSource clock) {
            return new MonotonicKeys(clock, Generators.timeBasedEpochGenerator()::construct);
        }
    }
}

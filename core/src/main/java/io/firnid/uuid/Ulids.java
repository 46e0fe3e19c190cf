package io.firnid.uuid;

import com.github.f4b6a3.ulid.Ulid;
import com.github.f4b6a3.ulid.UlidFactory;
import io.firnid.MalformedIdException;
import io.firnid.internal.UserText;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * ULIDs, held and stored as {@link UUID}s of the same 128 bits. A key shows its time, and within a millisecond the next
 * key is the previous one plus one, so it is no secret. Threads may share all of this class.
 *
 * <p>Making, encoding and decoding keys throw {@link io.firnid.ConfigurationException} unless ulid-creator is on the
 * class path.
 */
public final class Ulids {
    private static final OptionalLibrary LIBRARY =
            OptionalLibrary.of("com.github.f4b6a3:ulid-creator", "com.github.f4b6a3.ulid.Ulid");

    /** The library also takes lower case, I, L and O, which would give a key many spellings. */
    private static final Pattern TEXT = Pattern.compile("[0-7][0-9A-HJKMNP-TV-Z]{25}");

    private Ulids() {}

    /**
     * A key above every one that this process has made, as PostgreSQL orders them. While the clock is behind, keys keep
     * the latest time used.
     */
    public static UUID next() {
        LIBRARY.require();
        return UlidLibrary.PROCESS.next();
    }

    /** The key's 26 characters. */
    public static String encode(UUID key) {
        LIBRARY.require();
        return UlidLibrary.encode(key);
    }

    /**
     * Reads what {@link #encode} writes, and nothing else.
     *
     * @throws MalformedIdException for any other text, lower case included
     */
    public static UUID decode(CharSequence text) {
        LIBRARY.require();
        if (!TEXT.matcher(text).matches()) {
            throw new MalformedIdException(
                    UserText.quote(text) + " is not a ULID, which is 26 digits and capitals other"
                            + " than I, L, O and U, starting with 0 to 7.");
        }
        return UlidLibrary.decode(text.toString());
    }

    /** When the key was made. */
    public static Instant time(UUID key) {
        return Timestamps.of(key);
    }

    /** The lowest key of the millisecond that holds the given time, for range queries and partition bounds. */
    public static UUID lowestId(Instant time) {
        return Timestamps.at(time, 0, 0);
    }

    /** The highest key of the millisecond that holds the given time. */
    public static UUID highestId(Instant time) {
        return Timestamps.at(time, 0xFFFF, -1);
    }

    static final class UlidLibrary {
        static final MonotonicKeys PROCESS = on(InstantSource.system());

        private UlidLibrary() {}

        static MonotonicKeys on(InstantSource clock) {
            // The factory may read its own clock once, to start from; every key is then given its time.
            UlidFactory factory = UlidFactory.newMonotonicInstance(new SecureRandom(), () -> 0);
            return new MonotonicKeys(clock, millis -> factory.create(millis).toUuid());
        }

        static String encode(UUID key) {
            return Ulid.from(key).toString();
        }

        static UUID decode(String text) {
            return Ulid.from(text).toUuid();
        }
    }
}

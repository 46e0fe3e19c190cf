package io.firnid;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.firnid.internal.UserText;
import io.firnid.internal.text.Digits;
import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A random ID that stands for a row in URLs: a {@code uuid} in the database, 22 base62 characters as text. It tells
 * nothing of time, order or volume, and it does not replace an authorisation check. Immutable.
 *
 * <p>Jackson 2 and 3 read and write its text with no module, and so does any framework that looks for {@code valueOf}.
 */
public final class PublicId implements Comparable<PublicId>, Serializable {
    private static final long serialVersionUID = 1;

    private final UUID uuid;

    /** The same as {@link #of}, for row mappers. They take the parameter's name for the column's: {@code public_id}. */
    public PublicId(UUID publicId) {
        uuid = Objects.requireNonNull(publicId, "uuid");
    }

    /** Spring Data takes a class with only one constructor for a DTO, and rewrites a query that selects it. */
    private PublicId(CharSequence text) {
        UUID read = Digits.SORTABLE.readUuid(text, 0);
        if (read == null) {
            throw new MalformedIdException(
                    UserText.quote(text) + " is not a public ID, which is 22 base62 characters.");
        }
        uuid = read;
    }

    /** A new ID of 122 bits from {@link java.security.SecureRandom}. */
    public static PublicId random() {
        return new PublicId(UUID.randomUUID());
    }

    /** The ID that a stored {@code uuid} holds. */
    public static PublicId of(UUID uuid) {
        return new PublicId(uuid);
    }

    /**
     * Reads the form that {@link #toString} writes, and no other.
     *
     * @throws MalformedIdException if the text is not a public ID
     */
    @JsonCreator
    public static PublicId parse(CharSequence text) {
        return new PublicId(text);
    }

    /** The same as {@link #parse}, under the name that frameworks look for. */
    public static PublicId valueOf(String text) {
        return parse(text);
    }

    /** The value for a {@code uuid} column. */
    public UUID uuid() {
        return uuid;
    }

    /** The 22 characters for a URL. */
    @JsonValue
    @Override
    public String toString() {
        return Digits.SORTABLE.write(uuid);
    }

    /** Orders IDs as PostgreSQL orders their {@code uuid} values, which is also the order of their texts. */
    @Override
    public int compareTo(PublicId other) {
        int high = Long.compareUnsigned(uuid.getMostSignificantBits(), other.uuid.getMostSignificantBits());
        return high != 0
                ? high
                : Long.compareUnsigned(uuid.getLeastSignificantBits(), other.uuid.getLeastSignificantBits());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PublicId id && uuid.equals(id.uuid);
    }

    @Override
    public int hashCode() {
        return uuid.hashCode();
    }
}

package io.firnid;

import io.firnid.internal.Typed;
import io.firnid.internal.text.Digits;
import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A random ID that stands for a row in URLs: a {@code uuid} in the database, 22 base62 characters as text. It tells
 * nothing of time, order or volume, and it does not replace an authorisation check. Immutable.
 */
public final class PublicId implements Serializable {
    private static final long serialVersionUID = 1;

    private final UUID uuid;

    private PublicId(UUID uuid) {
        this.uuid = Objects.requireNonNull(uuid, "uuid");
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
    public static PublicId parse(CharSequence text) {
        UUID uuid = Digits.SORTABLE.readUuid(text, 0);
        if (uuid == null) {
            throw new MalformedIdException(Typed.quote(text) + " is not a public ID, which is 22 base62 characters.");
        }
        return new PublicId(uuid);
    }

    /** The value for a {@code uuid} column. */
    public UUID uuid() {
        return uuid;
    }

    /** The 22 characters for a URL. */
    @Override
    public String toString() {
        return Digits.SORTABLE.write(uuid);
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

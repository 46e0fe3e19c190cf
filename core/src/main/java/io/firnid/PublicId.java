package io.firnid;

import io.firnid.internal.Typed;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A random ID that stands for a row in URLs: a {@code uuid} in the database, 22 base62 characters as text. It tells
 * nothing of time, order or volume, and it does not replace an authorisation check. Immutable.
 */
public final class PublicId implements Serializable {
    private static final long serialVersionUID = 1;
    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final BigInteger BASE = BigInteger.valueOf(62);
    private static final int LENGTH = 22;

    private final UUID uuid;

    private PublicId(UUID uuid) {
        this.uuid = Objects.requireNonNull(uuid, "uuid");
    }

    /** A new ID of 122 bits from a secure source. */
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
        if (text.length() != LENGTH) {
            throw malformed(text);
        }
        BigInteger value = BigInteger.ZERO;
        for (int i = 0; i < LENGTH; i++) {
            int digit = DIGITS.indexOf(text.charAt(i));
            if (digit < 0) {
                throw malformed(text);
            }
            value = value.multiply(BASE).add(BigInteger.valueOf(digit));
        }
        if (value.bitLength() > 128) {
            throw malformed(text);
        }
        return new PublicId(new UUID(value.shiftRight(64).longValue(), value.longValue()));
    }

    private static MalformedIdException malformed(CharSequence text) {
        return new MalformedIdException(Typed.quote(text) + " is not a public ID, which is 22 base62 characters.");
    }

    /** The value for a {@code uuid} column. */
    public UUID uuid() {
        return uuid;
    }

    /** The 22 characters for a URL. */
    @Override
    public String toString() {
        BigInteger value = new BigInteger(uuid.toString().replace("-", ""), 16);
        char[] text = new char[LENGTH];
        for (int i = LENGTH - 1; i >= 0; i--) {
            text[i] = DIGITS.charAt(value.mod(BASE).intValue());
            value = value.divide(BASE);
        }
        return new String(text);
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

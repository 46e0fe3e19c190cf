package io.firnid.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.firnid.MalformedIdException;
import io.firnid.internal.UserText;
import io.firnid.internal.text.Digits;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Objects;
import java.util.UUID;

/**
 * Turns the keys of one kind of row into tokens of 23 characters that show nothing of the key, and back, with no column
 * and no query. Get one from {@link KeyRing#forType}. Immutable.
 *
 * <p>A token is the secret's number as one base62 digit, then one AES-256 block as 22. The block holds the key and the
 * first 64 bits of the SHA-256 of {@code firnid/1/} and the type, so a token that was mistyped, guessed or made for
 * another type passes with a chance of at most 2^-64. It does not replace an authorisation check.
 *
 * <p>The digits are {@code 0-9A-Za-z}, and the key and the block are big-endian. As a test vector, secret number 1 with the
 * bytes {@code 00} to {@code 1f} turns the key 738529527931269425 of the type {@code order} into the block
 * {@code c7c05d658bc03d2d97bd4db280f447f4}, and the token {@code 164vNoGMcVOT8EQKqkpIxPQ}.
 */
public final class EncryptedKeys {
    private final KeyRing ring;
    private final String type;
    private final long check;

    EncryptedKeys(KeyRing ring, String type) {
        this.ring = ring;
        this.type = type;
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(("firnid/1/" + type).getBytes(US_ASCII));
            this.check = ByteBuffer.wrap(digest).getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM must offer SHA-256.", e);
        }
    }

    /**
     * The key's token under the ring's current secret: always the same one, until that secret changes.
     *
     * @throws MalformedIdException if the key is negative
     */
    public String encode(long key) {
        if (key < 0) {
            throw Base62.negative(key);
        }
        UUID block = Objects.requireNonNull(ring.secret(ring.current())).encrypt(new UUID(key, check));
        return Digits.SORTABLE.symbol(ring.current()) + Digits.SORTABLE.write(block);
    }

    /**
     * Reads a token that was made for this type under any secret still on the ring.
     *
     * @throws MalformedIdException for any other text
     */
    public long decode(CharSequence token) {
        UUID block = Digits.SORTABLE.readUuid(token, 1);
        int number = block == null ? -1 : Digits.SORTABLE.value(token.charAt(0));
        if (block == null || number < 0) {
            throw refused(token, "a token is 23 base62 characters");
        }
        Secret secret = ring.secret(number);
        if (secret == null) {
            throw refused(token, "its secret, " + number + (ring.isRetired(number) ? ", is retired" : ", is unknown"));
        }
        UUID plain = secret.decrypt(block);
        if (plain.getLeastSignificantBits() != check || plain.getMostSignificantBits() < 0) {
            throw refused(token, "it is mistyped, or was made for another type or by another application");
        }
        return plain.getMostSignificantBits();
    }

    private MalformedIdException refused(CharSequence token, String reason) {
        return new MalformedIdException(
                UserText.quote(token) + " is not a token of the type " + type + ": " + reason + ".");
    }
}

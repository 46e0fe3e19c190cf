package io.firnid.text;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** One AES-256 key, applied to single blocks. Threads may share it. No message of this class holds any of it. */
final class Secret {
    private final SecretKey key;
    private final AtomicReference<@Nullable Cipher> idleEncryptor = new AtomicReference<>();
    private final AtomicReference<@Nullable Cipher> idleDecryptor = new AtomicReference<>();

    private Secret(byte[] bytes) {
        key = new SecretKeySpec(bytes, "AES");
    }

    static Secret parse(int number, String typed) {
        String text = UserText.strip(typed);
        if (text.matches("\\p{XDigit}{64}")) {
            return new Secret(HexFormat.of().parseHex(text));
        }
        if (text.matches("[\\w+/-]{43}=?")) {
            return new Secret(Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
        }
        throw new ConfigurationException("Secret " + number + " is not 32 bytes in hexadecimal or base64 (it has "
                + text.length() + " characters). Make one with `openssl rand -hex 32`.");
    }

    boolean sameAs(Secret other) {
        return key.equals(other.key);
    }

    UUID encrypt(UUID block) {
        return apply(Cipher.ENCRYPT_MODE, idleEncryptor, block);
    }

    UUID decrypt(UUID block) {
        return apply(Cipher.DECRYPT_MODE, idleDecryptor, block);
    }

    /** A cipher is costly to set up and cannot be shared, so one is kept; a thread that finds it in use makes another. */
    private UUID apply(int mode, AtomicReference<@Nullable Cipher> idle, UUID block) {
        try {
            Cipher cipher = idle.getAndSet(null);
            if (cipher == null) {
                // ECB is the JDK's name for the bare block cipher. There is only ever one block.
                cipher = Cipher.getInstance("AES/ECB/NoPadding");
                cipher.init(mode, key);
            }
            ByteBuffer result = ByteBuffer.wrap(cipher.doFinal(ByteBuffer.allocate(16)
                    .putLong(block.getMostSignificantBits())
                    .putLong(block.getLeastSignificantBits())
                    .array()));
            idle.set(cipher);
            return new UUID(result.getLong(), result.getLong());
        } catch (GeneralSecurityException e) {
            throw new ConfigurationException("This JVM offers no AES-256. Check its security providers.", e);
        }
    }
}

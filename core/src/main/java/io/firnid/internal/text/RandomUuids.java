package io.firnid.internal.text;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Version 4 UUIDs from a secure source. Threads may share it, and none waits for another's batch.
 *
 * <p>The first few UUIDs of a millisecond come straight from {@link SecureRandom}. A burst beyond that takes a fresh
 * 256-bit key from it for each batch, and reads UUIDs off that key's AES-CTR stream. A batch is void once its
 * millisecond is over, so a process that is cloned between bursts holds nothing here that it could repeat. Batches
 * belong to a fixed number of lanes, not to threads, so a million virtual threads cost no memory.
 */
public final class RandomUuids {
    static final int UNBATCHED = 8;
    static final int BATCH = 256;

    private static final int UUID_BYTES = 16;
    private static final int KEY_BYTES = 32;
    private static final byte[] ZEROS = new byte[BATCH * UUID_BYTES];

    private final SecureRandom source;
    private final InstantSource clock;
    private final Lane[] lanes;

    public RandomUuids(SecureRandom source, InstantSource clock) {
        this.source = source;
        this.clock = clock;
        lanes = new Lane[Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 4];
        Arrays.setAll(lanes, lane -> new Lane());
    }

    public UUID next() {
        long now = clock.millis();
        int home = (int) Thread.currentThread().getId();
        for (int i = 0; i < lanes.length; i++) {
            Lane lane = lanes[(home + i) & (lanes.length - 1)];
            if (lane.taken.compareAndSet(false, true)) {
                try {
                    return lane.next(now);
                } finally {
                    lane.taken.setRelease(false);
                }
            }
        }
        return unbatched();
    }

    private UUID unbatched() {
        return version4(ByteBuffer.wrap(secureBytes(UUID_BYTES)));
    }

    private byte[] secureBytes(int count) {
        byte[] bytes = new byte[count];
        source.nextBytes(bytes);
        return bytes;
    }

    private static UUID version4(ByteBuffer random) {
        return new UUID((random.getLong() & ~0xF000L) | 0x4000L, (random.getLong() >>> 2) | Long.MIN_VALUE);
    }

    /** Only the thread that set {@code taken} touches the other fields. */
    private final class Lane {
        final AtomicBoolean taken = new AtomicBoolean();
        private final ByteBuffer batch = ByteBuffer.allocate(ZEROS.length).limit(0);
        private @Nullable Cipher stream;
        private long millisecond;
        private int unbatched;

        UUID next(long now) {
            if (now != millisecond) {
                millisecond = now;
                unbatched = 0;
                batch.limit(0);
            }
            if (!batch.hasRemaining()) {
                if (unbatched < UNBATCHED) {
                    unbatched++;
                    return unbatched();
                }
                refill();
            }
            return version4(batch);
        }

        private void refill() {
            try {
                if (stream == null) {
                    stream = Cipher.getInstance("AES/CTR/NoPadding");
                }
                // A key is used once, so the counter may start at zero.
                stream.init(
                        Cipher.ENCRYPT_MODE,
                        new SecretKeySpec(secureBytes(KEY_BYTES), "AES"),
                        new IvParameterSpec(ZEROS, 0, UUID_BYTES));
                stream.doFinal(ZEROS, 0, ZEROS.length, batch.array());
            } catch (GeneralSecurityException noAes) {
                source.nextBytes(batch.array());
            }
            batch.clear();
        }
    }
}

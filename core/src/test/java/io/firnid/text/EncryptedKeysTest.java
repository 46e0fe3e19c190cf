package io.firnid.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.MalformedIdException;
import io.firnid.internal.Settings;
import io.firnid.internal.text.SecretSettings;
import java.math.BigInteger;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncryptedKeysTest {
    static final String FIRST = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
    private static final String SECOND = "202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f";
    private static final long KEY = 738529527931269425L;

    private final EncryptedKeys orders =
            KeyRing.builder().secret(1, FIRST).build().forType("order");

    /** The blocks are what `openssl enc -aes-256-ecb -nopad` gives. */
    @ParameterizedTest
    @CsvSource({
        "1, order, 0, 8601a6485011a167ae961c808decc529, 144rizQk1w19qK0KxNfQZ8D",
        "1, order, 738529527931269425, c7c05d658bc03d2d97bd4db280f447f4, 164vNoGMcVOT8EQKqkpIxPQ",
        "1, customer, 738529527931269425, 9f9eaff8e8fe7385da66a16105b90a1f, 14rCIcTR5lFzebJYjX5hDFn",
        "61, order, 9223372036854775807, b3978279fb8a7ade263f107f7d65aaae, z5SsrjNmgHGRI5JNhjFCw2Q"
    })
    void theFormatIsPinnedToOpenssl(int number, String type, long key, String block, String token) {
        EncryptedKeys keys = KeyRing.builder()
                .secret(number, number == 1 ? FIRST : SECOND)
                .build()
                .forType(type);
        assertThat(keys.encode(key)).isEqualTo(token).endsWith(Base62Test.reference(new BigInteger(block, 16), 22));
        assertThat(keys.decode(token)).isEqualTo(key);
    }

    @Test
    void aTokenOutlivesARotationButNotItsSecret() {
        String oldSecret = FIRST;
        String newSecret = SECOND;
        KeyRing ring = KeyRing.builder()
                .secret(1, oldSecret)
                .secret(2, newSecret)
                .current(2)
                .build();
        EncryptedKeys orderKeys = ring.forType("order");
        String token = orderKeys.encode(738529527931269425L);
        long key = orderKeys.decode(token);

        assertThat(key).isEqualTo(KEY);
        assertThat(token).startsWith("2");
        assertThat(orderKeys.decode(orders.encode(KEY))).isEqualTo(KEY);
        assertRefused(orders, token, "its secret, 2, is unknown");
        assertRefused(
                KeyRing.builder().retired(1).secret(2, SECOND).build().forType("order"),
                orders.encode(KEY),
                "its secret, 1, is retired");
    }

    @Test
    void aTokenOfAnotherTypeOrApplicationIsRefused() {
        assertRefused(orders, "14rCIcTR5lFzebJYjX5hDFn", "another type");
        assertRefused(
                orders,
                KeyRing.builder().secret(1, SECOND).build().forType("order").encode(KEY),
                "another application");
    }

    @Test
    void everyTokenWithOneWrongCharacterIsRefused() {
        String token = orders.encode(KEY);
        for (int at = 0; at < token.length(); at++) {
            for (char wrong = ' '; wrong < 128; wrong++) {
                if (wrong != token.charAt(at)) {
                    assertRefused(orders, token.substring(0, at) + wrong + token.substring(at + 1), "not a token");
                }
            }
        }
    }

    @Test
    void keysRoundTripOnManyThreadsAtOnce() {
        long[] keys = LongStream.concat(
                        LongStream.of(0, (1L << 53) + 1, Long.MAX_VALUE),
                        new Random(7).longs(20_000, 0, Long.MAX_VALUE))
                .toArray();
        assertThat(LongStream.of(keys)
                        .parallel()
                        .map(key -> orders.decode(orders.encode(key)))
                        .toArray())
                .isEqualTo(keys);
    }

    @Test
    void settingsGiveTheRingInHexadecimalOrBase64() {
        String base64 = Base64.getEncoder().encodeToString(HexFormat.of().parseHex(SECOND));
        KeyRing ring = ring(
                Map.of("0", " Retired", "1", FIRST.toUpperCase(Locale.ROOT), "61", base64 + "\n", "current", "61"));
        assertThat(ring.forType("order").encode(Long.MAX_VALUE)).isEqualTo("z5SsrjNmgHGRI5JNhjFCw2Q");
        assertThat(ring.forType("order").decode("164vNoGMcVOT8EQKqkpIxPQ")).isEqualTo(KEY);
        assertThat(ring).hasToString("KeyRing[secrets=[1, 61], current=61, retired=[0]]");
    }

    @Test
    void aFaultyRingIsRefusedWithoutShowingASecret() {
        Map<Map<String, String>, String> faults = Map.of(
                Map.of(), "no default",
                Map.of("1", FIRST.substring(1)), "openssl rand",
                Map.of("1", FIRST, "2", SECOND), "firnid.secrets.current",
                Map.of("1", FIRST, "current", "2"), "one of [1]",
                Map.of("1", FIRST, "2", FIRST), "the same",
                Map.of("1", FIRST, "01", SECOND), "twice",
                Map.of("62", FIRST), "0 to 61",
                Map.of("current", FIRST), "number of a secret",
                Map.of(FIRST, "1"), "only numbers");
        faults.forEach((settings, remedy) -> assertThatThrownBy(() -> ring(settings))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(remedy)
                .hasMessageNotContaining("0a0b0c")
                .hasNoCause());
    }

    private static KeyRing ring(Map<String, String> secrets) {
        Map<String, String> all = new HashMap<>();
        secrets.forEach((name, value) -> all.put("firnid.secrets." + name, value));
        return SecretSettings.keyRing(Settings.of(all));
    }

    private static void assertRefused(EncryptedKeys keys, String token, String reason) {
        assertThatThrownBy(() -> keys.decode(token))
                .isInstanceOf(MalformedIdException.class)
                .hasMessageContaining(reason);
    }
}

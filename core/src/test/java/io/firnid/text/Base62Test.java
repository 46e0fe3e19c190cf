package io.firnid.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.MalformedIdException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class Base62Test {
    private static final String ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    /** Long division, as slow and as plain as can be. */
    static String reference(BigInteger number, int width) {
        StringBuilder text = new StringBuilder();
        BigInteger rest = number;
        for (int i = 0; i < width; i++) {
            BigInteger[] step = rest.divideAndRemainder(BigInteger.valueOf(62));
            text.append(ALPHABET.charAt(step[1].intValue()));
            rest = step[0];
        }
        return text.reverse().toString();
    }

    @Test
    void aKeyIsElevenCharacters() {
        String text = Base62.SORTABLE.encode(999); // 000000000G7
        long key = Base62.SORTABLE.decode(text);

        assertThat(text).isEqualTo("000000000G7");
        assertThat(key).isEqualTo(999);
        assertThat(Base62.LOWER_FIRST.encode(999)).isEqualTo("000000000g7");
        assertThat(Base62.SORTABLE.encode(Long.MAX_VALUE)).isEqualTo("AzL8n0Y58m7");
    }

    @ParameterizedTest
    @EnumSource
    void theEdgesOfTheRangeRoundTrip(Base62 alphabet) {
        for (long key : new long[] {0, (1L << 53) + 1, Long.MAX_VALUE}) {
            assertThat(alphabet.decode(alphabet.encode(key))).isEqualTo(key);
        }
    }

    @Test
    void keysOfEverySizeAgreeWithLongDivisionAndSortLikeTheirTexts() {
        Random random = new Random(62);
        LongStream aroundPowers = LongStream.iterate(1, power -> power * 62)
                .limit(11)
                .flatMap(power -> LongStream.of(power - 1, power, power + 1));
        List<String> texts = new ArrayList<>();
        LongStream.concat(aroundPowers, random.longs(50_000).map(bits -> bits >>> (1 + random.nextInt(63))))
                .sorted()
                .forEach(key -> {
                    String text = Base62.SORTABLE.encode(key);
                    assertThat(text).isEqualTo(reference(BigInteger.valueOf(key), 11));
                    assertThat(Base62.SORTABLE.decode(text)).isEqualTo(key);
                    assertThat(Base62.LOWER_FIRST.decode(Base62.LOWER_FIRST.encode(key)))
                            .isEqualTo(key);
                    texts.add(text);
                });
        assertThat(texts).isSorted();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "zzzzzzzzzzz",
                "AzL8n0Y58m8",
                "LygHa16AHYG",
                "M0000000000",
                "",
                "G7",
                "0000000000G7",
                "000000000é7",
                "000000000\u01417",
                "00000000０G7",
                "-00000000G7",
                " 00000000G7",
                "00000000G7\n"
            })
    void anyOtherTextIsRefused(String text) {
        assertThatThrownBy(() -> Base62.SORTABLE.decode(text))
                .isInstanceOf(MalformedIdException.class)
                .hasMessageContaining("11 letters and digits");
    }

    @Test
    void aNegativeKeyHasNoText() {
        assertThatThrownBy(() -> Base62.SORTABLE.encode(-1)).isInstanceOf(MalformedIdException.class);
    }
}

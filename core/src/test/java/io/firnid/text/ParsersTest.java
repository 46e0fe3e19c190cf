package io.firnid.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.MalformedIdException;
import io.firnid.PublicId;
import io.firnid.internal.text.ShortKeyFormat;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ParsersTest {
    private static final String STRAY = "079azAZILOU_-+/@=.: \n\0é\u0130\u212A\uFF10\u0660\uD83D";

    @ParameterizedTest
    @EnumSource
    void aDamagedTextIsRefusedOrIsTheOneSpellingOfAnotherId(Parser parser) {
        assertThat(parser.respell(parser.sample)).isNotEmpty();
        Random random = new Random(parser.name().hashCode());
        for (int round = 0; round < 5000; round++) {
            StringBuilder text = new StringBuilder(parser.sample);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                char stray = STRAY.charAt(random.nextInt(STRAY.length()));
                switch (random.nextInt(8)) {
                    case 0 -> text.insert(at, stray);
                    case 1 -> text.deleteCharAt(at);
                    case 2 -> text.setCharAt(at, (char) (text.charAt(at) ^ (32 << random.nextInt(4))));
                    default -> text.setCharAt(at, stray);
                }
            }
            parser.check(text.toString());
        }
    }

    @Test
    void aHugeTextIsRefusedAfterReadingOnlyItsStart() {
        CharSequence huge = new CharSequence() {
            @Override
            public int length() {
                return Integer.MAX_VALUE;
            }

            @Override
            public char charAt(int index) {
                assertThat(index).isLessThan(100);
                return '0';
            }

            @Override
            public CharSequence subSequence(int start, int end) {
                throw new AssertionError("The text was copied.");
            }

            @Override
            public String toString() {
                throw new AssertionError("The text was copied.");
            }
        };
        List<Consumer<CharSequence>> parsers = List.of(
                Base62.SORTABLE::decode,
                PublicId::parse,
                Prefix.of("ord")::decode,
                KeyRing.builder().secret(1, EncryptedKeysTest.FIRST).build().forType("order")::decode,
                text -> ShortKeyFormat.parse(text, 7),
                UuidV7::parse,
                Ulids::decode);
        parsers.forEach(
                parser -> assertThatThrownBy(() -> parser.accept(huge)).isInstanceOf(MalformedIdException.class));
    }
}

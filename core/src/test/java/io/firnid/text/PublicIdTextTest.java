package io.firnid.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.MalformedIdException;
import io.firnid.PublicId;
import java.io.ByteArrayInputStream;
import java.io.ObjectInputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublicIdTextTest {
    private static final BigInteger END = BigInteger.ONE.shiftLeft(128);

    @Test
    void numbersOfEverySizeAgreeWithLongDivision() {
        Random random = new Random(128);
        List<BigInteger> numbers = new ArrayList<>(List.of(END.subtract(BigInteger.ONE)));
        for (int power = 0; power < 22; power++) {
            numbers.add(BigInteger.valueOf(62).pow(power));
            numbers.add(BigInteger.valueOf(62).pow(power).subtract(BigInteger.ONE));
        }
        for (int i = 0; i < 30_000; i++) {
            numbers.add(new BigInteger(i % 2 == 0 ? 128 : random.nextInt(128), random));
        }
        for (BigInteger number : numbers) {
            PublicId id = PublicId.of(new UUID(number.shiftRight(64).longValue(), number.longValue()));
            assertThat(id).hasToString(Base62Test.reference(number, 22));
            assertThat(PublicId.parse(id.toString())).isEqualTo(id);
            assertThat(Prefix.of("a_1").decode("a_1_" + id)).isEqualTo(id);
        }
    }

    @Test
    void newIdsAreDistinctUuidsOfVersion4() {
        assertThat(Stream.generate(PublicId::random).limit(1000).map(PublicId::uuid))
                .doesNotHaveDuplicates()
                .allMatch(uuid -> uuid.version() == 4 && uuid.variant() == 2);
    }

    /** Links hold the text, and HTTP sessions and caches the serialised form. */
    @Test
    void theTextAndTheSerialisedFormNeverChange() throws Exception {
        PublicId id = PublicId.of(UUID.fromString("f81d4fae-7dec-41d0-a765-00a0c91e6bf6"));
        assertThat(Prefix.of("ord").encode(id)).isEqualTo("ord_7YBUWgZR2uaVcbPD3vYJS2");
        byte[] serialised = Base64.getDecoder()
                .decode(
                        "rO0ABXNyABJpby5maXJuaWQuUHVibGljSWQAAAAAAAAAAQIAAUwABHV1aWR0ABBMamF2YS91dGlsL1VVSUQ7eHBzcgAO"
                                + "amF2YS51dGlsLlVVSUS8mQP3mG2FLwIAAkoADGxlYXN0U2lnQml0c0oAC21vc3RTaWdCaXRzeHCnZQCgyR5r9vgdT6597EHQ");
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(serialised))) {
            assertThat(in.readObject()).isEqualTo(id);
        }
    }

    @Test
    void moreThan128BitsAreRefusedRatherThanWrapped() {
        for (String text : List.of(Base62Test.reference(END, 22), "z".repeat(22))) {
            assertThatThrownBy(() -> PublicId.parse(text)).isInstanceOf(MalformedIdException.class);
        }
    }

    @Test
    void aCustomersIdIsRefusedWhereAnOrdersIsExpected() {
        PublicId id = PublicId.random();
        Prefix orders = Prefix.of("ord");
        String text = orders.encode(id); // such as ord_3FjkW0qZb7TnR2xLcV9sYd
        PublicId same = orders.decode(text);

        assertThat(same).isEqualTo(id);
        assertThat(text).isEqualTo("ord_" + id);
        for (String other : List.of("cus_" + id, "ORD_" + id, "ord-" + id, "word_" + id, id.toString(), "ord_", "")) {
            assertThatThrownBy(() -> orders.decode(other))
                    .isInstanceOf(MalformedIdException.class)
                    .hasMessageContaining("ord_ and 22");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ord_", "Ord", "1st", "a/b", "é", "a23456789012345678901234567890123"})
    void aNameThatWouldNeedEscapingOrCouldBeMisreadIsNoPrefix(String name) {
        assertThatThrownBy(() -> Prefix.of(name)).isInstanceOf(ConfigurationException.class);
    }
}

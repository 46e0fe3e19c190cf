package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.PublicId;
import io.firnid.internal.text.Digits;
import io.firnid.internal.text.ShortKeyFormat;
import io.firnid.spring.web.Base62Key;
import io.firnid.spring.web.EncryptedKey;
import io.firnid.spring.web.PrefixedId;
import io.firnid.spring.web.ShortKeyText;
import io.firnid.spring.web.UlidKey;
import io.firnid.spring.web.UuidV7Key;
import io.firnid.text.EncryptedKeys;
import io.firnid.text.KeyRing;
import io.firnid.text.Prefix;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;
import java.lang.annotation.Annotation;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** Finds the text form that a parameter's annotation asks for. Threads may share it. */
final class TextCodecs {
    /** Every text of the form matches {@code pattern}, a regular expression that Java and JavaScript read alike. */
    record TextCodec(Class<?> type, String pattern, Function<String, Object> decode, Function<Object, String> encode) {}

    static final TextCodec PUBLIC_ID = codec(
                    PublicId.class, base62(Digits.UUID_LENGTH), PublicId::parse, PublicId::toString)
            .orElseThrow();

    private final Supplier<KeyRing> keyRing;
    private final Map<Annotation, Optional<TextCodec>> known = new ConcurrentHashMap<>();

    TextCodecs(BeanFactory beans) {
        // With no bean, the empty ring refuses to be built, and says what to set.
        keyRing = () -> beans.getBeanProvider(KeyRing.class).getIfAvailable(KeyRing.builder()::build);
    }

    Optional<TextCodec> among(Annotation[] annotations) {
        return Stream.of(annotations)
                .flatMap(annotation -> known.computeIfAbsent(annotation, this::of).stream())
                .findFirst();
    }

    /** The form in which a parameter's entity is named. */
    TextCodec ofPublicId(Annotation[] annotations) {
        TextCodec codec = among(annotations).orElse(PUBLIC_ID);
        if (codec.type() != PublicId.class) {
            throw new ConfigurationException("An entity is found by its public ID, but its parameter is annotated as a "
                    + codec.type().getSimpleName() + ". Remove the annotation, or use @PrefixedId.");
        }
        return codec;
    }

    private Optional<TextCodec> of(Annotation annotation) {
        if (annotation instanceof Base62Key key) {
            return codec(Long.class, base62(Digits.KEY_LENGTH), key.value()::decode, key.value()::encode);
        }
        if (annotation instanceof EncryptedKey key) {
            // Describing the form needs no secret.
            Supplier<EncryptedKeys> tokens =
                    SingletonSupplier.of(() -> keyRing.get().forType(key.value()))::obtain;
            return codec(
                    Long.class,
                    base62(1 + Digits.UUID_LENGTH),
                    text -> tokens.get().decode(text),
                    id -> tokens.get().encode(id));
        }
        if (annotation instanceof PrefixedId id) {
            Prefix prefix = Prefix.of(id.value());
            return codec(PublicId.class, prefix + base62(Digits.UUID_LENGTH), prefix::decode, prefix::encode);
        }
        if (annotation instanceof UuidV7Key) {
            return codec(
                    UUID.class,
                    "[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}",
                    UuidV7::parse,
                    UUID::toString);
        }
        if (annotation instanceof UlidKey) {
            return codec(UUID.class, "[0-7][0-9A-HJKMNP-TV-Z]{25}", Ulids::decode, Ulids::encode);
        }
        if (annotation instanceof ShortKeyText key) {
            String pattern =
                    IntStream.of(key.length()).mapToObj(TextCodecs::base62).collect(Collectors.joining("|", "(", ")"));
            return codec(
                    String.class,
                    pattern,
                    text -> ShortKeyFormat.parse(text, lengthFor(text, key.length())),
                    text -> text);
        }
        return Optional.empty();
    }

    private static String base62(int length) {
        return "[0-9A-Za-z]{" + length + "}";
    }

    private static int lengthFor(String text, int[] lengths) {
        return IntStream.of(lengths).anyMatch(length -> length == text.length())
                ? text.length()
                : IntStream.of(lengths).max().orElse(ShortKeyFormat.DEFAULT_LENGTH);
    }

    private static <T> Optional<TextCodec> codec(
            Class<T> type, String pattern, Function<String, T> decode, Function<T, String> encode) {
        return Optional.of(
                new TextCodec(type, "^" + pattern + "$", decode::apply, value -> encode.apply(type.cast(value))));
    }
}

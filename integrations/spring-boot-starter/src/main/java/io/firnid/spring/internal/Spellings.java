package io.firnid.spring.internal;

import io.firnid.PublicId;
import io.firnid.spring.web.Base62Key;
import io.firnid.spring.web.EncryptedKey;
import io.firnid.spring.web.PrefixedId;
import io.firnid.spring.web.ShortKeyText;
import io.firnid.spring.web.UlidKey;
import io.firnid.spring.web.UuidV7Key;
import io.firnid.text.EncryptedKeys;
import io.firnid.text.KeyRing;
import io.firnid.text.Prefix;
import io.firnid.text.ShortKey;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;
import java.lang.annotation.Annotation;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the text form that a parameter's annotation asks for. Threads may share it. */
final class Spellings {
    record Spelling(Function<String, Object> decode, Function<Object, String> encode) {}

    private final Supplier<KeyRing> keyRing;
    private final Map<Annotation, Optional<Spelling>> known = new ConcurrentHashMap<>();

    Spellings(Supplier<KeyRing> keyRing) {
        this.keyRing = keyRing;
    }

    Optional<Spelling> among(Annotation[] annotations) {
        return Stream.of(annotations)
                .flatMap(annotation -> known.computeIfAbsent(annotation, this::of).stream())
                .findFirst();
    }

    private Optional<Spelling> of(Annotation annotation) {
        if (annotation instanceof Base62Key key) {
            return spelling(Long.class, key.value()::decode, key.value()::encode);
        }
        if (annotation instanceof EncryptedKey key) {
            EncryptedKeys tokens = keyRing.get().forType(key.value());
            return spelling(Long.class, tokens::decode, tokens::encode);
        }
        if (annotation instanceof PrefixedId id) {
            Prefix prefix = Prefix.of(id.value());
            return spelling(PublicId.class, prefix::decode, prefix::encode);
        }
        if (annotation instanceof UuidV7Key) {
            return spelling(UUID.class, UuidV7::parse, UUID::toString);
        }
        if (annotation instanceof UlidKey) {
            return spelling(UUID.class, Ulids::decode, Ulids::encode);
        }
        if (annotation instanceof ShortKeyText key) {
            return spelling(String.class, text -> ShortKey.parse(text, lengthFor(text, key.length())), text -> text);
        }
        return Optional.empty();
    }

    private static int lengthFor(String text, int[] lengths) {
        return IntStream.of(lengths).anyMatch(length -> length == text.length())
                ? text.length()
                : IntStream.of(lengths).max().orElse(ShortKey.DEFAULT_LENGTH);
    }

    private static <T> Optional<Spelling> spelling(
            Class<T> type, Function<String, T> decode, Function<T, String> encode) {
        return Optional.of(new Spelling(decode::apply, value -> encode.apply(type.cast(value))));
    }
}

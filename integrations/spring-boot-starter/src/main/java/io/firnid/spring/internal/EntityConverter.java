package io.firnid.spring.internal;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;

/**
 * Converts between an entity and its public ID in request parameters and form fields. It takes precedence over Spring
 * Data's converter, which would accept and show the key. Like that one, it gives null for an entity that is not found.
 */
record EntityConverter(EntityFinders finders) implements ConditionalGenericConverter {
    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(new ConvertiblePair(String.class, Object.class), new ConvertiblePair(Object.class, String.class));
    }

    @Override
    public boolean matches(TypeDescriptor source, TypeDescriptor target) {
        return finders.of((source.getType() == String.class ? target : source).getType())
                .isPresent();
    }

    @Override
    public @Nullable Object convert(@Nullable Object value, TypeDescriptor source, TypeDescriptor target) {
        if (value instanceof String text) {
            return finders.of(target.getType())
                    .flatMap(finder -> finder.find(text))
                    .filter(target.getType()::isInstance)
                    .orElse(null);
        }
        return value == null
                ? null
                : Objects.toString(finders.of(source.getType()).orElseThrow().idOf(value), null);
    }
}

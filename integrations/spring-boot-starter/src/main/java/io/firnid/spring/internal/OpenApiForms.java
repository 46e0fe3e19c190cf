package io.firnid.spring.internal;

import io.firnid.PublicId;
import io.firnid.spring.KeyAsString;
import io.firnid.spring.internal.TextCodecs.TextCodec;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.Parameter;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.ParameterCustomizer;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Tells springdoc that each ID which travels as text is a string, and gives its pattern. */
record OpenApiForms(EntityFinders finders, TextCodecs codecs) implements ModelConverter, ParameterCustomizer {
    private static final String KEY = "^-?[0-9]{1,19}$";

    /** In bodies. A collection's elements come here one by one, with the annotations of their property. */
    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        if (!chain.hasNext()) {
            return null;
        }
        String pattern = patternOf(type);
        if (pattern == null) {
            return chain.next().resolve(type, context, chain);
        }
        // The context caches by the type that it was given, so that one stays as it is.
        AnnotatedType text = new AnnotatedType(String.class)
                .ctxAnnotations(type.getCtxAnnotations())
                .parent(type.getParent())
                .propertyName(type.getPropertyName())
                .schemaProperty(type.isSchemaProperty());
        Schema<?> schema = chain.next().resolve(text, context, chain);
        return schema == null || schema.getPattern() != null ? schema : schema.pattern(pattern);
    }

    private static @Nullable String patternOf(AnnotatedType type) {
        if (type.getType() == null) {
            return null;
        }
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        if (raw == PublicId.class) {
            return TextCodecs.PUBLIC_ID.pattern();
        }
        boolean asString = type.getCtxAnnotations() != null
                && Stream.of(type.getCtxAnnotations()).anyMatch(KeyAsString.class::isInstance);
        return asString && ClassUtils.resolvePrimitiveIfNecessary(raw) == Long.class ? KEY : null;
    }

    /** In paths, queries and headers. */
    @Override
    public @Nullable Parameter customize(@Nullable Parameter parameter, MethodParameter source) {
        if (parameter == null || parameter.getSchema() == null) {
            return parameter;
        }
        codecOf(source).ifPresent(codec -> {
            Schema<?> before = parameter.getSchema();
            Schema<?> text = new StringSchema().pattern(codec.pattern());
            if (before.getItems() != null) {
                before.setItems(text);
            } else {
                parameter.setSchema(text.description(before.getDescription()));
            }
        });
        return parameter;
    }

    private Optional<TextCodec> codecOf(MethodParameter source) {
        ResolvableType type = ResolvableType.forType(source.getGenericParameterType());
        Class<?> element =
                (type.isArray() ? type.getComponentType() : type.hasGenerics() ? type.getGeneric(0) : type).toClass();
        return element == PublicId.class || finders.of(element).isPresent()
                ? Optional.of(codecs.ofPublicId(source.getParameterAnnotations()))
                : codecs.among(source.getParameterAnnotations());
    }
}

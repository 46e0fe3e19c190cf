package io.firnid.spring.internal;

import io.firnid.PublicId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.PathVariableMethodArgumentResolver;

/** Loads the entity that a path variable names by its public ID. A converter alone would answer 400 for a missing one. */
final class EntityInPath extends PathVariableMethodArgumentResolver {
    private final EntityFinders finders;
    private final TextCodecs codecs;

    EntityInPath(EntityFinders finders, TextCodecs codecs) {
        this.finders = finders;
        this.codecs = codecs;
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.hasParameterAnnotation(PathVariable.class)
                && finders.of(parameter).isPresent();
    }

    @Override
    protected @Nullable Object resolveName(String name, MethodParameter parameter, NativeWebRequest request)
            throws Exception {
        Object sent = super.resolveName(name, parameter, request);
        if (sent == null) {
            return null;
        }
        return finders.of(parameter.getNestedParameterType())
                .orElseThrow()
                .find(
                        sent.toString(),
                        codecs.ofPublicId(parameter.getParameterAnnotations()).decode())
                .filter(parameter.getNestedParameterType()::isInstance)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
    }

    @Override
    protected String formatUriValue(
            @Nullable ConversionService conversions, @Nullable TypeDescriptor type, Object value) {
        Object entity = value instanceof Optional<?> optional ? optional.orElseThrow() : value;
        PublicId id = finders.of(entity.getClass()).orElseThrow().requireIdOf(entity);
        return codecs.ofPublicId(Objects.requireNonNull(type).getAnnotations())
                .encode()
                .apply(id);
    }
}

package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.MalformedIdException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.method.annotation.RequestParamMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.mvc.method.annotation.PathVariableMethodArgumentResolver;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Decodes annotated controller arguments ahead of Spring's own resolvers. A converter would not do: when one refuses a
 * text, Spring tries its default editors, and so would take the bare number in place of an encrypted key.
 */
final class EncodedArgumentResolvers implements BeanPostProcessor {
    private final ConfigurableListableBeanFactory beans;
    private final TextCodecs codecs;

    EncodedArgumentResolvers(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        codecs = new TextCodecs(beans);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof RequestMappingHandlerAdapter adapter) {
            List<HandlerMethodArgumentResolver> resolvers = new ArrayList<>(
                    List.of(new EntityInPath(beans.getBean(EntityFinders.class), codecs), new InPath(), new InQuery()));
            resolvers.addAll(Objects.requireNonNull(adapter.getArgumentResolvers()));
            adapter.setArgumentResolvers(resolvers);
        }
        return bean;
    }

    private @Nullable Object decode(@Nullable Object sent, String name, MethodParameter parameter) {
        Function<String, Object> decode =
                codecs.among(parameter.getParameterAnnotations()).orElseThrow().decode();
        try {
            if (sent instanceof String[] texts) {
                return Stream.of(texts).map(decode).toList();
            }
            return sent == null ? null : decode.apply(sent.toString());
        } catch (MalformedIdException e) {
            throw new MethodArgumentTypeMismatchException(sent, parameter.getParameterType(), name, parameter, e);
        }
    }

    /** Links that Spring builds from a controller method must carry the spelling, not the bare key. */
    private @Nullable String encode(@Nullable TypeDescriptor type, @Nullable Object value) {
        return type == null || value == null
                ? null
                : codecs.among(type.getAnnotations()).orElseThrow().encode().apply(value);
    }

    private final class InPath extends PathVariableMethodArgumentResolver {
        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return parameter.hasParameterAnnotation(PathVariable.class)
                    && codecs.among(parameter.getParameterAnnotations()).isPresent();
        }

        @Override
        protected @Nullable Object resolveName(String name, MethodParameter parameter, NativeWebRequest request)
                throws Exception {
            return decode(super.resolveName(name, parameter, request), name, parameter);
        }

        @Override
        protected @Nullable String formatUriValue(
                @Nullable ConversionService conversions, @Nullable TypeDescriptor type, Object value) {
            return encode(type, value);
        }
    }

    private final class InQuery extends RequestParamMethodArgumentResolver {
        InQuery() {
            super(beans, false);
        }

        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            boolean spelt = codecs.among(parameter.getParameterAnnotations()).isPresent();
            if (spelt && !parameter.hasParameterAnnotation(RequestParam.class)) {
                throw new ConfigurationException(
                        "Parameter " + (parameter.getParameterIndex() + 1) + " of " + parameter.getExecutable()
                                + " can be decoded only as a @PathVariable or a @RequestParam. Make it one, or take a String and decode that.");
            }
            return spelt;
        }

        @Override
        protected @Nullable Object resolveName(String name, MethodParameter parameter, NativeWebRequest request)
                throws Exception {
            return decode(super.resolveName(name, parameter, request), name, parameter);
        }

        @Override
        protected @Nullable String formatUriValue(
                @Nullable ConversionService conversions, @Nullable TypeDescriptor type, @Nullable Object value) {
            return encode(type, value);
        }
    }
}

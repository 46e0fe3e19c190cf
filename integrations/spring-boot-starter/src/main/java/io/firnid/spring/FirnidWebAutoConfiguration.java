package io.firnid.spring;

import io.firnid.PublicId;
import io.firnid.spring.internal.TextFormsConfiguration;
import io.firnid.spring.internal.WebEntitiesConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.convert.converter.Converter;

/**
 * Binds IDs and entities from requests, and describes them to springdoc and Spring Data REST. It needs no database. Name
 * it only to exclude it.
 */
@AutoConfiguration
@Import({TextFormsConfiguration.class, WebEntitiesConfiguration.class})
public final class FirnidWebAutoConfiguration {
    FirnidWebAutoConfiguration() {}

    /** Spring would find {@code valueOf} by itself. This adds that an empty form field is null, as it is for a UUID. */
    @Bean
    Converter<String, PublicId> firnidPublicIdConverter() {
        // Not a lambda, whose type arguments Spring cannot read.
        return new Converter<>() {
            @Override
            public @Nullable PublicId convert(String text) {
                return text.isEmpty() ? null : PublicId.parse(text);
            }
        };
    }
}

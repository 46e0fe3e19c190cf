package io.firnid.spring;

import io.firnid.PublicId;
import io.firnid.spring.internal.Jackson2PublicIds;
import io.firnid.spring.internal.Jackson3PublicIds;
import io.firnid.spring.internal.TextForms;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.convert.converter.Converter;

/** Binds {@link PublicId} from requests and to and from JSON. It needs no database. Name it only to exclude it. */
@AutoConfiguration
@Import({Jackson2PublicIds.class, Jackson3PublicIds.class, TextForms.class})
public final class FirnidWebAutoConfiguration {
    FirnidWebAutoConfiguration() {}

    @Bean
    Converter<String, PublicId> firnidPublicIdConverter() {
        // Not a lambda, whose type arguments Spring cannot read.
        return new Converter<>() {
            @Override
            public PublicId convert(String text) {
                return PublicId.parse(text);
            }
        };
    }
}

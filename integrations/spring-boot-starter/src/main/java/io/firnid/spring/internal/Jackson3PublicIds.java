package io.firnid.spring.internal;

import io.firnid.MalformedIdException;
import io.firnid.PublicId;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.module.SimpleModule;

/** Teaches Jackson 3 a public ID's text form. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "tools.jackson.databind.ObjectMapper")
public final class Jackson3PublicIds {
    @Bean
    SimpleModule firnidJackson3Module() {
        return new SimpleModule("firnid")
                .setMixInAnnotation(PublicId.class, PublicIdMixIn.class)
                .addKeyDeserializer(PublicId.class, new KeyDeserializer() {
                    @Override
                    public Object deserializeKey(String text, DeserializationContext context) {
                        try {
                            return PublicId.parse(text);
                        } catch (MalformedIdException e) {
                            throw context.weirdKeyException(PublicId.class, text, e.getMessage());
                        }
                    }
                });
    }
}

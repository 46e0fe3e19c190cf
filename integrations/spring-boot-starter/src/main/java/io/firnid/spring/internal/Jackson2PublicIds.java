package io.firnid.spring.internal;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.firnid.MalformedIdException;
import io.firnid.PublicId;
import java.io.IOException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Teaches Jackson 2 a public ID's text form. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "com.fasterxml.jackson.databind.ObjectMapper")
public final class Jackson2PublicIds {
    @Bean
    SimpleModule firnidJackson2Module() {
        return new SimpleModule("firnid")
                .setMixInAnnotation(PublicId.class, PublicIdMixIn.class)
                .addKeyDeserializer(PublicId.class, new KeyDeserializer() {
                    @Override
                    public Object deserializeKey(String text, DeserializationContext context) throws IOException {
                        try {
                            return PublicId.parse(text);
                        } catch (MalformedIdException e) {
                            throw context.weirdKeyException(PublicId.class, text, e.getMessage());
                        }
                    }
                });
    }
}

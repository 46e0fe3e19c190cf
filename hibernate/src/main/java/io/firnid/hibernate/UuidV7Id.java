package io.firnid.hibernate;

import io.firnid.hibernate.internal.UuidKeyGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;

/**
 * Gives a {@link java.util.UUID} identifier a {@linkplain io.firnid.uuid.UuidV7 version 7 UUID} when its entity is
 * persisted. It needs {@code com.fasterxml.uuid:java-uuid-generator} on the class path, and no machine ID.
 */
@Documented
@IdGeneratorType(UuidKeyGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface UuidV7Id {}

package io.firnid.hibernate;

import io.firnid.hibernate.internal.UuidKeyGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;

/**
 * Gives a {@link java.util.UUID} identifier a {@linkplain io.firnid.uuid.Ulids ULID} when its entity is persisted. It
 * needs {@code com.github.f4b6a3:ulid-creator} on the class path, and no machine ID.
 */
@Documented
@IdGeneratorType(UuidKeyGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface UlidId {}

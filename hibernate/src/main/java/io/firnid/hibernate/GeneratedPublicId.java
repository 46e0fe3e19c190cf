package io.firnid.hibernate;

import io.firnid.hibernate.internal.PublicIdBinder;
import io.firnid.hibernate.internal.PublicIdGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.AttributeBinderType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Gives a {@link java.util.UUID} or {@link io.firnid.PublicId} attribute of an entity a random value, unless the caller
 * has set one. The value is there as soon as {@code persist} or {@code merge} returns, is never updated, and may be a
 * {@code @NaturalId}. In generated DDL the column is {@code NOT NULL} and unique.
 */
@Documented
@AttributeBinderType(binder = PublicIdBinder.class)
@ValueGenerationType(generatedBy = PublicIdGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface GeneratedPublicId {}

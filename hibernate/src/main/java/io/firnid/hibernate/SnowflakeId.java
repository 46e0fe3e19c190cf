package io.firnid.hibernate;

import io.firnid.hibernate.internal.SnowflakeGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;

/**
 * Gives a {@code Long} or {@code long} identifier a Snowflake key when its entity is persisted. It is the typed
 * spelling of {@code @GeneratedValue(generator = "snowflake")}.
 */
@Documented
@IdGeneratorType(SnowflakeGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface SnowflakeId {
    /**
     * Whether a key that the caller has set is kept; null and zero always mean none. Hibernate then cannot tell a new
     * entity from a deleted one, so merging a deleted entity inserts it again unless it has a {@code @Version}.
     */
    boolean keepAssigned() default false;
}

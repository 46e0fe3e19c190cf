package io.firnid.hibernate;

import io.firnid.hibernate.internal.ShortKeyBinder;
import io.firnid.hibernate.internal.ShortKeyGenerator;
import io.firnid.internal.text.ShortKeyFormat;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.AttributeBinderType;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Gives a {@code String} a {@linkplain io.firnid.jdbc.ShortKeys short key} when its entity is persisted. It may be the
 * identifier. Any other attribute behaves as a {@link GeneratedPublicId} does: it keeps a value that the caller has set,
 * is never updated, and is unique in generated DDL.
 */
@Documented
@AttributeBinderType(binder = ShortKeyBinder.class)
@IdGeneratorType(ShortKeyGenerator.class)
@ValueGenerationType(generatedBy = ShortKeyGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface GeneratedShortKey {
    /** The name within which keys are unique. It must not change once the column holds keys. */
    String space() default "default";

    /** How many characters a new key has, from 1 to 10. It may be raised at any time. */
    int length() default ShortKeyFormat.DEFAULT_LENGTH;
}

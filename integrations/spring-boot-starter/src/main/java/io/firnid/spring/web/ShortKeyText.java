package io.firnid.spring.web;

import io.firnid.internal.text.ShortKeyFormat;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A {@code String} that must have the shape of a short key: base62 characters of a given length.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface ShortKeyText {
    /** The lengths that keys have ever had. */
    int[] length() default ShortKeyFormat.DEFAULT_LENGTH;
}

package io.firnid.spring.web;

import io.firnid.text.ShortKey;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A {@code String} that must have the shape of a {@linkplain ShortKey short key}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface ShortKeyText {
    /** The lengths that keys have ever had. */
    int[] length() default ShortKey.DEFAULT_LENGTH;
}

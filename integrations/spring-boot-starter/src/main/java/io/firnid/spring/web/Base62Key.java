package io.firnid.spring.web;

import io.firnid.text.Base62;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A {@code long} key that arrives as {@linkplain Base62 11 base62 characters}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Base62Key {
    /** The alphabet. */
    Base62 value() default Base62.SORTABLE;
}

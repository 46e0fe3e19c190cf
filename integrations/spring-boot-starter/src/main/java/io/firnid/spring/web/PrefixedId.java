package io.firnid.spring.web;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A {@link io.firnid.PublicId} that arrives after a {@linkplain io.firnid.text.Prefix prefix}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface PrefixedId {
    /** The prefix without its underscore, such as {@code ord}. */
    String value();
}

package io.firnid.spring.web;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A {@code long} key that arrives as an {@linkplain io.firnid.text.EncryptedKeys encrypted token}, read with the
 * {@link io.firnid.text.KeyRing} bean. The bare number is refused.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface EncryptedKey {
    /** The type for which the token must have been made, such as {@code order}. */
    String value();
}

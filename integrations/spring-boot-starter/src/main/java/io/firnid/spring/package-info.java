/** What a Spring Boot application may use beside the injectable {@link io.firnid.Snowflake}. */
@NullMarked
package io.firnid.spring;

import org.jspecify.annotations.NullMarked;

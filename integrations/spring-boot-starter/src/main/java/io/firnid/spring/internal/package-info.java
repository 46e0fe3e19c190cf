/**
 * What Spring Boot finds and calls. Not API. One jar serves Boot 3 and 4, so nothing here names a Boot type that moved
 * between them, except behind a condition.
 */
@NullMarked
package io.firnid.spring.internal;

import org.jspecify.annotations.NullMarked;

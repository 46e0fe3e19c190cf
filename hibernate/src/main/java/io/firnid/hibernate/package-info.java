/**
 * Snowflake keys and public IDs for Hibernate entities. With this jar on the classpath,
 * {@code @GeneratedValue(generator = "snowflake")} needs no declaration.
 */
@NullMarked
package io.firnid.hibernate;

import org.jspecify.annotations.NullMarked;

/** Declares the generator name. Every persistence unit is given this package, so it must hold nothing else. */
@GenericGenerator(name = SnowflakeGenerator.NAME, type = SnowflakeGenerator.class)
@NullMarked
package io.firnid.hibernate.internal.named;

import io.firnid.hibernate.internal.SnowflakeGenerator;
import org.hibernate.annotations.GenericGenerator;
import org.jspecify.annotations.NullMarked;

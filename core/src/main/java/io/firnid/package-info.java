/** The generator, its layout, and public IDs. Start at {@link io.firnid.Snowflake}. */
@NullMarked
package io.firnid;

import org.jspecify.annotations.NullMarked;

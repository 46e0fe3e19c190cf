/** Moves legacy tables onto Snowflake keys. Start at {@link io.firnid.migrations.SnowflakeMigration}. */
@NullMarked
package io.firnid.migrations;

import org.jspecify.annotations.NullMarked;

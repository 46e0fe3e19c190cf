/** The Liquibase change {@code firnidMigrate}. */
@NullMarked
package io.firnid.liquibase;

import org.jspecify.annotations.NullMarked;

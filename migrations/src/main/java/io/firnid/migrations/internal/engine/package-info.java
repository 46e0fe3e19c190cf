/** The engine's entry point, which the public API, the command and the Liquibase change all call. */
@NullMarked
package io.firnid.migrations.internal.engine;

import org.jspecify.annotations.NullMarked;

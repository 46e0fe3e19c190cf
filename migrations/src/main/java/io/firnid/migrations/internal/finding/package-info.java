/** What a plan can find: codes, findings, and the checks of rows that yield them. */
@NullMarked
package io.firnid.migrations.internal.finding;

import org.jspecify.annotations.NullMarked;

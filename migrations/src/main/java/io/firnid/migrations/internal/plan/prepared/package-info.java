/** The prepared way: helper columns that are filled under the running release, and a cutover that only swaps names. */
@NullMarked
package io.firnid.migrations.internal.plan.prepared;

import org.jspecify.annotations.NullMarked;

/** What the user asked for, before any of it is looked up. */
@NullMarked
package io.firnid.migrations.internal.spec;

import org.jspecify.annotations.NullMarked;

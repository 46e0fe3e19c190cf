/** Proposes a spec file for a whole database. It only reads. */
@NullMarked
package io.firnid.migrations.internal.propose;

import org.jspecify.annotations.NullMarked;

/** What a run records in the database, and its formats. Nothing else spells them. */
@NullMarked
package io.firnid.migrations.internal.state;

import org.jspecify.annotations.NullMarked;

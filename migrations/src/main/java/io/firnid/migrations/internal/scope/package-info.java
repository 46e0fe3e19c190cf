/** Resolves a request against the catalog: which columns change, and what forbids it. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.scope;

import org.jspecify.annotations.NullMarked;

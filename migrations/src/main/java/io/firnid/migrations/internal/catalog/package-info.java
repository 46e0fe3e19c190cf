/** Reads PostgreSQL's catalog into plain data. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.catalog;

import org.jspecify.annotations.NullMarked;

/** What the user asked for, before any database is consulted. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.request;

import org.jspecify.annotations.NullMarked;

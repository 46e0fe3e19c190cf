/** Shared by Firnid's modules. Not API: it may change in any release. */
@NullMarked
package io.firnid.jdbc.internal;

import org.jspecify.annotations.NullMarked;

/** The lease protocol, which grants the ranges. Not API. */
@NullMarked
package io.firnid.internal.lease;

import org.jspecify.annotations.NullMarked;

/** Turns clock readings into IDs inside a granted range. Not API. */
@NullMarked
package io.firnid.internal.issue;

import org.jspecify.annotations.NullMarked;

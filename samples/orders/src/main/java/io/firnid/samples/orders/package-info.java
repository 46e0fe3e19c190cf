/** A small shop whose old and new orders share one kind of key. */
@NullMarked
package io.firnid.samples.orders;

import org.jspecify.annotations.NullMarked;

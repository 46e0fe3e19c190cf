/** The arithmetic and the randomness behind the text forms. Not for use outside Firnid. */
@NullMarked
package io.firnid.internal.text;

import org.jspecify.annotations.NullMarked;

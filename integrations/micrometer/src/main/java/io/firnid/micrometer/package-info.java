/** Micrometer meters for a generator. */
@NullMarked
package io.firnid.micrometer;

import org.jspecify.annotations.NullMarked;

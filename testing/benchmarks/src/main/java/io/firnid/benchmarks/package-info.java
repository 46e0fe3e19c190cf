/** Firnid against its peers. Every figure is printed as a ratio to a peer from the same run. */
@NullMarked
package io.firnid.benchmarks;

import org.jspecify.annotations.NullMarked;

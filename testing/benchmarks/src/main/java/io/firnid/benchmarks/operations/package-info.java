/** Whole databases, tenants, the estimate of time and the map of keys, as an operator runs them. */
@NullMarked
package io.firnid.benchmarks.operations;

import org.jspecify.annotations.NullMarked;

/** The online migration: its speed on a quiet table, and how long it makes writers wait. */
@NullMarked
package io.firnid.benchmarks.online;

import org.jspecify.annotations.NullMarked;

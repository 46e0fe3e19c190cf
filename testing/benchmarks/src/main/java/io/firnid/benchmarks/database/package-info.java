/** Work against a real PostgreSQL. */
@NullMarked
package io.firnid.benchmarks.database;

import org.jspecify.annotations.NullMarked;

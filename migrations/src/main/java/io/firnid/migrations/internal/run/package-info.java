/** The one executor: transactions, lock retries, batches, pacing and progress. */
@NullMarked
package io.firnid.migrations.internal.run;

import org.jspecify.annotations.NullMarked;

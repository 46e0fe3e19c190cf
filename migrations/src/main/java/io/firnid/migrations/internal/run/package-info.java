/** The one executor: transactions, lock retries, batches, pacing and progress; and the looks at a database that only read. */
@NullMarked
package io.firnid.migrations.internal.run;

import org.jspecify.annotations.NullMarked;

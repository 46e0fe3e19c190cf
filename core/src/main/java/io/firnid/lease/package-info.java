/** What a store of machine ID leases implements. Applications do not need this package. */
@NullMarked
package io.firnid.lease;

import org.jspecify.annotations.NullMarked;

/** Work inside the process. */
@NullMarked
package io.firnid.benchmarks.process;

import org.jspecify.annotations.NullMarked;

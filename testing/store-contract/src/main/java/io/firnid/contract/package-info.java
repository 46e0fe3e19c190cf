/** The tests that every lease store passes. A store's test class implements the contracts that apply to it. */
@NullMarked
package io.firnid.contract;

import org.jspecify.annotations.NullMarked;

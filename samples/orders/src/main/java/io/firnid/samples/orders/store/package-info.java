/** The entities, and the service that guards them. */
@NullMarked
package io.firnid.samples.orders.store;

import org.jspecify.annotations.NullMarked;

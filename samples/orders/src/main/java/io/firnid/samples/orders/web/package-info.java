/** The page and the JSON API. Their URLs hold public IDs, never keys. */
@NullMarked
package io.firnid.samples.orders.web;

import org.jspecify.annotations.NullMarked;

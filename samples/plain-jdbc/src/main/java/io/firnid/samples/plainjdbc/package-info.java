/** Firnid without an ORM or a framework. */
@NullMarked
package io.firnid.samples.plainjdbc;

import org.jspecify.annotations.NullMarked;

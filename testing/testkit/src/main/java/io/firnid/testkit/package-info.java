/** Test aids that depend on no other part of Firnid: a real PostgreSQL and a clock that moves when told. */
@NullMarked
package io.firnid.testkit;

import org.jspecify.annotations.NullMarked;

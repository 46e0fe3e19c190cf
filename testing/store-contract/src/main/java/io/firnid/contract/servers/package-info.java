/** Real servers on loopback that a test owns, and a link to them that it can cut. */
@NullMarked
package io.firnid.contract.servers;

import org.jspecify.annotations.NullMarked;

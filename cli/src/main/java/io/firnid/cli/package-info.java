/** The {@code firnid} command. Its options and output are the interface; no class here is meant to be called. */
@NullMarked
package io.firnid.cli;

import org.jspecify.annotations.NullMarked;

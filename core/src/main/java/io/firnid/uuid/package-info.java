/** 128-bit keys that sort by time and need no machine ID. Each kind needs its own library on the class path. */
@NullMarked
package io.firnid.uuid;

import org.jspecify.annotations.NullMarked;

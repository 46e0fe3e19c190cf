/** Changes keys beside a running application, in phases. Not public API. */
@NullMarked
package io.firnid.migrations.internal.online;

import org.jspecify.annotations.NullMarked;

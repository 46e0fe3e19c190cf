/** Small functions from the model to findings. A finding's code says which ways it concerns. */
@NullMarked
package io.firnid.migrations.internal.rules;

import org.jspecify.annotations.NullMarked;

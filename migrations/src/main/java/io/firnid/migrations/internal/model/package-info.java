/** Which keys change, the references that follow them, and the types of key. All of it is a function of the snapshot. */
@NullMarked
package io.firnid.migrations.internal.model;

import org.jspecify.annotations.NullMarked;

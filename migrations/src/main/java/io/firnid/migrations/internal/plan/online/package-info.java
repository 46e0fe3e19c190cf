/** The online way: new columns under new names, kept in step both ways, so that two releases can run side by side. */
@NullMarked
package io.firnid.migrations.internal.plan.online;

import org.jspecify.annotations.NullMarked;

/** The spec file, which names the tables of a migration in YAML: its reader and its writer. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.specfile;

import org.jspecify.annotations.NullMarked;

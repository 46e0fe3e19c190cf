package io.firnid.migrations.internal.schema;

import java.util.List;

/**
 * A function or procedure in one of the user's schemas that belongs to no extension.
 *
 * @param signature its qualified name and argument types
 * @param source its body as the user wrote it; empty for a {@code BEGIN ATOMIC} one
 * @param argumentTypes those of its input arguments
 */
public record Routine(
        long oid,
        String schema,
        String name,
        String signature,
        String language,
        String source,
        List<String> argumentTypes) {}

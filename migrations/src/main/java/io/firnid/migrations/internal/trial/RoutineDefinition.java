package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.schema.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A routine with all that is needed to try it.
 *
 * @param path its own {@code search_path}
 * @param arguments as in its definition, and so is {@code returns}; null for a procedure
 * @param relation the table whose rows it returns, or 0
 */
record RoutineDefinition(
        Routine routine,
        String source,
        @Nullable String path,
        String arguments,
        @Nullable String returns,
        String resultType,
        long relation,
        List<Parameter> parameters) {
    /** @param mode {@code pg_proc.proargmodes} */
    record Parameter(String name, String mode, String type) {
        boolean isInput() {
            return "ibv".contains(mode);
        }

        boolean isOutput() {
            return "obt".contains(mode);
        }
    }

    /** A trigger that runs a function, with the names of its transition tables. */
    record Firing(long function, long table, String name, List<String> transitions, List<String> arguments) {}

    boolean isSql() {
        return routine.language().equals("sql");
    }

    boolean isReadable() {
        return isSql() || routine.language().equals("plpgsql");
    }

    /** The parameters that a call supplies. */
    List<Parameter> supplied() {
        return parameters.stream()
                .filter(parameter -> returns == null || parameter.isInput())
                .toList();
    }
}

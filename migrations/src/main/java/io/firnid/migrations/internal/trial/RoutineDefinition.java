package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.schema.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A routine with all that is needed to try it.
 *
 * @param searchPath its own {@code search_path}
 * @param arguments the list of arguments, as in its definition
 * @param returns the result, as in its definition; null for a procedure
 * @param relation the table whose rows it returns, or 0
 */
record RoutineDefinition(
        Routine routine,
        String source,
        @Nullable String searchPath,
        String arguments,
        @Nullable String returns,
        String resultType,
        long relation,
        List<Parameter> parameters) {
    /** @param mode {@code pg_proc.proargmodes} */
    record Parameter(String name, String mode, String type) {
        String label() {
            return "the parameter " + name;
        }

        boolean isInput() {
            return "ibv".contains(mode);
        }

        boolean isOutput() {
            return "obt".contains(mode);
        }
    }

    /** A trigger that runs a function, with the names of its transition tables. */
    record TriggerBinding(
            long function, long table, String name, List<String> transitionTables, List<String> arguments) {}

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

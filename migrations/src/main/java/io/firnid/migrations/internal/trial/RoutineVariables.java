package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.trial.StandIns.Rejected;
import io.firnid.migrations.internal.trial.TracedValue.TracedKey;
import io.firnid.migrations.internal.trial.TracedValue.ValueKind;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The parameters and variables of one function, with their types and what each holds at the current statement. */
final class RoutineVariables {
    /** The variables that PL/pgSQL declares itself, by type. */
    private static final Map<String, List<String>> BUILT_IN = Map.of(
            "boolean", List.of("found"),
            "integer", List.of("tg_nargs"),
            "oid", List.of("tg_relid"),
            "text[]", List.of("tg_argv"),
            "text",
                    List.of("sqlstate sqlerrm tg_op tg_name tg_when tg_level tg_relname tg_table_name tg_table_schema"
                            .split(" ")));

    private final StandIns standIns;

    /** The variables as they are declared. One of type {@code record} is missing here, since it has no fixed type. */
    private final Map<String, TracedValue> declared = new HashMap<>();

    private final Map<String, TracedValue> values = new HashMap<>();
    private final Map<String, String> aliases = new HashMap<>();

    RoutineVariables(StandIns standIns) {
        this.standIns = standIns;
    }

    /**
     * Declares the variables that a function starts with.
     *
     * @param receivedKeys the keys that its callers pass, by parameter
     */
    void declareParameters(RoutineDefinition function, Map<String, TracedKey> receivedKeys)
            throws SQLException, Rejected {
        if (!function.isSql()) {
            BUILT_IN.forEach((type, names) -> names.forEach(name -> declare(name, TracedValue.of("", type, ""), "")));
        }
        int number = 0;
        for (RoutineDefinition.Parameter parameter : function.parameters()) {
            if (function.isSql() && !parameter.isInput()) {
                continue;
            }
            String name = parameter.name();
            aliases.put("$" + ++number, name);
            standIns.typed(parameter.type()).ifPresent(type -> {
                declare(name, type, parameter.label());
                if (parameter.isInput() && type.fields().isEmpty()) {
                    TracedValue input = TracedValue.of(name, type.type(), parameter.label());
                    values.put(
                            name,
                            type.isNarrow()
                                    ? input.as(ValueKind.NARROW_INPUT)
                                    : input.as(ValueKind.INPUT).holding(receivedKeys.get(name)));
                }
            });
        }
    }

    void declareTriggerRows(TracedValue row) {
        declare("new", row, "NEW");
        declare("old", row, "OLD");
    }

    /** Declares a variable, which hides any earlier one of that name. */
    void declareVariable(String name, String type) throws SQLException, Rejected {
        declared.remove(name);
        values.remove(name);
        aliases.remove(name);
        resolveType(TokenSpan.of(type)).ifPresent(resolved -> declare(name, resolved, "the variable " + name));
    }

    void declareAlias(String alias, String name) {
        aliases.put(alias, canonical(name));
    }

    /** A variable as it is declared; empty if it has no fixed type. */
    Optional<TracedValue> declaration(String name) {
        return Optional.ofNullable(declared.get(canonical(name)));
    }

    /** The variable, or the field of one, that an assignment writes to. */
    TracedValue target(List<String> path) {
        TracedValue variable = declaration(path.get(0)).orElse(TracedValue.UNKNOWN);
        return path.size() > 1
                ? values.getOrDefault(canonical(path.get(0)), variable).field(path.get(1))
                : variable;
    }

    void assignRecord(String name, List<TracedValue> fields) throws SQLException, Rejected {
        values.put(canonical(name), standIns.record(fields));
    }

    /** A variable that has held a key goes on holding it, since the assignment may stand in a branch that is not taken. */
    void assign(String name, TracedValue value) {
        TracedValue variable = declared.get(canonical(name));
        if (variable != null
                && values.getOrDefault(canonical(name), variable).key() == null
                && (!variable.isNarrow() || value.kind() == ValueKind.LITERAL || value.kind() == ValueKind.NARROW)) {
            values.put(canonical(name), value.typed(variable.type()));
        }
    }

    /** The values of the variables that a statement mentions, under the names that it uses for them. */
    List<TracedValue> usedIn(TokenSpan tokens) throws Rejected {
        Map<String, TracedValue> used = new LinkedHashMap<>();
        for (int i = 0; i < tokens.size(); i++) {
            String name = tokens.at(i).name();
            TracedValue value = values.get(canonical(name));
            if (value != null) {
                used.put(name, value.named(name));
                String field = tokens.at(i + 1).is(".") ? tokens.at(i + 2).name() : "";
                if (name.matches("new|old")
                        && !field.isEmpty()
                        && value.field(field).name().isEmpty()) {
                    throw new Rejected("the row " + tokens.at(i).text() + " has no column " + field);
                }
            }
        }
        return List.copyOf(used.values());
    }

    /** Resolves the name of a type, {@code %ROWTYPE} or {@code %TYPE}. */
    private Optional<TracedValue> resolveType(TokenSpan type) throws SQLException, Rejected {
        TokenSpan name = type.before("%");
        if (!type.after("%").at(0).is("type")) {
            return standIns.typed(name.text());
        }
        TracedValue owner = name.size() <= 3 ? declared.get(canonical(name.at(0).name())) : null;
        if (name.size() == 1) {
            return Optional.ofNullable(owner);
        }
        TracedValue field = (owner == null
                        ? standIns.typed(name.to(name.size() - 2).text()).orElse(TracedValue.UNKNOWN)
                        : owner)
                .field(name.at(name.size() - 1).name());
        if (field.name().isEmpty()) {
            throw new Rejected("there is no column " + name.text());
        }
        return Optional.of(TracedValue.of("", field.type(), ""));
    }

    private void declare(String name, TracedValue type, String label) {
        TracedValue variable = TracedValue.of(name, type.type(), label).with(type.fields());
        declared.put(name, variable);
        values.put(name, variable.isNarrow() ? variable.as(ValueKind.NARROW_INPUT) : variable);
    }

    private String canonical(String name) {
        return aliases.getOrDefault(name, name);
    }
}

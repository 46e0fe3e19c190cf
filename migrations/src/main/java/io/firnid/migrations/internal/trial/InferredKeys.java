package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.trial.TracedValue.TracedKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which parameters and results of functions carry keys, as far as their callers and their bodies have shown it. */
final class InferredKeys {
    /** By function and parameter, the key that it receives. */
    private final Map<Long, Map<String, TracedKey>> received = new HashMap<>();

    /** By function and parameter, the key that the body expects it to be. */
    private final Map<Long, Map<String, TracedKey>> expected = new HashMap<>();

    private final Map<Long, TracedValue> results = new HashMap<>();

    /** The keys that a function receives, by parameter. */
    Map<String, TracedKey> receivedBy(long function) {
        return received.computeIfAbsent(function, absent -> new HashMap<>());
    }

    /** By function, the key that it returns. */
    Map<Long, TracedValue> results() {
        return results;
    }

    /** How many facts are known that matter to the function's callers. */
    int countForCallers(long function) {
        return expectedBy(function).size() + (results.containsKey(function) ? 1 : 0);
    }

    void recordResult(long function, TracedKey key) {
        results.putIfAbsent(function, TracedValue.UNKNOWN.holding(key));
    }

    /** Records the parameters that a statement of the function's body uses as keys. */
    void recordParameters(RoutineDefinition function, KeyFlow flow) {
        long oid = function.routine().oid();
        for (RoutineDefinition.Parameter parameter : function.parameters()) {
            TracedKey key = flow.inputsUsedAsKeys.get(parameter.label());
            if (key != null) {
                receivedBy(oid).putIfAbsent(parameter.name(), key.asArgument());
                expectedBy(oid).putIfAbsent(parameter.name(), key);
            }
        }
    }

    /**
     * Records the keys that a call passes, and reports to the caller's flow the arguments that do not suit an expected key.
     *
     * @return the callee's parameters in the order of the arguments
     */
    List<TracedValue> recordCall(RoutineDefinition callee, List<TracedValue> arguments, KeyFlow flow) {
        long oid = callee.routine().oid();
        String name = callee.routine().name();
        List<RoutineDefinition.Parameter> supplied = callee.supplied();
        List<TracedValue> targets = new ArrayList<>();
        for (TracedValue argument : arguments.subList(0, Math.min(arguments.size(), supplied.size()))) {
            RoutineDefinition.Parameter parameter = supplied.stream()
                    .filter(each -> each.name().equals(argument.name()))
                    .findFirst()
                    .orElse(supplied.get(targets.size()));
            TracedKey key = expectedBy(oid).get(parameter.name());
            if (key != null) {
                flow.checkUseAsKey(key, argument, "gives " + name + ", for " + key.label() + ", ", true);
            }
            if (argument.key() != null) {
                receivedBy(oid).putIfAbsent(parameter.name(), argument.key().asArgument());
            }
            targets.add(TracedValue.of("", parameter.type(), parameter.label() + " of " + name));
        }
        return targets;
    }

    private Map<String, TracedKey> expectedBy(long function) {
        return expected.computeIfAbsent(function, absent -> new HashMap<>());
    }
}

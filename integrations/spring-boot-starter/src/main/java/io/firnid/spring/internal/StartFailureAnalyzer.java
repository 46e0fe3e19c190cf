package io.firnid.spring.internal;

import io.firnid.FirnidException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a refusal's own message, which names the remedy, in place of the bean exceptions that wrap it. */
final class StartFailureAnalyzer extends AbstractFailureAnalyzer<FirnidException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, FirnidException cause) {
        return new FailureAnalysis(cause.getMessage(), null, cause);
    }
}

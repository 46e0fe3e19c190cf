package io.firnid.faults.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes one rule at a time out of a copy of the production source, and expects the simulation to notice. */
// A thread of its own has a short stack, which keeps the many refusals cheap.
@Timeout(value = 3, unit = TimeUnit.HOURS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class BrokenRulesTest {
    private static final Path SOURCE =
            Path.of(System.getProperty("firnid-test.root"), "core/src/main/java/io/firnid/internal");
    private static final String PROTOCOL = "lease/LeaseProtocol.java";

    record Break(String rule, String file, String code, String replacement, String outcome) {
        Break(String rule, String file, String code, String replacement) {
            this(rule, file, code, replacement, "repeated an ID");
        }

        @Override
        public String toString() {
            return rule;
        }
    }

    static Stream<Break> breaks() {
        return Stream.of(
                new Break("1: issue above the ceiling", "issue/Issuer.java", " && now <= current.ceiling", ""),
                new Break(
                        "2: issue below the ceiling found",
                        PROTOCOL,
                        "open(current.machine, current.floor,",
                        "open(current.machine, 0,"),
                new Break(
                        "3: use a ceiling before it is durable",
                        PROTOCOL,
                        "current.sending(next);",
                        "current.sending(next); issuer.extend(ceiling);"),
                new Break(
                        "4: renew without the token",
                        "lease/Lease.java",
                        "return stored.token()",
                        "return true || stored.token()"),
                new Break(
                        "5: let a renewal lower the ceiling",
                        PROTOCOL,
                        "Math.max(wanted, Math.max(current.ceiling,",
                        "Math.max(wanted, Math.min(0,"),
                new Break(
                        "5: release below the ceiling found",
                        PROTOCOL,
                        "Math.max(current.floor,",
                        "lastUsed <= current.floor ? 0 : Math.max(0,"),
                new Break(
                        "5: release before sealing",
                        PROTOCOL,
                        "long lastUsed = issuer.seal();",
                        "long lastUsed = node.clock().millis();"),
                new Break(
                        "no fence after a failover",
                        "lease/Vacancies.java",
                        "long floor = fence == 0 ?",
                        "long floor = true ?"),
                new Break(
                        "no fence on an empty copy",
                        "lease/NamespaceAdmission.java",
                        "&& branchedBy != null",
                        "&& false"),
                new Break(
                        "no fence for a write that the store forgot",
                        "lease/NamespaceAdmission.java",
                        "sawLoss || ",
                        ""),
                new Break(
                        "a long pause after a refused write",
                        "lease/LeaseKeeper.java",
                        "untilRenewal() : retryPause;",
                        "untilRenewal() : 9 * renewalPause;",
                        "after a read-only spell"));
    }

    @ParameterizedTest
    @MethodSource("breaks")
    void withoutTheRuleTheSimulationFails(Break broken, @TempDir Path folder) throws Exception {
        String source = Files.readString(SOURCE.resolve(broken.file()));
        assertThat(source).containsOnlyOnce(broken.code());
        Path copy = folder.resolve(Path.of(broken.file()).getFileName());
        Files.writeString(copy, source.replace(broken.code(), broken.replacement()));
        String classPath = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classPath,
                                "-d",
                                folder.toString(),
                                copy.toString()))
                .isZero();

        List<URL> urls = new ArrayList<>(List.of(folder.toUri().toURL()));
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            String failure = firstFailure(
                    loader.loadClass(Simulation.class.getName()).getMethod("smallFleet", long.class), broken.outcome());
            System.out.println("Broken rule " + broken + " -> " + failure);
            assertThat(failure).contains(broken.outcome());
        }
    }

    private static String firstFailure(Method smallFleet, String outcome) throws IllegalAccessException {
        for (long seed = 0; seed < 10_000; seed++) {
            try {
                smallFleet.invoke(null, seed);
            } catch (InvocationTargetException e) {
                if (String.valueOf(e.getCause().getMessage()).contains(outcome)) {
                    return e.getCause().getMessage();
                }
            }
        }
        return "none in 10,000 schedules";
    }
}

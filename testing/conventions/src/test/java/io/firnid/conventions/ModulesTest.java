package io.firnid.conventions;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleDescriptor.Opens;
import java.lang.module.ModuleDescriptor.Provides;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The other tests run on the class path, where a descriptor that has fallen behind its jar goes unnoticed. */
@ParameterizedClass
@CsvSource({
    "core, io.firnid",
    "jdbc, io.firnid.jdbc",
    "hibernate, io.firnid.hibernate",
    "migrations, io.firnid.migrations",
    "integrations/etcd, io.firnid.etcd",
    "integrations/liquibase, io.firnid.liquibase",
    "integrations/micrometer, io.firnid.micrometer",
    "integrations/mybatis, io.firnid.mybatis",
    "integrations/spring-boot-starter, io.firnid.spring",
    "integrations/zookeeper, io.firnid.zookeeper"
})
class ModulesTest {
    private static final String SQL_READER = "io.firnid.jdbc";

    private final Path sources;
    private final ModuleDescriptor module;

    ModulesTest(String folder, String name) {
        Path project = Path.of(System.getProperty("firnid-test.root"), folder);
        sources = project.resolve("src/main");
        module = ModuleFinder.of(project.resolve("target/classes"))
                .find(name)
                .orElseThrow(() -> new AssertionError(folder + " does not declare the module " + name))
                .descriptor();
    }

    @Test
    void everyoneSeesTheApiAndNothingElse() throws IOException {
        List<String> api = packagesWith("java", ".java").stream()
                .filter(name -> !name.matches(".*\\.internal(\\..*)?"))
                .toList();

        assertThat(module.exports())
                .filteredOn(exports -> !exports.isQualified())
                .extracting(Exports::source)
                .containsExactlyInAnyOrderElementsOf(api);
        assertThat(module.isOpen()).isFalse();
        assertThat(module.opens()).allMatch(Opens::isQualified);
    }

    @Test
    void onlyFirnidCompilesAgainstTheInternals() {
        assertThat(module.exports().stream().flatMap(exports -> exports.targets().stream()))
                .allMatch(target -> target.startsWith("io.firnid."));
    }

    @Test
    void sqlFilesAreOpenToTheModuleThatReadsThem() throws IOException {
        List<String> needed = module.name().equals(SQL_READER) ? List.of() : packagesWith("resources", ".sql");

        assertThat(module.opens())
                .filteredOn(opens -> opens.targets().contains(SQL_READER))
                .extracting(Opens::source)
                .containsExactlyInAnyOrderElementsOf(needed);
    }

    @Test
    void theModulePathHasTheServicesOfTheClassPath() throws IOException {
        Map<String, List<String>> listed = new HashMap<>();
        for (Path file : filesIn(sources.resolve("resources/META-INF/services"))) {
            listed.put(file.getFileName().toString(), Files.readAllLines(file));
        }
        // To provide this one, the module would have to require Bean Validation of everyone.
        listed.remove("jakarta.validation.ConstraintValidator");

        assertThat(module.provides().stream().collect(toMap(Provides::service, Provides::providers)))
                .isEqualTo(listed);
    }

    private List<String> packagesWith(String folder, String extension) throws IOException {
        Path root = sources.resolve(folder);
        return filesIn(root.resolve("io")).stream()
                .filter(file -> file.toString().endsWith(extension))
                .map(file -> root.relativize(file.getParent()).toString().replaceAll("[/\\\\]", "."))
                .distinct()
                .toList();
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}

package io.firnid.conventions;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
    /** The manual fixes the names of the two builders, which are always written with their owners. */
    @Test
    void noTwoTypesShareASimpleName() {
        assertThat(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("io.firnid").stream()
                                .filter(type -> !type.isAnonymousClass()
                                        && !type.getName().endsWith("package-info"))
                                .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())))
                                .values()
                                .stream()
                                .filter(names -> names.size() > 1)
                                .flatMap(List::stream))
                .containsExactlyInAnyOrder("io.firnid.Snowflake$Builder", "io.firnid.text.KeyRing$Builder");
    }
}

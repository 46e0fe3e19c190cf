package io.firnid.conventions;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.members;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchCondition;
import java.util.Collection;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is public must work in every later release, so it may neither expose the internals nor be unable to grow. */
class ApiTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.firnid");

    private static final DescribedPredicate<JavaClass> API = DescribedPredicate.describe("are API", ApiTest::api);

    @Test
    void noPublicSignatureNamesAnInternalType() {
        members()
                .that(DescribedPredicate.<JavaMember>describe(
                        "are API",
                        member -> api(member.getOwner())
                                && (member.getModifiers().contains(PUBLIC)
                                        || member.getModifiers().contains(PROTECTED))))
                .should(ArchCondition.from(DescribedPredicate.<JavaMember>describe(
                        "name no internal type", member -> noneInternal(member.getAllInvolvedRawTypes()))))
                .check(PRODUCT);
    }

    @Test
    void noPublicTypeExtendsAnInternalOne() {
        classes()
                .that(API)
                .should(ArchCondition.from(DescribedPredicate.<JavaClass>describe(
                        "extend no internal type",
                        type -> Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                                .map(JavaType::getAllInvolvedRawTypes)
                                .allMatch(ApiTest::noneInternal))))
                .check(PRODUCT);
    }

    @Test
    void onlyValuesThatUsersMakeOrThatCannotGrowAreRecords() {
        assertThat(PRODUCT.stream().filter(API).filter(JavaClass::isRecord).map(JavaClass::getSimpleName))
                .as("A public record's components are fixed for good. Make a result an interface.")
                .containsExactlyInAnyOrder("IdParts", "RowIds", "StoreView", "Entry");
    }

    private static boolean api(JavaClass type) {
        return type.getModifiers().contains(PUBLIC)
                && type.getEnclosingClass().map(ApiTest::api).orElse(true)
                && !internal(type)
                && !type.getPackageName().startsWith("io.firnid.cli");
    }

    private static boolean noneInternal(Collection<JavaClass> types) {
        return types.stream().noneMatch(ApiTest::internal);
    }

    private static boolean internal(JavaClass type) {
        return type.getPackageName().matches("io\\.firnid.*\\.internal(\\..*)?");
    }
}

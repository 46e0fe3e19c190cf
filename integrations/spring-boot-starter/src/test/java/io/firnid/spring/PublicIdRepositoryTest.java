package io.firnid.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import io.firnid.PublicId;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class PublicIdRepositoryTest {
    record Good(PublicId publicId) {}

    record Bad(UUID publicId) {}

    interface Goods extends PublicIdRepository<Good> {}

    interface Bads extends PublicIdRepository<Bad> {}

    private final ApplicationContextRunner application =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(FirnidWebAutoConfiguration.class));

    @Test
    void anEntityWithoutTheAttributeStopsStartUp() {
        application
                .withBean(Bads.class, () -> mock(Bads.class))
                .run(context ->
                        assertThat(context).getFailure().hasMessageContaining("@GeneratedPublicId PublicId publicId"));
    }

    @Test
    void ofTwoRepositoriesForAnEntityOneMustBePrimary() {
        ApplicationContextRunner first = application.withBean("first", Goods.class, () -> mock(Goods.class));
        first.withBean("second", Goods.class, () -> mock(Goods.class))
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("[first, second]")
                        .hasMessageContaining("@Primary"));
        first.withBean("second", Goods.class, () -> mock(Goods.class), bean -> bean.setPrimary(true))
                .run(context -> assertThat(context).hasNotFailed());
    }
}

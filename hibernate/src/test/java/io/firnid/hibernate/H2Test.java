package io.firnid.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.PublicId;
import java.util.List;
import org.hibernate.SessionFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2Test {
    @ParameterizedTest
    @ValueSource(strings = {"jdbc:h2:mem:plain", "jdbc:h2:mem:like;MODE=PostgreSQL"})
    void generatedDdlGivesSeededRowsTheirPublicIds(String url) {
        try (SessionFactory factory = Fixture.start(
                Fixture.settings(
                        "hibernate.connection.url",
                        url,
                        "hibernate.hbm2ddl.auto",
                        "create-only",
                        "firnid.machine-id",
                        "0"),
                Invoice.class)) {
            factory.inTransaction(session -> session.createNativeMutationQuery(
                            "INSERT INTO Invoice (id, note) VALUES (1, 'seeded'), (2, 'seeded')")
                    .executeUpdate());
            Invoice saved = Fixture.persist(factory, new Invoice());

            List<PublicId> ids = factory.fromTransaction(
                    session -> session.createSelectionQuery("select publicId from Invoice order by id", PublicId.class)
                            .getResultList());
            assertThat(ids)
                    .hasSize(3)
                    .doesNotContainNull()
                    .doesNotHaveDuplicates()
                    .endsWith(saved.publicId);
        }
    }
}

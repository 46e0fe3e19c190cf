package com.example.clinic;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.clinic.api.PetsApi;
import com.jayway.jsonpath.JsonPath;
import io.firnid.PublicId;
import jakarta.persistence.EntityManager;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.envers.AuditReaderFactory;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.data.domain.Sort;
import org.springframework.http.MediaType;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.context.WebApplicationContext;

@SpringBootTest
class ClinicTest {
    private static final String CHOSEN = "0000000000000000000007";

    private final MockMvcTester mvc;
    private final Pets pets;
    private final PublicId jean;
    private final PublicId maria;

    @Autowired
    ClinicTest(WebApplicationContext context, Owners owners, Pets pets) {
        mvc = MockMvcTester.from(context);
        this.pets = pets;
        jean = owners.findById(1L).orElseThrow().publicId;
        maria = owners.findById(2L).orElseThrow().publicId;
    }

    private static MvcTestResult send(MockMvcTester.MockMvcRequestBuilder request, Object owner, Object sitter) {
        return request.contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"id": "%s", "name": "Basil", "ownerId": "%s", "sitterIds": ["%s"]}""".formatted(CHOSEN, owner, sitter))
                .exchange();
    }

    private static Object read(MvcTestResult result, String path) {
        return JsonPath.read(new String(result.getResponse().getContentAsByteArray()), path);
    }

    @Test
    void theGeneratorPutsItsTextConstraintsOnThePublicId() throws NoSuchMethodException {
        var id = PetsApi.class.getMethod("getPet", PublicId.class).getParameters()[0];

        assertThat(id.getAnnotation(Pattern.class)).isNotNull();
        assertThat(id.getAnnotation(Size.class)).isNotNull();
    }

    @Test
    void theMapperFindsReferencesAndIgnoresTheIdThatAClientSends() {
        MvcTestResult added = send(mvc.post().uri("/pets"), jean, maria);
        assertThat(added).hasStatus(201);
        Object id = read(added, "id");

        assertThat(send(mvc.put().uri("/pets/" + id), maria, jean)).hasStatusOk();

        MvcTestResult found = mvc.get().uri("/pets/" + id).exchange();
        assertThat(read(found, "id")).isEqualTo(id).isNotEqualTo(CHOSEN);
        assertThat(read(found, "ownerId")).isEqualTo(maria.toString());
        assertThat(read(found, "sitterIds")).isEqualTo(List.of(jean.toString()));
        assertThat(pets.existsByPublicId(PublicId.parse(CHOSEN))).isFalse();
    }

    @Test
    @Transactional
    void aRevisionFromBeforeTheMigrationHasThePublicIds(@Autowired EntityManager entities) {
        Pet leo = pets.findAll(Sort.by("id")).get(0);

        Pet then = AuditReaderFactory.get(entities).find(Pet.class, leo.id, 1);

        assertThat(then.publicId).isNotNull().isEqualTo(leo.publicId);
        assertThat(Hibernate.unproxy(then.owner, Owner.class).publicId).isEqualTo(jean);
        assertThat(then.sitters).map(sitter -> sitter.publicId).containsExactly(maria);
    }

    @Test
    void theRevisionThatDeletesAnEntityHasItsPublicId(@Autowired JdbcTemplate jdbc) {
        PublicId id = PublicId.parse(
                read(send(mvc.post().uri("/pets"), jean, maria), "id").toString());

        pets.delete(pets.findByPublicId(id).orElseThrow());

        assertThat(jdbc.queryForList("SELECT revtype FROM pet_aud WHERE public_id = ?", Integer.class, id))
                .containsExactlyInAnyOrder(0, 2);
    }

    @Test
    void aBadIdIsNoServerErrorUnderACatchAllHandler() {
        assertThat(mvc.get().uri("/owners/" + jean)).hasBodyTextEqualTo("Jean");
        for (String path : List.of("/owners/1", "/owners/" + CHOSEN, "/pets/1", "/pets/" + CHOSEN)) {
            assertThat(mvc.get().uri(path)).as(path).hasStatus(404);
        }
        assertThat(send(mvc.post().uri("/pets"), CHOSEN, maria)).hasStatus(404);
        assertThat(send(mvc.post().uri("/pets"), 1, maria)).hasStatus(400);
    }
}

package com.example.notes;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Layout;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.context.WebApplicationContext;

@SpringBootTest
class NotesApiTest {
    @Test
    void aNewNoteIsServedByItsPublicIdAndNotByItsKey(@Autowired WebApplicationContext context, @Autowired Notes notes) {
        MockMvcTester mvc = MockMvcTester.from(context);
        assertThat(mvc.post()
                        .uri("/notes")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("{\"text\": \"milk\"}"))
                .hasStatusOk();

        Note note = notes.findAll().get(0);
        assertThat(Layout.DEFAULT.decode(note.id).time()).isAfter(Instant.now().minus(Duration.ofHours(1)));
        assertThat(mvc.get().uri("/notes/" + note.publicId))
                .bodyJson()
                .isStrictlyEqualTo("{\"id\": \"" + note.publicId + "\", \"text\": \"milk\"}");
        assertThat(mvc.get().uri("/notes/" + note.id)).hasStatus(404);
    }
}

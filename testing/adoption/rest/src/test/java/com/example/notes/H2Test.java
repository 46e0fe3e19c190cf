package com.example.notes;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Layout;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(properties = {"spring.profiles.active=h2", "spring.datasource.url=jdbc:h2:mem:notes"})
class H2Test {
    @Test
    void dataSqlKeepsItsLiteralKeysAndGetsPublicIds(@Autowired Notes notes, @Autowired Shelves shelves) {
        Shelf seeded = notes.findById(1L).orElseThrow().shelf;
        assertThat(shelves.findByPublicId(seeded.publicId).orElseThrow().name).isEqualTo("seeded");
        assertThat(Layout.DEFAULT.decode(shelves.save(new Shelf()).id).machine())
                .isZero();
    }
}

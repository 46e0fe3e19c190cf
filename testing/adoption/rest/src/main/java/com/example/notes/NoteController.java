package com.example.notes;

import io.firnid.PublicId;
import io.firnid.spring.KeyAsString;
import io.firnid.spring.web.Base62Key;
import io.firnid.spring.web.EncryptedKey;
import io.firnid.spring.web.PrefixedId;
import io.firnid.spring.web.ShortKeyText;
import io.firnid.spring.web.UlidKey;
import io.firnid.spring.web.UuidV7Key;
import java.util.List;
import java.util.UUID;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class NoteController {
    record Receipt(
            PublicId id,
            List<PublicId> others,
            @KeyAsString long key,
            @KeyAsString List<Long> keys,
            long count,
            String text) {}

    @GetMapping("/notes/{note}")
    String owner(@PathVariable Note note) {
        return note.owner;
    }

    @GetMapping("/forms/{id}/{base62}/{token}")
    Receipt forms(
            @PathVariable PublicId id,
            @PathVariable @Base62Key long base62,
            @PathVariable @EncryptedKey("note") long token,
            @RequestParam @PrefixedId("note") List<PublicId> prefixed,
            @RequestParam @ShortKeyText(length = {6, 7}) String code,
            @RequestParam @UlidKey UUID ulid,
            @RequestParam @UuidV7Key UUID uuid,
            @RequestParam long count) {
        return new Receipt(id, prefixed, base62, List.of(token), count, code + ulid + uuid);
    }
}

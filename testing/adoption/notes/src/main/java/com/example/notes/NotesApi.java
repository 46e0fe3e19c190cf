package com.example.notes;

import io.firnid.PublicId;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class NotesApi {
    private final Notes notes;

    NotesApi(Notes notes) {
        this.notes = notes;
    }

    record NoteView(PublicId id, String text) {}

    @PostMapping("/notes")
    NoteView add(@RequestBody NoteView sent) {
        Note note = new Note();
        note.text = sent.text();
        return show(notes.save(note));
    }

    @GetMapping("/notes/{id}")
    NoteView show(@PathVariable("id") Note note) {
        return new NoteView(note.publicId, note.text);
    }
}

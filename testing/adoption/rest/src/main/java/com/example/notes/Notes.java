package com.example.notes;

import io.firnid.PublicId;
import io.firnid.spring.PublicIdRepository;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.security.access.prepost.PostAuthorize;

public interface Notes extends JpaRepository<Note, Long>, PublicIdRepository<Note> {
    @Override
    @PostAuthorize("returnObject.isEmpty() or returnObject.get().owner == authentication.name")
    Optional<Note> findByPublicId(PublicId publicId);
}

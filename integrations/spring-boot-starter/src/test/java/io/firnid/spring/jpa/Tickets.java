package io.firnid.spring.jpa;

import io.firnid.PublicId;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

interface Tickets extends JpaRepository<Ticket, Long> {
    Optional<Ticket> findByPublicId(PublicId publicId);
}

package io.firnid.spring.jpa;

import io.firnid.PublicId;
import io.firnid.spring.PublicIdRepository;
import java.util.List;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;

interface Tickets extends JpaRepository<Ticket, Long>, PublicIdRepository<Ticket> {
    record Seats(PublicId id, int seats) {}

    interface SeatsView {
        PublicId getId();
    }

    @Query(value = "SELECT public_id, seats FROM ticket WHERE public_id = ?1", nativeQuery = true)
    Seats asRecord(PublicId id);

    @NativeQuery("SELECT public_id, seats FROM ticket WHERE public_id IN ?1")
    Page<Seats> asPage(List<PublicId> ids, Pageable page);

    @NativeQuery("SELECT public_id AS id FROM ticket WHERE public_id = ?1")
    SeatsView asInterface(PublicId id);

    @NativeQuery("SELECT public_id FROM ticket WHERE public_id = ?1")
    List<PublicId> asColumn(PublicId id);

    @NativeQuery("SELECT * FROM ticket WHERE public_id = ?1")
    Ticket asEntity(PublicId id);

    @NativeQuery("SELECT public_id FROM ticket WHERE public_id = ?1")
    Seats withAColumnTooFew(PublicId id);

    @Query("select t.publicId from Ticket t where t.publicId = ?1")
    List<PublicId> asAttribute(PublicId id);
}

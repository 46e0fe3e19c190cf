package io.firnid.spring.jdbc;

import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import io.firnid.spring.PublicIdRepository;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.CrudRepository;

interface Seats extends CrudRepository<Seats.Ticket, Long>, PublicIdRepository<Seats.Ticket> {
    @Table
    record Ticket(
            @Id @SnowflakeId Long id, @GeneratedPublicId PublicId publicId, int seats) {}
}

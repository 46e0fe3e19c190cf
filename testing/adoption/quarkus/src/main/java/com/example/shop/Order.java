package com.example.shop;

import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.NaturalId;

@Entity
@Table(name = "orders")
public class Order {
    @Id
    @SnowflakeId
    public Long id;

    @NaturalId
    @GeneratedPublicId
    @Column(name = "public_id")
    public PublicId publicId;

    public String customer;

    @Column(name = "created_at")
    public Instant createdAt = Instant.now();
}

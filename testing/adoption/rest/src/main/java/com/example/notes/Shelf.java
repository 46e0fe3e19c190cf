package com.example.notes;

import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Shelf {
    @Id
    @SnowflakeId
    Long id;

    @GeneratedPublicId
    public PublicId publicId;

    public String name;
}

package com.example.shop;

import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import java.util.UUID;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;

@Table("baskets")
record Basket(@Id @SnowflakeId Long id, @GeneratedPublicId UUID publicId, String owner) {}
